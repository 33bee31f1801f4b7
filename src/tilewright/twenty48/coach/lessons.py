"""Short lessons, each of which is a few positions with a task."""

from collections.abc import Callable
from typing import NamedTuple

from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.goals import has_made
from tilewright.twenty48.coach.outcomes import edges_of, is_locked
from tilewright.twenty48.levels.ladder import GOALS, Level, level_for_board
from tilewright.twenty48.rules import Rules

_TOP_ROW = edges_of(4, 4)[0]
_BLOCK = 0, 1, 2, 4, 5, 6

Test = Callable[[Board, Board], bool]
"""Looks at an exercise's first board, and at the present one."""


class Exercise(NamedTuple):
    board: Board
    task: str
    is_done: Test
    most_moves: int
    is_kept: Test = lambda _start, _board: True
    """What must stay so, or the try has failed."""

    @property
    def level(self) -> Level:
        """The level for which the next tile is in doubt, so that a careless move shows."""
        return level_for_board(self.board, Rules(), max(2 * self.board.max_tile, GOALS[0]))


class Lesson(NamedTuple):
    name: str
    text: str
    exercises: tuple[Exercise, ...]


def _board(rows: str) -> Board:
    return Board.from_rows(map(int, row.replace(".", "0").split()) for row in rows.split("/"))


def _makes(tile: int) -> Test:
    return lambda start, board: has_made(tile, start, board)


def _is_in_corner(_start: Board, board: Board) -> bool:
    return board.exponents[0] == max(board.exponents)


def _is_locked(start: Board, board: Board) -> bool:
    return _is_in_corner(start, board) and is_locked(board, _TOP_ROW)


def _is_in_order(start: Board, board: Board) -> bool:
    row = board.rows[0]
    return _is_locked(start, board) and row == sorted(row, reverse=True)


def _keeps_block(start: Board, board: Board) -> bool:
    return all(board.exponents[cell] >= start.exponents[cell] for cell in _BLOCK)


def _in_corner(rows: str, tile: int, most_moves: int) -> Exercise:
    task = f"Make a {tile}, and keep your largest tile in its corner all the while."
    return Exercise(_board(rows), task, _makes(tile), most_moves, _is_in_corner)


def _lock(rows: str, most_moves: int) -> Exercise:
    task = "Lock the top row, and keep your largest tile in its corner."
    return Exercise(_board(rows), task, _is_locked, most_moves, _is_in_corner)


def _chain(rows: str, tile: int, most_moves: int) -> Exercise:
    return Exercise(_board(rows), f"Merge the chain into a {tile}.", _makes(tile), most_moves)


def _free(rows: str, most_moves: int) -> Exercise:
    task = "Grow the trapped tile, until the top row is locked and falls from left to right."
    return Exercise(_board(rows), task, _is_in_order, most_moves)


def _recover(rows: str, most_moves: int) -> Exercise:
    task = f"Get your {_board(rows).max_tile} back into the top left corner."
    return Exercise(_board(rows), task, _is_in_corner, most_moves)


def _in_block(rows: str, tile: int, most_moves: int) -> Exercise:
    task = f"Make a {tile}, and let none of the six large tiles move."
    return Exercise(_board(rows), task, _makes(tile), most_moves, _keeps_block)


LESSONS = (
    Lesson(
        "The corner",
        "A large tile in the middle is in everything's way. Keep it in the top left corner: "
        "left and up never move it from there.",
        (
            _in_corner("256 32 16 8 / 8 4 4 . / 2 . . . / . . . .", 64, 15),
            _in_corner("256 64 32 8 / 16 8 2 . / 2 4 . . / . . . .", 128, 25),
            _in_corner("512 128 64 16 / 16 8 2 4 / 4 2 . . / . . . .", 256, 50),
        ),
    ),
    Lesson(
        "The locked row",
        "A full row with no equal neighbours cannot shift. Once the top row is locked, "
        "right is as safe as left.",
        (
            _lock("256 64 16 . / 8 4 2 4 / 2 . . . / . . . .", 2),
            _lock("256 64 32 32 / 8 4 2 8 / 2 8 4 2 / . . . .", 4),
            _lock("256 128 . . / 8 4 . . / 4 2 2 . / 2 . . .", 12),
        ),
    ),
    Lesson(
        "The chain",
        "Lay your tiles in a snake, each beside its double. One merge at the small end "
        "then sets off all the others.",
        (
            _chain("128 64 32 16 / . 2 8 8 / . . . 2 / . . . .", 256, 6),
            _chain("512 256 128 64 / 4 8 16 32 / 2 2 . . / . . . .", 1024, 30),
            _chain("1024 512 256 128 / 4 16 32 64 / 2 8 2 . / . . . .", 2048, 25),
        ),
    ),
    Lesson(
        "A trapped tile",
        "A small tile among large ones blocks their merges. Bring its twin under it and move up, "
        "again and again, until it has caught up.",
        (
            _free("256 128 4 8 / 2 8 4 2 / . . 2 . / . . . .", 12),
            _free("256 8 32 4 / 4 8 16 2 / 2 4 . . / . . . .", 35),
            _free("512 128 2 16 / 8 4 8 4 / 2 . . . / . . . .", 40),
        ),
    ),
    Lesson(
        "After a forced move",
        "When you had to move down, move straight back up if the corner is free. If a tile has "
        "taken it, lock the row of your largest tile, and work the small one out.",
        (
            _recover(". . 2 . / 256 128 32 8 / 16 8 4 2 / 4 2 8 4", 1),
            _recover(". 256 64 16 / 2 8 16 4 / . 4 2 . / . . . .", 1),
            _recover("2 . . . / 256 64 16 4 / 16 8 4 2 / 4 2 8 4", 60),
        ),
    ),
    Lesson(
        "The block",
        "Past 8192, experts keep six large tiles in a block of two rows by three. They work "
        "in the ten cells around it, and keep their largest small tile beside it.",
        (
            _in_block("16384 8192 4096 16 / 2048 1024 512 8 / 2 4 4 2 / . . . 2", 64, 30),
            _in_block("16384 8192 4096 64 / 2048 1024 512 16 / 2 4 8 4 / . . 2 .", 128, 40),
            _in_block("16384 8192 4096 128 / 2048 1024 512 64 / 2 4 8 16 / . . 2 4", 256, 40),
        ),
    ),
)
