"""What a player is shown."""

from collections.abc import Collection
from dataclasses import dataclass

from tilewright.blocks.field import MAX_ROWS, MAX_WIDTH, MIN_SIDE, Field, Placement, shape_of
from tilewright.blocks.pieces import Piece
from tilewright.core.errors import InputError, quoted, require_int

_LAST_PIECE = len(Piece) - 1


@dataclass(frozen=True, slots=True)
class Position:
    """`placements` are the legal moves: each set of cells that a piece can reach, once."""

    field: Field
    piece: Piece
    next: tuple[Piece, ...]
    held: Piece | None
    placements: tuple[Placement, ...]


def _check_placement(placement: Placement, field: Field) -> None:
    if not isinstance(placement, Placement):
        raise InputError(f"a placement must be a Placement, not {quoted(placement)}")
    shape = shape_of(placement)
    left = require_int("column", placement.column, 0, field.width - len(shape.columns))
    row = require_int("row", placement.row, 0, field.height - shape.height)
    for column, cells in enumerate(shape.columns, left):
        if field.columns[column] >> row & cells:
            raise InputError(f"{placement} overlaps the stack")


def check_position(position: Position) -> None:
    """Compiled code checks no index, and a position may have been built by hand."""
    if not isinstance(position, Position) or not isinstance(field := position.field, Field):
        raise InputError(f"a position must be a Position with a Field, not {quoted(position)}")
    require_int("a field's width", field.width, MIN_SIDE, MAX_WIDTH)
    height = require_int("a field's height", field.height, MIN_SIDE, MAX_ROWS)
    for column in field.columns:
        require_int("a column's bit mask", column, 0, (1 << height) - 1)
    for name, items in (("next", position.next), ("placements", position.placements)):
        if not isinstance(items, Collection):
            raise InputError(f"{name} must be a tuple, not {quoted(items)}")
    held = () if position.held is None else (position.held,)
    for piece in (position.piece, *position.next, *held):
        require_int("piece", piece, 0, _LAST_PIECE)
    for placement in position.placements:
        _check_placement(placement, field)
