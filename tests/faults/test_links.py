"""Faults on one member's link, made by a TCP relay on loopback between it and the test's own server."""

import asyncio
import shutil
from contextlib import suppress

import pytest

import gamenet
from tests.faults.club import history, play


class Relay:
    def __init__(self):
        self.target = self.address = None
        self._writers, self._deaf = [], []

    def deafen(self):
        """On the present connections, nothing more gets through from the server."""
        self._deaf = list(self._writers)

    def cut(self):
        for writer in self._writers:
            writer.close()

    async def connect(self, reader, writer):
        self._writers.append(writer)
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection(*self.target.split(":"))
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))
        writer.close()

    async def _carry(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if writer not in self._deaf:
                    writer.write(data)
        writer.close()


@pytest.fixture
async def relay():
    relay = Relay()
    server = await asyncio.start_server(relay.connect, "127.0.0.1", 0)
    relay.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield relay
    server.close()
    relay.cut()


@pytest.mark.slow
async def test_a_move_whose_answer_is_lost_is_played_once_whether_or_not_the_link_closes(relay, network):
    relay.target = (await network.serve("--advertise", relay.address)).address
    home = network.folder / "ann"  # Of her own, so that she knows no way round the relay.
    home.mkdir()
    shutil.copy(network.home / "network.key", home)
    ann, bob = await network.join("ann", relay.address, home=home), await network.join("bob", relay.target)
    game = await network.start_game(ann, bob)

    for closes, move, reply in [(True, "11-15", "22-18"), (False, "15x22", "25x18")]:
        seq = ann.client.position(game).seq
        relay.deafen()
        receipt = ann.client.move(game, move)
        await bob.sees(gamenet.Position, seq=seq + 1)
        assert ann.client.position(game).pending == (move,)
        if closes:
            relay.cut()
        assert await receipt == game
        await play(game, (bob, reply))
        await ann.sees(gamenet.Position, seq=seq + 2)
    assert history(ann, game) == history(bob, game) == ["11-15", "22-18", "15x22", "25x18"]
    assert not ann.seen(gamenet.Rejected)
