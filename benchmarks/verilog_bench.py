"""A project with its board's parts round it, in Verilog, and its run in Icarus beside ours."""

import re
import subprocess
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from tests.fpga.verilog.simulators import stage_for_simulators
from tilewright.fpga.sim.program import number_of
from tilewright.fpga.sim.yosys.marks import PLL
from tilewright.fpga.verilog.elaborate import elaborate

# So a delay in a design, which an FPGA ignores, is over within the tick.
STEPS_A_TICK = 1000
PLL_PARAMETERS = ("MULTIPLY", "DIVIDE", "PHASE", "DUTY")
RGB = ("vga_red", "vga_green", "vga_blue")
SRAM = """
wire [{bits} - 1:0] sram_address = {address};
wire [15:0] sram_data = {data};
wire [15:0] sram_word;
wire [1:0] sram_lanes = {enable} ? 2'b00 : ~{lanes};
wire [1:0] sram_writes = {write} ? 2'b00 : sram_lanes;
wire [1:0] sram_reads = {write} && !{output_enable} ? sram_lanes : 2'b00;
assign {data} = {{sram_reads[1] ? sram_word[15:8] : 8'bz, sram_reads[0] ? sram_word[7:0] : 8'bz}};
function [15:0] garbage(input [31:0] address);
  garbage = (address + 1) * 32'h9E3779B1 >> 16;
endfunction
`ifdef VERILATOR
// In C++, since Verilator would compare the whole of an array at every step.
import "DPI-C" pure function shortint sram_read(int address, int writes);
import "DPI-C" function void sram_write(int address, int writes, int word);
assign sram_word = sram_read(sram_address, sram_writes) ^ garbage(sram_address);
always @* if (sram_writes) sram_write(sram_address, sram_writes, sram_data ^ garbage(sram_address));
`else
reg [15:0] sram [0:(1 << {bits}) - 1];
initial for (integer at = 0; at < 1 << {bits}; at = at + 1) sram[at] = garbage(at);
assign sram_word = sram[sram_address];
always @(sram_writes, sram_address, sram_data) begin
  #100;  // The real chip does not see glitches that take no time.
  if (sram_writes[0]) sram[sram_address][7:0] = sram_data[7:0];
  if (sram_writes[1]) sram[sram_address][15:8] = sram_data[15:8];
end
`endif
"""


class Clock(NamedTuple):
    """In ticks."""

    first_rise: int
    high: int
    period: int


class Setting(NamedTuple):
    tick: int
    name: str
    value: int


class Comparison(NamedTuple):
    changes: int
    unknown: int
    """The changes at which Icarus had an x in some bit. Such bits are left out."""
    difference: str | None


def _start_at_zero(program):
    """As on an FPGA. In Icarus's compiled text, registers get two states and arrays are filled."""
    text = re.sub(r'\.var/[si] "', '.var/2s "', program.read_text()).replace('.var "', '.var/2u "')
    lines = ["T_zeros ;"]
    for array, *ends in re.findall(r'^(\w+) \.array\S* ".*", (\S+) (\S+), .*;', text, re.MULTILINE):
        rows = abs(int(ends[0]) - int(ends[1])) + 1
        program.with_name(f"{rows}.hex").write_text("0\n" * rows)
        lines.append(f'  %vpi_call 0 0 "$readmemh", "{rows}.hex", {array} {{0 0 0}};')
    lines += ["  %end;", "  .thread T_zeros, $init;", "T_0 ;"]
    program.write_text(text.replace("T_0 ;", "\n".join(lines), 1))


