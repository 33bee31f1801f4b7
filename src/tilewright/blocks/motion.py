"""How one piece moves, falls and comes to lock. The game and the AI's planning both use this."""

import enum
import functools
import math
from fractions import Fraction
from typing import NamedTuple

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import (
    LAST_KICK,
    ROTATIONS,
    SHAPES,
    T_CORNERS,
    TURN_SHIFTS,
    Piece,
    Spin,
)
from tilewright.blocks.rules import Gravity, Rules, Turning, has_spins, spawn_place

NO_TURN = -1
USUAL_PAUSE = 2
"""The ticks between two presses of an AI."""
# The curve reaches 20 rows a tick just before this level, and turns absurd much later.
_FASTEST_LEVEL = 20
_PARTS_OF_A_ROW = 1 << 16


class Input(enum.StrEnum):
    """What a key does. The value is its letter in a record."""

    LEFT = "L"
    RIGHT = "R"
    SOFT_DROP = "D"
    HARD_DROP = "X"
    CLOCKWISE = "C"
    ANTICLOCKWISE = "A"
    HOLD = "H"
    HALF_TURN = "F"


SIDEWAYS = (Input.LEFT, Input.RIGHT)
_QUARTER_TURNS = {Input.CLOCKWISE: 1, Input.HALF_TURN: 2, Input.ANTICLOCKWISE: 3}


class Falling(NamedTuple):
    rotation: int
    column: int
    row: int
    lowest_row: int
    progress: int = 0
    """How far gravity has taken it toward the next row."""
    ground_ticks: int = 0
    resets: int = 0
    kick: int = NO_TURN
    """If its last move was a turn, which of the five tries it took, from 0."""
    lifts: int = 0
    """The turns that have kicked it upward since it reached its lowest row."""


@functools.cache
def _speed(gravity: Gravity, ticks_a_second: int, level: int) -> tuple[int, int]:
    """Gives the progress of a tick, and the progress that makes a row, exactly on any machine."""
    if gravity is Gravity.LINEAR:
        return 1, max(2, 16 - level)
    seconds_a_row = (Fraction(8, 10) - Fraction(7, 1000) * (level - 1)) ** (level - 1)
    return math.ceil(_PARTS_OF_A_ROW / seconds_a_row), _PARTS_OF_A_ROW * ticks_a_second


def fall_speed(rules: Rules, level: int) -> tuple[int, int]:
    return _speed(rules.gravity, rules.ticks_a_second, min(level, _FASTEST_LEVEL))


class Motion:
    """The moves of one piece on one field. Each method takes its state, and returns another."""

    def __init__(self, field: Field, piece: Piece, rules: Rules, level: int) -> None:
        self.field, self.piece, self.rules, self.level = field, piece, rules, level
        self.speed = fall_speed(rules, level)
        self._blocked: dict[tuple[int, int], int] = {}

    def _blocked_rows(self, rotation: int, column: int) -> int:
        """Gives a bit for each row where the piece would overlap something or leave the field."""
        if (rows := self._blocked.get((rotation, column))) is None:
            shape, field, rows = SHAPES[self.piece][rotation], self.field, -1
            if 0 <= column <= field.width - len(shape.columns):
                rows <<= field.height - shape.height + 1
                for x, y in shape.cells:
                    rows |= field.columns[column + x] >> y
            self._blocked[rotation, column] = rows
        return rows

    def _fits(self, rotation: int, column: int, row: int) -> bool:
        return row >= 0 and not self._blocked_rows(rotation, column) >> row & 1

    def landing_row(self, falling: Falling) -> int:
        blocked = self._blocked_rows(falling.rotation, falling.column)
        return (blocked & (1 << falling.row) - 1).bit_length()

    def spawned(self) -> Falling | None:
        """Gives the piece as it appears, or None if there is no room."""
        column, row = spawn_place(self.rules, self.piece)
        return Falling(0, column, row, row) if self._fits(0, column, row) else None

    def _at(self, falling: Falling, rotation: int, column: int, row: int, kick: int) -> Falling:
        _, _, _, lowest_row, progress, ground_ticks, resets, _, lifts = falling
        if row < lowest_row:
            lowest_row, ground_ticks, resets, lifts = row, 0, 0, 0
        elif resets < self.rules.lock_resets and falling.row == self.landing_row(falling):
            ground_ticks, resets = 0, resets + 1
        return Falling(
            rotation, column, row, lowest_row, progress, ground_ticks, resets, kick, lifts
        )

    def lowered(self, falling: Falling, rows: int) -> Falling:
        """Lowers the piece by so many rows, or until it lands."""
        row = max(falling.row - rows, self.landing_row(falling))
        if row == falling.row:
            return falling
        return self._at(falling, falling.rotation, falling.column, row, NO_TURN)

    def _spin_of(self, falling: Falling) -> Spin:
        if self.piece is not Piece.T or falling.kick == NO_TURN or not has_spins(self.rules):
            return Spin.NONE
        filled = [
            self.field.is_filled(falling.column + x, falling.row + y)
            for x, y in T_CORNERS[falling.rotation]
        ]
        if sum(filled) < len(filled) - 1:
            return Spin.NONE
        return Spin.FULL if all(filled[:2]) or falling.kick == LAST_KICK else Spin.MINI

    def landing(self, falling: Falling) -> Placement:
        """Gives the placement that a hard drop would lock."""
        landed = self.lowered(falling, falling.row)
        return Placement(self.piece, *landed[:3], spin=self._spin_of(landed))

    def _may_lift(self, falling: Falling) -> bool:
        """Limits upward kicks, which would stall a game: only ticks on the ground lock a piece."""
        return not falling.lifts or max(falling.resets, falling.lifts) < self.rules.lock_resets

    def steered(
        self, falling: Falling, action: Input, *, limits_lifts: bool = True
    ) -> Falling | None:
        """Steps or turns the piece. It returns None if that is blocked or not in the rules."""
        rotation, has_kicks = falling.rotation, self.rules.turning is Turning.KICKS
        if action in SIDEWAYS:
            column = falling.column + (1 if action is Input.RIGHT else -1)
            is_free = self._fits(rotation, column, falling.row)
            return self._at(falling, rotation, column, falling.row, NO_TURN) if is_free else None
        if action is not Input.ANTICLOCKWISE and not has_kicks:
            return None
        turned = (rotation + _QUARTER_TURNS[action]) % ROTATIONS
        shifts = TURN_SHIFTS[self.piece, rotation, turned]
        for kick, (x, y) in enumerate(shifts if has_kicks else shifts[:1]):
            if self._fits(turned, falling.column + x, falling.row + y):
                if y > shifts[0][1]:
                    if limits_lifts and not self._may_lift(falling):
                        return None
                    falling = falling._replace(lifts=falling.lifts + 1)
                # No kick of a half turn makes a mini spin a full one.
                taken = 0 if action is Input.HALF_TURN else kick
                return self._at(falling, turned, falling.column + x, falling.row + y, taken)
        return None

    def ticked(self, falling: Falling) -> Falling | None:
        """Gives the piece a tick later, or None if it locks where it rests."""
        step, row_progress = self.speed
        rows, progress = divmod(falling.progress + step, row_progress)
        if falling.row > self.landing_row(falling):
            return (self.lowered(falling, rows) if rows else falling)._replace(progress=progress)
        if not self.rules.lock_ticks:
            return None if rows else falling._replace(progress=progress)
        if falling.ground_ticks + 1 >= self.rules.lock_ticks:
            return None
        return falling._replace(progress=0, ground_ticks=falling.ground_ticks + 1)
