"""One memory, for the display and the game."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.blocks.payloads import FIELD_BUS


class MemoryPort(wiring.Component):
    """Shares `memory`. The `display` only reads, and waits only for an access under way.

    The `game` is answered a cycle after the memory is, from a register.
    """

    def __init__(self) -> None:
        super().__init__(
            {"display": In(FIELD_BUS), "game": In(FIELD_BUS), "memory": Out(FIELD_BUS)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        display, game, memory = self.display, self.game, self.memory
        is_for_display = Signal()
        with m.If(~memory.valid | memory.ready):
            m.d.sync += is_for_display.eq(display.valid & ~display.ready)
        m.d.comb += [
            memory.valid.eq(Mux(is_for_display, display.valid, game.valid & ~game.ready)),
            memory.address.eq(Mux(is_for_display, display.address, game.address)),
            memory.is_write.eq(game.is_write & ~is_for_display),
            memory.write_data.eq(game.write_data),
            display.ready.eq(memory.ready & is_for_display),
            display.read_data.eq(memory.read_data),
        ]
        m.d.sync += game.ready.eq(0)
        with m.If(memory.ready & ~is_for_display):
            m.d.sync += [game.ready.eq(1), game.read_data.eq(memory.read_data)]
        return m
