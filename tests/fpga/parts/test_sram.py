"""The SRAM, under the same pin changes from an Amaranth design and from a Verilog one."""

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring

from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.parts.lib.bench import BenchSettings
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.blocks import PORTS
from tilewright.gateware.timing import Timing

IDLE = {"ce_n": 0, "ub_n": 0, "lb_n": 0, "oe_n": 1, "we_n": 1, "dq_oe": 0, "addr": 0, "dq_o": 0}
SET_UP = {"addr": 3, "dq_o": 0b1011, "dq_oe": 1}
WRITE = (SET_UP, {"we_n": 0}, {"we_n": 1}, {"dq_oe": 0})
READ = {"oe_n": 0}
FLOATING = 0xFFFF
# The switches are taken into a register, so that all the pins change at one edge.
VERILOG = """module top(input clk, input [17:0] sw, output [17:0] addr, inout [15:0] dq,
    output ce_n, oe_n, we_n, output [1:0] lanes_n, output [15:0] led);
  reg [17:0] r = 18'b11000;
  always @(posedge clk) r <= sw;
  assign {addr, we_n, oe_n, lanes_n[0], lanes_n[1], ce_n} = {r[11:6], r[4:0]};
  assign dq = r[5] ? {2{2'b0, r[17:12]}} : 16'bz, led = dq;
endmodule"""


class HeldPins(wiring.Component):
    def __init__(self):
        super().__init__(PORTS)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += [(pin := getattr(self, f"sram_{name}")).eq(pin) for name in IDLE]
        return m


def from_amaranth(folder):
    board = GameBoard(HeldPins(), Timing(clock_hz=25_000_000), ["sram_dq_i"])

    def set_pins(pins):
        for name, value in (pins | {"dq_o": 0x101 * pins["dq_o"]}).items():
            board.simulation[f"sram_{name}"] = value

    return board, set_pins, lambda: board.simulation["board.sram_dq_i"]


def from_verilog(folder):
    from tests.fpga.verilog.folders import write
    from tilewright.fpga.project.discovery import find_project
    from tilewright.fpga.virtual.build import build

    ports = {"sw": "switches", "led": "leds", "addr": "sram_address", "dq": "sram_data"}
    ports |= {"ce_n": "sram_enable", "oe_n": "sram_output_enable", "we_n": "sram_write"}
    pins = {"clk": "N2"}
    for port, signal in (ports | {"lanes_n": "sram_lanes"}).items():
        own = load_board("de2").pins_of(signal)
        pins |= {f"{port}[{n}]" if own[1:] else port: pin for n, pin in enumerate(own)}
    lines = "".join(f"set_location_assignment PIN_{pins[port]} -to {port}\n" for port in pins)
    project = find_project([write(folder, {"top.v": VERILOG, "top.qsf": lines})])
    built = build(project, "de2", [], False, print)
    settings = BenchSettings(9600, 0)
    board = VirtualBoard(built.simulation, built.board, built.ports, settings)

    def set_pins(pins):
        places = zip(pins.values(), (0, 1, 2, 3, 4, 5, 6, 12), strict=True)
        board.simulation["switches"] = sum(value << place for value, place in places)

    return board, set_pins, lambda: board.readings()["leds"]


@pytest.fixture(
    scope="module", params=[from_amaranth, pytest.param(from_verilog, marks=pytest.mark.tools)]
)
def worked(request, tmp_path_factory):
    board, set_pins, read_bus = request.param(tmp_path_factory.mktemp("sram"))

    def work(*cycles):
        """Each cycle is the pins that change. Returns the last word on the bus, and the faults."""
        board.power_cycle()
        before, pins = board.sram.readings()["sram_faults"], IDLE
        for changed in ({}, *cycles, {}):
            set_pins(pins := pins | changed)
            board.run(board.tick_hz // board.clock_hz)
        after = board.sram.readings()["sram_faults"]
        return read_bus(), {
            key: after[key] - before[key] for key in after if after[key] > before[key]
        }

    return work


def test_it_powers_up_with_garbage_and_keeps_what_is_written(worked):
    assert len({worked(READ | {"addr": at})[0] & 7 for at in range(40)}) == 8
    assert worked(*WRITE, READ) == (0x0B0B, {})
    assert worked(*WRITE) == (FLOATING, {})
    garbage = worked({"addr": 3}, READ)[0]
    assert worked({"ub_n": 1}, *WRITE, READ | {"ub_n": 0})[0] == garbage & 0xFF00 | 0x0B
    assert worked({"ce_n": 1}, *WRITE, READ | {"ce_n": 0})[0] == garbage


def test_it_writes_every_word_of_a_long_pulse_and_still_warns(worked):
    burst = (*WRITE[:2], {"addr": 7, "dq_o": 17}, {"addr": 8, "dq_o": 18}, *WRITE[2:])
    for address, byte in ((3, 0x0B), (7, 17), (8, 18)):
        assert worked(*burst, READ | {"addr": address}) == (0x101 * byte, {"bad_write": 1})


@pytest.mark.parametrize(
    "cycles",
    [
        pytest.param([SET_UP | {"we_n": 0}, {"we_n": 1}], id="no address set-up"),
        pytest.param([*WRITE[:2], {"we_n": 1, "addr": 9, "dq_o": 1}], id="no hold"),
        pytest.param([*WRITE[:2], {"we_n": 1, "dq_oe": 0}], id="released with the pulse"),
        pytest.param([{"addr": 3, "we_n": 0}, SET_UP, {"we_n": 1}], id="late data"),
        pytest.param([READ, SET_UP | {"we_n": 0}, {"we_n": 1, "dq_oe": 0}], id="OE held low"),
    ],
)
def test_what_the_data_sheet_allows_is_written_and_is_no_fault(worked, cycles):
    assert worked(*cycles, {"dq_oe": 0, "addr": 3}, READ) == (0x0B0B, {})


@pytest.mark.parametrize(
    ("cycles", "faults"),
    [
        ([READ, SET_UP], {"contention": 1}),
        ([SET_UP, READ, {"oe_n": 1}, READ], {"contention": 2}),
        ([*WRITE[:2], {"addr": 1}, {"we_n": 1}], {"bad_write": 1}),
        ([{"we_n": 0}, {"we_n": 1}] * 2, {"bad_write": 2}),
        ([*WRITE[:2], {"dq_oe": 0}, {"we_n": 1}], {"bad_write": 1}),
    ],
)
def test_it_counts_faults(worked, cycles, faults):
    assert worked(*cycles)[1] == faults


class WritesUntilReset(HeldPins):
    """Like registers that power up at 0, it starts in a write pulse. Another comes in cycle 5."""

    def elaborate(self, platform):
        m = Module()
        m.d.sync += (cycle := Signal(8)).eq(cycle + 1)
        m.d.comb += [self.sram_ce_n.eq(0), self.sram_lb_n.eq(0)]
        m.d.comb += self.sram_we_n.eq(~cycle.matches(0, 1, 5))
        return m


def test_a_pulse_that_is_on_at_power_up_needs_no_data():
    board = GameBoard(WritesUntilReset(), Timing(clock_hz=25_000_000))
    board.run(20)
    assert board.sram.warnings() == [
        "SRAM: a write pulse ended while nothing drove the data bus (first in cycle 6; 1 in all)."
    ]
