"""Battleship. `rules` holds the fleets and answers the shots; in `trust` the players do.

Both show the same board, which `view` documents.
"""

from gamenet.games.battleship.rules import Battleship
from gamenet.games.battleship.trust import TrustBattleship

__all__ = ["Battleship", "TrustBattleship"]
