"""The games that this member plays or observes: its copies, its package, and the events that updates make."""

from dataclasses import dataclass, replace
from typing import Any

from gamenet.member.events import (
    Adjourned,
    Challenged,
    Changed,
    Declined,
    DrawOffered,
    Notice,
    Position,
    Rejected,
    Withdrawn,
)
from gamenet.member.journal import save_game
from gamenet.member.news import News, ending
from gamenet.member.outbox import Outbox
from gamenet.member.tamper import Tamper, tampered
from gamenet.protocol import limits
from gamenet.protocol.kinds import Kinds
from gamenet.protocol.links import Effects
from gamenet.protocol.messages import Adjournment, Audience, Claim, Gone, Observe, Setup, Update
from gamenet.protocol.records import Result
from gamenet.rules import Rules

SETTLED_AFTER = 1.0


@dataclass
class Held:
    whole: Update
    """With its setup and every move."""
    setup: Setup
    players: tuple[str, ...]
    seat: int | None
    rules: Rules[Any] | None
    earliest: Update | None = None
    shown_at: float | None = None
    """When the present authority last showed it."""
    stopped_after: float = 0.0
    """How long the clocks had run since the last update when we lost the authority."""
    observers: int = 0
    adjourned: Adjourned | None = None


class Games:
    def __init__(
        self, key: bytes, kinds: Kinds, tamper: Tamper | None, outbox: Outbox, news: News, effects: Effects
    ) -> None:
        self._key, self._kinds, self._tamper = key, kinds, tamper
        self._outbox, self._news, self._effects = outbox, news, effects
        self.live: dict[str, Held] = {}
        self.observing: dict[str, Observe] = {}
        # Kept apart, so that no flood of challenges or observed games can push out the proof of a win.
        self._finished: dict[str, dict[str, Held]] = {"played": {}, "declined": {}, "observed": {}}
        self._unsettled: dict[str, float] = {}

    def get(self, game: str) -> Held | None:
        return self.live.get(game) or next((shelf[game] for shelf in self._finished.values() if game in shelf), None)

    def restore(self, whole: Update) -> None:
        if whole.setup:
            held = self._hold(whole, whole.setup)
            held.earliest = None if whole.invited else whole
            self._shelve(held)
            self._outbox.used(whole.commands[held.seat or 0])
            if not whole.invited:
                self._news.known(whole.game)

    def package(self) -> list[Claim]:
        """Games that have only just ended are in it too: their end may have reached nobody else."""
        playing = [game for game, held in self.live.items() if held.seat is not None]
        return [self.claim(game) for game in (*playing, *self._unsettled)]

    def claim(self, game: str) -> Claim:
        held = self.get(game)
        if held is None or held.seat is None:
            return Claim(game)
        whole = held.whole
        if self._tamper and held.earliest and not whole.result:
            whole = tampered(self._tamper, whole, held.earliest)
        return Claim(game, whole.ticket, whole.board, whole.turn, held.players, whole.moves)

    def authority_lived_until(self, time: float) -> None:
        self._unsettled = {game: at for game, at in self._unsettled.items() if at > time - SETTLED_AFTER}

    def detached(self, now: float) -> None:
        for held in self.live.values():
            self._stop(held, now)

    def unobserve(self, game: str) -> None:
        del self.observing[game]
        if (held := self.live.get(game)) and held.seat is None:
            del self.live[game]

    def update(self, update: Update, now: float) -> Held | None:
        game, held = update.game, self.get(update.game)
        before = held.whole if held else None
        if update.setup:
            if update.ticket is None and game not in self.observing:
                return None
            old, held = held, self._hold(update, update.setup)
            held.earliest = old.earliest if old else None
            if old is None and held.rules is None:
                self._effects.append(
                    Notice(f"this client lacks the rules of {held.setup.kind}, as game {game} has them")
                )
        elif held and before and held.shown_at is not None:
            held.whole = replace(update, setup=held.setup, moves=before.moves + update.moves)
        else:
            return None
        held.shown_at = now
        if self._tamper and held.earliest is None and not update.invited:
            held.earliest = held.whole
        self._keep(held, now)
        self._report(held, before, update.setup is not None, now)
        return held

    def counted(self, audience: Audience) -> None:
        if (held := self.live.get(audience.game)) and held.observers != audience.observers:
            held.observers = audience.observers
            self._effects.append(Changed(audience.game))

    def adjourn(self, adjournment: Adjournment, now: float) -> None:
        event = Adjourned(adjournment.game, adjournment.waiting_for, adjournment.reason)
        self._outbox.adjourned(event.game)
        if held := self.live.get(event.game):
            self._stop(held, now)
            held.adjourned = event
        self._effects.append(event)

    def gone(self, gone: Gone, now: float) -> None:
        held = self.live.get(gone.game)
        if held and held.seat is not None:
            result = Result("cancelled", (), gone.reason, time_ms=int(now * 1000))
            self.update(replace(held.whole, result=result), now)
        elif gone.game in self.observing:
            self.unobserve(gone.game)
            self._effects.append(Rejected(f"observe {gone.game}", gone.reason, gone.game))
            self._effects.append(Changed(gone.game))

    def position(self, held: Held, now: float) -> Position:
        whole, setup, players = held.whole, held.setup, held.players
        turn = () if whole.result else whole.turn
        pending = self._outbox.moves(whole.game)
        elapsed = held.stopped_after if held.shown_at is None else now - held.shown_at
        return Position(
            game=whole.game,
            kind=setup.kind,
            players=players,
            options=setup.options,
            seat=held.seat,
            seq=whole.seq,
            board=whole.board,
            turn=tuple(players[seat] for seat in turn),
            my_turn=held.seat in turn and not pending,
            moves=whole.moves,
            pending=pending,
            clocks=tuple(max(0.0, ms / 1000 - elapsed * (seat in turn)) for seat, ms in enumerate(whole.clocks_ms)),
            increment=setup.clock.increment_ms / 1000 if setup.clock else 0.0,
            ticking=bool(turn) and held.shown_at is not None,
            draw_offers=tuple(players[seat] for seat in whole.draw_offers),
            ejected=tuple(players[seat] for seat in whole.ejected),
            observers=held.observers,
            tournament=setup.tournament,
            adjourned=held.adjourned,
            result=ending(whole.game, players, whole.result) if whole.result else None,
            rules=held.rules,
        )

    def _hold(self, whole: Update, setup: Setup) -> Held:
        seat = next((index for index, seat in enumerate(setup.seats) if seat.key == self._key), None)
        rules = self._kinds.get(setup.kind)
        rules = rules if rules and rules.version == setup.rules_version else None
        return Held(whole, setup, tuple(seat.nick for seat in setup.seats), seat, rules)

    def _keep(self, held: Held, now: float) -> None:
        whole, game = held.whole, held.whole.game
        self._shelve(held)
        if whole.result:
            self.observing.pop(game, None)
        if held.seat is None:
            return
        self._effects.append(save_game(game, whole))
        if whole.result:
            self._unsettled[game] = now
            self._outbox.over(game, whole.commands[held.seat], f"the game is over: {whole.result.reason}")
            return
        self._unsettled.pop(game, None)
        if held.seat in whole.ejected:
            self._outbox.over(game, whole.commands[held.seat], "you are out of this game")
        else:
            self._outbox.shown(game, whole.commands[held.seat], now)

    def _shelve(self, held: Held) -> None:
        whole = held.whole
        if not whole.result and self.live.get(whole.game) is held:
            return
        for shelf in (self.live, *self._finished.values()):
            shelf.pop(whole.game, None)
        if not whole.result:
            self.live[whole.game] = held
            return
        shelf = self._finished["observed" if held.seat is None else "declined" if whole.invited else "played"]
        shelf[whole.game] = held
        if len(shelf) > (limits.OBSERVED_PER_MEMBER if held.seat is None else limits.FINISHED_GAMES):
            oldest = next(iter(shelf))
            del shelf[oldest]
            self._unsettled.pop(oldest, None)
            self._effects.append(save_game(oldest, None))

    def _report(self, held: Held, before: Update | None, shown_whole: bool, now: float) -> None:
        whole, game = held.whole, held.whole.game
        if whole.invited and (before is None or before.invited):
            if whole.result and not (before and before.result):
                self._report_declined(held, whole.result)
            self._effects.append(Changed(game))
            return
        if held.seat is not None:
            self._news.started(game, held.setup.kind, held.players)
        again = shown_whole and (held.seat is None or not (before and before.result and whole.result))
        if again or before is None or before.invited or before.seq != whole.seq:
            self._effects.append(self.position(held, now))
        else:
            self._effects.append(Changed(game))
        if whole.result:
            self._news.ended(game, held.players, whole.result)
        elif held.seat is not None and held.seat not in whole.draw_offers:
            offers = [seat for seat in whole.draw_offers if not (before and seat in before.draw_offers)]
            self._effects.extend(DrawOffered(game, held.players[seat]) for seat in offers)

    def _report_declined(self, held: Held, result: Result) -> None:
        game = held.whole.game
        if held.seat in result.blame:
            return
        if held.seat == held.setup.host:
            by = held.players[(result.blame or held.whole.invited)[0]]
            self._effects.append(Declined(game, by, result.reason))
        else:
            self._effects.append(Withdrawn(game, result.reason))

    def _stop(self, held: Held, now: float) -> None:
        if held.shown_at is not None:
            held.stopped_after, held.shown_at = now - held.shown_at, None


def challenge_of(held: Held) -> Challenged:
    setup = held.setup
    return Challenged(held.whole.game, held.players[setup.host or 0], setup.kind, held.players, setup.options)
