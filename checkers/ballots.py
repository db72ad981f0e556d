"""The American Checker Federation's deck of 156 three-move openings, as listed by pydraughts and CheckerBoard."""

from __future__ import annotations

import re

from checkers.notation import Invalid, quote

_THIRD_MOVES = {
    "9-13 21-17": "5-9 6-9",
    "9-13 22-17": "13x22",
    "9-13 22-18": "6-9 10-14 10-15 11-15 11-16 12-16",
    "9-13 23-18": "5-9 6-9 10-15 11-15 11-16 12-16",
    "9-13 23-19": "5-9 6-9 10-14 10-15 11-16",
    "9-13 24-19": "5-9 6-9 10-14 11-15 11-16",
    "9-13 24-20": "5-9 6-9 10-14 10-15 11-15 11-16",
    "9-14 22-17": "5-9 6-9 11-15 11-16",
    "9-14 22-18": "5-9 10-15 11-15 11-16",
    "9-14 23-18": "14x23",
    "9-14 23-19": "5-9 11-16 14-18",
    "9-14 24-19": "5-9 11-15 11-16",
    "9-14 24-20": "5-9 10-15 11-15 11-16",
    "10-14 22-17": "7-10 9-13 11-15 11-16 14-18",
    "10-14 22-18": "6-10 7-10 11-15 11-16 12-16",
    "10-14 23-18": "14x23",
    "10-14 23-19": "6-10 7-10 11-15 11-16 14-18",
    "10-14 24-19": "6-10 7-10 11-16 14-18",
    "10-14 24-20": "6-10 7-10 11-15 11-16 14-18",
    "10-15 21-17": "6-10 7-10 9-13 11-16 15-18",
    "10-15 22-17": "6-10 7-10 9-13 11-16 15-19",
    "10-15 22-18": "15x22",
    "10-15 23-18": "6-10 7-10 9-14 11-16 12-16",
    "10-15 23-19": "6-10 7-10 11-16",
    "10-15 24-19": "15x24",
    "10-15 24-20": "6-10 7-10 15-19",
    "11-15 21-17": "8-11 9-13 9-14 15-19",
    "11-15 22-17": "8-11 9-13 15-18 15-19",
    "11-15 22-18": "15x22",
    "11-15 23-18": "8-11 9-14 10-14 12-16 15-19",
    "11-15 23-19": "8-11 9-13 9-14",
    "11-15 24-19": "15x24",
    "11-15 24-20": "8-11 12-16 15-18",
    "11-16 21-17": "7-11 8-11 9-13 9-14 16-20",
    "11-16 22-17": "7-11 8-11 9-13 16-20",
    "11-16 22-18": "7-11 8-11 16-19 16-20",
    "11-16 23-18": "7-11 8-11 9-14 10-14 16-20",
    "11-16 23-19": "16x23",
    "11-16 24-19": "7-11 8-11 16-20",
    "11-16 24-20": "7-11 16-19",
    "12-16 21-17": "9-13 9-14 16-19 16-20",
    "12-16 22-17": "16-19 16-20",
    "12-16 22-18": "16-19 16-20",
    "12-16 23-18": "16-19 16-20",
    "12-16 24-19": "16-20",
    "12-16 24-20": "8-12 10-15",
}

DECK = tuple((*opening.split(), third) for opening, thirds in _THIRD_MOVES.items() for third in thirds.split())
"""Ballot n is `DECK[n - 1]`. Stored games name ballots by number, so the order must never change."""


def _numbers(text: str) -> tuple[str, ...]:
    """The numbers in a text, but for the move numbers of 1. 9-13 21-17 2. 5-9."""
    return tuple(
        number.lstrip("0") for number in re.findall(r"[0-9]+", re.sub(r"\b[12]\.(?=\s*[0-9]+\D+[0-9])", " ", text))
    )


_BALLOTS = {
    key: ballot for number, ballot in enumerate(DECK, 1) for key in ((str(number),), _numbers(" ".join(ballot)))
}


def read_ballot(text: str) -> tuple[str, ...]:
    """The three moves of a ballot, given its number in the deck or the moves themselves."""
    if re.fullmatch(r"[#\"'\s]*[0-9][\W0-9xX]*", text) and (ballot := _BALLOTS.get(_numbers(text))):
        return ballot
    raise Invalid(
        f"{quote(text)} is not a ballot: give a number from 1 to {len(DECK)}, "
        "or three moves of the deck, as in 9-13,21-17,5-9"
    )
