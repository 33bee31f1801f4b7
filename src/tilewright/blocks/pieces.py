"""The seven pieces, and how they turn: the Super Rotation System.

Columns count from the left and rows from the bottom. A turned piece is placed by the lowest row and
the leftmost column that it covers.
"""

import enum
import functools
from typing import NamedTuple

Cell = tuple[int, int]
"""A column and a row."""

ROTATIONS = 4
BOX_SIDE = 4


class Piece(enum.IntEnum):
    I = 0  # noqa: E741
    J = 1
    L = 2
    O = 3  # noqa: E741
    S = 4
    T = 5
    Z = 6


class Spin(enum.StrEnum):
    NONE = "none"
    MINI = "mini"
    FULL = "full"


LAST_KICK = 4
"""The last of the five tries of a turn, which makes a full T-spin of a mini one."""

# Each as it appears, in the box that it turns in.
_PICTURES = {
    Piece.I: ("....", "####", "....", "...."),
    Piece.J: ("#..", "###", "..."),
    Piece.L: ("..#", "###", "..."),
    Piece.O: (".##.", ".##.", "....", "...."),
    Piece.S: (".##", "##.", "..."),
    Piece.T: (".#.", "###", "..."),
    Piece.Z: ("##.", ".##", "..."),
}
# What is tried, in order, for a clockwise turn out of each rotation. Turning back undoes the same.
_KICKS = (
    ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)),
    ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
    ((0, 0), (1, 0), (1, 1), (0, -2), (1, -2)),
    ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
)
_KICKS_OF_I = (
    ((0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)),
    ((0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)),
    ((0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)),
    ((0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)),
)
# For a half turn out of each rotation. They are TETR.IO's for every piece but the I.
_HALF_TURN_KICKS = (
    ((0, 0), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)),
    ((0, 0), (1, 0), (1, 2), (1, 1), (0, 2), (0, 1)),
    ((0, 0), (0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0)),
    ((0, 0), (-1, 0), (-1, 2), (-1, 1), (0, 2), (0, 1)),
)
# SRS+, by rotation: for a clockwise turn, a half turn and an anticlockwise turn.
_PLUS_KICKS_OF_I = (
    (
        ((0, 0), (1, 0), (-2, 0), (-2, -1), (1, 2)),
        ((0, 0), (0, 1)),
        ((0, 0), (-1, 0), (2, 0), (2, -1), (-1, 2)),
    ),
    (
        ((0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)),
        ((0, 0), (1, 0)),
        ((0, 0), (-1, 0), (2, 0), (-1, -2), (2, 1)),
    ),
    (
        ((0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)),
        ((0, 0), (0, -1)),
        ((0, 0), (-2, 0), (1, 0), (-2, 1), (1, -2)),
    ),
    (
        ((0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)),
        ((0, 0), (-1, 0)),
        ((0, 0), (1, 0), (-2, 0), (1, 2), (-2, -1)),
    ),
)


class Shape(NamedTuple):
    cells: tuple[Cell, ...]
    columns: tuple[int, ...]
    """The same cells, as a bit mask for each column."""
    height: int
    corner: Cell
    """Where it starts, from the top-left cell of its box."""


def _shapes_of(piece: Piece) -> tuple[Shape, ...]:
    picture = _PICTURES[piece]
    cells = [(x, -y) for y, row in enumerate(picture) for x, mark in enumerate(row) if mark == "#"]
    last, shapes = len(picture) - 1, []
    for _ in range(ROTATIONS):
        left, bottom = map(min, zip(*cells, strict=True))
        own = tuple(sorted((x - left, y - bottom) for x, y in cells))
        columns = tuple(sum(1 << y for x, y in own if x == at) for at in range(1 + own[-1][0]))
        shapes.append(Shape(own, columns, max(columns).bit_length(), (left, bottom)))
        cells = cells if piece is Piece.O else [(last + y, -x) for x, y in cells]
    return tuple(shapes)


SHAPES = tuple(map(_shapes_of, Piece))
"""The shapes, by piece and by clockwise quarter turns from how it appears."""
FIRST_ALIKE = tuple(
    tuple([each.cells for each in shapes].index(shape.cells) for shape in shapes)
    for shapes in SHAPES
)
"""By piece and rotation, the first rotation that covers the same cells."""


T_CORNERS = tuple(
    tuple(
        (x - shape.corner[0], y - shape.corner[1])
        for x, y in (2 * ((0, 0), (2, 0), (2, -2), (0, -2)))[rotation : rotation + ROTATIONS]
    )
    for rotation, shape in enumerate(SHAPES[Piece.T])
)
"""By rotation, the corners of a T's box, from its place. It points between the first two."""


def _kicks(piece: Piece, before: int, after: int, is_plus: bool) -> tuple[Cell, ...]:
    turns = (after - before) % ROTATIONS
    if piece is Piece.I and is_plus:
        return _PLUS_KICKS_OF_I[before][turns - 1]
    kicks = _KICKS_OF_I if piece is Piece.I else _KICKS
    undoing = tuple((-x, -y) for x, y in kicks[after])
    return (kicks[before], _HALF_TURN_KICKS[before], undoing)[turns - 1]


@functools.cache
def turn_shifts(piece: Piece, before: int, after: int, is_plus: bool = False) -> tuple[Cell, ...]:
    """Says how a turn moves a piece: with no kick, and then with each. `is_plus` is for SRS+."""
    (old_x, old_y), (new_x, new_y) = SHAPES[piece][before].corner, SHAPES[piece][after].corner
    kicks = _kicks(piece, before, after, is_plus)
    return tuple((new_x - old_x + x, new_y - old_y + y) for x, y in kicks)


def has_spinning_kick(before: int, after: int, is_plus: bool) -> bool:
    """Tells whether a turn's last kick makes a full T-spin of a mini one."""
    return (after - before) % 2 == 1 and not (is_plus and before % 2)
