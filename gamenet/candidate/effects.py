"""What a candidate asks of its shell, besides traffic on its links."""

from typing import NamedTuple

from gamenet.protocol.links import Link
from gamenet.protocol.messages import Query, Reconcile, Takeover
from gamenet.protocol.records import Copy, Term
from gamenet.protocol.tournaments import TournamentRecord


class Store(NamedTuple):
    """Merge these into the disk's copies. Nothing waits for it."""

    copies: list[Copy]


class StoreTournament(NamedTuple):
    """The latest replaces any before it."""

    id: str
    sealed: bytes
    finished: bool


class Recall(NamedTuple):
    """Look a game up on the disk, and answer with `Candidate.recalled`."""

    game: str


class Consult(NamedTuple):
    """Pass a message to the archive, which answers on the link by itself."""

    link: Link
    message: Query | Reconcile


class PairRound(NamedTuple):
    """Run `pairing.next_pairs` where it holds nothing up, and answer with `Candidate.paired`."""

    record: TournamentRecord


class Bid(NamedTuple):
    """Ask the arbiter for the right to act and a term above this, and answer with `Candidate.granted`.

    It is repeated for as long as this candidate wants them.
    """

    above: int


class RoleChanged(NamedTuple):
    reigns: bool
    authority: str | None
    term: Term | None
    cause: str


class Rebuilt(NamedTuple):
    takeover: Takeover


class Trouble(NamedTuple):
    """Something that the operator should read."""

    text: str
