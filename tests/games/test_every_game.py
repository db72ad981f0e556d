"""What the network relies on, checked for each game along seeded play."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import entry_points
from random import Random
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from gamenet.rules import Effort, Refused

GAMES = [
    ("tictactoe", 2, {}),
    ("battleship", 2, {}),
    ("battleship", 2, {"fleet": "submarines"}),
    ("battleship-trust", 2, {}),
    ("maze", 2, {"size": "4x5"}),
    ("maze", 6, {"goals": "3"}),
]
WORDS = "place remove random clear ready hit miss guess pass left up down across to a1 j10 k1 a1-a4 0 2 6 90 3,1 - ٣"


def load(kind):
    return entry_points(group="gamenet.rules")[kind].load()()


def play(rules, seats, options, level):
    """Every state of a game between bots, with the seat that moves next and its move."""
    rng = Random(level)
    state = rules.start(seats, options, rng)
    while not rules.outcome(state):
        seat = rng.choice(list(rules.turn(state)))
        move = rules.choose(rules.view(state, seat), seat, Effort(level, rng))
        yield state, seat, move
        state = rules.apply(state, seat, move)
    yield state, None, None


@pytest.mark.parametrize(("kind", "seats", "options"), GAMES)
def test_states_stay_small_and_survive_json_and_boards_are_plain(kind, seats, options):
    rules = load(kind)
    adapter = TypeAdapter(get_args(type(rules).__orig_bases__[0])[0])
    for state, seat, move in play(rules, seats, options, rules.levels):
        sealed = adapter.dump_json(state)
        assert len(sealed) < 3000
        assert adapter.validate_json(sealed) == state
        for viewer in (seat, None):
            board = rules.view(state, viewer)
            assert json.loads(json.dumps(board)) == board
        if move:
            assert rules.parse(move) == move
            assert rules.notate(state, seat, move)


@pytest.mark.parametrize(("kind", "seats", "options"), GAMES)
def test_listed_moves_are_accepted_and_boards_fit_a_terminal(kind, seats, options):
    rules = load(kind)
    steps = list(play(rules, seats, options, 0))
    for state, seat, _ in [*steps[:5], *steps[5 :: len(steps) // 5], steps[-1]]:
        for viewer in (seat, None):
            assert max(map(len, str(rules.draw(rules.view(state, viewer), viewer)).splitlines())) <= 80
        for move in () if seat is None else rules.legal(rules.view(state, seat), seat):
            assert rules.parse(move) == move
            assert rules.apply(state, seat, move) != state


@pytest.mark.parametrize(("kind", "seats", "options"), GAMES)
def test_any_text_is_a_move_or_is_refused(kind, seats, options):
    rules = load(kind)
    steps = list(play(rules, seats, options, rules.levels))[:-1][:8]

    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(st.text(max_size=8) | st.lists(st.sampled_from(WORDS.split()), max_size=5).map(" ".join))
    def check(text):
        try:
            move = rules.parse(text)
        except Refused:
            return
        assert rules.parse(move) == move
        for state, seat, _ in steps:
            with suppress(Refused):
                rules.apply(state, seat, move)

    check()


def test_games_run_the_same_in_every_process():
    def transcript(hash_seed):
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.run([sys.executable, __file__], env=env, capture_output=True, check=True).stdout

    first = transcript("1")
    assert b'"won"' in first
    assert first == transcript("2")


if __name__ == "__main__":
    for kind, seats, options in GAMES:
        rules = load(kind)
        for state, seat, move in play(rules, seats, options, rules.levels):
            print(json.dumps([rules.view(state, seat), move]))
