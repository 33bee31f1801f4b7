"""Counting out a fixed time."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import Out


def timer_for(cycles: int) -> Signal:
    """A counter whose top bit is set in the last of `cycles`, so that it needs no comparator."""
    width = (cycles - 1).bit_length()
    return Signal(width + 1, init=(1 << width) - (cycles - 1), name="timer")


class Ticker(wiring.Component):
    """`tick` is high in one of every `cycles`."""

    def __init__(self, cycles: int) -> None:
        self._cycles = cycles
        super().__init__({"tick": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        timer = timer_for(self._cycles)
        m.d.sync += [timer.eq(timer + 1), self.tick.eq(timer[-1])]
        with m.If(timer[-1]):
            m.d.sync += timer.eq(timer.init)
        return m
