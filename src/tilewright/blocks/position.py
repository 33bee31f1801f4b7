"""What a player is shown."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from tilewright.blocks.checks import check_field, check_pieces, check_placement
from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules
from tilewright.blocks.state import State
from tilewright.core.errors import InputError, quoted, require_int

_MOST_COUNTED = 10**15


@dataclass(frozen=True, slots=True)
class Position:
    """What a player sees. `placements` are the legal moves: each set of cells, once a spin.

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
    chain: int = 0


def position_of(state: State, placements: Iterable[Placement], level: int = 1) -> Position:
    seen = state.field, state.queue[0], state.queue[1:], state.held, tuple(placements)
    counts = state.combo, state.back_to_back, state.garbage, level, state.chain
    return Position(*seen, state.bag, *counts)


def state_of(position: Position, rules: Rules) -> State:
    return State(
        rules,
        position.field,
        (position.piece, *position.next),
        position.held,
        bag=position.bag,
        combo=position.combo,
        back_to_back=position.back_to_back,
        chain=position.chain,
    ).attacked(position.garbage)


def check_position(position: Position) -> None:
    """Refuses a position that was built by hand and that compiled code could not take."""
    if not isinstance(position, Position) or not isinstance(position.field, Field):
        raise InputError(f"a position must be a Position with a Field, not {quoted(position)}")
    check_field(position.field)
    bag = () if position.bag is None else position.bag
    for name, items in (("next", position.next), ("bag", bag), ("placements", position.placements)):
        if not isinstance(items, Collection):
            raise InputError(f"{name} must be a tuple, not {quoted(items)}")
    check_pieces((position.piece, *position.next, *bag), position.held)
    for name in ("combo", "garbage", "level", "chain"):
        require_int(name, getattr(position, name), 0, _MOST_COUNTED)
    for placement in position.placements:
        check_placement(placement, position.field)
