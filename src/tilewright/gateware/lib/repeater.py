"""A held key that repeats."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


class Repeater(wiring.Component):
    """Offers on `o` a press when `level` rises, after `delay` ticks, and then every `period`."""

    def __init__(self, *, delay: int, period: int) -> None:
        self._delay, self._period = delay, period
        super().__init__({"level": In(1), "tick": In(1), "o": Out(stream.Signature(0))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        was_held = Signal()
        # It counts up to all ones, which takes less logic than counting down.
        count = Signal(range(max(self._delay, self._period)))
        m.d.sync += was_held.eq(self.level)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(self.level & ~was_held):
            m.d.sync += [self.o.valid.eq(1), count.eq(-self._delay)]
        with m.Elif(self.level & self.tick):
            m.d.sync += count.eq(count + 1)
            with m.If(count.all()):
                m.d.sync += [self.o.valid.eq(1), count.eq(-self._period)]
        return m
