import random

import pytest

from gamenet import installed_rules
from gamenet.rules import Outcome, Rules
from gamenet.sim import check_rules


class Count(Rules[list[int]]):
    def start(self, seats, options, rng):
        return []

    def turn(self, state):
        return [len(state) % 2]

    def apply(self, state, seat, move):
        return [*state, int(move)]

    def view(self, state, seat):
        return state

    def outcome(self, state):
        return Outcome((sum(state) % 2,), "counted") if len(state) > 3 else None

    def legal(self, board, seat):
        return ["1", "2"]


def test_sound_rules_have_no_problems():
    assert check_rules(Count(), games=2) == []


@pytest.mark.parametrize("kind", ["checkers", "tictactoe", "battleship", "maze"])
def test_the_games_that_come_with_the_network_have_no_problems(kind):
    assert check_rules(installed_rules()[kind], games=1) == []


@pytest.mark.parametrize(
    ("method", "flawed", "problem"),
    [
        ("start", lambda *_: [random.getrandbits(60)], "start is not deterministic"),
        ("apply", lambda _, state, *__: [*state, random.getrandbits(60)], "apply is not deterministic"),
        ("apply", lambda _, state, *__: state.append(1) or state, "apply changes the state"),
        ("apply", lambda _, state, *__: (*state, 1), "the state does not survive a ticket"),
        ("view", lambda _, state, seat: set(state), "a view is not a JSON value"),
        ("view", lambda *_: random.random(), "view, turn or outcome is not deterministic"),
        ("turn", lambda *_: [], "nobody is on turn"),
        ("outcome", lambda *_: 1 / 0, "the rules raised ZeroDivisionError"),
    ],
)
@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
def test_a_flaw_is_named(method, flawed, problem, monkeypatch):
    monkeypatch.setattr(Count, method, flawed)
    (found,) = check_rules(Count(), games=2)
    assert found.startswith(problem)
