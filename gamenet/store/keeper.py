"""The thread that does all of a candidate's work with its disk.

Writes and recalls come first. Everything else is a *chore*: a generator, which yields after each small step. Chores
take turns, and the thread rests after each step, because it shares the interpreter with the event loop that runs the
games. After a failure the backlog is kept and tried again, and `trouble` says why until a write has succeeded.
"""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from gamenet.protocol import limits
from gamenet.protocol.archive import LeaderboardQuery, Sealed
from gamenet.protocol.links import Link, Send
from gamenet.protocol.messages import Query, Reconcile, Refusal, Reply
from gamenet.protocol.records import NO_TERM, Copy, Term
from gamenet.store.answers import answer
from gamenet.store.archive import Archive
from gamenet.store.backlog import Backlog
from gamenet.store.database import Unusable, is_damage
from gamenet.store.folder import Folder
from gamenet.store.reconcile import Reconciler

log = logging.getLogger("gamenet")
REST = 3
"""Times the processor time of a chore's step, so chores get a quarter of a core at most."""
RETRY_AFTER = 1.0
SWEEP_EVERY = 3600.0
LEADERBOARD_PATIENCE = 2.0
QUESTIONS = 20 * limits.OUTBOX


class Stored(NamedTuple):
    live: list[Copy]
    highest: Term
    tournaments: dict[str, bytes]


class Recalled(NamedTuple):
    game: str
    copy: Copy | None


