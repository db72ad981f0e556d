"""Decide where one game ends and the next begins, in files that lack tags, terminators or blank lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from checkers.pdn.tokens import Token


@dataclass
class Entry:
    """One game as it stands in the file, not yet played through."""

    tags: dict[str, Token] = field(default_factory=dict)
    moves: list[Token] = field(default_factory=list)
    result: str | None = None
    fault: Token | None = None
    repeats: dict[str, Token] = field(default_factory=dict)
    """The tags from the first repeated one after the FEN, which may turn out to belong to the next game."""

    def __bool__(self) -> bool:
        return bool(self.tags or self.moves or self.fault)

    def ends_at(self, tag: Token) -> bool:
        if self.moves or self.result or self.fault:
            return True
        # With neither moves nor a terminator, a blank line is all that tells a new game from a repeated tag.
        if tag.after_gap and tag.name in self.tags:
            double_spaced = any(second.after_gap for second in islice(self.tags.values(), 1, 2))
            return not double_spaced
        return False


def entries(tokens: Iterable[Token]) -> Iterator[Entry]:
    entry = Entry()
    previous = Token("word", "", 0, False)
    prose_line = 0
    for token in tokens:
        if token.kind == "tag":
            if entry.ends_at(token):
                yield entry
                entry = Entry()
            elif token.name == "FEN" and "FEN" in entry.tags and (entry.repeats or _differs(entry, token)):
                following = Entry(entry.repeats)
                entry.tags = {name: tag for name, tag in entry.tags.items() if tag is not entry.repeats.get(name)}
                yield entry
                entry = following
            if entry.repeats or (token.name in entry.tags and "FEN" in entry.tags):
                entry.repeats.setdefault(token.name, token)
            entry.tags.setdefault(token.name, token)
        elif token.kind == "move":
            numbered_first = previous.kind == "number" and previous.text == "1"
            between_games = not entry or entry.result is not None
            if between_games and prose_line == token.line and not numbered_first:
                continue  # A title such as "Games 1-10", or a remark after the result.
            if _starts_game(entry, token, previous if numbered_first else None):
                yield entry
                entry = Entry()
            if not entry.fault:
                entry.moves.append(token)
                entry.result = None
        elif token.kind == "result" and entry:
            entry.result = entry.result or token.text
        elif token.kind == "fault":
            entry.fault = entry.fault or token
        elif token.kind == "word":
            prose_line = token.line
        previous = token
    if entry:
        yield entry


def _differs(entry: Entry, tag: Token) -> bool:
    return entry.tags[tag.name].text != tag.text


def _starts_game(entry: Entry, move: Token, first_number: Token | None) -> bool:
    """Whether a move opens a game that has no tags."""
    if not entry.moves:
        return False
    if first_number:
        return entry.result is not None or (first_number.after_gap and len(entry.moves) > 1)
    # A lone * may also mark the only good move, in the middle of a game.
    if entry.result == "*":
        return move.after_gap
    return entry.result is not None and move.line > entry.moves[-1].line
