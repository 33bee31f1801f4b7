"""The classic game on 4x4, or on 4x3 in the top three rows of a bitboard."""

from tilewright.native.intrinsics import shift_right
from tilewright.native.jit import Record, inline, kernel
from tilewright.twenty48.search import bitboard, tree
from tilewright.twenty48.search.bitboard import TOP_RANK, line_of, transposed
from tilewright.twenty48.search.lines import move_line

SIDE = 4
LINES = 1 << 4 * SIDE

MOVE_FIELDS = [
    # By line: it moved toward its first cell, and toward its last in the high 16 bits.
    ("slid", "u4", LINES),
    ("height", "i8"),
    ("cells", "i8"),
    ("steps", "i8"),
]


@inline
def _slide(model: Record, line: int) -> int:
    """Moves a line toward its first cell. Two of the top rank merge into one more of it."""
    wide = slid = 0
    for cell in range(SIDE):
        wide |= (line >> 4 * cell & 15) << 8 * cell
    wide = move_line(model, wide)
    for cell in range(SIDE):
        slid |= min(wide >> 8 * cell & 0xFF, TOP_RANK) << 4 * cell
    return slid


@kernel
def _fill_slides(model: Record) -> None:
    for line in range(LINES):
        backward = bitboard.mirrored(_slide(model, bitboard.mirrored(line)))
        model.slid[line] = _slide(model, line) | backward << 16


def fill_moves(model: Record, height: int) -> None:
    model["height"] = height
    model["cells"] = sum(1 << 4 * cell for cell in range(SIDE * height))
    _fill_slides(model)


def encode(ranks: bytes, width: int, height: int) -> int:
    """Packs a board's ranks. One that is higher than it is wide is transposed."""
    if height > width:
        ranks = b"".join(ranks[column::width] for column in range(width))
    return bitboard.encode(ranks)


@inline
def _along_rows(model: Record, board: int, length: int) -> tuple[int, int]:
    first = last = 0
    for row in range(SIDE):
        both = model.slid[line_of(board, row)] & 0xFFFF_FFFF
        first |= (both & 0xFFFF) << 16 * row
        last |= both >> 16 << 16 * row
    return first, shift_right(last, 4 * (SIDE - length))


@inline
def afterstates(model: Record, position: int) -> tuple[int, int, int, int]:
    """Gives the board after each `Move`, in order."""
    left, right = _along_rows(model, position, SIDE)
    up, down = _along_rows(model, transposed(position), model.height)
    return transposed(up), right, transposed(down), left


@inline
def empty_cells(model: Record, board: int) -> int:
    cells: int = bitboard.zero_cells(board) & model.cells
    return cells


@inline
def with_new_tile(model: Record, board: int, draw: int) -> int:
    position: int = tree.with_tile_in(board, empty_cells(model, board), draw)
    return position
