"""What is where on the screen, and in which colours. A colour is 0xRGB."""

import enum

from tilewright.gateware.blocks.payloads import Status

TILE = 20
FIELD_LEFT, FIELD_TOP = 220, 20
# In tiles from the field's top left. Each is a multiple of four, and so needs no subtracting.
NEXT_COLUMN, HELD_COLUMN = 12, -8
PREVIEW_ROW = 2
# A tile's pixels, from its top left: a line of the grid, a face, and a square within that.
INNER = range(6, 15)

CHARACTER = 16
# In characters from the screen's top left.
LABELS = {"HOLD": (4, 2), "NEXT": (29, 2), "TILEWRIGHT": (1, 26), "BLOCKS": (1, 28)}
FIGURE_COLUMN, FIGURE_DIGITS = 29, 11
FIGURE_ROWS = {"score": 12, "lines": 17, "level": 22, "seed": 28}
SIGNS = {
    Status.WAITING: ("PRESS A KEY", (1, 12)),
    Status.PAUSED: ("PAUSED", (3, 14)),
    Status.OVER: ("GAME OVER", (2, 16)),
}


class Style(enum.IntEnum):
    BACKGROUND = 0
    WALL = 1
    RESTING = 2
    FALLING = 3


class Part(enum.IntEnum):
    GRID = 0
    FACE = 1
    INNER = 2


class Ink(enum.IntEnum):
    NONE = 0
    LABEL = 1
    FIGURE = 2
    SIGN = 3


BACKGROUND = 0x001
INKS = {Ink.LABEL: 0x89B, Ink.FIGURE: 0xFFF, Ink.SIGN: 0xFC4}
# An empty cell and then each piece, as in the window. They differ on the Nexys3's eight bits too.
FACES = (0x112, 0xE91, 0xEE6, 0x37D, 0xD52, 0xE9C, 0x6CE, 0x097)
_GRID, _WALL = 0x224, 0x458


def colour_of(style: int, piece_colour: int, part: int) -> int:
    if style == Style.WALL:
        return _GRID if part == Part.GRID else _WALL
    if style == Style.BACKGROUND and not (piece_colour and part):
        return BACKGROUND
    if part == Part.GRID:
        return _GRID
    face = FACES[piece_colour]
    if part == Part.FACE or not piece_colour:
        return face
    return 0xFFF if style == Style.FALLING else face - (face >> 2 & 0x333)
