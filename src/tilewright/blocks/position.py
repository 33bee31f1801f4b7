"""What a player is shown."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from tilewright.blocks.field import MAX_ROWS, MAX_WIDTH, MIN_SIDE, Field, Placement, shape_of
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.rules import Rules
from tilewright.blocks.state import State
from tilewright.core.errors import InputError, one_of, quoted, require_int

_LAST_PIECE = len(Piece) - 1
_SPINS = tuple(Spin)
_MOST_COUNTED = 10**15


@dataclass(frozen=True, slots=True)
class Position:
    """`placements` are the legal moves: each set of cells that a piece can reach, once a spin.

    The fields after them are those of a `State`, and the game's level.
    """

    field: Field
    piece: Piece
    next: tuple[Piece, ...]
    held: Piece | None
    placements: tuple[Placement, ...]
    bag: tuple[Piece, ...] | None = None
    combo: int = 0
    back_to_back: bool = False
    garbage: int = 0
    level: int = 1


def position_of(state: State, placements: Iterable[Placement], level: int = 1) -> Position:
    seen = state.field, state.queue[0], state.queue[1:], state.held, tuple(placements)
    return Position(*seen, state.bag, state.combo, state.back_to_back, state.garbage, level)


def state_of(position: Position, rules: Rules) -> State:
    return State(
        rules,
        position.field,
        (position.piece, *position.next),
        position.held,
        bag=position.bag,
        combo=position.combo,
        back_to_back=position.back_to_back,
        garbage=position.garbage,
    )


def _check_placement(placement: Placement, field: Field) -> None:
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


def check_position(position: Position) -> None:
    """Compiled code checks no index, and a position may have been built by hand."""
    if not isinstance(position, Position) or not isinstance(field := position.field, Field):
        raise InputError(f"a position must be a Position with a Field, not {quoted(position)}")
    require_int("a field's width", field.width, MIN_SIDE, MAX_WIDTH)
    height = require_int("a field's height", field.height, MIN_SIDE, MAX_ROWS)
    for column in field.columns:
        require_int("a column's bit mask", column, 0, (1 << height) - 1)
    bag = () if position.bag is None else position.bag
    for name, items in (("next", position.next), ("bag", bag), ("placements", position.placements)):
        if not isinstance(items, Collection):
            raise InputError(f"{name} must be a tuple, not {quoted(items)}")
    held = () if position.held is None else (position.held,)
    for piece in (position.piece, *position.next, *held, *bag):
        require_int("piece", piece, 0, _LAST_PIECE)
    for name in ("combo", "garbage", "level"):
        require_int(name, getattr(position, name), 0, _MOST_COUNTED)
    for placement in position.placements:
        _check_placement(placement, field)


def check_rules(rules: Rules) -> None:
    if not isinstance(rules, Rules):
        raise InputError(f"rules must be the Rules of Blocks, not {quoted(rules)}")


def check_state(state: State) -> None:
    """The same for a state, whose field must also be that of its rules."""
    rules, queue = state.rules, state.queue or (Piece.I,)
    check_rules(rules)
    if not isinstance(queue, tuple):
        raise InputError(f"queue must be a tuple, not {quoted(queue)}")
    check_position(Position(state.field, queue[0], queue[1:], state.held, ()))
    if state.field.width != rules.width:
        raise InputError(f"the field must be {rules.width} wide, not {state.field.width}")
