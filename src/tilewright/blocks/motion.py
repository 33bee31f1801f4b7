"""How one piece moves, falls and comes to lock. The game and the AI's planning both use this."""

import enum
import functools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import (
    LAST_KICK,
    ROTATIONS,
    SHAPES,
    T_CORNERS,
    Piece,
    Spin,
    has_spinning_kick,
    turn_shifts,
)
from tilewright.blocks.rules import (
    Gravity,
    Rules,
    Turning,
    has_all_spins,
    has_kicks,
    has_spins,
    spawn_place,
)

NO_TURN = -1
USUAL_PAUSE = 2
"""The ticks between two presses of an AI."""
# The curve reaches 20 rows a tick just before this level, and turns absurd much later.
_FASTEST_LEVEL = 20
_PARTS_OF_A_ROW = 1 << 16
# Timed gravity, in thousandths of a row a tick.
_FIRST_PULL, _PULL_A_LEVEL = 20, 35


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


_WAYS_OUT = ((-1, 0), (1, 0), (0, 1))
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
    if gravity is Gravity.TIMED:
        return _FIRST_PULL + _PULL_A_LEVEL * (level - 1), 1000
    seconds_a_row = (Fraction(8, 10) - Fraction(7, 1000) * (level - 1)) ** (level - 1)
    return math.ceil(_PARTS_OF_A_ROW / seconds_a_row), _PARTS_OF_A_ROW * ticks_a_second


def fall_speed(rules: Rules, level: int) -> tuple[int, int]:
    level = level if rules.gravity is Gravity.TIMED else min(level, _FASTEST_LEVEL)
    return _speed(rules.gravity, rules.ticks_a_second, level)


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

    def fits(self, rotation: int, column: int, row: int) -> bool:
        return row >= 0 and not self._blocked_rows(rotation, column) >> row & 1

    def landing_row(self, falling: Falling) -> int:
        blocked = self._blocked_rows(falling.rotation, falling.column)
        return (blocked & (1 << falling.row) - 1).bit_length()

    def spawned(self) -> Falling | None:
        """Gives the piece as it appears, or None if there is no room."""
        column, row = spawn_place(self.rules, self.piece)
        return Falling(0, column, row, row) if self.fits(0, column, row) else None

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

    def spin_at(self, rotation: int, column: int, row: int, kick: int) -> Spin:
        """Gives the spin of a piece that rests there. `kick` is as a `Falling` has it."""
        if kick == NO_TURN or not has_spins(self.rules):
            return Spin.NONE
        if self.piece is Piece.T:
            filled = [self.field.is_filled(column + x, row + y) for x, y in T_CORNERS[rotation]]
            if sum(filled) >= len(filled) - 1:
                return Spin.FULL if all(filled[:2]) or kick == LAST_KICK else Spin.MINI
        if not has_all_spins(self.rules):
            return Spin.NONE
        can_move = any(self.fits(rotation, column + x, row + y) for x, y in _WAYS_OUT)
        return Spin.NONE if can_move else Spin.MINI

    def turns_of(self, rotation: int, action: Input) -> Iterator[tuple[int, int, int, int]]:
        """Yields what a turn tries, in order: the rotation, the shift, and the kick to note."""
        can_kick, is_plus = has_kicks(self.rules), self.rules.turning is Turning.SRS_PLUS
        if can_kick or action is Input.ANTICLOCKWISE:
            turned = (rotation + _QUARTER_TURNS[action]) % ROTATIONS
            shifts = turn_shifts(self.piece, rotation, turned, is_plus)
            is_noted = has_spinning_kick(rotation, turned, is_plus)
            for kick, (x, y) in enumerate(shifts if can_kick else shifts[:1]):
                yield turned, x, y, kick * is_noted

    def landing(self, falling: Falling) -> Placement:
        """Gives the placement that a hard drop would lock."""
        landed = self.lowered(falling, falling.row)
        return Placement(self.piece, *landed[:3], spin=self.spin_at(*landed[:3], landed.kick))

    def _may_lift(self, falling: Falling) -> bool:
        """Limits upward kicks, which would stall a game: only ticks on the ground lock a piece."""
        return not falling.lifts or max(falling.resets, falling.lifts) < self.rules.lock_resets

    def steered(
        self, falling: Falling, action: Input, *, limits_lifts: bool = True
    ) -> Falling | None:
        """Steps or turns the piece. It returns None if that is blocked or not in the rules."""
        rotation = falling.rotation
        if action in SIDEWAYS:
            column = falling.column + (1 if action is Input.RIGHT else -1)
            is_free = self.fits(rotation, column, falling.row)
            return self._at(falling, rotation, column, falling.row, NO_TURN) if is_free else None
        tries = list(self.turns_of(rotation, action))
        for turned, x, y, kick in tries:
            if self.fits(turned, falling.column + x, falling.row + y):
                if y > tries[0][2]:
                    if limits_lifts and not self._may_lift(falling):
                        return None
                    falling = falling._replace(lifts=falling.lifts + 1)
                return self._at(falling, turned, falling.column + x, falling.row + y, kick)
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
