"""What the fault tests share: a game to play, and a way to make a process differ."""

import sys

import gamenet


def patched(code):
    """The `gamenet` command, run after some code that makes it another release or gives it a fault."""
    return sys.executable, "-c", f"{code}\nfrom clients.cli import main\nmain()"


async def seat(network, **options):
    ann, bob = await network.join("ann"), await network.join("bob")
    return ann, bob, await network.start_game(ann, bob, **options)


async def play(game, *turns):
    """Each turn is a player and its move. Returns once every one of those players has seen the last."""
    seq = max(player.client.position(game).seq for player, _ in turns)
    for player, move in turns:
        await player.until(lambda player=player, seq=seq: player.client.position(game).seq == seq)
        await player.client.move(game, move)
        seq += 1
    for player, _ in turns:
        await player.sees(gamenet.Position, game=game, seq=seq)


def history(player, game):
    return [move for _, move in player.client.position(game).moves]


class Club:
    """One server, and a game between two players who should notice nothing of what a test does beside them."""

    async def open(self, network, *flags):
        self.server = await network.serve(*flags)
        self.ann, self.bob, self.game = await seat(network)
        return self

    async def undisturbed(self):
        await self.ann.client.move(self.game, "11-15")
        await self.bob.sees(gamenet.Position, game=self.game, seq=1)
        await self.bob.client.move(self.game, "22-18")
        for player in (self.ann, self.bob):
            await player.sees(gamenet.Position, game=self.game, seq=2)
            assert [position.seq for position in player.seen(gamenet.Position, game=self.game)] == [0, 1, 2]
            assert not player.seen(gamenet.Failover | gamenet.Notice | gamenet.Rejected | gamenet.Adjourned)
            assert not player.seen(gamenet.Away, nick="ann") + player.seen(gamenet.Away, nick="bob")
