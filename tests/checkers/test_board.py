import pytest

from checkers.board import START, moves, play
from checkers.notation import read_fen, write_fen


def perft(position, depth):
    if depth == 1:
        return len(moves(position))
    return sum(perft(play(position, move), depth - 1) for move in moves(position))


@pytest.mark.parametrize(("depth", "count"), list(enumerate([7, 49, 302, 1469, 7361, 36768, 179740], 1)))
def test_perft_matches_the_published_counts(depth, count):
    assert perft(START, depth) == count


@pytest.mark.parametrize(
    ("fen", "legal"),
    [
        pytest.param("B:W26,27:B22", "22x31", id="crowning ends the move"),
        pytest.param("B:W14,16,23:B9,K20", "9x18x27 20x11", id="a king's jump counts beside a man's"),
        pytest.param("B:W14,16,24:B9,12", "9x18 12x19x28", id="the shorter line may be chosen"),
        pytest.param("B:W14,18:B9", "9-13", id="the landing square is taken"),
        pytest.param("B:W14,15,22,23:B10", "10x17x26 10x19x26", id="two ways to one square"),
        pytest.param("B:W18:B", "", id="no pieces"),
        pytest.param("B:W14,15,22,23:BK10", "10x17x26x19x10 10x19x26x17x10", id="a king's circuit"),
        pytest.param("B:W14:B18", "18-22 18-23", id="a man does not jump backwards"),
        pytest.param("W:WK18:B1", "18-14 18-15 18-22 18-23", id="a king steps both ways"),
        pytest.param("W:W11:B6,7", "11x2", id="crowning ends White's move"),
    ],
)
def test_the_legal_moves(fen, legal):
    assert [str(move) for move in moves(read_fen(fen))] == legal.split()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("B:WK26,27:B22", "W:W27:BK31"),
        ("W:W5:B12", "B:WK1:B12"),
        ("B:W14,K15,22,23,32:BK10", "W:W32:BK10"),
    ],
)
def test_a_move_takes_and_crowns(before, after):
    position = read_fen(before)
    assert play(position, moves(position)[0]) == read_fen(after)
    assert write_fen(read_fen(after)) == after
