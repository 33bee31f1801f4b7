"""A board beside a wall clock that only the test moves."""

from types import SimpleNamespace

import pytest

from tilewright.app.board import pace


class TimedBoard:
    """A board that runs at `speed` times true time."""

    tick_hz = 10_000_000

    def __init__(self, speed):
        self.speed, self.now, self.wall_clock = speed, 0, 0.0

    def run(self, ticks):
        self.now += ticks
        self.wall_clock += ticks / self.tick_hz / self.speed


@pytest.mark.parametrize(("speed", "shown"), [(0.25, 0.25), (4, 1)])
def test_a_board_keeps_true_time_or_says_what_share_of_it_it_manages(monkeypatch, speed, shown):
    board = TimedBoard(speed)
    monkeypatch.setattr(pace, "time", SimpleNamespace(perf_counter=lambda: board.wall_clock))
    pacer = pace.Pacer(board)
    while board.wall_clock < 5:
        board.wall_clock += 0.0001
        pacer.catch_up(0.01)
    assert pacer.speed == pytest.approx(shown, abs=0.01)
    assert board.now / board.tick_hz == pytest.approx(5 * shown, abs=0.05)
    assert pacer.is_in_step == (shown == 1)
