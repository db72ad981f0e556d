"""The game servers that run on Node. Each has a script beside this file, which is its server and its players."""

from collections.abc import Sequence
from pathlib import Path

from bench.peers import install
from bench.processes import Lab
from bench.windows import Match


async def boardgame(lab: Lab, games: int) -> Match:
    return await _start(lab, "boardgame", install.BOARDGAME, games)


async def colyseus(lab: Lab, games: int, room: str) -> Match:
    return await _start(lab, "colyseus", install.COLYSEUS, games, room)


async def _start(lab: Lab, name: str, packages: Sequence[str], games: int, *options: str) -> Match:
    command = (install.program("node"), Path(__file__).with_name(f"{name}.cjs"))
    environment = {"NODE_PATH": str(install.from_npm(name, packages)), "NODE_ENV": "production"}
    server = await lab.spawn(name, *command, "server", env=environment)
    port = await server.hear()
    players = await lab.spawn(f"{name}-players", *command, "players", port, games, *options, env=environment)
    await players.hear()
    return Match(server, players)
