"""The figures that describe a board."""

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.twenty48.payloads import (
    CELL_BITS,
    CELL_COUNT,
    CELLS,
    LINE,
    TALLY,
    cell_at,
)


class Tallier(wiring.Component):
    """Offers on `o` the tally of the board on `i`, which it takes when the tally is taken.

    It spends two cycles on a cell. The tally stays on `o` until the next board arrives.
    """

    def __init__(self) -> None:
        super().__init__({"i": In(stream.Signature(CELLS)), "o": Out(stream.Signature(TALLY))})
        self.is_idle = Signal()
        self.counted = Signal(range(CELL_COUNT + 1))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        tally, counted = self.o.payload, self.counted
        exponent = Signal(CELL_BITS)
        # The last four cells hold this one's neighbours to the left and above.
        recent = Signal(LINE)
        has_left = counted[:2].any()

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.is_idle.eq(1)
                with m.If(self.i.valid):
                    m.next = "fetch"

            with m.State("fetch"):
                m.d.sync += exponent.eq(cell_at(self.i.payload, counted[:-1]))
                with m.If(counted[-1]):
                    m.d.comb += [self.o.valid.eq(1), self.i.ready.eq(self.o.ready)]
                    with m.If(self.o.ready):
                        m.next = "idle"
                with m.Else():
                    m.next = "count"

            with m.State("count"):
                m.d.sync += [
                    tally.tile_sum.eq(tally.tile_sum + (1 << exponent & -2)),
                    recent.eq(Cat(exponent, recent)),
                    counted.eq(counted + 1),
                ]
                with m.If(exponent > tally.highest):
                    m.d.sync += tally.highest.eq(exponent)
                with m.If(exponent == 0):
                    m.d.sync += tally.has_gap.eq(1)
                with m.If((has_left & (exponent == recent[0])) | (exponent == recent[-1])):
                    m.d.sync += tally.has_pair.eq(1)
                m.next = "fetch"

        with m.If(self.is_idle & self.i.valid):
            m.d.sync += [tally.eq(0), recent.eq(0), counted.eq(0)]
        return m
