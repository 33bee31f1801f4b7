"""Several streams into one."""

from amaranth import Module, Shape
from amaranth.lib import fifo, stream, wiring
from amaranth.lib.wiring import In, Out

QUEUE_DEPTH = 256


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


class MergingQueue(wiring.Component):
    """An `Arbiter`, and behind it a queue in which `QUEUE_DEPTH` payloads can wait."""

    def __init__(self, shape: object, *, count: int) -> None:
        self._arbiter, self._width = Arbiter(shape, count=count), Shape.cast(shape).width
        super().__init__(self._arbiter.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.arbiter = arbiter = self._arbiter
        # Its output register holds one payload more than its memory.
        m.submodules.fifo = queue = fifo.SyncFIFOBuffered(width=self._width, depth=QUEUE_DEPTH + 1)
        for source, sink in zip(self.i, arbiter.i, strict=True):
            wiring.connect(m, wiring.flipped(source), sink)
        wiring.connect(m, arbiter.o, queue.w_stream)
        wiring.connect(m, queue.r_stream, wiring.flipped(self.o))
        return m
