"""Play the games of a PDN file through. Archived games run past repetitions, so no draw is ever called here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from charset_normalizer import from_bytes

from checkers.board import COLOURS, START, Move, Position, play
from checkers.notation import Ambiguous, Invalid, parse_move, quote, read_fen, readings, write_fen
from checkers.pdn.split import Entry, entries
from checkers.pdn.tokens import Token, tokens
from gamenet.rules import Refused

MAX_BYTES = 32 * 2**20
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
"""A record is nearly all digits. With every code page to choose from, its few accents are often guessed wrong."""
_MAX_LINES = 32
"""How many readings of a game's ambiguous jumps are followed at once. Without a bound they could double every move."""


@dataclass(frozen=True)
class Game:
    """One game of a file, as far as it could be played. The tags are the file's own text: escape them for display."""

    tags: Mapping[str, str]
    start: str
    """The FEN before the first move."""
    moves: tuple[str, ...]
    """The main line, with every jump in full."""
    fens: tuple[str, ...]
    """The FEN after each move."""
    error: str | None
    """The line, the move and the cause, if the game is bad. The moves then stop short of it."""

    @property
    def fen(self) -> str:
        """The last position reached."""
        return self.fens[-1] if self.fens else self.start


def read(data: bytes) -> Iterator[Game]:
    """The games of a file, in order. Raises `Refused` at once if it is larger than `MAX_BYTES` or is not text."""
    if len(data) > MAX_BYTES:
        raise Refused(f"the file is larger than {MAX_BYTES // 2**20} MiB: split it")
    text = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if text is None:
        raise Refused("the file is not text in a known encoding: save it as PDN, in UTF-8")
    return map(_game, entries(tokens(str(text))))


class _Ply(NamedTuple):
    """The end of one reading of the moves so far."""

    position: Position
    move: Move | None = None
    before: _Ply | None = None


def _game(entry: Entry) -> Game:
    tags = {name: tag.text for name, tag in entry.tags.items()}
    if entry.result:
        tags.setdefault("Result", entry.result)
    try:
        start = _start(entry.tags)
    except Invalid as error:
        return Game(tags, write_fen(START), (), (), str(error))
    plies, problem = _replay(start, entry.moves)
    if entry.fault and not problem:
        problem = f"line {entry.fault.line}, {_name_move(start, len(plies))}: {entry.fault.text}"
    moves, fens = tuple(str(ply.move) for ply in plies), tuple(write_fen(ply.position) for ply in plies)
    return Game(tags, write_fen(start), moves, fens, problem)


def _start(tags: Mapping[str, Token]) -> Position:
    kind, fen = tags.get("GameType"), tags.get("FEN")
    if kind and kind.text.split(",")[0].strip().lower() not in ("21", "", "?", "english"):
        raise Invalid(f"line {kind.line}, before move 1: GameType {quote(kind.text)} is not English draughts (21)")
    if not fen or not fen.text.strip():
        return START
    try:
        return read_fen(fen.text)
    except Invalid as error:
        raise Invalid(f"line {fen.line}, before move 1: {error}") from None


def _replay(start: Position, moves: list[Token]) -> tuple[list[_Ply], str | None]:
    """Follow every reading of the shortened jumps until later moves leave only one."""

    def report(index: int, error: Refused) -> str:
        return f"line {moves[index].line}, {_name_move(start, index)}, {quote(moves[index].text)}: {error}"

    lines = [_Ply(start)]
    for index, token in enumerate(moves):
        try:
            lines = _advance(lines, parse_move(token.text))
        except Refused as error:
            return _unwind(lines[0]), report(index, error)
        if len(lines) > _MAX_LINES:
            break
    plies = _unwind(lines[0])
    if len(lines) == 1:
        return plies, None
    fork = next(
        index for index, (one, other) in enumerate(zip(plies, _unwind(lines[-1]), strict=True)) if one is not other
    )
    choices = readings(plies[fork - 1].position if fork else start, parse_move(moves[fork].text))
    either = " or ".join(map(str, choices))
    return plies[:fork], report(fork, Ambiguous(f"ambiguous, and later moves do not settle it: write {either}"))


def _advance(lines: list[_Ply], text: str) -> list[_Ply]:
    reached: dict[Position, _Ply] = {}
    errors = []
    for line in lines:
        try:
            for move in readings(line.position, text):
                position = play(line.position, move)
                reached.setdefault(position, _Ply(position, move, line))
        except Refused as error:
            errors.append(error)
    if not reached:
        raise errors[0]
    return list(reached.values())


def _unwind(ply: _Ply) -> list[_Ply]:
    plies = []
    while ply.before:
        plies.append(ply)
        ply = ply.before
    return plies[::-1]


def _name_move(start: Position, index: int) -> str:
    number, side = divmod(start.turn + index, 2)
    return f"move {number + 1} for {COLOURS[side]}"
