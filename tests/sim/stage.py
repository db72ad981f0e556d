"""What the scripted tests share."""

from gamenet.member.events import Position
from gamenet.sim.world import World


def stage(servers="AB", players=("ann", "bob"), kind="duel", options=None, **settings):
    """A world, its servers in order of succession, its players, and the game that they have just begun."""
    world = World(**settings)
    started = world.serve(servers)
    seated = [world.join(name) for name in players]
    return world, started, seated, world.start_game(*seated, kind=kind, **(options or {}))


def play(world, player, game, token):
    player.do("move", game, token, None)
    world.run(0.02)


def tokens(player, game):
    return [token for _, token in player.position(game).moves]


def resumes(world, game, *players, seconds=30):
    """Wait until each of them is shown the game again."""
    before = [len(player.seen(Position, game=game)) for player in players]
    world.until(
        lambda: all(len(p.seen(Position, game=game)) > n for p, n in zip(players, before, strict=True)), seconds
    )
    world.run(0.1)
