"""The checks of the score counter. Each gets a board that has just been powered up."""

import pytest

PRESS = "40ms"
GREEN, BLACK = (0, 255, 0), (0, 0, 0)


def test_starts_at_zero(board):
    """The display reads 00 at power-up."""
    board.run("40ms")
    assert board.display == "00"


@pytest.mark.points(3)
def test_counts_presses(board):
    """Each press of the upper button adds one, although it bounces."""
    board.press("BTNU", PRESS, times=3)
    assert board.display == "03"


@pytest.mark.points(2)
def test_stops_at_zero(board):
    """The lower button takes one away, but not from 0."""
    board.press("BTNU", PRESS)
    board.press("BTND", PRESS, times=2)
    assert board.display == "00"


def test_clears(board):
    """The centre button clears the score."""
    board.press("BTNU", PRESS)
    assert board.display != "00"
    board.press("BTNC", PRESS)
    assert board.display == "00"


@pytest.mark.points(3)
def test_draws_the_bar(board):
    """Two points are a green bar of 12 pixels."""
    board.press("BTNU", PRESS, times=2)
    board.run_frames(1)
    assert board.picture.shape == (480, 640, 3)
    assert (board.pixel(8, 240), board.pixel(16, 240)) == (GREEN, BLACK)
