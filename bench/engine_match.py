"""Measure the checkers engine over ballot games, each ballot played from both sides.

Exits 1 if the top level misses its mark against random moves or a plain four-ply material search.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from random import Random
from time import process_time
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from checkers import Checkers
from checkers.board import Position, moves, play
from checkers.notation import read_fen
from gamenet.rules import Effort, Options

Player = Callable[[str, int, list[str], Random], str]
"""Makes a move, given the board, its seat, the earlier boards and a source of chance."""

RULES = Checkers()
WIN = 1_000


def engine(level: int) -> Player:
    return lambda board, seat, earlier, rng: RULES.choose(board, seat, Effort(level, rng, earlier=earlier))


def material(position: Position, depth: int, alpha: int = -2 * WIN, beta: int = 2 * WIN) -> int:
    """Alpha-beta to a fixed depth, counting 2 for a man and 3 for a king."""
    choices = moves(position)
    if not choices:
        return -WIN - depth
    if depth == 0:
        black, white = (2 * side.bit_count() + (side & position.kings).bit_count() for side in position[:2])
        return white - black if position.turn else black - white
    for move in choices:
        alpha = max(alpha, -material(play(position, move), depth - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


def four_ply(board: str, seat: int, earlier: list[str], rng: Random) -> str:
    position = read_fen(board)
    choices = moves(position)
    rng.shuffle(choices)
    return str(min(choices, key=lambda move: material(play(position, move), 3)))


OPPONENTS: dict[str, Player] = {"four-ply": four_ply, "random": engine(0)} | {
    f"level-{level}": engine(level) for level in range(1, RULES.levels + 1)
}
MARKS = {"four-ply": 0.75, "random": 0.98}


def game(ballot: Options, seat: int, player: Player, opponent: Player, rng: Random, times: list[float]) -> str:
    """Play one game and say how it went for `player`, whose CPU seconds for each move are added to `times`."""
    state = RULES.start(2, ballot, rng)
    boards: list[str] = []
    while not (outcome := RULES.outcome(state)):
        (turn,) = RULES.turn(state)
        board = RULES.view(state, turn)
        began = process_time()
        move = (player if turn == seat else opponent)(board, turn, boards, rng)
        if turn == seat:
            times.append(process_time() - began)
        boards.append(board)
        state = RULES.apply(state, turn, move)
    return "won" if seat in outcome.winners else "lost" if outcome.winners else "drawn"


def main(
    against: Annotated[list[str] | None, typer.Option(help=f"Any of: {', '.join(OPPONENTS)}.")] = None,
    level: Annotated[int, typer.Option(min=0, max=RULES.levels)] = RULES.levels,
    ballots: Annotated[int, typer.Option(min=1, max=len(RULES.openings()), help="Two games are played on each.")] = 50,
    seed: int = 1,
) -> None:
    if unknown := set(against or ()) - set(OPPONENTS):
        raise typer.BadParameter(f"no opponent {unknown.pop()!r}: choose from {', '.join(OPPONENTS)}")
    missed = False
    for name in against or MARKS:
        rng = Random(seed)
        games = [(ballot, seat) for ballot in rng.sample(RULES.openings(), ballots) for seat in (0, 1)]
        times: list[float] = []
        results = Counter(
            game(ballot, seat, engine(level), OPPONENTS[name], rng, times)
            for ballot, seat in track(games, f"against {name}", console=Console(stderr=True), transient=True)
        )
        score = (results["won"] + results["drawn"] / 2) / len(games)
        mark = MARKS.get(name, 0.0) if level == RULES.levels else 0.0
        missed |= score < mark
        print(
            f"level {level} against {name}: {score:.1%}{f' (needs {mark:.0%})' if mark else ''}, "
            f"{results['won']} won, {results['drawn']} drawn, {results['lost']} lost; "
            f"CPU seconds a move: {sum(times) / len(times):.3f} mean, {max(times):.3f} most",
            flush=True,
        )
    raise typer.Exit(int(missed))


if __name__ == "__main__":
    typer.run(main)