class Keeper:
    """Its public methods are for the event loop. `tell` gets `Send`, `Recalled` and `Overtaken`, on the thread."""

    def __init__(self, folder: Folder, tell: Callable[[object], None]) -> None:
        self._folder, self._tell = folder, tell
        self.backlog = Backlog()
        self.trouble: str | None = None
        self.played = 0
        self.last_turn = time.monotonic()
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._chores: dict[str, Iterator[None]] = {}
        self._inboxes: dict[Link, deque[tuple[Query | Reconcile, float]]] = {}
        self._waiting = 0
        self._reconciler = Reconciler(tell)
        self._retry_at = self._rested_at = self._sweep_at = 0.0
        self._thread = Thread(target=self._run, name="disk", daemon=True)

    def load(self) -> Stored:
        """Before `start`. Raises `Unusable`. With a disk that is merely failing, it has nothing, and `trouble`."""
        try:
            try:
                return self._read(self._folder.open())
            except Exception as error:
                if not is_damage(error):
                    raise
                return self._read(self._folder.start_afresh(error))
        except (sqlite3.Error, OSError) as error:
            self._fail(error)
            return Stored([], NO_TERM, {})

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        """The backlog has grown."""
        self._jobs.put(lambda: None)

    def recall(self, game: str) -> None:
        self._jobs.put(partial(self._recall, game))

    def consult(self, link: Link, message: Query | Reconcile) -> None:
        self._jobs.put(partial(self._accept, link, message))

    def tick(self, peers: list[Link]) -> None:
        """About once a second, with a link to each live candidate."""
        self._jobs.put(partial(self._tick, peers))

    def stop(self, patience: float) -> None:
        """Write what is left, and close the folder."""
        if self._thread.is_alive():
            self._jobs.put(None)
            self._thread.join(patience)
        else:
            self._folder.close()

    def _read(self, archive: Archive) -> Stored:
        self.played = archive.games_played()
        return Stored(archive.live(), archive.highest(), archive.recent_tournaments(_unix_ms()))

    def _run(self) -> None:
        while (job := self._next_job()) is not None:
            self.last_turn = time.monotonic()
            if self._must_write() and self.last_turn >= self._retry_at:
                self._write()
            with self._guard():
                job()
            if (self._chores or self._inboxes) and time.monotonic() >= self._rested_at:
                began = time.thread_time()
                self._step()
                self._rested_at = time.monotonic() + REST * (time.thread_time() - began)
        while self.backlog and self._write():
            pass
        self._folder.close()

    def _must_write(self) -> bool:
        return bool(self.backlog or self.trouble)

    def _next_job(self) -> Callable[[], object] | None:
        due = [self._retry_at] * self._must_write() + [self._rested_at] * bool(self._chores or self._inboxes)
        with suppress(Empty):
            return self._jobs.get(timeout=max(0.0, min(due) - time.monotonic()) if due else None)
        return lambda: None

    def _write(self) -> bool:
        batch = self.backlog.oldest()
        with self._guard():
            archive = self._folder.open()
            with archive.writing():
                archive.put(batch.copies.values())
                for id, ticket in batch.tournaments.items():
                    archive.take_in(Sealed(id, ticket, None))
                archive.remember(batch.term)
                if self.trouble:  # With an empty backlog, nothing else would show that the disk is well again.
                    archive.db.set_fact("recovered_ms", _unix_ms())
            self.backlog.written(batch)
            self.trouble, self.played = None, archive.games_played()
        return self.trouble is None

    def _recall(self, game: str) -> None:
        copy = self.backlog.copy(game)
        try:
            copy = copy or self._folder.open().game(game)
        finally:
            self._tell(Recalled(game, copy))

    def _accept(self, link: Link, message: Query | Reconcile) -> None:
        if self._waiting < QUESTIONS and len(self._inboxes.get(link, ())) < limits.OUTBOX:
            self._inboxes.setdefault(link, deque()).append((message, time.monotonic()))
            self._waiting += 1
        elif isinstance(message, Query):
            self._reply(link, Refusal(message.id, "the archive has too many questions waiting: try again"))

    def _tick(self, peers: list[Link]) -> None:
        if self.trouble:
            return
        self._folder.check_in_place()
        archive = self._folder.open()
        self.played = archive.games_played()
        archive.ratings.check_method()
        if not archive.sieve.filled:
            self._chores.setdefault("opening", chain(self._folder.salvage(), archive.sieve.fill(archive.db)))
        if archive.ratings.behind():
            self._chores.setdefault("ratings", archive.ratings.count_all())
        if time.monotonic() >= self._sweep_at:
            self._sweep_at = time.monotonic() + SWEEP_EVERY
            with archive.writing(sync=False):
                archive.drop_abandoned(_unix_ms())
        self._reconciler.tick(archive, peers, time.time())

    def _step(self) -> None:
        """One step of the next chore, and one message from the next link."""
        if name := next(iter(self._chores), None):
            chore = self._chores.pop(name)
            with self._guard(), suppress(StopIteration):
                next(chore)
                self._chores[name] = chore
        if link := next(iter(self._inboxes), None):
            inbox = self._inboxes.pop(link)
            if self._serve(link, *inbox[0]):
                inbox.popleft()
                self._waiting -= 1
            if inbox:
                self._inboxes[link] = inbox

    def _serve(self, link: Link, message: Query | Reconcile, came: float) -> bool:
        """False if it has to wait for another turn."""
        with self._guard():
            archive = self._folder.open()
            if isinstance(message, Reconcile):
                self._reconciler.receive(archive, link, message, time.time())
                return True
            patient = isinstance(message, LeaderboardQuery) and time.monotonic() < came + LEADERBOARD_PATIENCE
            if patient and not self.trouble and archive.ratings.behind():
                self._chores.setdefault("ratings", archive.ratings.count_all())
                return False
            self._reply(link, answer(archive, message, link.key))
            return True
        if isinstance(message, Query):
            self._reply(link, Refusal(message.id, "the server could not read its archive: try again later"))
        return True

    def _reply(self, link: Link, message: Reply | Refusal) -> None:
        self._tell(Send((link,), message))

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            try:
                yield
            except Exception as error:
                if not is_damage(error):
                    raise
                self._chores, self._reconciler = {}, Reconciler(self._tell)
                self._folder.start_afresh(error)
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, sqlite3.Error | OSError | Unusable) and not self.trouble:
            log.exception("the archive has met a bug")
        self.trouble = f"cannot write to {self._folder.path}: {getattr(error, 'strerror', None) or error}"
        self._retry_at = time.monotonic() + RETRY_AFTER


def _unix_ms() -> int:
    return int(time.time() * 1000)
