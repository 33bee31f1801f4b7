"""Finds the clock at which this computer can run a board with a monitor in true time."""

import time

from tilewright.core.machine import available_cores
from tilewright.fpga.virtual.game_board import FRAME_CYCLES, GameBoard

_TRIAL_FRAMES = 6
# Of the best speed in the trial. On one core the window needs its share.
_SAFE_SHARE, _SAFE_SHARE_ON_ONE_CORE = 0.85, 0.55
_FEWEST_CYCLES_A_BIT = 32


def _cycles_a_second(board: GameBoard) -> float:
    seconds = []
    for _ in range(_TRIAL_FRAMES):
        start = time.perf_counter()
        board.run(FRAME_CYCLES)
        seconds.append(time.perf_counter() - start)
    return FRAME_CYCLES / min(seconds)


def sustainable_clock_hz(board: GameBoard) -> int:
    """Times a few frames of `board`. The answer is a multiple of its baud rate."""
    share = _SAFE_SHARE if available_cores() > 1 else _SAFE_SHARE_ON_ONE_CORE
    baud = board.timing.baud
    return baud * max(_FEWEST_CYCLES_A_BIT, int(share * _cycles_a_second(board) / baud))
