"""The games and tournaments in one file. Whatever is put here is merged with what is there, so order never matters."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain

import msgpack

from gamenet.protocol import limits
from gamenet.protocol.archive import Sealed
from gamenet.protocol.records import NO_TERM, Copy, Record, Term, verified
from gamenet.protocol.tickets import NetworkKey, NewerFormat
from gamenet.protocol.tournaments import TournamentRecord, merge
from gamenet.store.database import Damaged, Database
from gamenet.store.ledger import Ledger, digest_of, place_of
from gamenet.store.ratings import Ratings
from gamenet.store.sieve import Sieve

ROWS_A_STATEMENT = 200


def played(record: Record) -> bool:
    """A challenge that came to nothing is kept so that nobody revives it, but it is not for anyone to look up."""
    return record.result is not None and not record.invited


def rated(record: Record) -> bool:
    return record.result is not None and record.result.rated and len(record.seats) > 1


class Archive:
    """Every method that changes anything is called inside `writing`."""

    def __init__(self, db: Database, key: NetworkKey) -> None:
        self.db, self._key = db, key
        self.ledger, self.ratings, self.sieve = Ledger(db), Ratings(db), Sieve()
        self._versions: dict[str, tuple[Term, int]] = {}
        """Of the live rows that we have written and that hold no ruling. A higher version simply replaces one."""
        self._open_tournament = lru_cache(limits.TOURNAMENTS)(key.tournaments.open)

    @contextmanager
    def writing(self, *, sync: bool = True) -> Iterator[None]:
        try:
            with self.db.transaction(sync=sync):
                yield
        except BaseException:
            self._versions.clear()
            raise

    def games_played(self) -> int:
        return int(self.db.value("SELECT played FROM totals"))

    def highest(self) -> Term:
        return Term(self.db.fact("term") or 0, self.db.fact("incarnation") or 0)

    def remember(self, term: Term) -> None:
        if term > self.highest():
            self.db.set_fact("term", term.number)
            self.db.set_fact("incarnation", term.incarnation)

    def live(self) -> list[Copy]:
        return [self._own(Sealed(*row)) for row in self.db.rows("SELECT id, ticket, moves FROM live")]

    def recent_tournaments(self, now_ms: int) -> dict[str, bytes]:
        """The tickets of those that are going, and of the latest that are over."""
        since = place_of(now_ms - limits.ADJOURNED_SECONDS * 1000)
        going = self.db.rows("SELECT id, ticket FROM tournaments WHERE NOT over AND place >= ?", since)
        sql = "SELECT id, ticket FROM tournaments WHERE over ORDER BY place DESC LIMIT ?"
        tickets = dict(going + self.db.rows(sql, limits.FINISHED_TOURNAMENTS))
        return {id: ticket for id, ticket in tickets.items() if self.tournament(id)}

    def game(self, id: str) -> Copy | None:
        sql = "SELECT ticket, moves FROM games WHERE id = ?1 UNION ALL SELECT ticket, moves FROM live WHERE id = ?1"
        return self._own(Sealed(id, *row)) if (row := self.db.row(sql, id)) else None

    def tournament(self, id: str) -> TournamentRecord | None:
        if (ticket := self.db.value("SELECT ticket FROM tournaments WHERE id = ?", id)) is None:
            return None
        if not isinstance(ticket, bytes) or (record := self._open_tournament(ticket, id)) is None:
            raise Damaged(f"the record of tournament {id} does not open")
        return record

    def sealed(self, id: str) -> Sealed | None:
        """A finished game or a tournament, for another candidate."""
        if (copy := self.game(id)) and copy.record.result:
            return Sealed(id, copy.ticket, msgpack.packb(copy.moves))
        if self.tournament(id):
            return Sealed(id, self.db.value("SELECT ticket FROM tournaments WHERE id = ?", id), None)
        return None

    def put(self, copies: Iterable[Copy]) -> None:
        """No two of them are of one game."""
        live, highest = [], NO_TERM
        for copy in copies:
            record = copy.record
            known = self._versions.pop(record.id, None)
            if known is None or record.version <= known or not copy.whole:
                held = self.game(record.id)
                copy = self._key.merged(held, copy)
                if held and held.record.result:
                    if copy == held:
                        continue
                    self._remove(held.record)
                record = copy.record
                self.sieve.add(record.id)
            highest = max(highest, record.highest_term)
            if record.result:
                self._add(copy)
            else:
                live.append((record.id, record.time_ms, copy.ticket, msgpack.packb(copy.moves)))
                if not record.rulings:
                    self._versions[record.id] = record.version
        self.remember(highest)
        # Many rows a statement: each statement hands the interpreter's lock over, at some cost to the event loop.
        for start in range(0, len(live), ROWS_A_STATEMENT):
            rows = live[start : start + ROWS_A_STATEMENT]
            self.db.execute(
                f"INSERT INTO live VALUES {','.join(['(?, ?, ?, ?)'] * len(rows))} ON CONFLICT (id) DO UPDATE"
                " SET time_ms = excluded.time_ms, ticket = excluded.ticket, moves = excluded.moves",
                tuple(chain.from_iterable(rows)),
            )

    def take_in(self, sealed: Sealed) -> bool:
        """Merge in what has come from elsewhere, if it opens. True if that has changed something that we held."""
        try:
            if sealed.moves is None:
                return self._put_tournament(sealed.id, sealed.ticket)
            copy = self._open(sealed)
        except NewerFormat:
            return False
        if copy is None:
            return False
        held = self.game(sealed.id)
        self.put([copy])
        return held is not None and self._key.merged(held, copy) != held

    def drop_abandoned(self, now_ms: int) -> None:
        oldest = now_ms - limits.ADJOURNED_SECONDS * 1000
        if self.db.execute("DELETE FROM live WHERE time_ms < ?", (oldest,)).rowcount:
            self._versions.clear()

    def _put_tournament(self, id: str, ticket: bytes) -> bool:
        if (theirs := self._open_tournament(ticket, id)) is None:
            return False
        held = self.tournament(id)
        record = merge(held, theirs) if held else theirs
        if record == held:
            return False
        if held:
            self.ledger.remove(place_of(held.time_ms, id))
        place, rounds = place_of(record.time_ms, id), [round.sealed_in for round in record.rounds]
        state = (record.planned, record.started, record.finished, record.cancelled)
        self.ledger.add(
            place, digest_of(place, state, rounds, sorted(record.entrants.items()), sorted(record.scores.items()))
        )
        ticket = ticket if record == theirs else self._key.tournaments.seal(record, id)
        self.db.execute("REPLACE INTO tournaments VALUES (?, ?, ?, ?)", (id, place, record.over, ticket))
        return held is not None

    def _add(self, copy: Copy) -> None:
        db, record, result = self.db, copy.record, copy.record.result
        assert result
        place, tournament = place_of(result.time_ms, record.id), record.tournament if played(record) else None
        db.execute("DELETE FROM live WHERE id = ?", (record.id,))
        row = (record.id, place, tournament, copy.ticket, msgpack.packb(copy.moves))
        db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?)", row)
        # Not a digest of the ticket: two releases may seal one record differently.
        self.ledger.add(place, digest_of(place, record.version, [ruling.term for ruling in record.rulings], copy.whole))
        if not played(record):
            return
        db.execute("UPDATE totals SET played = played + 1")
        for player, nick in record.seats:
            db.execute("REPLACE INTO seats VALUES (?, ?, ?, ?)", (player, place, record.kind, nick))
            db.execute(
                "INSERT INTO nicks VALUES (?1, ?2, ?3)"
                " ON CONFLICT (folded) DO UPDATE SET player = ?2, place = ?3 WHERE ?3 > place",
                (nick.casefold(), player, place),
            )
        if rated(record):
            self.ratings.add(place, record, result)

    def _remove(self, record: Record) -> None:
        """A better copy has turned up, or a ruling has been overturned."""
        assert record.result
        place = place_of(record.result.time_ms, record.id)
        self.db.execute("DELETE FROM games WHERE id = ?", (record.id,))
        self.ledger.remove(place)
        if not played(record):
            return
        self.db.execute("UPDATE totals SET played = played - 1")
        for seat in record.seats:
            self.db.execute("DELETE FROM seats WHERE player = ? AND place = ?", (seat.key, place))
        if rated(record):
            self.ratings.remove(place, record)

    def _open(self, sealed: Sealed) -> Copy | None:
        """With no moves, if the ticket does not vouch for them."""
        if (record := self._key.tickets.open(sealed.ticket, sealed.id)) is None:
            return None
        try:
            moves = verified(record, msgpack.unpackb(sealed.moves or b"", use_list=False))
        except (ValueError, TypeError):
            moves = ()
        return Copy(record, sealed.ticket, moves)

    def _own(self, sealed: Sealed) -> Copy:
        copy = self._open(sealed) if isinstance(sealed.ticket, bytes) and isinstance(sealed.id, str) else None
        if copy is None or not (copy.whole or sealed.moves == msgpack.packb(())):
            raise Damaged(f"the record of game {sealed.id!a} is not as it was written")
        return copy
