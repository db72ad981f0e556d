from collections import defaultdict

import pytest
from openskill.models import PlackettLuce

from gamenet.store import ratings
from tests.store.samples import finished, key_of, leaderboard, live, put, result, season


def table(archive, kind="checkers"):
    return {row.nick: row for row in leaderboard(archive, kind).rows}


def test_ratings_are_openskills_in_order_of_time_whenever_the_games_arrived(archive):
    games = season(range(120))
    model = PlackettLuce()
    skills = defaultdict(model.rating)
    for record, _, _ in games:
        ranks = [1 if seat in record.result.winners else 2 for seat in (0, 1)]
        [[first], [second]] = model.rate([[skills[nick]] for nick in record.nicks], ranks=ranks)
        skills.update(zip(record.nicks, (first, second), strict=True))
    put(archive, *games[60:])
    leaderboard(archive)
    put(archive, *reversed(games[:60]))
    assert archive.ratings.leaderboard("checkers", 0, 1, b"").pending == 120
    assert {nick: row.rating for nick, row in table(archive).items()} == {
        nick: round(1000 + 40 * skill.ordinal()) for nick, skill in skills.items()
    }


def test_the_example_in_the_manual(archive):
    put(archive, finished("g"))
    assert [(row.rating, row.uncertainty) for row in leaderboard(archive).rows] == [(1138, 323), (927, 323)]


def test_a_draw_brings_the_stronger_and_the_weaker_closer(archive):
    put(archive, *(finished(f"g{n}", at=n) for n in range(5)))
    before = table(archive)
    put(archive, finished("draw", winners=(), at=9))
    after = table(archive)
    assert after["ann"].rating < before["ann"].rating and after["bob"].rating > before["bob"].rating
    assert (after["ann"].games, after["ann"].wins, after["ann"].draws) == (6, 5, 1)


def test_a_rating_follows_the_key_and_not_the_nickname_and_each_kind_has_its_own(archive):
    ann, bob = finished("g").record.seats
    put(
        archive,
        finished("one"),
        finished("two", at=1, seats=(ann._replace(nick="Annie"), bob._replace(key=key_of("another bob")))),
        finished("three", at=2, winners=(1,), kind="tictactoe"),
    )
    rows = leaderboard(archive).rows
    assert [(row.nick, row.games) for row in rows] == [("Annie", 2), ("bob", 1), ("bob", 1)]
    assert rows[0].id == ann.key.hex()
    assert list(table(archive, "tictactoe")) == ["bob", "ann"]


@pytest.mark.parametrize(
    ("outcome", "ejected", "tallies"),
    [
        (result((), ending="cancelled", blame=(1,)), (), ["wins", "losses", "wins"]),
        (result((), ending="cancelled", blame=(0, 1, 2)), (), ["losses"] * 3),
        (result(()), (2,), ["draws", "draws", "losses"]),
        (result((0, 2)), (), ["wins", "losses", "wins"]),
    ],
)
def test_forgers_and_those_who_left_lose(archive, outcome, ejected, tallies):
    put(archive, live("g", ("ann", "bob", "eve"), played_out=outcome, ejected=ejected))
    rows = table(archive)
    assert [getattr(rows[nick], tally) for nick, tally in zip(("ann", "bob", "eve"), tallies, strict=True)] == [1] * 3


def test_unrated_games_and_challenges_do_not_count(archive):
    put(archive, live("a", played_out=result(rated=False)), finished("b", invited=(1,)), live("c"))
    put(archive, finished("solitaire", ("ann",)))
    assert (leaderboard(archive).rows, archive.games_played()) == ((), 2)


def test_equal_ratings_share_a_rank_on_any_page(archive):
    put(archive, *(finished(f"g{n}", (f"winner{n}", f"loser{n}")) for n in range(3)))
    whole = leaderboard(archive).rows
    assert [row.rank for row in whole] == [1, 1, 1, 4, 4, 4]
    page = archive.ratings.leaderboard("checkers", 2, 3, bytes.fromhex(whole[5].id))
    assert (page.rows, page.own, page.total) == (whole[2:5], whole[5], 6)


def test_another_method_counts_everything_again(archive, monkeypatch):
    archive.ratings.check_method()
    put(archive, finished("g"))
    before = table(archive)["ann"].rating
    monkeypatch.setattr(ratings, "BASE", ratings.BASE + 500)
    archive.ratings.check_method()
    assert table(archive)["ann"].rating == before
    monkeypatch.setattr(ratings, "METHOD", "2")
    archive.ratings.check_method()
    assert table(archive)["ann"].rating == before + 500
