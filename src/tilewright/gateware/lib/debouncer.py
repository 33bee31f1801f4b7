"""A push button or a switch, made fit for synchronous logic."""

from amaranth import Module, Signal
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.timer import timer_for
from tilewright.gateware.timing import DEFAULT_DEBOUNCE_MS, cycles_in


class Debouncer(wiring.Component):
    """Synchronises and debounces the contact `i`.

    `level` follows `i` once that has been steady for `debounce_ms`, and two cycles later.
    Each rise of `level` is offered on `presses`, a stream without a payload, until it is taken.
    """

    def __init__(self, *, clock_hz: int, debounce_ms: float = DEFAULT_DEBOUNCE_MS) -> None:
        self._cycles = cycles_in("debounce_ms", debounce_ms, clock_hz)
        super().__init__({"i": In(1), "level": Out(1), "presses": Out(stream.Signature(0))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        contact = Signal()
        m.submodules.synchroniser = cdc.FFSynchronizer(self.i, contact)
        timer = timer_for(self._cycles)
        has_settled = timer[-1]

        with m.If(self.presses.ready):
            m.d.sync += self.presses.valid.eq(0)

        m.d.sync += timer.eq(timer + 1)
        with m.If((contact == self.level) | has_settled):
            m.d.sync += timer.eq(timer.init)
        with m.If(has_settled):
            m.d.sync += self.level.eq(contact)
            with m.If(contact & ~self.level):
                m.d.sync += self.presses.valid.eq(1)
        return m
