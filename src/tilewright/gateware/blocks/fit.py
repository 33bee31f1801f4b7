"""Whether a piece fits, and putting it down."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.blocks.payloads import (
    CELLS_A_PIECE,
    FIELD_BUS,
    PLACED,
    cell_of,
    is_in_field,
)


class FitChecker(wiring.Component):
    """Looks at the four cells of the piece on `i`, and takes it when `fits` has the answer.

    Every step, turn, fall and new piece is a question to this.
    """

    def __init__(self) -> None:
        super().__init__(
            {"i": In(stream.Signature(PLACED)), "fits": Out(1), "field": Out(FIELD_BUS)}
        )
        self.number = Signal(range(CELLS_A_PIECE))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        field, number = self.field, self.number
        cell = cell_of(m, "cell", self.i.payload, number)

        def answer(fits: int) -> None:
            m.d.sync += [self.fits.eq(fits), self.i.ready.eq(1), number.eq(0)]

        with m.If(self.i.ready):
            m.d.sync += self.i.ready.eq(0)
        with m.Elif(self.i.valid & ~field.valid):
            m.d.sync += [field.address.eq(cell), field.valid.eq(1)]
        with m.Elif(field.valid & field.ready):
            m.d.sync += field.valid.eq(0)
            with m.If(field.read_data.any() | ~is_in_field(field.address)):
                answer(0)
            with m.Elif(number == CELLS_A_PIECE - 1):
                answer(1)
            with m.Else():
                m.d.sync += number.eq(number + 1)
        return m


class Stamper(wiring.Component):
    """Writes the colour of the piece on `i` into its four cells, and then takes it."""

    def __init__(self) -> None:
        super().__init__({"i": In(stream.Signature(PLACED)), "field": Out(FIELD_BUS)})
        self.number = Signal(range(CELLS_A_PIECE))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        field, number = self.field, self.number
        m.d.comb += [
            field.is_write.eq(1),
            field.write_data.eq(self.i.payload.colour),
            self.i.ready.eq(field.valid & field.ready & (number == CELLS_A_PIECE - 1)),
        ]
        m.d.sync += field.address.eq(cell_of(m, "cell", self.i.payload, number))
        with m.If(~field.valid):
            m.d.sync += field.valid.eq(self.i.valid)
        with m.Elif(field.ready):
            m.d.sync += [field.valid.eq(0), number.eq(number + 1)]
        return m
