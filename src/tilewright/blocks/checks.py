"""Checks of values that may have been built by hand, since compiled code checks no index."""

from collections.abc import Iterable

from tilewright.blocks.field import MAX_ROWS, MAX_WIDTH, MIN_SIDE, Field, Placement, shape_of
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.rules import Rules
from tilewright.core.errors import InputError, one_of, quoted, require_int

_LAST_PIECE = len(Piece) - 1
_SPINS = tuple(Spin)


def check_rules(rules: Rules) -> None:
    if not isinstance(rules, Rules):
        raise InputError(f"rules must be the Rules of Blocks, not {quoted(rules)}")


def check_field(field: Field) -> None:
    if not isinstance(field, Field):
        raise InputError(f"field must be a Field, not {quoted(field)}")
    require_int("a field's width", field.width, MIN_SIDE, MAX_WIDTH)
    height = require_int("a field's height", field.height, MIN_SIDE, MAX_ROWS)
    for column in field.columns:
        require_int("a column's bit mask", column, 0, (1 << height) - 1)


def check_width(field: Field, rules: Rules) -> None:
    if field.width != rules.width:
        raise InputError(f"the field must be {rules.width} wide, not {field.width}")


def check_pieces(pieces: Iterable[Piece], held: Piece | None) -> None:
    for piece in pieces if held is None else (*pieces, held):
        require_int("piece", piece, 0, _LAST_PIECE)


def check_placement(placement: Placement, field: Field) -> None:
    if not isinstance(placement, Placement):
        raise InputError(f"a placement must be a Placement, not {quoted(placement)}")
    shape = shape_of(placement)
    if placement.spin not in _SPINS:
        raise InputError(f"spin must be {one_of(Spin)}, not {quoted(placement.spin)}")
    left = require_int("column", placement.column, 0, field.width - len(shape.columns))
    row = require_int("row", placement.row, 0, field.height - shape.height)
    for column, cells in enumerate(shape.columns, left):
        if field.columns[column] >> row & cells:
            raise InputError(f"{placement} overlaps the stack")
