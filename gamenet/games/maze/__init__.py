"""Maze, for 2 to 6 seats: slide a line of tiles, then walk towards a goal that only you know.

`rules` documents the board and the moves. `protocol` speaks the referee protocol's JSON.
"""

from gamenet.games.maze.rules import Maze

__all__ = ["Maze"]
