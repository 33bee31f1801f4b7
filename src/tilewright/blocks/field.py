"""The locked cells, as a bit mask for each column."""

import functools
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tilewright.blocks.pieces import FIRST_ALIKE, ROTATIONS, SHAPES, Cell, Piece, Shape, Spin
from tilewright.core.errors import IllegalMoveError, InputError, quoted, require_int

MIN_SIDE = 4
MAX_WIDTH = 16
MAX_HEIGHT = 24
MAX_ROWS = 63
"""The most rows of any field, hidden ones included."""


class Placement(NamedTuple):
    """A piece, turned clockwise so many times, with its leftmost column and its lowest row.

    `uses_hold` says that it is reached by holding the piece in play, and `spin` how it gets there.
    """

    piece: Piece
    rotation: int
    column: int
    row: int
    uses_hold: bool = False
    spin: Spin = Spin.NONE

    @property
    def cells(self) -> list[Cell]:
        """The column and row of each of its cells."""
        return [(self.column + x, self.row + y) for x, y in shape_of(self).cells]

    @property
    def canonical(self) -> "Placement":
        """The same cells by their first rotation, which is how a player is offered them."""
        return self._replace(rotation=FIRST_ALIKE[self.piece][self.rotation])


def shape_of(placement: Placement) -> Shape:
    shapes = SHAPES[require_int("piece", placement.piece, 0, len(SHAPES) - 1)]
    return shapes[require_int("rotation", placement.rotation, 0, ROTATIONS - 1)]


@dataclass(frozen=True, slots=True)
class Field:
    """The locked cells, as an immutable value. Bit 0 of a column is the bottom row."""

    height: int
    columns: tuple[int, ...]

    def __post_init__(self) -> None:
        # NumPy's integers would overflow when they are shifted.
        try:
            object.__setattr__(self, "columns", tuple(map(operator.index, self.columns)))
        except TypeError:
            raise InputError(f"columns must be bit masks, not {quoted(self.columns)}") from None

    @classmethod
    def empty(cls, width: int, height: int) -> Self:
        return cls(height, (0,) * width)

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def heights(self) -> list[int]:
        return [column.bit_length() for column in self.columns]

    def is_filled(self, column: int, row: int) -> bool:
        """Tells whether a cell is filled. The walls and the floor are."""
        return not 0 <= column < self.width or row < 0 or bool(self.columns[column] >> row & 1)

    def place(self, placement: Placement) -> tuple["Field", list[int]]:
        """Returns the field once the piece has locked, and the rows that it cleared."""
        columns, shape = list(self.columns), shape_of(placement)
        left = require_int("column", placement.column, -MAX_WIDTH, MAX_WIDTH)
        bottom = require_int("row", placement.row, -MAX_ROWS, MAX_ROWS)
        if any(self.is_filled(left + x, bottom + y) for x, y in shape.cells):
            raise IllegalMoveError(f"{placement} overlaps the stack, a wall or the floor")
        for x, cells in enumerate(shape.columns, left):
            columns[x] |= cells << bottom
        full = functools.reduce(operator.and_, columns)
        rows = [row for row in range(full.bit_length()) if full >> row & 1]
        return Field(self.height, tuple(_without(rows, each) for each in columns)), rows

    def raised(self, holes: Sequence[int]) -> "Field":
        """Returns the field over a row of garbage for each hole. What leaves the top is lost."""
        columns, inside = self.columns, (1 << self.height) - 1
        for hole in holes:
            columns = tuple((each << 1 | (x != hole)) & inside for x, each in enumerate(columns))
        return Field(self.height, columns)


def _without(rows: Iterable[int], column: int) -> int:
    for gone, row in enumerate(rows):
        below = (1 << row - gone) - 1
        column = column & below | column >> 1 & ~below
    return column
