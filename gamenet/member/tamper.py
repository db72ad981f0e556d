"""Lying in a package on purpose, to show what the network does about it."""

from dataclasses import replace
from typing import Literal, TypeAlias

from gamenet.protocol.messages import Update

Tamper: TypeAlias = Literal["board", "turn", "rollback"]


def tampered(how: Tamper, held: Update, earliest: Update) -> Update:
    if how == "rollback":
        return earliest
    if how == "turn":
        return replace(held, turn=tuple(seat for seat in range(len(held.commands)) if seat not in held.turn))
    return replace(held, board=earliest.board if earliest.board != held.board else {"altered": held.board})
