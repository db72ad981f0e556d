"""What a move costs GameNet's authority, what an observer adds, and how soon the opponent sees a move."""

import asyncio
import statistics
import time
from contextlib import AsyncExitStack
from itertools import cycle
from typing import NamedTuple, TypeVar

import gamenet
from bench import archive, scripts
from bench.cluster import Cluster
from bench.load import Load
from bench.peers import echo
from bench.processes import PATIENCE, Failed, until
from bench.run import Run
from bench.windows import window

OBSERVERS = 50
RAMP = 0.3
"""Seconds of play before a window opens."""
E = TypeVar("E", bound=gamenet.Event)


class Spent(NamedTuple):
    seconds: float
    moves: int
    observed: int
    authority: float
    load: float


async def cpu(run: Run, games: int, *, archived: bool = False) -> None:
    cluster = archive.stocked(run) if archived else Cluster(run)
    async with cluster, Load(cluster, games, run.settings.pairs, scripts.ordinary()) as load:
        with load.flat_out():
            await asyncio.sleep(RAMP)
            async with cluster.profiled():
                for _ in run.trials():
                    spent = await _spend(cluster, load, run.settings.window)
                    run.record(
                        cpu_us=spent.authority / spent.moves * 1e6,
                        moves_a_second=spent.moves / spent.seconds,
                        server_share=spent.authority / spent.seconds,
                        load_share=spent.load / spent.seconds,
                    )
    run.record(games_on_disk=archive.fewest_games(cluster))


async def observers(run: Run) -> None:
    """One game with and without observers, in turn with a bare ZeroMQ server with and without as many listeners."""
    seconds = run.settings.window / 2
    bare, fanned = await echo.start(run.lab, 1), await echo.start(run.lab, 1, OBSERVERS)
    async with (
        Cluster(run) as cluster,
        Load(cluster, 1, 1, scripts.long()) as plain,
        Load(cluster, 1, 1, scripts.long(), OBSERVERS) as watched,
        cluster.profiled(),
    ):
        for _ in run.trials():
            with plain.flat_out():
                alone = await _spend(cluster, plain, seconds)
            with watched.flat_out():
                seen = await _spend(cluster, watched, seconds)
            await asyncio.sleep(0.1)
            one, many = await window(bare, seconds), await window(fanned, seconds)
            run.record(
                observer_us=(seen.authority / seen.moves - alone.authority / alone.moves) / OBSERVERS * 1e6,
                send_us=(many.cpu_us - one.cpu_us) / OBSERVERS,
                observers_reached=seen.observed / seen.moves,
            )


async def latency(run: Run) -> None:
    """Through the public API, with journals on: from the call to `move` until the opponent's `Position`."""
    async with Cluster(run) as cluster, AsyncExitStack() as stack:
        players = []
        for nick in ("black", "white"):
            joining = gamenet.connect(nick, cluster.addresses, home=cluster.home.path, timeout=PATIENCE)
            players.append(await stack.enter_async_context(joining))
        await until(lambda: any(player.nick == "white" for player in players[0].players), "the second player")
        games = cycle(scripts.ordinary())
        async with cluster.profiled():
            for _ in run.trials():
                times: list[float] = []
                while sum(times) < run.settings.window / 2:
                    times += await asyncio.wait_for(_timed_game(players, next(games)), PATIENCE)
                run.record(p50_ms=statistics.median(times) * 1000)


async def _spend(cluster: Cluster, load: Load, seconds: float) -> Spent:
    authority, terms = cluster.authority, len(load.terms)

    def totals() -> Spent:
        return Spent(time.perf_counter(), load.moves, load.observed, authority.cpu(), time.thread_time())

    before = totals()
    await asyncio.sleep(seconds)
    await until(lambda: load.moves > before.moves, "a move")
    if len(load.terms) != terms:
        raise Failed("there was a failover in the middle of a trial")
    return Spent._make(late - early for early, late in zip(before, totals(), strict=True))


async def _timed_game(players: list[gamenet.Client], script: scripts.Script) -> list[float]:
    black, white = players
    game = await black.challenge(white.nick, "checkers")
    await _next(white, gamenet.Challenged, game)
    white.accept(game)
    times = []
    await _next(white, gamenet.Position, game)
    await _next(black, gamenet.Position, game)
    for seq, move in enumerate(script.moves):
        mover, opponent = players[seq % 2], players[1 - seq % 2]
        began = time.perf_counter()
        mover.move(game, move)
        while (await _next(opponent, gamenet.Position, game)).seq <= seq:
            pass
        times.append(time.perf_counter() - began)
    return times


async def _next(client: gamenet.Client, kind: type[E], game: str) -> E:
    async for event in client:
        if isinstance(event, gamenet.Rejected):
            raise Failed(f"'{event.command}' was refused: {event.reason}")
        if isinstance(event, kind) and vars(event)["game"] == game:
            return event
    raise Failed(f"{client.nick} has stopped")
