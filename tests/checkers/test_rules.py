import subprocess
import sys
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from checkers import Ambiguous, Checkers, Illegal, Invalid
from checkers.rules import State
from gamenet.rules import Outcome, Refused
from tests.shared_data import shared_data

RULES = Checkers()
STATES = TypeAdapter(State)
OPENING = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def start(**options):
    return RULES.start(2, options, Random(0))


def played(state, *moves):
    for move in moves:
        assert RULES.outcome(state) is None
        state = RULES.apply(state, *RULES.turn(state), RULES.parse(move))
    return state


def board(state):
    return RULES.view(state, None)


def legal(state):
    return RULES.legal(board(state), *RULES.turn(state))


@st.composite
def fens(draw):
    squares = draw(st.dictionaries(st.integers(1, 32), st.sampled_from(["W", "B", "WK", "BK"]), max_size=16))
    white, black = (
        ",".join(f"{piece[1:]}{square}" for square, piece in sorted(squares.items()) if piece[0] == side)
        for side in "WB"
    )
    return f"{draw(st.sampled_from('BW'))}:W{white}:B{black}"


def test_black_opens_with_seven_moves():
    assert board(start()) == OPENING
    assert RULES.legal(OPENING, 0) == ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"]
    assert RULES.legal(OPENING, 1) == []


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        *((typed, "11-15") for typed in ["11-15", " 11  15 ", "11 - 15", "11X15", "11\u201315", "11\t15\n"]),
        *((typed, "15x22") for typed in ["15x22", "15-22", "15 X 22", "15 22", "15\u00d722"]),
        ("09-14", "9-14"),
        ("9 18-27", "9x18x27"),
    ],
)
def test_moves_are_read_as_people_type_them(typed, tidy):
    assert RULES.parse(typed) == RULES.parse(tidy) == tidy


@pytest.mark.parametrize("typed", ["", "11", "1115", "11-", "11--15", "0-4", "29-33", "e3-d4", "\x1b[2J", "1-" * 9999])
def test_a_malformed_move_is_invalid(typed):
    with pytest.raises(Invalid) as error:
        RULES.parse(typed)
    assert str(error.value).isprintable()
    assert len(str(error.value)) < 120


