"""A candidate's data folder."""

from pathlib import Path

from gamenet.candidate import Candidate
from gamenet.candidate.effects import Consult, Recall, Store, StoreTournament
from gamenet.net.driver import Driver
from gamenet.protocol.records import NO_TERM, Copy, Term
from gamenet.protocol.tickets import NetworkKey


class Disk:
    def __init__(self, folder: Path, key: NetworkKey) -> None:
        """Raises `Error` if the folder cannot be used."""
        self.live: list[Copy] = []
        self.highest: Term = NO_TERM
        self.tournaments: dict[str, bytes] = {}
        self.trouble: str | None = None
        """Why writes are failing, while they are."""
        self.archived = 0

    def start(self, driver: Driver, core: Candidate) -> None:
        self._driver, self._core = driver, core

    def perform(self, effect: Store | StoreTournament | Recall | Consult | Term) -> None:
        """A term is one to remember."""
        if isinstance(effect, Recall):
            self._driver.call(lambda now: self._core.recalled(effect.game, None, now))

    def close(self) -> None:
        pass
