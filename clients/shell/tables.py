"""A tournament's tables."""

from collections.abc import Iterable

from rich.table import Table

import gamenet
from clients.shell.text import table, versus


def standings_table(tournament: gamenet.Tournament) -> Table:
    return table(
        (">#", "Player", ">Points", ">Games", ">Buchholz", ">Sonneborn-Berger"),
        (
            (row.rank, _name(row), row.points, row.games, row.buchholz, f"{row.sonneborn_berger:g}")
            for row in tournament.standings
        ),
    )


def crosstable(tournament: gamenet.Tournament) -> Table:
    """A column is headed by its player's row number. The cells are one column of text, so that a wide one wraps."""
    rows = tournament.standings
    width = len(str(len(rows)))

    def cells(values: Iterable[object]) -> str:
        return " ".join(f"{value!s:>{width}}" for value in values)

    def scores(index: int) -> str:
        against = enumerate(rows[index].against)
        return cells("x" if other == index else "." if points is None else points for other, points in against)

    return table(
        (">", "Player", cells(range(1, len(rows) + 1)), ">Byes", ">Points"),
        ((index + 1, _name(row), scores(index), row.byes, row.points) for index, row in enumerate(rows)),
    )


def pairings_table(tournament: gamenet.Tournament, round: int) -> Table:
    return table(
        ("Game", "Players", "Points"),
        (
            (each.game or "bye", versus(each.players), "-".join(map(str, each.points or ())))
            for each in tournament.pairings
            if each.round == round
        ),
    )


def _name(row: gamenet.Standing) -> str:
    return f"{row.nick} (withdrawn)" if row.withdrawn else row.nick
