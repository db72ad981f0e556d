"""Maze's referee protocol, JSON over TCP: the referee's side in `signup` and `referee`, and a client in `player`."""