@pytest.mark.parametrize(
    ("fen", "move", "reason"),
    [
        ("B:W18:B9,15", "9-13", "you must jump: 15x22"),
        ("B:W14,16,24:B9,12", "9-13", "you must jump: 9x18 or 12x19x28"),
        ("B:W14,16,24:B9,12", "12x19", "you must finish the jump: 12x19x28"),
        ("B:W26,27:B22", "22x31x24", "you must jump: 22x31"),
        (OPENING, "14-18", "there is no piece on 14"),
        (OPENING, "22-18", "the piece on 22 is White's, and Black is to move"),
        (OPENING, "5-9", "square 9 is taken"),
        (OPENING, "11-18", "the piece on 11 cannot go that way: it can play 11-15 or 11-16"),
        (OPENING, "1-20", "the piece on 1 cannot move"),
        ("B:W32:B15", "15-11", "only a king may move backwards"),
        ("W:W15:B1", "15-19", "only a king may move backwards"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(fen, move, reason):
    with pytest.raises(Illegal) as error:
        played(start(fen=fen), move)
    assert str(error.value) == reason


def test_nobody_moves_the_other_sides_pieces():
    with pytest.raises(Illegal, match="Black is to move"):
        RULES.apply(start(), 1, "11-15")


def test_an_ambiguous_jump_lists_the_choices():
    state = start(fen="B:W14,15,22,23:B10")
    with pytest.raises(Ambiguous, match="10x17x26 or 10x19x26"):
        played(state, "10x26")
    assert board(played(state, "10x19x26")) == "W:W14,22:B26"


@pytest.mark.parametrize(
    ("fen", "move", "full"),
    [
        (OPENING, "11x15", "11-15"),
        ("B:W14,23:B9", "9-27", "9x18x27"),
        ("B:W14,15,22,23:BK10", "10x10", "10x17x26x19x10"),
        ("B:W14,15,22,23:BK10", "10x19x26x17x10", "10x19x26x17x10"),
        ("B:W6,14,15,22,23:B1", "1x19x26", "1x10x19x26"),
    ],
)
def test_a_move_is_notated_in_full(fen, move, full):
    assert RULES.notate(start(fen=fen), 0, RULES.parse(move)) == full


@pytest.mark.parametrize(
    "typed",
    ["b:wk22,18:b1,2,3,k9", " B : W 18, K22 : B 1-3, K9 . ", '[FEN "B:B1-3,K9:W18,K22."]', "R:W18 K22:R1 2 3 K9,"],
)
def test_a_fen_is_read_as_people_type_it(typed):
    assert board(start(fen=typed)) == "B:W18,K22:B1,2,3,K9"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"fen": ""}, "not a FEN"),
        ({"fen": "B:W18"}, "not a FEN"),
        ({"fen": "B:W18:W1"}, "not a FEN"),
        ({"fen": "B:W33:B1"}, "no square 33"),
        ({"fen": "B:W18:B18"}, "two pieces on square 18"),
        ({"fen": "B:W18:B12-1"}, "'12-1' in the FEN"),
        ({"fen": "B:W18:BQ1"}, "'Q1' in the FEN"),
        *(({"ballot": text}, "not a ballot") for text in ["0", "157", "-1", "1.5", "", "5 men", "9-14 21-17 14x21"]),
        ({"ballot": "1", "fen": OPENING}, "not both"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, reason):
    with pytest.raises(Refused, match=reason):
        start(**options)


@pytest.mark.parametrize("ballot", ["3", " 003", "9-13,22-17,13x22", "1. 9-13 22-17 2. 13-22", "09-13/22-17/13X22"])
def test_a_ballot_starts_after_its_three_moves(ballot):
    assert start(ballot=ballot) == played(start(), "9-13", "22-17", "13x22")


def test_the_openings_are_156_rated_starts_with_white_to_move():
    assert len({options["ballot"] for options in RULES.openings()}) == 156
    for number, options in enumerate(RULES.openings(), 1):
        assert start(**options) == start(ballot=str(number))
        assert RULES.turn(start(**options)) == (1,)
        assert RULES.rated(options)
    assert not RULES.rated({"fen": OPENING})


def test_the_deck_is_the_federations():
    assert [options["ballot"] for options in RULES.openings()] == shared_data("ballots.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("fen", "outcome"),
    [
        ("B:W18:B", Outcome((1,), "Black has no pieces left")),
        ("W:W18:B", Outcome((1,), "Black has no pieces left")),
        ("W:W5:B1", Outcome((0,), "White has no move")),
        ("B:W5:B1", None),
        ("B:W8:B4", None),
    ],
)
def test_a_position_that_is_over_has_its_outcome_at_once(fen, outcome):
    assert RULES.outcome(start(fen=fen)) == outcome


def test_the_third_occurrence_of_a_position_draws():
    there_and_back = ["1-5", "32-28", "5-1", "28-32"]
    state = played(start(fen="B:WK32:BK1"), *there_and_back * 2)
    assert RULES.outcome(state) == Outcome((), "the same position occurred three times")


def wander(state, plies):
    """Kings' steps within their own three rows, where nothing can be taken, that repeat no position."""
    rng, seen = Random(1), {board(state)}
    for _ in range(plies):
        after = [played(state, move) for move in legal(state) if not 12 < int(move.split("-")[1]) < 21]
        state = rng.choice([child for child in after if child.trail and board(child) not in seen])
        seen.add(board(state))
    return state


def test_eighty_quiet_plies_draw_unless_a_man_moves():
    state = wander(start(fen="B:W21,K30,K31,K32:BK1,K2,K3"), 79)
    drawn = wander(state, 1)
    assert RULES.outcome(drawn) == Outcome((), "40 moves each with no capture and no man moved")
    assert len(STATES.dump_json(drawn)) < 450
    assert RULES.outcome(played(state, "21-17")) is None


@seeded
@given(fens(), st.integers(0, 999))
def test_a_random_game_survives_json_and_is_drawn_as_a_full_history_would_draw_it(fen, seed):
    rng, state, quiet = Random(seed), start(fen=fen), 0
    assert board(state) == fen
    seen = Counter([fen])
    while not (outcome := RULES.outcome(state)):
        assert seen[board(state)] < 3
        assert quiet < 80
        move = rng.choice(legal(state))
        assert RULES.notate(state, *RULES.turn(state), RULES.parse(move)) == move
        by_king = f"K{move.split('-')[0]}," in board(state).replace(":", ",") + ","
        quiet = quiet + 1 if by_king else 0
        after = played(state, move)
        state = STATES.validate_json(STATES.dump_json(after))
        assert state == after
        seen[board(state)] += 1
    assert outcome.winners or seen[board(state)] == 3 or quiet == 80


@seeded
@given(fens())
def test_only_legal_moves_are_accepted(fen):
    state, accepted = start(fen=fen), set()
    for origin in range(1, 33):
        for target in range(max(origin - 9, 1), min(origin + 10, 33)):
            move = RULES.parse(f"{origin} {target}")
            with suppress(Refused):
                RULES.apply(state, *RULES.turn(state), move)
                accepted.add(RULES.notate(state, *RULES.turn(state), move))
    assert {move for move in legal(state) if move.count("x") < 2} <= accepted <= set(legal(state))


@pytest.mark.parametrize(("seat", "top"), [(0, "32 31 30 29"), (1, "1 2 3 4"), (None, "1 2 3 4")])
def test_the_drawing_has_the_viewers_side_at_the_bottom_and_needs_no_colour(seat, top):
    drawing = RULES.draw("B:W18,K22:B1,K9", seat)
    *rows, _legend = drawing.plain.splitlines()
    assert rows[0].split() == top.split()
    squares = dict(zip(" ".join(rows[::2]).split(), " ".join(rows[1::2]).split(), strict=True))
    pieces = {square: piece for square, piece in squares.items() if piece != "."}
    assert pieces == {"1": "(b)", "9": "[B]", "18": "(w)", "22": "[W]"}
    assert drawing.spans


def test_importing_the_rules_loads_nothing_that_only_players_need():
    code = "import sys, checkers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "checkers.rules" in loaded
    assert not {"checkers.engine", "checkers.pdn", "checkers.diagram"} & set(loaded)
