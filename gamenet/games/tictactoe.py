"""Tic-tac-toe. State and board are the same text, three lines such as `X 2 O`: a free square shows its number."""

from pathlib import Path
from random import Random

from gamenet.rules import Options, Outcome, Refused, Rules


class TicTacToe(Rules[str]):
    title, seat_names, replayable = "Tic-tac-toe", ("X", "O"), True
    help = "Take turns to mark a square by typing its number, 1 to 9. X starts, and three in a row win."
    drawing = Path(__file__).with_name("tictactoe.js")
    lines = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)

    def start(self, seats: int, options: Options, rng: Random) -> str:
        return "1 2 3\n4 5 6\n7 8 9"

    def turn(self, state: str) -> list[int]:
        return [state.count("X") - state.count("O")]

    def parse(self, text: str) -> str:
        if text.strip() not in list("123456789"):
            raise Refused("type the number of a square, 1 to 9")
        return text.strip()

    def apply(self, state: str, seat: int, move: str) -> str:
        if move not in self.legal(state, seat):
            raise Refused(f"square {move} is taken")
        return state.replace(move, self.seat_names[seat])

    def view(self, state: str, seat: int | None) -> str:
        return state

    def outcome(self, state: str) -> Outcome | None:
        if any(len({state.split()[square] for square in line}) == 1 for line in self.lines):
            return Outcome((1 - self.turn(state)[0],), "three in a row")
        return None if self.legal(state, 0) else Outcome((), "the board is full")

    def legal(self, board: str, seat: int) -> list[str]:
        return [square for square in board.split() if square.isdigit()]
