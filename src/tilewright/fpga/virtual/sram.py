"""An asynchronous SRAM at its pins. It answers at once, so it is compiled with the design."""

from amaranth import Cat, Fragment, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Out

from tilewright.fpga.virtual.sram_faults import FAULTS
from tilewright.gateware.lib.delay import previous
from tilewright.gateware.lib.memories import SRAM_ADDRESS_BITS, SRAM_DATA_BITS

_FLOATING = 2**SRAM_DATA_BITS - 1


def _garbage(address: Value) -> Value:
    """What a word holds at power-up. Words are stored XORed with it, and so all start as 0."""
    return ((address + 1) * 0x9E3779B1)[SRAM_DATA_BITS : 2 * SRAM_DATA_BITS]


class WithSram(wiring.Component):
    """A design with the chip on its `sram_` ports. Two more ports report its `FAULTS`."""

    def __init__(self, design: wiring.Component) -> None:
        members = dict(design.signature.members) | {"sram_dq_i": Out(SRAM_DATA_BITS)}
        super().__init__(members | {f"sram_{fault}": Out(1) for fault in FAULTS})
        self._design = design
        for name in design.signature.members:
            setattr(self, name, getattr(design, name))

    def _chip(self) -> Module:
        m = Module()
        m.submodules.words = words = Memory(
            shape=SRAM_DATA_BITS, depth=1 << SRAM_ADDRESS_BITS, init=[]
        )
        reader, writer = words.read_port(domain="comb"), words.write_port(granularity=8)
        address, is_driven = self.sram_addr, self.sram_dq_oe
        lanes = ~Cat(self.sram_lb_n, self.sram_ub_n) & (~self.sram_ce_n).replicate(2)
        read_lanes = Mux(~self.sram_oe_n & self.sram_we_n, lanes, 0)
        written_lanes = Mux(self.sram_we_n, 0, lanes)

        stored, outside = reader.data ^ _garbage(address), Mux(is_driven, self.sram_dq_o, _FLOATING)
        bytes_on_bus = (Mux(read_lanes[n], stored, outside).word_select(n, 8) for n in range(2))
        old_address, old_data, old_lanes = (
            previous(m, each) for each in (address, outside, written_lanes)
        )
        was_driven = previous(m, is_driven)
        m.d.comb += [
            reader.addr.eq(address),
            self.sram_dq_i.eq(Cat(bytes_on_bus)),
            # The chip is level-sensitive: it writes every word that is addressed during a pulse.
            writer.addr.eq(address),
            writer.data.eq(outside ^ _garbage(address)),
            writer.en.eq(written_lanes),
        ]
        is_steady = (address == old_address) & (outside == old_data) & is_driven & was_driven
        m.d.sync += [
            self.sram_contention.eq(
                (is_driven | was_driven) & read_lanes.any()
                | is_driven & previous(m, read_lanes).any()
            ),
            self.sram_bad_write.eq((written_lanes | old_lanes).any() & ~is_steady),
        ]
        return m

    def elaborate(self, platform: object) -> Fragment:
        # Inside the design, so that its own signals keep their names for --probe.
        fragment = Fragment.get(self._design, platform)
        fragment.add_subfragment(Fragment.get(self._chip(), platform), "sram_chip")
        return fragment
