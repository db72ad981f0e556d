"""Legal games of checkers, worked out beforehand so that the load generator never thinks."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from random import Random
from typing import NamedTuple

from checkers.board import jumpers
from checkers.rules import QUIET_LIMIT, Checkers, State

RULES = Checkers()


class Script(NamedTuple):
    moves: tuple[str, ...]
    final: State


@cache
def ordinary() -> list[Script]:
    """Random games of a usual length, played to their end."""
    return list(islice((script for script in _games(lambda state: 0) if 50 <= len(script.moves) <= 100), 64))


@cache
def long() -> list[Script]:
    """Games in which both sides put off the end, so that starting and ending them weighs next to nothing."""

    def reluctance(state: State) -> int:
        ends = RULES.outcome(state) is not None
        return 4 * ends + 2 * bool(jumpers(*state.position)) + (not 0 < len(state.trail) < QUIET_LIMIT - 10)

    return list(islice((script for script in _games(reluctance) if len(script.moves) >= 500), 2))


def _games(cost: Callable[[State], int]) -> Iterator[Script]:
    for rng in map(Random, count()):
        state, moves = RULES.start(2, {}, rng), []
        while RULES.outcome(state) is None:
            (seat,) = RULES.turn(state)
            after = {move: RULES.apply(state, seat, move) for move in RULES.legal(RULES.view(state, seat), seat)}
            move = min(after, key=lambda move: (cost(after[move]), rng.random()))
            state = after[move]
            moves.append(move)
        yield Script(tuple(moves), state)
