"""A position, exact at any size of tile. This is the plain statement of the rules."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from tilewright.core.errors import InputError, quoted
from tilewright.twenty48.lines import line_slices, move_line
from tilewright.twenty48.rules import FOUR_ONE_IN, MAX_SIDE, MIN_SIDE, Move, Rules, Spawn

MOVES = tuple(Move)


def _exponent_of(value: Any, row: int, column: int) -> int:
    try:
        tile = operator.index(value)
    except TypeError:
        tile = -1
    if tile == 0:
        return 0
    if tile < 2 or tile.bit_count() != 1:
        raise InputError(
            f"row {row}, column {column}: {quoted(value)} is not a tile (2, 4, 8, ... or 0)"
        )
    return tile.bit_length() - 1


@dataclass(frozen=True, slots=True, repr=False)
class Board:
    """An immutable grid. Make one with `from_rows`.

    `exponents` has the cells in reading order: 0 for empty, 1 for a 2, 2 for a 4, and so on.
    """

    width: int
    height: int
    exponents: tuple[int, ...]

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[int]]) -> Self:
        """Makes a board from rows of face values, top row first, with 0 for an empty cell."""
        try:
            grid = [list(row) for row in rows]
        except TypeError:
            raise InputError("a board must be a list of rows, each a list of tiles") from None
        width, height = len(grid[0]) if grid else 0, len(grid)
        for number, row in enumerate(grid, 1):
            if len(row) != width:
                raise InputError(
                    f"row {number}, column {min(len(row), width) + 1}: "
                    f"the row has {len(row)} cells, but row 1 has {width}"
                )
        if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
            raise InputError(
                f"a board must be from {MIN_SIDE}x{MIN_SIDE} to {MAX_SIDE}x{MAX_SIDE}, "
                f"not {width}x{height}"
            )
        exponents = tuple(
            _exponent_of(value, row_number, column_number)
            for row_number, row in enumerate(grid, 1)
            for column_number, value in enumerate(row, 1)
        )
        return cls(width, height, exponents)

    def __repr__(self) -> str:
        return f"Board.from_rows({self.rows})"

    @property
    def rows(self) -> list[list[int]]:
        tiles = [1 << exponent if exponent else 0 for exponent in self.exponents]
        return [tiles[start : start + self.width] for start in range(0, len(tiles), self.width)]

    @property
    def max_tile(self) -> int:
        return 1 << max(self.exponents) & ~1

    @property
    def tile_sum(self) -> int:
        return sum(1 << exponent for exponent in self.exponents if exponent)

    def slide(self, move: Move, rules: Rules) -> tuple["Board", int]:
        """Returns the board after a move and before its new tile, and the points gained."""
        if move not in MOVES:
            raise InputError(f"a move must be a Move, or 0 to 3, not {quoted(move)}")
        before, movement = self.exponents, rules.movement
        after = list(before)
        gained = 0
        for line in line_slices(self.width, self.height, move):
            after[line], points = move_line(before[line], movement)
            gained += points
        return Board(self.width, self.height, tuple(after)), gained

    def legal_moves(self, rules: Rules) -> list[Move]:
        """Lists the moves that the rules allow. There are none once the game is over."""
        if has_stopped(self, rules):
            return []
        if rules.idle_moves and 0 in self.exponents:
            return list(MOVES)
        return [move for move in MOVES if self.slide(move, rules)[0].exponents != self.exponents]


def points_in(exponents: Iterable[int]) -> int:
    """Gives what building these tiles from 2s scores."""
    return sum(exponent - 1 << exponent for exponent in exponents if exponent)


def is_lost(board: Board, rules: Rules) -> bool:
    """Tells whether a game has ended for want of a move, and not at the rules' last tile."""
    return not (board.legal_moves(rules) or has_stopped(board, rules))


def has_stopped(board: Board, rules: Rules) -> bool:
    """Tells whether the board holds the tile at which the game stops."""
    return rules.stop_at is not None and board.max_tile >= rules.stop_at


def with_tile(board: Board, cell: int, exponent: int) -> Board:
    cells = board.exponents
    return Board(board.width, board.height, (*cells[:cell], exponent, *cells[cell + 1 :]))


def chance_to_move_again(after: Board, rules: Rules) -> float:
    """Gives the chance that the new tile leaves a legal move."""
    if after.exponents.count(0) > 1:
        return 1.0
    cell = after.exponents.index(0)
    two, four = (bool(with_tile(after, cell, rank).legal_moves(rules)) for rank in (1, 2))
    return (two * (FOUR_ONE_IN - 1) + four) / FOUR_ONE_IN


def _distances(weights: list[int]) -> list[int]:
    return [
        sum(weight * abs(here - there) for there, weight in enumerate(weights))
        for here in range(len(weights))
    ]


def spawn_cells(board: Board, spawn: Spawn) -> list[int]:
    """Lists the cells, in reading order, among which the next tile is drawn."""
    cells, width = board.exponents, board.width
    empty = [cell for cell, exponent in enumerate(cells) if not exponent]
    if spawn is Spawn.RANDOM or not empty:
        return empty
    # Manhattan distance splits into a part for the row and a part for the column.
    by_row = _distances([sum(cells[at : at + width]) for at in range(0, len(cells), width)])
    by_column = _distances([sum(cells[column::width]) for column in range(width)])
    distance = {cell: by_row[cell // width] + by_column[cell % width] for cell in empty}
    wanted = (min if spawn is Spawn.CLOSEST else max)(distance.values())
    return [cell for cell in empty if distance[cell] == wanted]
