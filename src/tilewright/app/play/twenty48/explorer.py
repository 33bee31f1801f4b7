"""A board on which the user makes the moves and places the new tiles, with the chances shown."""

import random

from tilewright.app.play.activity import Dialog, FrontEnd
from tilewright.app.play.launch import PlayerOptions
from tilewright.app.play.twenty48.coaching import Coaching
from tilewright.app.play.twenty48.pupil import Pupil
from tilewright.core.errors import PlayerError
from tilewright.twenty48 import Board, Move, Rules
from tilewright.twenty48.board import with_tile
from tilewright.twenty48.coach import Advice
from tilewright.twenty48.coach.outcomes import new_positions


class Explorer(Dialog[Board]):
    """Moves and tiles take turns. The result is a position to practise."""

    needs_ai_memory, _failure_heading = True, "The coach stopped"

    def __init__(
        self, board: Board, rules: Rules, ai: PlayerOptions, pupil: Pupil, front_end: FrontEnd
    ) -> None:
        super().__init__(front_end)
        self.rules, self._boards = rules, [board]
        self.coaching = Coaching(self.worker, ai, pupil, self.notices.warn)

    @property
    def board(self) -> Board:
        return self._boards[-1]

    @property
    def awaits_tile(self) -> bool:
        return len(self._boards) % 2 == 0

    @property
    def moves(self) -> int:
        return len(self._boards) // 2

    @property
    def advice(self) -> Advice | None:
        if self.awaits_tile:
            return None
        question = self.coaching.question_on(self._boards[0], self.board, self.rules, is_hint=True)
        return self.coaching.answers.get(question)

    def move(self, move: Move) -> None:
        if not self.awaits_tile and move in self.board.legal_moves(self.rules):
            self._boards.append(self.board.slide(move, self.rules)[0])

    def place(self, cell: int, exponent: int) -> None:
        if self.awaits_tile and not self.board.exponents[cell]:
            self._boards.append(with_tile(self.board, cell, exponent))

    def touch(self, cell: int) -> None:
        """Places a 2, or changes the tile that was just placed between a 2 and a 4."""
        is_newest = not self.awaits_tile and self.moves and not self._boards[-2].exponents[cell]
        if is_newest and (exponent := self.board.exponents[cell]):
            self._boards[-1] = with_tile(self.board, cell, 3 - exponent)
        else:
            self.place(cell, 1)

    def place_at_random(self) -> None:
        if self.awaits_tile:
            chances, boards = zip(*new_positions(self.board, self.rules), strict=True)
            self._boards += random.choices(boards, chances)

    def undo(self) -> None:
        del self._boards[max(len(self._boards) - 1, 1) :]

    def practise(self) -> None:
        self.place_at_random()
        self._finish(self.board)

    def _on_failure(self, error: PlayerError) -> None:
        self.coaching.has_failed = True
        super()._on_failure(error)

    def update(self, now: float) -> None:
        super().update(now)
        if not (self.awaits_tile or self.coaching.has_failed):
            start, board = self._boards[0], self.board
            self.coaching.update(
                [self.coaching.question_on(start, board, self.rules, is_hint=True)]
            )

    def close(self) -> None:
        super().close()
        self.coaching.writer.close()