class Bench:
    """Writes the module `bench` and the design's files. Its ports are `clock0` and so on,
    `buttons`, `switches` and `seen`, which has the build's recorded signals side by side.
    The design is as our reader has repaired it, unless `as_written`."""

    def __init__(self, project, build, folder, *, as_written=False):
        self._build, self.folder, self._top = build, folder, project.top
        self._module = elaborate(project, lambda message: None).module
        sources = project.sources if as_written else [stage_for_simulators(project, folder)]
        self.files = [*sources, folder / "bench.sv"]
        self.clocks, self._lines, self._arms = [], [], []
        self.widths = {name: build.simulation.widths[name] for name in build.notes.recorded}
        self._add_clocks()
        self._add_parts()
        self.files[-1].write_text(self._text())

    def _wire(self, pin, absent=None):
        place = self._build.ports.get(pin)
        return absent if place is None else f"p_{place.port}[{place.bit}]"

    def bus(self, name, absent="1'b0"):
        pins = reversed(self._build.board.signals[name].pins)
        return "{" + ", ".join(self._wire(pin, absent) for pin in pins) + "}"

    def _add_clocks(self):
        """Only those that logic uses, so that no simulator spends time on the others."""
        cells, ports = self._module["cells"].values(), self._module["ports"]
        plls = [cell for cell in cells if cell["type"] == PLL]
        buses = (bus for c in cells if c["type"] != PLL for bus in c["connections"].values())
        used, waves = {net for bus in buses for net in bus}, {}

        def add(net, rise, duty, period):
            waves[net] = (rise, period)
            if net in used:
                times = (rise % period or period, duty * period, period)
                self.clocks.append(
                    Clock(*(round(t * self._build.simulation.tick_hz) for t in times))
                )
                return f"bench.clock{len(self.clocks) - 1}"
            return "1'b0"

        for pin, hz in self._build.board.oscillators.items():
            if place := self._build.ports.get(pin):
                net, period = ports[place.port]["bits"][place.bit], Fraction(1, hz)
                clock = add(net, period / 2, Fraction(1, 2), period)
                self._lines.append(f"assign {self._wire(pin)} = {clock};")
        while ready := [each for each in plls if each["connections"]["reference"][0] in waves]:
            plls.remove(cell := ready[0])
            numbers = [int(cell["parameters"][name], 2) for name in PLL_PARAMETERS]
            multiply, divide, phase, duty = ((n + 2**31) % 2**32 - 2**31 for n in numbers)
            rise, period = waves[cell["connections"]["reference"][0]]
            period *= Fraction(divide, multiply)
            for net in cell["connections"].get("clock", ()):
                clock = add(net, rise + period * phase / 360_000, Fraction(duty, 100), period)
                test = " && ".join(map("{} == {}".format, PLL_PARAMETERS, numbers))
                self._arms += [f"{test} ? {clock} :"] if net in used else []

    def _add_parts(self):
        signals, drivers = self._build.board.signals, {}
        for name in ("buttons", "switches"):
            for bit, pin in enumerate(signals[name].pins):
                drivers[pin] = f"{name}[{bit}] ^ 1'b{signals[name].active_low_mask >> bit & 1}"
        drivers |= dict.fromkeys(signals["uart_rx"].pins if "uart_rx" in signals else (), "1'b1")
        idle = defaultdict(int)
        for name in signals.keys() & {"ps2_clock", "ps2_data", "sram_data"}:
            for port, bit in filter(None, map(self._build.ports.get, signals[name].pins)):
                idle[port] |= 1 << bit
                if self._module["ports"][port]["direction"] == "input" and name != "sram_data":
                    drivers[signals[name].pins[0]] = "1'b1"
        wires = {self._wire(pin): value for pin, value in drivers.items() if self._wire(pin)}
        self._lines += (f"assign {wire} = {value};" for wire, value in wires.items())
        weak = [f"assign (weak0, weak1) p_{p} = {idle[p]};" for p in self._module["ports"]]
        self._lines += ["`ifndef VERILATOR", *weak, "`endif"]
        if "sram_data" in signals and self._wire(signals["sram_data"].pins[0]):
            names = (name for name in signals if name.startswith("sram_"))
            buses = {name.removeprefix("sram_"): self.bus(name) for name in names}
            self._lines.append(SRAM.format(bits=len(signals["sram_address"].pins), **buses))

    def _text(self):
        ports = self._module["ports"]
        inner = (name.partition(".")[2] for name in reversed(self.widths))
        seen = ", ".join(f"p_{name}" if name in ports else f"dut.{name}" for name in inner)
        lines = [
            f"module {PLL} #(parameter MULTIPLY = 1, DIVIDE = 1, PHASE = 0, DUTY = 50)",
            "  (input reference, enable, output reg clock = 0);",
            f"wire wave = {' '.join(self._arms)} 1'b0;",
            "`ifdef VERILATOR",
            "always @* clock = wave & enable;",
            "`else",
            "always @(wave) clock = wave & enable;",
            "`endif",
            "endmodule",
            f"module bench({''.join(f'input clock{n}, ' for n in range(len(self.clocks)))}",
            "  input [31:0] buttons, switches, output [31:0] vga,",
            f"  output [{sum(self.widths.values()) - 1}:0] seen);",
            *(f"wire [{len(port['bits']) - 1}:0] p_{name};" for name, port in ports.items()),
            f"{self._top} dut({', '.join(f'.{name}(p_{name})' for name in ports)});",
            *self._lines,
            "`ifdef VERILATOR",
            "function [7:0] top_byte(input [63:0] bits); return bits[63:56]; endfunction",
            f"assign vga = {self._vga()};",
            "`else",
            f"assign seen = {{{seen}}};",
            "`endif",
            "endmodule",
        ]
        return "\n".join(lines)

    def _vga(self):
        """As our signal of that name has it."""
        signals = self._build.board.signals
        colours = (
            f"top_byte({{{self.bus(name)}, {64 - len(signals[name].pins)}'b0}})" for name in RGB
        )
        is_shown = self.bus("vga_blank", "1'b1") if "vga_blank" in signals else "1'b1"
        colour = f"{is_shown} ? {{{', '.join(colours)}}} : 24'b0"
        return f"{{6'b0, {self.bus('vga_vsync')}, {self.bus('vga_hsync')}, {colour}}}"

    def _driver(self, script, until):
        numbers = range(len(self.clocks))
        lines = [
            "module driver;",
            *(f"reg clock{n} = 0;" for n in numbers),
            "reg [31:0] buttons = 0, switches = 0;",
            f"wire [{sum(self.widths.values()) - 1}:0] seen;",
            f"bench bench({''.join(f'clock{n}, ' for n in numbers)} buttons, switches, , seen);",
            'always @(seen) $strobe("@ %0d %b", $time, seen);',
            'initial $strobe("@ 0 %b", seen);',
            f"initial #(64'd{(until + 1) * STEPS_A_TICK - 1}) $finish;",
        ]
        for n, clock in enumerate(self.clocks):
            first, high, period = (STEPS_A_TICK * time for time in clock)
            cycle = f"clock{n} = 1; #{high} clock{n} = 0; #{period - high};"
            lines.append(f"initial #{first} forever begin {cycle} end")
        for tick, name, value in script:
            lines.append(
                f"initial #(64'd{tick * STEPS_A_TICK + STEPS_A_TICK // 2}) {name} = {value};"
            )
        return "\n".join([*lines, "endmodule"])

    def in_icarus(self, script, until):
        """The bits of `seen` at the end of each tick in which they changed."""
        (self.folder / "driver.sv").write_text(self._driver(script, until))
        command = [
            "iverilog",
            "-g2012",
            "-s",
            "driver",
            "-o",
            "bench.vvp",
            *self.files,
            "driver.sv",
        ]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True)
        _start_at_zero(program := self.folder / "bench.vvp")
        done = subprocess.run(
            ["vvp", "-n", program], cwd=self.folder, check=True, capture_output=True, text=True
        )
        found = re.findall(r"^@ (\d+) (\w+)$", done.stdout, re.MULTILINE)
        return {int(time) // STEPS_A_TICK: bits for time, bits in found}

    def in_ours(self, script, until):
        simulation, found = self._build.simulation, {}
        simulation.power_up()
        simulation.report_all()
        for tick, name, value in [*script, (until, None, 0)]:
            for changes in simulation.changes_until(tick):
                columns = [map(number_of, changes.words(each).tolist()) for each in self.widths]
                for time, *values in zip(changes.times.tolist(), *columns, strict=True):
                    pairs = zip(values, self.widths.values(), strict=True)
                    found[time] = "".join([f"{v:0{width}b}" for v, width in pairs][::-1])
            if name is not None:
                simulation[name] = value
        return found

    def _describe(self, tick, ours, theirs):
        end = len(ours)
        for name, width in self.widths.items():
            own, other = (bits[end - width : end] for bits in (ours, theirs))
            if any(a != b and b in "01" for a, b in zip(own, other, strict=True)):
                seconds = tick / self._build.simulation.tick_hz
                return f"{name} is {own} at {seconds:.9f} s, and {other} in Icarus"
            end -= width
        return None

    def compare(self, script, until):
        ours, theirs = self.in_ours(script, until), self.in_icarus(script, until)
        own, other, changes, unknown = ours[0], theirs[0], 0, 0
        for tick in sorted(ours.keys() | theirs.keys()):
            changes += theirs.get(tick, other) != other
            own, other = ours.get(tick, own), theirs.get(tick, other)
            if own != other:
                if difference := self._describe(tick, own, other):
                    return Comparison(changes, unknown, difference)
                unknown += 1
        return Comparison(changes, unknown, None)
