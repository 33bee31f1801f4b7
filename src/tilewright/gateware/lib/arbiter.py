"""Several streams into one."""

from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


class Arbiter(wiring.Component):
    """Passes on whatever the streams `i` offer, one cycle later. The lowest index goes first."""

    def __init__(self, shape: object, *, count: int) -> None:
        super().__init__(
            {"i": In(stream.Signature(shape)).array(count), "o": Out(stream.Signature(shape))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.If(self.o.valid):
            m.d.sync += self.o.valid.eq(~self.o.ready)
        for source in self.i:
            with m.Elif(source.valid):
                m.d.comb += source.ready.eq(1)
                m.d.sync += [self.o.payload.eq(source.payload), self.o.valid.eq(1)]
        return m
