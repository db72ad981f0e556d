"""Tournament Checkers: English draughts as a kind of game for GameNet. Game records are in `checkers.pdn`."""

from checkers.notation import Ambiguous, Illegal, Invalid
from checkers.rules import Checkers

__all__ = ["Ambiguous", "Checkers", "Illegal", "Invalid"]
