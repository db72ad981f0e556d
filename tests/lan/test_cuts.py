"""Faults that close no connection, under a running game."""

import asyncio

import pytest

from tests.lan.hosts import one_authority, share_key, start_game

pytestmark = pytest.mark.slow


@pytest.fixture
async def club(lan):
    *servers, ann, bob = await lan.hosts("one two three ann bob")
    share_key(*servers)
    await asyncio.gather(*(host.serve("--lan", "--timeout", "1") for host in servers))
    game = await start_game(ann, bob, "--lan")
    await game.play()
    name, term = await one_authority(servers)
    return sorted(servers, key=lambda host: host.name != name), term, ann, bob, game


async def test_an_authority_whose_cable_is_pulled_comes_back_as_a_standby(club):
    servers, term, _, _, game = club
    await servers[0].unplug()
    await game.play()
    successor = await one_authority(servers[1:])
    assert successor[1] == term + 1
    await servers[0].plug()
    assert await one_authority(servers) == successor

    # A standby that is cut off hears silence too, and must not come back with a term of its own.
    mark = len(servers[0].server.log)
    await servers[0].unplug()
    await servers[0].server.logged("fell silent", mark)
    await game.play()
    await servers[0].plug()
    assert await one_authority(servers) == successor
    await game.finish()


async def test_one_way_cuts_cause_one_failover_at_most(club):
    (first, second, third), term, ann, _, game = club
    mark = len(second.server.log)
    await second.deaf_to(first)
    await second.server.logged("fell silent", mark)
    await game.play(6)
    await second.heal()
    assert await one_authority([first, second, third]) == (first.name, term)

    # A player who can send but receives nothing notices, and its move is played once.
    mark = len(game.shells[0].process.lines)
    await ann.drop("meta l4proto tcp")
    await game.type_move()
    await game.shells[0].sees("failover", mark, state="started")
    await ann.heal()
    await game.confirmed()

    await first.drop("meta l4proto tcp")
    await game.play()
    await first.heal()
    name, last = await one_authority([first, second, third])
    assert name != first.name and last == term + 1
    await game.finish()


async def test_a_fifth_of_all_packets_are_lost_and_no_move_is(club):
    servers, _, ann, bob, game = club
    hosts = [*servers, ann, bob]
    await asyncio.gather(*(host.drop("numgen random mod 100 < 20") for host in hosts))
    await game.play(6)
    await servers[0].server.kill()
    await game.play(4)
    await asyncio.gather(*(host.heal() for host in hosts))
    await one_authority(servers[1:])
    await game.finish()


async def test_each_side_of_a_split_plays_on_and_when_it_heals_there_is_one_network(club, lan):
    (first, second, third), _, ann, bob, near = club
    cat, dan = await lan.hosts("cat dan")
    far = await start_game(cat, dan, "--lan")
    await far.play()
    left, right = [first, ann, bob], [second, third, cat, dan]
    await asyncio.gather(*(host.deaf_to(*right) for host in left), *(host.deaf_to(*left) for host in right))
    await asyncio.gather(near.play(), far.play())
    assert await one_authority([first]) != await one_authority([second, third])

    await asyncio.gather(*(host.heal() for host in left + right))
    await one_authority([first, second, third])
    await asyncio.gather(near.play(), far.play())
    status = await first.status()
    assert sorted(game["players"] for game in status["games"]) == [["ann", "bob"], ["cat", "dan"]]
    await asyncio.gather(near.finish(), far.finish())


async def test_a_game_whose_players_are_split_waits_and_goes_on_when_they_meet_again(club):
    (first, second, third), _, ann, bob, game = club
    left, right = [first, ann], [second, third, bob]
    await asyncio.gather(*(host.deaf_to(*right) for host in left), *(host.deaf_to(*left) for host in right))
    await game.type_move()
    await game.shells[0].sees("position", seq=game.seq)
    await game.shells[1].sees("adjourned", waiting_for=["ann"])
    await asyncio.gather(*(host.heal() for host in left + right))
    await game.confirmed()
    await game.finish()
