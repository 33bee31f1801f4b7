"""The piece in play as TETR.IO has it, at a height with a fraction and with its own lock delay."""

import math

from tilewright.blocks.field import Placement
from tilewright.blocks.motion import NO_TURN, Input, Motion
from tilewright.blocks.pieces import SHAPES

_FIRST_FRACTION, _KICKED_FRACTION, _LEAST_FRACTION = 0.04, 0.9, 1e-6
_SPARE_TURNS = 15


class PieceInPlay:
    def __init__(self, motion: Motion, start: Placement) -> None:
        self._motion, self._most_resets = motion, motion.rules.lock_resets
        self.rotation, self.column = 0, start.column
        self._height = start.row + _FIRST_FRACTION
        self._lowest_top = math.floor(self._top)
        self._kick, self._turns = NO_TURN, 0
        self._resets = self._turn_resets = 0
        self.locking = 0.0
        """The frames for which it has rested."""
        self.is_at_wall = False

    @property
    def _row(self) -> int:
        return math.floor(self._height)

    @property
    def _top(self) -> float:
        """The height of its box, which a turn with no kick leaves alone."""
        return self._height - SHAPES[self._motion.piece][self.rotation].corner[1]

    @property
    def is_out_of_resets(self) -> bool:
        return self._resets >= self._most_resets

    @property
    def extra_gravity(self) -> float:
        """The rows a frame by which a piece falls faster if it is turned on and on."""
        return max(self._turn_resets - self._most_resets - _SPARE_TURNS, 0) / 2

    @property
    def placement(self) -> Placement:
        place = self.rotation, self.column, self._row
        return Placement(self._motion.piece, *place, spin=self._motion.spin_at(*place, self._kick))

    def fall(self, rows: float) -> bool:
        """Falls by at most one row, unless it rests."""
        if not self._motion.fits(self.rotation, self.column, self._row - 1):
            return False
        height = round(self._height - rows, 6)
        self._height, self._kick = height - _LEAST_FRACTION * height.is_integer(), NO_TURN
        if self._top < self._lowest_top:
            self._lowest_top, self._resets, self._turn_resets = math.floor(self._top), 0, 0
        return True

    def drop(self) -> None:
        while self.fall(1):
            pass

    def _reset_lock(self) -> None:
        self._resets += 1
        if not self.is_out_of_resets:
            self.locking = 0

    def step(self, columns: int) -> bool:
        self.is_at_wall = not self._motion.fits(self.rotation, self.column + columns, self._row)
        if not self.is_at_wall:
            self.column, self._kick = self.column + columns, NO_TURN
            self._reset_lock()
        return not self.is_at_wall

    def turn(self, action: Input) -> bool:
        for tried, (turned, x, y, kick) in enumerate(self._motion.turns_of(self.rotation, action)):
            if self._motion.fits(turned, self.column + x, self._row + y):
                if tried and self._turns <= self._most_resets + _SPARE_TURNS:
                    self._height = self._row + _KICKED_FRACTION
                self.rotation, self._kick = turned, kick
                self.column, self._height = self.column + x, self._height + y
                self._turns, self._turn_resets = self._turns + 1, self._turn_resets + 1
                self._reset_lock()
                return True
        return False
