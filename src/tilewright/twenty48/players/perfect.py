"""Perfect play on a small board, from its table."""

from dataclasses import replace

from tilewright.core.errors import InputError
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame import MOST_SMALL_CELLS, is_small
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.small_boards import SmallBoards, is_within_reach, small_boards
from tilewright.twenty48.players.expectimax import Expectimax
from tilewright.twenty48.rules import Move, Rules


def _values_for(board: Board, rules: Rules) -> SmallBoards | None:
    """Gives the exact values. Where a tile wins the game, they are for it and not for points."""
    if not is_small(board):
        raise InputError(
            f"the perfect player plays up to {MOST_SMALL_CELLS} cells, "
            f"not {board.width}x{board.height}"
        )
    if not is_within_reach(board):
        return None
    problem = Problem.on_board(board, rules)
    if (goal := problem.rules.stop_at) is not None:
        problem = Problem.of(replace(problem.rules, stop_at=None), goal=goal)
    return small_boards(problem)


class Perfect(Expectimax):
    """Plays from a table, and searches only a board that no game of its size can reach."""

    def __init__(self, *, jobs: int | None = None) -> None:
        super().__init__(jobs=jobs)

    def prepare(self, board: Board, rules: Rules) -> None:
        if (values := _values_for(board, rules)) is None:
            super().prepare(board, rules)
        else:
            values.analyse(board)

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        values = _values_for(board, rules)
        return super().analyse(board, rules, limit) if values is None else values.analyse(board)
