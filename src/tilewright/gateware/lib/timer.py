"""Counting out a fixed time."""

from amaranth import Signal


def timer_for(cycles: int) -> Signal:
    """A counter whose top bit is set in the last of `cycles`, so that it needs no comparator."""
    width = (cycles - 1).bit_length()
    return Signal(width + 1, init=(1 << width) - (cycles - 1), name="timer")
