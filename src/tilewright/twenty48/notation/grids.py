"""Makes a board of the cells that were found."""

import math

from tilewright.core.errors import InputError, quoted
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation.board_format import Size
from tilewright.twenty48.notation.cells import (
    BLANK,
    MAX_EXPONENT,
    FaceValues,
    Grid,
    is_marked_empty,
    number_in,
)
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE

_HIGHEST_4X4_EXPONENT = 17


def _blanks_are_cells(grid: Grid) -> bool:
    """Tells whether a blank is this board's way to say "empty", and not space around it."""
    rows = [row for row in grid if any(row)]
    is_mixed = any(any(column) and not all(column) for column in zip(*rows, strict=False))
    return is_mixed or not any(is_marked_empty(cell) for row in rows for cell in row)


def without_padding(grid: Grid) -> Grid:
    """Drops the blank rows and columns that a spreadsheet leaves around a board."""
    if not any(map(any, grid)):
        return grid
    width = len(grid[0])
    is_square = width == len(grid) and all(map(any, grid))
    if is_square or (len(grid) == 1 and math.isqrt(width) ** 2 == width > MAX_SIDE):
        return grid
    if _blanks_are_cells(grid):
        ends_in_separators = all(len(row) == len(grid) + 1 and row[-1] == BLANK for row in grid)
        return [row[:-1] for row in grid] if ends_in_separators else grid
    rows = [index for index, row in enumerate(grid) if any(row)]
    columns = [index for row in grid for index, cell in enumerate(row) if cell != BLANK]
    return [row[min(columns) : max(columns) + 1] for row in grid[rows[0] : rows[-1] + 1]]


def _folded(cells: list[str], size: Size | None) -> Grid:
    """Cuts a board that was given as one run of cells into its rows."""
    if size is None:
        side = math.isqrt(len(cells))
        size = Size(side, side) if side > MIN_SIDE else None
    count = size.width * size.height if size else 0
    if size is None or len(cells) < count or any(cells[count:]):
        counted = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        advice = "give 16 for 4x4, put / between the rows, or give the size"
        if len(cells) > count >= MAX_SIDE:
            advice += "; if only some columns are cells, name them with hint --columns"
        raise InputError(f"{counted} cannot make a board: {advice}")
    return [cells[start : start + size.width] for start in range(0, count, size.width)]


def _checked(board: Board, size: Size | None) -> Board:
    if not board.max_tile:
        raise InputError("the board has no tiles")
    if size is not None and size != (board.width, board.height):
        raise InputError(
            f"the board is {board.width}x{board.height}, not {size.width}x{size.height}"
        )
    return board


def _tile_of_exponent(exponent: int, row: int, column: int) -> int:
    if exponent > MAX_EXPONENT:
        raise InputError(
            f"row {row}, column {column}: {quoted(exponent)} is not an exponent "
            f"(0 to {MAX_EXPONENT})"
        )
    return 1 << exponent if exponent else 0


def _board_of_tiles(rows: list[list[int]]) -> Board:
    try:
        return Board.from_rows(rows)
    except InputError as error:
        numbers = [number for row in rows for number in row]
        if 1 in numbers and max(numbers) <= _HIGHEST_4X4_EXPONENT:
            raise InputError(f"{error}; for a grid of exponents, use hint --exponents") from None
        raise


def board_of(grid: Grid, size: Size | None, exponents: bool = False) -> Board:
    exponents = exponents and not isinstance(grid, FaceValues)
    grid = without_padding(grid)
    if len(grid) == 1:
        grid = _folded(grid[0], size)
    numbers = [
        [number_in(cell, row, column) for column, cell in enumerate(cells, 1)]
        for row, cells in enumerate(grid, 1)
    ]
    if exponents:
        numbers = [
            [_tile_of_exponent(number, row, column) for column, number in enumerate(cells, 1)]
            for row, cells in enumerate(numbers, 1)
        ]
    return _checked(_board_of_tiles(numbers), size)
