"""The game as bytes for a VT100 terminal."""

from amaranth import Array, Cat, Const, Module, Mux, Signal
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.decimal import DecimalWriter
from tilewright.gateware.lib.generator import WORD_BITS
from tilewright.gateware.twenty48.payloads import (
    CELL_BITS,
    CELL_COUNT,
    DRAFT,
    SETTINGS,
    VIEW,
    Status,
    cell_at,
)
from tilewright.gateware.twenty48.script import Mark, assemble


class ScreenWriter(wiring.Component):
    """Offers on `o` a whole screen for each view on `i`, which it takes after the last byte.

    It reads a ROM of text in which marks stand for the parts that change. While `draft` is open,
    that is shown under the grid.
    """

    def __init__(self) -> None:
        super().__init__(
            {"i": In(stream.Signature(VIEW)), "draft": In(DRAFT), "o": Out(stream.Signature(8))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        script = assemble()
        m.submodules.rom = rom = memory.Memory(shape=8, depth=len(script.rom), init=script.rom)
        m.submodules.decimal = decimal = DecimalWriter(width=WORD_BITS)
        view, draft = self.i.payload, self.draft

        reader = rom.read_port()
        address = Signal.like(reader.addr)
        return_address = Signal.like(address)
        m.d.comb += reader.addr.eq(address)
        byte = Signal(8)
        mark = byte[:4]

        cell_number = Signal(range(CELL_COUNT))
        exponent = Signal(CELL_BITS)
        settings = Signal(SETTINGS)
        m.d.sync += [
            exponent.eq(cell_at(view.cells, cell_number)),
            settings.eq(Mux(draft.is_open, draft.setup.settings, view.setup.settings)),
        ]
        choices = {
            Mark.CELL: exponent,
            Mark.FOOT: Cat((view.status == Status.WAITING) & ~draft.is_open, draft.is_open),
            Mark.RULES: settings.is_lab,
            Mark.PLACEMENT: settings.placement,
            Mark.STATUS: view.status,
        }
        numbers = Array([view.tally.tile_sum, view.setup.seed, draft.setup.seed])
        m.d.comb += decimal.i.payload.eq(numbers[byte[:2]])

        with m.FSM():
            with m.State("idle"):
                m.d.sync += address.eq(0)
                with m.If(self.i.valid):
                    m.next = "read"

            with m.State("read"):
                m.d.sync += address.eq(address + 1)
                m.next = "fetch"

            with m.State("fetch"):
                m.d.sync += byte.eq(reader.data)
                with m.If(reader.data[-1]):
                    m.next = "mark"
                with m.Else():
                    m.next = "character"

            with m.State("character"):
                m.d.comb += [self.o.payload.eq(byte), self.o.valid.eq(1)]
                with m.If(self.o.ready):
                    m.next = "read"

            with m.State("mark"):
                m.next = "read"
                with m.Switch(mark):
                    with m.Case(Mark.SUM, Mark.SEED):
                        m.next = "number"
                    with m.Case(Mark.DRAFT_SEED), m.If(draft.has_seed):
                        m.next = "number"
                    with m.Case(Mark.RETURN):
                        m.d.sync += address.eq(return_address)
                    with m.Case(Mark.END):
                        m.next = "finish"
                    for each, choice in choices.items():
                        with m.Case(each):
                            target = Array(script.addresses[each])[choice]
                            m.d.sync += [address.eq(target), return_address.eq(address)]
                with m.If(mark == Mark.CELL):
                    m.d.sync += cell_number.eq(cell_number + 1)

            with m.State("number"):
                m.d.comb += [
                    decimal.i.valid.eq(1),
                    decimal.o.ready.eq(self.o.ready),
                    self.o.payload.eq(Cat(decimal.o.payload.value, Const(ord("0") >> 4, 4))),
                    self.o.valid.eq(decimal.o.valid),
                ]
                with m.If(decimal.i.ready):
                    m.next = "read"

            with m.State("finish"):
                m.d.comb += self.i.ready.eq(1)
                m.next = "idle"
        return m
