"""The shapes that large tiles take, for training to start from and to steer by."""

from tilewright.native.intrinsics import shift_right
from tilewright.native.jit import inline
from tilewright.twenty48.search.bitboard import cells_from

_LOWEST_LARGE = 9
_LOWEST_DEALT, _HIGHEST_DEALT = 7, 14
_MOST_DEALT = 6
# The cells that dealt tiles take, from the largest: a hexadecimal digit each, the last first.
_BLOCK_PATH, _SNAKE_PATH = 0x654210, 0x673210
_SNAKE_ONE_IN = 8
_ROW, _COLUMN = 0x1111, 0x0001_0001_0001_0001


@inline
def _keeps_to_one_end(cells: int, line: int, step: int) -> tuple[bool, bool]:
    """Tells whether the cells lie within two lines of an edge, and whether within three."""
    first, second = cells & line != 0, cells >> step & line != 0
    third, fourth = cells >> 2 * step & line != 0, cells >> 3 * step & line != 0
    return not ((first | second) & (third | fourth)), not (first & fourth)


@inline
def fits_a_block(board: int) -> bool:
    """Tells whether the tiles from 512 up all lie in a corner, in two rows or columns of three."""
    large = cells_from(board, _LOWEST_LARGE)
    two_rows, three_rows = _keeps_to_one_end(large, _ROW, 16)
    two_columns, three_columns = _keeps_to_one_end(large, _COLUMN, 4)
    return (two_rows & three_columns) | (three_rows & two_columns)


@inline
def dealt(draw: int) -> int:
    """Deals large tiles in order, as a block or at times a snake. Each is there 2 times in 3."""
    path, board, count = _BLOCK_PATH if draw % _SNAKE_ONE_IN else _SNAKE_PATH, 0, 0
    for rank in range(_HIGHEST_DEALT, _LOWEST_DEALT - 1, -1):
        draw = shift_right(draw, 7)
        if (draw & 127) % 3 and count < _MOST_DEALT:
            board |= rank << 4 * (path >> 4 * count & 15)
            count += 1
    return board
