"""What candidates and members have in common: records, tickets, messages, limits and the lobby list."""
