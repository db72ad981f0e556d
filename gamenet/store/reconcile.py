"""How one archive gets what another has.

The asker sums up a span of its ledger. If the other's differs, the answer is that span cut into parts, or its entries
once it is short. The asker follows the parts that differ, oldest first, and fetches the entries that it lacks. It has
one question open at a time, so every step is small on both sides. Nothing is remembered between passes, so a restored
backup or a lost write needs no care. Every candidate asks every other, and none pushes.
"""

import math
from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import msgpack

from gamenet.protocol import limits
from gamenet.protocol.archive import Compare, Difference, Fetch, Fetched, Sealed, Span
from gamenet.protocol.links import Link, Send
from gamenet.protocol.messages import Copies, Reconcile, SealedCopy, TournamentCopy
from gamenet.store.archive import Archive
from gamenet.store.ledger import FIRST, LAST, id_at, place_of

PARTS = 16
SHORT = 128
COMPARE_EVERY = 10.0
PATIENCE = 5.0
IN_FLIGHT_MS = 3000
"""A game that ended within this time may still be on its way to the other disk, and is no cause for a search."""


class Overtaken(NamedTuple):
    """A better copy of something that we held, and so the core may hold too. It reads as if it had come on the link."""

    link: Link
    message: Copies | TournamentCopy


class Pass(NamedTuple):
    link: Link
    steps: Generator[Compare | Fetch, Any, None]
    token: int
    asked: float


class Reconciler:
    """Makes one pass at a time, with each candidate in turn. `tell` gets `Send` and `Overtaken`."""

    def __init__(self, tell: Callable[[object], None]) -> None:
        self._tell = tell
        self._began: dict[Link, float] = {}
        self._pass: Pass | None = None
        self._tokens = count(1)

    def tick(self, archive: Archive, peers: list[Link], now: float) -> None:
        self._began = {link: self._began.get(link, -math.inf) for link in peers}
        if not peers or (self._pass and abs(now - self._pass.asked) < PATIENCE):
            return
        link, self._pass = min(peers, key=self._began.__getitem__), None
        if abs(now - self._began[link]) >= COMPARE_EVERY:
            self._began[link] = now
            self._advance(link, self._catch_up(archive, link, int(now * 1000)), None, now)

    def receive(self, archive: Archive, link: Link, message: Reconcile, now: float) -> None:
        going = self._pass
        if isinstance(message, Compare | Fetch):
            self._tell(Send((link,), _serve(archive, message)))
        elif isinstance(message, Difference | Fetched) and going and (going.link, going.token) == (link, message.token):
            self._advance(link, going.steps, message, now)

    def _advance(self, link: Link, steps: Generator[Compare | Fetch, Any, None], answer: object, now: float) -> None:
        self._pass = None
        with suppress(StopIteration):
            question = steps.send(answer)
            self._pass = Pass(link, steps, question.token, now)
            self._tell(Send((link,), question))

    def _catch_up(self, archive: Archive, link: Link, now_ms: int) -> Generator[Compare | Fetch, Any, None]:
        """Yields questions, and is sent their answers."""
        ledger, recent = archive.ledger, place_of(now_ms - IN_FLIGHT_MS)
        busy = ledger.span(recent, place_of(now_ms + IN_FLIGHT_MS)).size
        spans = [ledger.until(recent if busy else LAST)]
        while spans:
            difference: Difference = yield Compare(next(self._tokens), spans.pop())
            for theirs in reversed(difference.parts):
                if (ours := ledger.span(theirs.low, theirs.high)) != theirs:
                    spans.append(ours)
            wanted = tuple(id_at(place) for place, digest in difference.entries if not ledger.has(place, digest))
            while wanted:
                fetched: Fetched = yield Fetch(next(self._tokens), wanted)
                with archive.writing(sync=False):
                    changes = [sealed for sealed in fetched.found if archive.take_in(sealed)]
                for sealed in changes:
                    self._tell(Overtaken(link, _for_core(sealed)))
                wanted = wanted[max(fetched.served, 1) :]


def _for_core(sealed: Sealed) -> Copies | TournamentCopy:
    if sealed.moves is None:
        return TournamentCopy(sealed.id, sealed.ticket)
    return Copies((SealedCopy(sealed.id, sealed.ticket, msgpack.unpackb(sealed.moves, use_list=False)),))


def _serve(archive: Archive, question: Compare | Fetch) -> Difference | Fetched:
    if isinstance(question, Compare):
        return _compare(archive, question.token, question.span)
    found: list[Sealed] = []
    room, served = limits.PAGE_BYTES // 2, 0
    for id in question.ids:
        if sealed := archive.sealed(id):
            room -= len(sealed.ticket) + len(sealed.moves or b"")
            if found and room < 0:
                break
            found.append(sealed)
        served += 1
    return Fetched(question.token, tuple(found), served)


def _compare(archive: Archive, token: int, theirs: Span) -> Difference:
    ledger = archive.ledger
    ours = ledger.until(theirs.high) if theirs.low == FIRST else ledger.span(theirs.low, theirs.high)
    if ours == theirs:
        return Difference(token)
    if ours.size <= SHORT:
        return Difference(token, entries=tuple(ledger.entries(ours)))
    return Difference(token, parts=tuple(ledger.split(ours, max(SHORT, math.ceil(ours.size / PARTS)))))
