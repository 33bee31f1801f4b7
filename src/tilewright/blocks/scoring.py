"""What a locked piece earns."""

import enum
from typing import NamedTuple

from tilewright.blocks.field import Field
from tilewright.blocks.motion import NO_TURN, Falling
from tilewright.blocks.pieces import ROTATIONS, SHAPES, Piece

SOFT_DROP_POINTS, HARD_DROP_POINTS = 1, 2
_COMBO_POINTS = 50
_LAST_KICK = 4
_MOST_LINES = 4
# Of the T's box, clockwise from the top left. Unturned, it points between the first two.
_CORNERS = ((0, 0), (2, 0), (2, -2), (0, -2))


class Spin(enum.Enum):
    """The value is the points for 0, 1, 2 lines and so on."""

    NONE = (0, 100, 300, 500, 800)
    MINI = (100, 200, 400)
    FULL = (400, 800, 1200, 1600)


class Streak(NamedTuple):
    clears: int = 0
    """The pieces in a row that have cleared lines."""
    difficult_clears: int = 0
    """The clears in a row that were of four lines, or T-spins."""


class Award(NamedTuple):
    points: int
    spin: Spin = Spin.NONE
    combo: int = 0
    is_back_to_back: bool = False


def spin_of(field: Field, piece: Piece, falling: Falling) -> Spin:
    if piece is not Piece.T or falling.kick == NO_TURN:
        return Spin.NONE
    left, bottom = SHAPES[piece][falling.rotation].corner
    filled = [
        field.is_filled(falling.column - left + x, falling.row - bottom + y) for x, y in _CORNERS
    ]
    if sum(filled) < len(filled) - 1:
        return Spin.NONE
    is_front_filled = filled[falling.rotation] and filled[(falling.rotation + 1) % ROTATIONS]
    return Spin.FULL if is_front_filled or falling.kick == _LAST_KICK else Spin.MINI


def plain_award(lines: int, level: int) -> Award:
    return Award(Spin.NONE.value[lines] * level)


def full_award(lines: int, level: int, spin: Spin, streak: Streak) -> tuple[Award, Streak]:
    points = spin.value[lines] * level
    if not lines:
        return Award(points, spin), Streak(0, streak.difficult_clears)
    is_difficult = lines == _MOST_LINES or spin is not Spin.NONE
    is_back_to_back = is_difficult and streak.difficult_clears > 0
    if is_back_to_back:
        points += points // 2
    points += _COMBO_POINTS * streak.clears * level
    after = Streak(streak.clears + 1, streak.difficult_clears + 1 if is_difficult else 0)
    return Award(points, spin, streak.clears, is_back_to_back), after
