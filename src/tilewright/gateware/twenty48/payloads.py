"""What travels on the streams between the game's components."""

import enum

from amaranth import Array, Cat, Mux, Value
from amaranth.lib import data

from tilewright.gateware.lib.generator import WORD_BITS
from tilewright.twenty48.rules import WINNING_TILE

SIDE = 4
CELL_COUNT = SIDE * SIDE
# A cell holds an exponent: 0 for empty, 1 for a 2, 2 for a 4.
CELL_BITS = 4
WINNING_EXPONENT = WINNING_TILE.bit_length() - 1

LINE = data.ArrayLayout(CELL_BITS, SIDE)
"""A row or column, the side moved toward first."""
CELLS = data.ArrayLayout(CELL_BITS, CELL_COUNT)
"""The board, in reading order."""


class Placement(enum.IntEnum):
    RANDOM = 0
    CLOSEST = 1
    FURTHEST = 2


class Status(enum.IntEnum):
    WAITING = 0
    PLAYING = 1
    WON = 2
    LOST = 3


class Key(enum.IntEnum):
    """What a button or a terminal's key asks for. Those from DIGIT on count only in a draft."""

    MOVE = 0
    RESET = 1
    REDRAW = 2
    ENTER = 3
    DRAFT = 4
    DIGIT = 8
    ERASE = 9
    RULES = 10
    PLACEMENT = 11


class Action(enum.IntEnum):
    SHOW = 0
    MOVE = 1
    START = 2


COMMAND = data.StructLayout({"key": Key, "value": 4})
SETTINGS = data.StructLayout({"placement": Placement, "is_lab": 1})
SETUP = data.StructLayout({"seed": WORD_BITS, "settings": SETTINGS})
DRAFT = data.StructLayout({"is_open": 1, "has_seed": 1, "setup": SETUP})
"""A new game that the player is still typing."""
ORDER = data.StructLayout({"action": Action, "move": 2, "setup": SETUP})
TALLY = data.StructLayout(
    {"tile_sum": WINNING_EXPONENT + 5, "highest": CELL_BITS, "has_gap": 1, "has_pair": 1}
)
VIEW = data.StructLayout({"cells": CELLS, "tally": TALLY, "status": Status, "setup": SETUP})


def cell_at(cells: data.View, index: Value) -> Value:
    return Array(cells)[index]


def lines_of(cells: data.View, is_vertical: Value) -> list[data.View]:
    """The columns or the rows, each from the top or the left."""
    rows = [Cat(cells[SIDE * y + x] for x in range(SIDE)) for y in range(SIDE)]
    columns = [Cat(cells[SIDE * y + x] for y in range(SIDE)) for x in range(SIDE)]
    return [LINE(Mux(is_vertical, *pair)) for pair in zip(columns, rows, strict=True)]
