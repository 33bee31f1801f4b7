"""Keeps a virtual board in step with the wall clock."""

import time

from tilewright.virtual.board import VirtualBoard

_CYCLES_A_SLICE = 50_000
_MOST_OWED_SECONDS = 0.1
_SPEED_SECONDS = 1.0


class Pacer:
    """`speed` is the share of true speed that this computer has lately managed."""

    def __init__(self, board: VirtualBoard) -> None:
        self._board = board
        self._reached = time.perf_counter()
        self._mark = (self._reached, board.cycle)
        self.speed = 1.0
        self.is_in_step = True

    def catch_up(self, most_seconds: float) -> None:
        """Runs the board up to now, but works for no longer than `most_seconds`."""
        board, clock_hz = self._board, self._board.timing.clock_hz
        now = time.perf_counter()
        self._reached = max(self._reached, now - _MOST_OWED_SECONDS)
        while (owed := int((now - self._reached) * clock_hz)) > 0:
            board.run(cycles := min(owed, _CYCLES_A_SLICE))
            self._reached += cycles / clock_hz
            if time.perf_counter() > now + most_seconds:
                break
        self.is_in_step = owed <= 0
        since, cycle = self._mark
        if now - since >= _SPEED_SECONDS:
            self.speed = min(1, (board.cycle - cycle) / clock_hz / (now - since))
            self._mark = (now, board.cycle)
