import asyncio

import pytest

import gamenet
from clients import bot


@pytest.fixture
async def start_bot(network):
    tasks = []

    async def start(nick, **options):
        client = await network.connect(nick)
        tasks.append(asyncio.create_task(bot.play(client, **options)))
        return client

    yield start
    for task in tasks:
        task.cancel()
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        assert isinstance(outcome, asyncio.CancelledError)


async def test_bots_finish_every_kind_of_game_at_once_though_every_server_dies(network, start_bot):
    await network.serve()
    await start_bot("two", level=1)
    one, eve = await start_bot("one", level=0), await network.join("eve")
    games = [await one.challenge("two", kind) for kind in gamenet.installed_rules()]
    await eve.sees(gamenet.Started, game=games[-1])
    await network.kill_servers()
    assert one.positions
    await network.serve()
    await eve.until(lambda: all(one.position(game).result for game in games))
    for game in games:
        result = one.position(game).result
        assert isinstance(result, gamenet.Ended)
        assert "resign" not in result.reason
