"""Finding the game that a line means, and asking its rules without trusting them."""

from collections.abc import Mapping, Sequence

import gamenet
from clients.shell.request import Missing
from clients.shell.text import versus


def pick_game(games: Mapping[str, Sequence[str]], word: str | None, what: str) -> str:
    """One of `games`, which maps ids to players, by its id, by a player's nickname, or as the only one.

    `what` completes "there is no game ...", as in "that you are playing".
    """
    wanted = (word or "").casefold()
    if wanted in games:
        return wanted
    found = [game for game, players in games.items() if not word or wanted in map(str.casefold, players)]
    if not found:
        raise Missing(f"there is no game {f'{word[:40]} ' if word else ''}{what}")
    if len(found) > 1:
        choices = ", ".join(f"{game} ({versus(games[game])})" for game in found[:8])
        raise gamenet.Refused(f"say which game: {choices}{', ...' if len(found) > 8 else ''}")
    return found[0]


def legal_moves(position: gamenet.Position) -> list[str]:
    try:
        return list(position.legal)
    except Exception:  # They are only a convenience, and the rules are anybody's code.
        return []


def is_move(position: gamenet.Position, text: str) -> bool:
    """Whether the text is well formed as a move, legal or not."""
    try:
        return bool(position.rules and position.rules.parse(text))
    except Exception:
        return False
