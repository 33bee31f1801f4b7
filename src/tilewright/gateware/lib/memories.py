"""Two memories behind one interface: an external SRAM, and the FPGA's own block RAM."""

import enum

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

SRAM_ADDRESS_BITS, SRAM_DATA_BITS = 18, 16
SRAM_PINS = wiring.Signature(
    {
        "addr": Out(SRAM_ADDRESS_BITS),
        "dq_i": In(SRAM_DATA_BITS),
        "dq_o": Out(SRAM_DATA_BITS),
        "dq_oe": Out(1),
        **{name: Out(1, init=1) for name in ("ce_n", "oe_n", "we_n", "ub_n", "lb_n")},
    }
)


def memory_bus(address_shape: object, width: int) -> wiring.Signature:
    """A client holds `valid` and its request until `ready`. In that cycle `read_data` is good."""
    return wiring.Signature(
        {
            "valid": Out(1),
            "address": Out(address_shape),
            "is_write": Out(1),
            "write_data": Out(width),
            "ready": In(1),
            "read_data": In(width),
        }
    )


class Phase(enum.IntEnum):
    IDLE = 0
    READ = 1
    ANSWER = 2
    SET_UP = 4
    PULSE = 5
    HOLD = 6


class SramController(wiring.Component):
    """Serves `bus` from an asynchronous SRAM that is faster than a cycle, such as the IS61LV25616.

    A read takes three cycles and a write four. Every pin comes from a register. Address and data
    stand for a cycle on each side of the write pulse, and the data bus rests between two drivers.
    """

    def __init__(self, bus: wiring.Signature) -> None:
        super().__init__({"bus": In(bus), "pins": Out(SRAM_PINS)})
        self.phase = Signal(Phase)

    def drives_after(self) -> list[Phase]:
        """The phases of a write in which the data bus is to be driven in the next cycle."""
        return [Phase.SET_UP, Phase.PULSE]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, pins, phase = self.bus, self.pins, self.phase
        m.d.comb += [each.eq(0) for each in (pins.ce_n, pins.ub_n, pins.lb_n)]
        m.d.comb += bus.ready.eq(phase.matches(Phase.ANSWER, Phase.HOLD))
        m.d.sync += [
            pins.oe_n.eq(1),
            pins.we_n.eq(phase != Phase.SET_UP),
            pins.dq_oe.eq(phase.matches(*self.drives_after())),
        ]
        with m.Switch(phase):
            with m.Case(Phase.IDLE), m.If(bus.valid):
                m.d.sync += [pins.addr.eq(bus.address), pins.dq_o.eq(bus.write_data)]
                with m.If(bus.is_write):
                    m.d.sync += [pins.dq_oe.eq(1), phase.eq(Phase.SET_UP)]
                with m.Else():
                    m.d.sync += [pins.oe_n.eq(0), phase.eq(Phase.READ)]
            with m.Case(Phase.READ):
                m.d.sync += [bus.read_data.eq(pins.dq_i), phase.eq(Phase.ANSWER)]
            with m.Case(Phase.SET_UP):
                m.d.sync += phase.eq(Phase.PULSE)
            with m.Case(Phase.PULSE):
                m.d.sync += phase.eq(Phase.HOLD)
            with m.Default():
                m.d.sync += phase.eq(Phase.IDLE)
        return m


class BlockRam(wiring.Component):
    """Serves `bus` in two cycles."""

    def __init__(self, bus: wiring.Signature) -> None:
        super().__init__({"bus": In(bus)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, rows = self.bus, 1 << len(self.bus.address.as_value())
        m.submodules.cells = cells = Memory(shape=len(bus.read_data), depth=rows, init=[])
        reader, writer = cells.read_port(), cells.write_port()
        m.d.sync += bus.ready.eq(bus.valid & ~bus.ready)
        m.d.comb += [
            reader.addr.eq(bus.address),
            bus.read_data.eq(reader.data),
            writer.addr.eq(bus.address),
            writer.data.eq(bus.write_data),
            writer.en.eq(bus.ready & bus.is_write),
        ]
        return m
