"""What is kept on disk: a member's journal, and a candidate's records and archive."""
