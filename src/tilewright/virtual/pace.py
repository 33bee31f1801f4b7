"""Keeps a virtual board in step with the wall clock."""

import collections
import contextlib
import gc
import threading
import time
from collections.abc import Callable, Iterator

from tilewright.virtual.board import VirtualBoard

_FEWEST_CYCLES_A_SLICE, _SLICES_A_SECOND = 50_000, 150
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

    def ask(self, action: Callable[[], object]) -> None:
        """For whatever touches the board."""
        action()

    def catch_up(self, most_seconds: float) -> None:
        """Runs the board up to now, but works for no longer than `most_seconds`."""
        board, clock_hz = self._board, self._board.timing.clock_hz
        now = time.perf_counter()
        self._reached = max(self._reached, now - _MOST_OWED_SECONDS)
        while (owed := int((now - self._reached) * clock_hz)) > 0:
            board.run(
                cycles := min(owed, max(_FEWEST_CYCLES_A_SLICE, clock_hz // _SLICES_A_SECOND))
            )
            self._reached += cycles / clock_hz
            if time.perf_counter() > now + most_seconds:
                break
        self.is_in_step = owed <= 0
        since, cycle = self._mark
        if now - since >= _SPEED_SECONDS:
            self.speed = min(1, (board.cycle - cycle) / clock_hz / (now - since))
            self._mark = (now, board.cycle)


class _BackgroundPacer(Pacer):
    def __init__(self, board: VirtualBoard) -> None:
        super().__init__(board)
        self._actions: collections.deque[Callable[[], object]] = collections.deque()
        self._failure: BaseException | None = None
        self.is_wanted = True

    def ask(self, action: Callable[[], object]) -> None:
        self._actions.append(action)

    def catch_up(self, most_seconds: float) -> None:
        if self._failure is not None:
            raise self._failure

    def run_while_wanted(self) -> None:
        try:
            while self.is_wanted or self._actions:
                while self._actions:
                    self._actions.popleft()()
                start = time.perf_counter()
                super().catch_up(1 / _SLICES_A_SECOND)
                time.sleep(max(0, start + 1 / _SLICES_A_SECOND - time.perf_counter()))
        except BaseException as error:
            self._failure = error


@contextlib.contextmanager
def pacing_in_background(board: VirtualBoard) -> Iterator[Pacer]:
    """For a board that needs a core to itself. Its compiled code does not hold the GIL."""
    pacer = _BackgroundPacer(board)
    thread = threading.Thread(target=pacer.run_while_wanted, daemon=True)
    # A pass of the garbage collector over all that Amaranth built would hold up several frames.
    gc.freeze()
    thread.start()
    try:
        yield pacer
    finally:
        pacer.is_wanted = False
        thread.join()
        gc.unfreeze()
