"""Where the computer shoots. It works from a board, so it knows what a player knows."""

from __future__ import annotations

from collections import Counter
from random import Random

from gamenet.games.battleship.sea import FLEETS, PLACES, around, berths
from gamenet.games.battleship.view import answers_to, untried
from gamenet.rules import Board

_WEIGHT_OF_A_HIT = 100


def hunt_and_target(board: Board, seat: int, rng: Random) -> str:
    """Next to a wounded ship, or else at random, on the dark squares first."""
    closed = FLEETS[board["fleet"]].closed(_sunk(board, seat)) if board["fleet"] else set()
    free = [square for square in untried(board, seat) if square not in closed]
    beside = around(_wounds(board, seat), corners=False)
    targets = [square for square in free if square in beside]
    return rng.choice(targets or [square for square in free if sum(PLACES[square]) % 2] or free)


def likeliest(board: Board, seat: int, rng: Random) -> str:
    """At the square that most placements of the ships afloat would cover. Those that explain hits count far more."""
    fleet, sunk, wounds = FLEETS[board["fleet"]], _sunk(board, seat), _wounds(board, seat)
    closed = fleet.closed(sunk) | {square for square, answer in answers_to(board, seat).items() if answer == "miss"}
    weights: Counter[str] = Counter()
    for length, ships in Counter(fleet.missing(sunk)).items():
        for berth in filter(closed.isdisjoint, berths(length)):
            weight = ships * _WEIGHT_OF_A_HIT ** len(wounds.intersection(berth))
            for square in berth:
                weights[square] += weight
    free = untried(board, seat)
    most = max(weights[square] for square in free)
    return rng.choice([square for square in free if weights[square] == most])


def _sunk(board: Board, seat: int) -> list[list[str]]:
    return [ship["squares"] for ship in board["sides"][1 - seat]["ships"] if ship["sunk"]]


def _wounds(board: Board, seat: int) -> set[str]:
    hits = {square for square, answer in answers_to(board, seat).items() if answer != "miss"}
    return hits.difference(*_sunk(board, seat))
