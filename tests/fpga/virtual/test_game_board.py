"""The monitor of the games' board, under designs that use it well and badly."""

import numpy as np
import pytest

from tests.own_designs import Bars
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.designs import GAMES, Design
from tilewright.gateware.timing import Timing

WANTED = np.add.outer((np.arange(480) & 15) << 4, np.arange(640) & 15) | 0x800


def monitor_for(clock_hz=25_000_000, **faults):
    timing = Timing(clock_hz=clock_hz)
    design = Design("bars", lambda: Bars(**faults), GAMES["blocks"].pins)
    board = GameBoard(design.build(timing), timing)
    board.run_frames(2)
    return board.monitor


@pytest.mark.parametrize("cycles_a_pixel", [1, 2])
def test_the_monitor_finds_the_picture_from_the_syncs(cycles_a_pixel):
    monitor = monitor_for(25_000_000 * cycles_a_pixel, cycles_a_pixel=cycles_a_pixel)
    assert np.array_equal(monitor.picture, WANTED)
    assert monitor.frame.signal == (
        800 * cycles_a_pixel,
        96 * cycles_a_pixel,
        525,
        1600 * cycles_a_pixel,
        0,
    )


def test_a_sync_may_be_active_high():
    assert np.array_equal(monitor_for(is_inverted=True).picture, WANTED)


def test_the_blanking_pin_blanks():
    assert np.array_equal(monitor_for(blanks=True).picture, WANTED * (np.arange(640) >= 100))


def test_an_early_sync_shifts_the_picture():
    monitor = monitor_for(front_porch=13)
    assert np.array_equal(monitor.picture[:, 3:], WANTED[:, :-3])
    assert monitor.frame.signal.stray_cycles == 3 * 480


@pytest.mark.parametrize(
    ("faults", "trouble"),
    [
        ({"lines": 600}, "600 lines"),
        ({"lines": 400}, "no signal"),
    ],
)
def test_a_bad_signal_shows_nothing(faults, trouble):
    monitor = monitor_for(**faults)
    assert (monitor.picture, monitor.frames) == (None, 0)
    assert trouble in monitor.trouble
