"""Moves as text: `pass`, or `DIRECTION LINE DEGREES ROW,COLUMN`, such as `left 2 90 3,5`."""

from __future__ import annotations

import re

from gamenet.games.maze.tiles import DEGREES, OPPOSITE, Move, Slide
from gamenet.rules import Refused

_DIRECTIONS = {word: direction for direction in OPPOSITE for word in (direction, direction[0])}


def read_move(text: str) -> Move | None:
    """The move that was typed, or None for a pass. The line may come first, and 0 degrees may be left out."""
    words = re.findall(r"[^\s,()\[\]°]+", text.lower())
    if words == ["pass"]:
        return None
    directions = [_DIRECTIONS[word] for word in words if word in _DIRECTIONS]
    numbers = [int(word) for word in words if re.fullmatch("[0-9]{1,3}", word)]
    if len(directions) != 1 or len(numbers) not in (3, 4) or len(words) != len(numbers) + 1:
        raise Refused("type pass, or the direction, the line, the spare's rotation and where to walk: left 2 90 3,5")
    line, *rotation, row, column = numbers
    degrees = rotation[0] if rotation else 0
    if degrees not in DEGREES:
        raise Refused(f"the spare turns by 0, 90, 180 or 270 degrees, not {degrees}")
    return Move(Slide(line, directions[0]), degrees, (row, column))


def write_move(move: Move | None) -> str:
    if move is None:
        return "pass"
    return f"{move.slide.direction} {move.slide.line} {move.degrees} {move.to[0]},{move.to[1]}"
