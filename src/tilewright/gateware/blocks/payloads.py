"""What travels between the game's components. Here rows count down from the top, as on a screen."""

import enum

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data

from tilewright.blocks.pieces import ROTATIONS, SHAPES, Piece
from tilewright.blocks.rules import Rules
from tilewright.gateware.lib.memories import memory_bus
from tilewright.gateware.lib.table import look_up

RULES = Rules.named("lab")
# A colour is 0 for nothing, or else one more than a `Piece`.
COLOUR_BITS = 3
CELLS_A_PIECE = 4
SCORE_BITS = 36


class Action(enum.IntEnum):
    """What the engine can be told. The first four are in the order of the buttons."""

    ROTATE = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3
    DROP = 4
    HOLD = 5
    TICK = 6
    PAUSE = 7
    RESET = 8
    START = 9


class Status(enum.IntEnum):
    WAITING = 0
    PLAYING = 1
    PAUSED = 2
    OVER = 3


class Key(enum.IntEnum):
    """A `PRESS` or an `EVENT` has an action as its value, and only the first may start a game."""

    PRESS = 0
    EVENT = 1
    DIGIT = 2
    ERASE = 3


COMMAND = data.StructLayout({"key": Key, "value": 4})
CELL = data.StructLayout({"y": 5, "x": 4})
"""Its bits are the cell's address: {x, y}."""
PLACED = data.StructLayout({"rotation": 2, "colour": COLOUR_BITS, "corner": CELL})
"""A piece, by the top-left corner of its 4x4 box. Left of the field, x wraps round to 15."""
FIGURES = data.StructLayout({"score": SCORE_BITS, "lines": 17, "level": 14})
VIEW = data.StructLayout(
    {"status": Status, "piece": PLACED, "next": COLOUR_BITS, "held": COLOUR_BITS}
)
FIELD_BUS = memory_bus(CELL, COLOUR_BITS)

_NO_CELLS: list[tuple[int, int]] = []
BOXES = [_NO_CELLS] * ROTATIONS + [
    [(shape.corner[0] + x, -shape.corner[1] - y) for x, y in shape.cells]
    for piece in Piece
    for shape in SHAPES[piece]
]
"""For each colour and rotation, the cells of the box that are filled."""


def cell_of(m: Module, name: str, placed: data.View, number: Value) -> data.View:
    """One of the piece's four cells."""
    table = [x | y << 2 for box in BOXES for x, y in box or [(0, 0)] * CELLS_A_PIECE]
    offset = look_up(m, f"{name}_offsets", table, Cat(number, placed.rotation, placed.colour))
    cell = Signal(CELL, name=name)
    m.d.comb += [cell.x.eq(placed.corner.x + offset[:2]), cell.y.eq(placed.corner.y + offset[2:])]
    return cell


def is_in_field(cell: data.View) -> Value:
    return (cell.x < RULES.width) & (cell.y < RULES.height)
