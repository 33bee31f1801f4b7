"""Keeps a virtual board in step with the wall clock."""

import collections
import functools
import gc
import threading
import time
from collections.abc import Callable

from tilewright.fpga.virtual.board import VirtualBoard

_FEWEST_TICKS_A_SLICE, _SLICES_A_SECOND = 50_000, 150
_MOST_OWED_SECONDS = 0.1
_SPEED_SECONDS = 1.0
# A slow board gets shorter slices, so that it still answers its keys at once.
_SHORTEST_SLICE_SHARE = 0.1


class Pacer:
    """Runs a board in true time. `speed` is the share of that which it has lately managed."""

    def __init__(self, board: VirtualBoard) -> None:
        self._board = board
        self.speed: float | None = None
        self.is_in_step = True
        self._start_from_now()

    def _start_from_now(self) -> None:
        self._reached = time.perf_counter()
        self._mark = (self._reached, self._board.now)

    def catch_up(self, most_seconds: float) -> None:
        """Runs the board up to now, but works for no longer than `most_seconds`."""
        board, tick_hz = self._board, self._board.tick_hz
        share = max(_SHORTEST_SLICE_SHARE, self.speed or 1)
        slice_ticks = max(_FEWEST_TICKS_A_SLICE, round(share * tick_hz / _SLICES_A_SECOND))
        now = time.perf_counter()
        self._reached = max(self._reached, now - _MOST_OWED_SECONDS)
        while (owed := int((now - self._reached) * tick_hz)) > 0:
            board.run(ticks := min(owed, slice_ticks))
            self._reached += ticks / tick_hz
            if time.perf_counter() > now + most_seconds:
                break
        self.is_in_step = owed <= 0
        since, tick = self._mark
        if (now := time.perf_counter()) - since >= _SPEED_SECONDS:
            self.speed = min(1, (board.now - tick) / tick_hz / (now - since))
            self._mark = (now, board.now)


class BackgroundPacer(Pacer):
    """A pacer that gives the board a thread, and so a core: compiled code frees the GIL."""

    def __init__(self, board: VirtualBoard) -> None:
        super().__init__(board)
        self.is_paused = False
        self.failure: BaseException | None = None
        """What stopped the board. It stays stopped until this is cleared."""
        self._actions: collections.deque[Callable[[], object]] = collections.deque()
        self._is_wanted = True
        self._thread = threading.Thread(target=self._run_while_wanted, daemon=True)

    def start(self) -> None:
        self._start_from_now()
        # A pass of the garbage collector over all that a build made would hold up several frames.
        gc.freeze()
        self._thread.start()

    def ask(self, action: Callable[..., object], *arguments: object) -> None:
        """Has the board's thread make a call. Whatever changes the board must come this way."""
        self._actions.append(functools.partial(action, *arguments))

    def stop(self) -> None:
        self._is_wanted = False
        self._thread.join()
        gc.unfreeze()

    def _run_while_wanted(self) -> None:
        while self._is_wanted or self._actions:
            start = time.perf_counter()
            try:
                while self._actions:
                    self._actions.popleft()()
                if self.is_paused or self.failure:
                    self._start_from_now()
                else:
                    self.catch_up(1 / _SLICES_A_SECOND)
            except BaseException as error:
                self.failure = error
            if (spare := start + 1 / _SLICES_A_SECOND - time.perf_counter()) > 0:
                time.sleep(spare)
