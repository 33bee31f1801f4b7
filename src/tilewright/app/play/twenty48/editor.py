"""The editor, in which a position is set up for practice."""

from tilewright.app.play.activity import Dialog, FrontEnd
from tilewright.core.errors import InputError
from tilewright.twenty48.board import Board, with_tile
from tilewright.twenty48.coach.practice import game_at
from tilewright.twenty48.rules import Rules

EXPONENTS = range(18)


class Editor(Dialog[Board]):
    """A board that is being changed. `fault` says why it was last refused."""

    def __init__(self, board: Board, rules: Rules, front_end: FrontEnd) -> None:
        super().__init__(front_end)
        self.board, self.rules, self.fault = board, rules, ""

    def put(self, cell: int, exponent: int) -> None:
        self.board, self.fault = with_tile(self.board, cell, exponent), ""

    def double(self, cell: int, times: int) -> None:
        """Doubles a cell's tile so many times, or halves it if `times` is negative."""
        self.put(cell, min(max(self.board.exponents[cell] + times, 0), EXPONENTS[-1]))

    def clear(self) -> None:
        self.board = Board(self.board.width, self.board.height, (0,) * len(self.board.exponents))

    def accept(self) -> None:
        try:
            game_at(self.board, self.rules)
        except InputError as error:
            self.fault = f"{str(error).capitalize()}."
        else:
            self._finish(self.board)
