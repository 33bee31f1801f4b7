"""Exact tables for small boards and for the endgames of 4x4."""

from tilewright.core.errors import InputError, quoted
from tilewright.twenty48.board import Board

MOST_SMALL_CELLS = 9
LOWEST_GOAL = 4
USUAL_CHECKED_BOARDS = 5000
USUAL_RAREST = 1e-7


def require_goal(goal: object, highest: int | None = 2**62) -> int:
    if type(goal) is not int or goal.bit_count() != 1 or goal < LOWEST_GOAL:
        raise InputError(f"goal must be a power of two from {LOWEST_GOAL} up, not {quoted(goal)}")
    if goal > (highest or goal):
        raise InputError(f"goal must be at most {highest}, not {quoted(goal)}")
    return goal


def is_small(board: Board) -> bool:
    """Tells whether the board's table is built in seconds, and so is built unasked."""
    return len(board.exponents) <= MOST_SMALL_CELLS
