"""Text for people. Anything that came from outside passes through `safe`, so that it cannot steer a terminal."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.table import Table
from rich.text import Text

from gamenet.rules import Board, Rules

_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0xD800, 0xE000))
_BIDI_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ONE_LINE = dict.fromkeys((*_CONTROLS, *_BIDI_OVERRIDES), "\N{REPLACEMENT CHARACTER}") | {ord("\t"): " "}
_MANY_LINES = _ONE_LINE | {ord("\n"): "\n"}


def safe(text: object) -> str:
    return str(text).translate(_ONE_LINE)


def line(*parts: str | tuple[str, str], style: str = "") -> Text:
    """Each part is some text, or some text and its style."""
    tidy = (safe(part) if isinstance(part, str) else (safe(part[0]), part[1]) for part in parts)
    return Text.assemble(*tidy, style=style)


def lines(text: str | Text) -> Text:
    result = Text(text.translate(_MANY_LINES)) if isinstance(text, str) else text.copy()
    result.plain = result.plain.translate(_MANY_LINES)
    return result


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A heading that starts with > makes its column a right-aligned one."""
    result = Table(box=None, pad_edge=False, header_style="bold", show_header=any(headings))
    for heading in headings:
        justify: Any = "right" if heading.startswith(">") else "left"
        result.add_column(line(heading.removeprefix(">")), justify=justify, overflow="fold")
    for row in rows:
        result.add_row(*(line("" if cell is None else str(cell)) for cell in row))
    return result


def drawing(rules: Rules[Any] | None, kind: str, board: Board, seat: int | None) -> Text:
    if rules is None:
        return line(f"This client lacks the rules of {kind}, so it cannot draw the board: {str(board)[:2000]}")
    try:
        return lines(rules.draw(board, seat))
    except Exception as error:  # Rules are anybody's code, and one game's must not end the shell.
        return line(f"The rules of {kind} failed to draw the board ({error!r}): {str(board)[:2000]}")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def versus(players: Sequence[str]) -> str:
    return " v ".join(players)


def setting(kind: str, options: Mapping[str, str]) -> str:
    return " ".join([kind, *(f"{name}={value[:100]}" for name, value in options.items())])


def verdict(winners: Sequence[str], reason: str) -> str:
    return f"{listed(winners)} won ({reason})" if winners else f"drawn ({reason})"


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))
