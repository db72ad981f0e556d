from gamenet.protocol.records import Seat
from gamenet.protocol.tournaments import Entrant, TournamentRecord


def entered(names, system="swiss"):
    """A tournament that has just started. Each entrant's handle is its nickname."""
    entrants = {str(name): Entrant(1, False, Seat(str(name).encode(), str(name))) for name in names}
    return TournamentRecord("t", "Cup", "duel", Seat(b"", "org"), system, False, {}, 0, 0, entrants, (), {}, started=1)
