"""Moves and states as the protocol writes them."""

import functools
import json
import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import FIRST_ALIKE, ROTATIONS, SHAPES, Cell, Piece, Spin
from tilewright.blocks.rules import Dealing, Rules
from tilewright.blocks.start import GARBAGE
from tilewright.blocks.state import FULL_BAG, State
from tilewright.core.errors import (
    InputError,
    one_of,
    quoted,
    require_bool,
    require_int,
    require_member,
)

T = TypeVar("T")
Message = dict[str, Any]

MAX_LINE_BYTES = 1 << 20
LONGEST_QUEUE = 10_000
ROWS, COLUMNS = 40, 10
SEVEN_BAG = "seven_bag"
WAITING_GARBAGE = "waiting_garbage"
"""Our extension: the name of a feature, and of the message that a bot with it is sent."""

_ORIENTATIONS = {"north": 0, "east": 1, "south": 2, "west": 3}
# The cell that a location names, from the leftmost column and lowest row of a piece facing north.
_NORTH_CENTRES = {piece: (0, 0) if piece is Piece.O else (1, 0) for piece in Piece}


@functools.cache
def _centre(piece: Piece, rotation: int) -> Cell:
    """Gives the cell that a location names, about which the protocol turns the piece."""
    left, bottom = _NORTH_CENTRES[piece]
    cells = [(x - left, y - bottom) for x, y in SHAPES[piece][0].cells]
    for _ in range(rotation % ROTATIONS):
        cells = [(y, -x) for x, y in cells]
    return -min(x for x, _ in cells), -min(y for _, y in cells)


def parse_line(line: bytes) -> Message:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MB")
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        text = line.decode(errors="replace").strip()
        raise InputError(f"a line must be a JSON object with a type, not {quoted(text)}")
    return message


def _named(name: str, value: object, choices: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be {one_of(choices)}, not {quoted(value)}")
    return choices[value]


def piece_from(letter: object) -> Piece:
    return _named("a piece", letter, Piece.__members__)


def _pieces_from(name: str, letters: object) -> tuple[Piece, ...]:
    if not isinstance(letters, list) or len(letters) > LONGEST_QUEUE:
        raise InputError(f"{name} must list up to {LONGEST_QUEUE:,} pieces, not {quoted(letters)}")
    return tuple(map(piece_from, letters))


def move_for(placement: Placement) -> Message:
    x, y = _centre(placement.piece, placement.rotation)
    location = {
        "type": placement.piece.name,
        "orientation": [*_ORIENTATIONS][placement.rotation],
        "x": placement.column + x,
        "y": placement.row + y,
    }
    return {"location": location, "spin": placement.spin.value}


def placement_from(move: object, in_play: Piece) -> Placement:
    """Reads a move. A piece that is not in play implies the hold, and only a T can spin."""
    if not isinstance(move, dict) or not isinstance(location := move.get("location"), dict):
        raise InputError(f"a move must have a location, not {quoted(move)}")
    piece = piece_from(location.get("type"))
    rotation = _named("orientation", location.get("orientation"), _ORIENTATIONS)
    x, y = (require_int(name, location.get(name), -ROWS, ROWS) for name in "xy")
    left, bottom = _centre(piece, rotation)
    spin = require_member("spin", move.get("spin", Spin.NONE), Spin)
    where = FIRST_ALIKE[piece][rotation], x - left, y - bottom
    return Placement(piece, *where, piece != in_play, spin if piece is Piece.T else Spin.NONE)


def randomizer_for(state: State) -> str:
    """Names the randomizer. A bag of which nothing is known cannot be told as a `seven_bag`."""
    if state.bag is not None:
        return SEVEN_BAG
    return "uniform" if state.rules.dealing is Dealing.UNIFORM else "unknown"


def start_for(state: State) -> Message:
    rows = [
        [GARBAGE if each >> y & 1 else None for each in state.field.columns] for y in range(ROWS)
    ]
    bag = {} if state.bag is None else {"bag_state": [piece.name for piece in state.bag]}
    return {
        "type": "start",
        "board": rows,
        "queue": [piece.name for piece in state.queue],
        "hold": None if state.held is None else state.held.name,
        "combo": state.combo,
        "back_to_back": state.back_to_back,
        "randomizer": {"type": randomizer_for(state), **bag},
    }


def _field_from(rows: object) -> Field:
    if not isinstance(rows, list) or len(rows) > ROWS:
        raise InputError(f"board must be a list of {ROWS} rows")
    if not all(isinstance(row, list) and len(row) == COLUMNS for row in rows):
        raise InputError(f"each row of board must be a list of {COLUMNS} cells")
    columns = [sum((row[x] is not None) << y for y, row in enumerate(rows)) for x in range(COLUMNS)]
    if functools.reduce(operator.and_, columns):
        raise InputError("board has a full row")
    return Field(ROWS, tuple(columns))


def state_from(start: Message, rules: Rules) -> State:
    hold, randomizer = start.get("hold"), start.get("randomizer")
    state = State(
        rules,
        _field_from(start.get("board")),
        _pieces_from("queue", start.get("queue")),
        None if hold is None else piece_from(hold),
        combo=require_int("combo", start.get("combo", 0), 0, 2**32),
        back_to_back=require_bool("back_to_back", start.get("back_to_back", False)),
    )
    if not isinstance(randomizer, dict) or randomizer.get("type") != SEVEN_BAG:
        return state
    bag = _pieces_from("bag_state", randomizer.get("bag_state"))
    return replace(state, bag=tuple(sorted(set(bag))) or FULL_BAG)
