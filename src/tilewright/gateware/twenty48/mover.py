"""What a move does to one row or column."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.twenty48.payloads import CELL_BITS, LINE, SIDE

REQUEST = data.StructLayout({"line": LINE, "slides": 1})
RESULT = data.StructLayout({"line": LINE, "has_changed": 1})


class LineMover(wiring.Component):
    """Offers on `o` each line of `i` as it is after a move toward its first cell.

    It pairs equal tiles, then lets every tile with a gap ahead advance one cell. That is a step,
    which takes 4 cycles. A slide is three such advances, and takes 6.
    """

    def __init__(self) -> None:
        super().__init__({"i": In(stream.Signature(REQUEST)), "o": Out(stream.Signature(RESULT))})

    def merged(self, exponent: Value) -> Value:
        return exponent + 1

    def elaborate(self, platform: object) -> Module:
        m = Module()
        line, has_changed = self.o.payload.line, self.o.payload.has_changed
        is_tile = Cat(cell.any() for cell in line)
        advances_left = Signal(range(SIDE - 1))
        # A merging pair becomes one tile, in the place of its further half.
        vanishes = Signal(SIDE)
        doubles = Signal(SIDE)

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.i.ready.eq(1)
                m.d.sync += [
                    line.eq(self.i.payload.line),
                    advances_left.eq(Mux(self.i.payload.slides, SIDE - 2, 0)),
                ]
                with m.If(self.i.valid):
                    m.next = "pair"

            with m.State("pair"):
                nearer, further = [Const(0)] * SIDE, [Const(0)] * SIDE
                for near in range(SIDE):
                    for far in range(near + 1, SIDE):
                        are_alike = is_tile[near] & (line[near] == line[far])
                        merge = are_alike & ~is_tile[near + 1 : far].any() & ~further[near]
                        nearer[near] |= merge
                        further[far] |= merge
                m.d.sync += [vanishes.eq(Cat(nearer)), doubles.eq(Cat(further))]
                m.next = "merge"

            with m.State("merge"):
                for place, cell in enumerate(line):
                    with m.If(vanishes[place]):
                        m.d.sync += cell.eq(0)
                    with m.Elif(doubles[place]):
                        m.d.sync += cell.eq(self.merged(cell))
                m.d.sync += has_changed.eq(doubles.any())
                m.next = "advance"

            with m.State("advance"):
                for place, behind in enumerate([*line[1:], Const(0, CELL_BITS)]):
                    with m.If(~is_tile[: place + 1].all()):
                        m.d.sync += line[place].eq(behind)
                with m.If((~is_tile[:-1] & is_tile[1:]).any()):
                    m.d.sync += has_changed.eq(1)
                m.d.sync += advances_left.eq(advances_left - 1)
                with m.If(advances_left == 0):
                    m.next = "offer"

            with m.State("offer"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    m.next = "idle"
        return m
