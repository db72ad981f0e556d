"""Game records in Portable Draughts Notation: read as people really have them, and written as PDN 3.0."""

from checkers.pdn.reader import MAX_BYTES, Game, read
from checkers.pdn.writer import result_of, write

__all__ = ["MAX_BYTES", "Game", "read", "result_of", "write"]
