"""A game between two members in the test's own process."""

import gamenet


class Playing:
    async def start(self, network):
        self.players = [await network.join(nick) for nick in ("ann", "bob")]
        self.game, self.seq = await network.start_game(*self.players), 0
        return self

    def move(self):
        client = self.players[self.seq % 2].client
        self.seq += 1
        return client.move(self.game, client.position(self.game).legal[0])

    async def confirmed(self):
        first, second = [await player.sees(gamenet.Position, seq=self.seq) for player in self.players]
        assert first.board == second.board and len(first.moves) == self.seq
        assert not any(player.seen((gamenet.Rejected, gamenet.Cancelled)) for player in self.players)

    async def play(self):
        self.move()
        await self.confirmed()
