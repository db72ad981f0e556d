"""Battleship's text protocol over TCP, played under the rules `battleship-trust`.

CREATE, LIST and JOIN are the network's open games, so the opponent may be any member. That is why a player is told
what its proxy sees in the game, and never what another connection has sent.
"""

from clients.gateways.battleship.connection import MOVE_SECONDS, PORT, serve

__all__ = ["MOVE_SECONDS", "PORT", "serve"]
