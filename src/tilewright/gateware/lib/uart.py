"""A serial line with 8 data bits, no parity and one stop bit."""

from amaranth import Cat, Module, Signal
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.timer import timer_for
from tilewright.gateware.timing import DEFAULT_BAUD, cycles_a_bit

_DATA_BITS = 8


class UartTransmitter(wiring.Component):
    """Sends each byte of the stream `i` on `tx`.

    The start bit begins one cycle after the transfer. `i` is ready again after the stop bit.
    """

    def __init__(self, *, clock_hz: int, baud: int = DEFAULT_BAUD) -> None:
        self._period = cycles_a_bit(clock_hz, baud)
        super().__init__({"i": In(stream.Signature(_DATA_BITS)), "tx": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        timer = timer_for(self._period)
        # The stop bit rides on top of the data, so the frame is over when none of these is set.
        unsent = Signal(_DATA_BITS + 1)

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid):
                    m.d.sync += [self.tx.eq(0), unsent.eq(Cat(self.i.payload, 1))]
                    m.next = "send"

            with m.State("send"):
                m.d.sync += timer.eq(timer + 1)
                with m.If(timer[-1]):
                    m.d.sync += timer.eq(timer.init)
                    with m.If(unsent.any()):
                        m.d.sync += Cat(self.tx, unsent).eq(unsent)
                    with m.Else():
                        m.next = "idle"
        return m


class UartReceiver(wiring.Component):
    """Offers on the stream `o` each byte that arrives on `rx`, which may be asynchronous.

    A byte is offered from the middle of its stop bit until it is taken. `error` is high for a
    cycle when a byte is dropped: its stop bit was low, or the byte before has not been taken.
    A pulse shorter than half a bit is ignored.
    """

    def __init__(self, *, clock_hz: int, baud: int = DEFAULT_BAUD) -> None:
        self._period = cycles_a_bit(clock_hz, baud)
        super().__init__(
            {"rx": In(1, init=1), "o": Out(stream.Signature(_DATA_BITS)), "error": Out(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        line = Signal(init=1)
        m.submodules.synchroniser = cdc.FFSynchronizer(self.rx, line, init=1)
        timer = timer_for(self._period)
        position = Signal(range(_DATA_BITS))
        received = Signal(_DATA_BITS)

        mid_bit = timer[-1]
        m.d.sync += [timer.eq(timer + 1), self.error.eq(0)]
        with m.If(mid_bit):
            m.d.sync += timer.eq(timer.init)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        with m.FSM():
            with m.State("idle"):
                m.d.sync += timer.eq(timer.init + (self._period + 1) // 2)
                with m.If(~line):
                    m.next = "start_bit"

            with m.State("start_bit"):
                with m.If(mid_bit & line):
                    m.next = "idle"
                with m.Elif(mid_bit):
                    m.next = "data_bits"

            with m.State("data_bits"), m.If(mid_bit):
                m.d.sync += [received.eq(Cat(received[1:], line)), position.eq(position + 1)]
                with m.If(position == _DATA_BITS - 1):
                    m.next = "stop_bit"

            with m.State("stop_bit"), m.If(mid_bit):
                with m.If(line & ~self.o.valid):
                    m.d.sync += [self.o.payload.eq(received), self.o.valid.eq(1)]
                with m.Else():
                    m.d.sync += self.error.eq(1)
                with m.If(line):
                    m.next = "idle"
                with m.Else():
                    m.next = "held_low"

            with m.State("held_low"), m.If(line):
                m.next = "idle"
        return m
