"""Verilog through Yosys and the netlist compiler: beside Icarus, and by what a chip would do."""

import random

import pytest

from benchmarks.verilog_bench import Bench, Setting
from tests.fpga.sim.random_modules import design_of, random_modules
from tests.fpga.sim.random_verilog import PINS, RandomVerilog, pin_file
from tests.systems import require_simulator
from tilewright.core.errors import InputError
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.sim.circuit import UnsupportedDesignError
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools

DE2 = load_board("de2").signals
CYCLES = 2000
HEAD = "module top(input clock, other_clock, key, input [5:0] sw"


def pins_of(**parts):
    """A pin for each bit of the ports, which are given with the DE2's parts that they are on."""
    return {
        port if len(DE2[part].pins) == 1 else f"{port}[{bit}]": pin
        for port, part in parts.items()
        for bit, pin in enumerate(DE2[part].pins)
    }


class Folder:
    def __init__(self, path):
        self.path, self.reports = path / "project", []
        self.path.mkdir()

    def build(self, text, *, probes=(), **parts):
        (self.path / "top.v").write_text(text)
        (self.path / "top.qsf").write_text(pin_file(PINS | pins_of(**parts)))
        return build(find_project([self.path]), None, probes, True, self.reports.append)

    def simulation(self, ports, body, **options):
        return self.build(f"{HEAD}, {ports});\n{body}\nendmodule", **options).simulation

    def changes_beside_icarus(self, text, seed=0, cycles=CYCLES, **options):
        require_simulator("iverilog")
        built, chance = self.build(text, **options), random.Random(seed)
        cycle = built.simulation.tick_hz // 50_000_000
        script = [
            Setting(
                start * cycle + chance.randrange(cycle),
                *chance.choice([("switches", chance.getrandbits(6)), ("buttons", start % 2)]),
            )
            for start in range(0, cycles, 37)
        ]
        bench = Bench(find_project([self.path]), built, self.path.parent, as_written=True)
        found = bench.compare(script, cycles * cycle)
        assert (found.difference, found.unknown) == (None, 0)
        return found.changes


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "tilewright.fpga.virtual.build_cache.cache_folder", lambda: tmp_path / "cache"
    )
    return Folder(tmp_path)


def run_cycles(simulation, cycles):
    simulation.run(cycles * simulation.tick_hz // 50_000_000)


@pytest.mark.parametrize("seed", range(12))
def test_random_designs(folder, seed):
    assert folder.changes_beside_icarus(RandomVerilog(seed).text, seed) > 50


def test_random_functions_tasks_and_loops(folder):
    assert folder.changes_beside_icarus(design_of(random_modules(0, 4)), cycles=150) >= 150


def test_very_wide_values_and_tables(folder):
    rows = " ".join(f"{at}: word = {at * at % 251};" for at in range(300))
    text = f"""{HEAD}, output [99:0] window, output [7:0] tile, output reg [7:0] word,
                 output parity, output [31:0] mixed);
    reg [4799:0] field = 1;
    reg [11:0] at = 0;
    reg [31:0] state = 32'hC0FFEE;
    always @(posedge clock) begin
      at <= at + 12'd1237;
      state <= {{state[3:0] ^ state[31:28], state[9:4], ~state[20:15] ^ state[5:0], state[21],
                state[14:10], state[23:22] ^ 2'b01, state[27:24] ^ state[8:5], state[31:28],
                state[0] ^ state[13]}} >> 1;
      if (sw[0]) field <= field << sw | field >> 4000;
      else field[at +: 32] <= state;
    end
    always @(at) case (at[8:0]) {rows} default: word = at[11:4]; endcase
    assign window = field >> at, tile = field[at[8:0] * 8 +: 8], parity = ^field, mixed = state;
    endmodule"""
    assert folder.changes_beside_icarus(text) >= CYCLES


def test_the_default_of_a_narrow_case(folder):
    blocks = "".join(
        f"""always @(posedge clock) case (count[{bits - 1}:0])
        0, 1, 3: seen[{bits - 3}] <= 0; default: seen[{bits - 3}] <= 1; endcase
        reg [3:0] code{bits}; always @(count) begin code{bits} = 0;
        if (count[7]) case (count[{bits - 1}:0]) 0: ; 1: ; 3: ; default: code{bits} = 1; endcase end
        assign codes[{bits - 3}] = code{bits};"""
        for bits in range(3, 7)
    )
    text = f"""{HEAD}, output reg [3:0] seen, output [3:0] codes);
    reg [7:0] count = 0; always @(posedge clock) count <= count + 1; {blocks} endmodule"""
    assert folder.changes_beside_icarus(text, cycles=300) > 100


def test_registers_that_take_each_others_old_values(folder):
    text = f"""{HEAD}, output reg [7:0] a, b, c, d);
    always @(posedge clock) begin
      if (sw[0]) begin a <= a + 8'd3; b <= a; end else b <= c * d;
      if (sw[1]) b[7:6] <= ~b[1:0];
      {{c, d}} <= sw[2] ? {{d, c}} : {{c + b, d ^ a}};
    end
    endmodule"""
    assert folder.changes_beside_icarus(text) > CYCLES / 2


def test_gated_clocks_and_a_clock_as_data(folder):
    text = f"""{HEAD}, output reg [7:0] glitchy, clean, levels, slow);
    reg [7:0] count = 0;
    reg open = 0;
    always @(posedge clock) count <= count + 1 + sw;
    always @(clock, count) if (!clock) open = count[3];
    wire #1 gate = count[2];
    wire glitchy_clock = clock & gate, clean_clock = clock & open;
    always @(posedge glitchy_clock) glitchy <= glitchy + count;
    always @(posedge clean_clock) clean <= clean + count;
    always @(posedge clock) levels <= levels + clock;
    always @(posedge gate) slow <= slow + clock;
    endmodule"""
    assert folder.changes_beside_icarus(text) >= CYCLES


def test_the_sram(folder):
    text = f"""{HEAD}, output [17:0] address, inout [15:0] data, output reg write_n,
                 output read_n, enable_n, output [1:0] lanes_n, output reg [15:0] sum);
    reg [15:0] count = 0;
    always @(posedge clock) begin
      count <= count + 1;
      write_n <= sw[0] || count[1] && sw[1];
      sum <= sum + data;
    end
    assign address = count * 5 % 64, data = write_n ? 16'bz : count ^ sum;
    assign read_n = sw[2] & sw[3], enable_n = !key, lanes_n = sw[5:4];
    endmodule"""
    parts = {"address": "sram_address", "data": "sram_data", "write_n": "sram_write"}
    parts |= {"read_n": "sram_output_enable", "enable_n": "sram_enable", "lanes_n": "sram_lanes"}
    assert folder.changes_beside_icarus(text, **parts) >= CYCLES


def test_plls_keep_their_rates(folder):
    simulation = folder.simulation(
        "output reg [31:0] pixels, doubled, falls",
        """wire [5:0] made;
        wire twice;
        altpll #(.clk0_multiply_by(14), .clk0_divide_by(15), .inclk0_input_frequency(37037))
          pll(.inclk({1'b0, other_clock}), .areset(sw[0]), .clk(made));
        DCM_SP dcm(.CLKIN(made[0]), .RST(1'b0), .CLK2X(twice));
        always @(posedge made[0]) pixels <= pixels + 1;
        always @(negedge made[0]) falls <= falls + 1;
        always @(posedge twice) doubled <= doubled + 1;""",
    )

    def counts_in_a_millisecond():
        names = ("top.pixels", "top.falls", "top.doubled")
        before = [simulation[name] for name in names]
        simulation.run(simulation.tick_hz // 1000)
        return [simulation[name] - count for name, count in zip(names, before, strict=True)]

    counts_in_a_millisecond()
    assert counts_in_a_millisecond() == [25_200, 25_200, 50_400]
    simulation["switches"] = 1
    counts_in_a_millisecond()
    assert counts_in_a_millisecond()[:2] == [0, 0]


def test_power_up_and_asynchronous_reset(folder):
    simulation = folder.simulation(
        "output reg [3:0] plain, held",
        """always @(posedge key) plain <= plain + 1;
        always @(posedge key, negedge sw[0]) if (!sw[0]) held <= 9; else held <= held + 1;""",
    )
    # The key is high while it is up. That is no edge, but a reset acts by its level.
    assert (simulation["top.plain"], simulation["top.held"]) == (0, 9)
    for name, value in (("switches", 1), ("buttons", 1), ("buttons", 0)):
        simulation[name] = value
        simulation.run(0)
    assert (simulation["top.plain"], simulation["top.held"]) == (1, 10)
    simulation["switches"] = 0
    simulation.run(0)
    assert simulation["top.held"] == 9


def test_latches_hold_and_are_named(folder):
    built = folder.build(
        f"""{HEAD}, output reg kept, output q);
        always @* if (sw[0]) kept = sw[1];
        wire not_q = ~(sw[2] | q);
        assign q = ~(sw[3] | not_q);
        endmodule""",
        kept="uart_tx",
    )
    assert any(each.startswith("Latches: kept (top.v:1).") for each in built.warnings)
    seen = []
    for switches in (0b0111, 0b0010, 0b0000, 0b1001, 0b0000, 0b0010):
        built.simulation["switches"] = switches
        built.simulation.run(0)
        seen.append((built.simulation["top.kept"], built.simulation["top.q"]))
    assert seen == [(1, 1)] * 3 + [(0, 0)] * 3


def test_the_keyboards_lines_are_pulled_low_by_either_side(folder):
    simulation = folder.simulation(
        "inout line, idle, output [1:0] seen",
        "assign line = sw[0] ? 1'b0 : 1'bz, idle = 1'bz, seen = {idle, line};",
        line="ps2_clock",
        idle="ps2_data",
    )
    for pulls, keyboard, level in ((0, 1, 1), (1, 1, 0), (0, 0, 0), (1, 0, 0)):
        simulation["switches"] = pulls
        simulation["ps2_clock"] = simulation["ps2_data"] = keyboard
        simulation.run(0)
        assert simulation["top.seen"] == keyboard << 1 | level
        assert simulation["ps2_clock_line"] == level


@pytest.mark.parametrize(
    "body",
    [
        "assign ring = sw[0] & ~ring;",
        """reg a, b; assign ring = (a ^ b) | !sw[0];
        always @(posedge ring) a <= ~a; always @(negedge ring) b <= ~b;""",
    ],
)
def test_a_loop_that_never_settles_is_named(folder, body):
    simulation = folder.simulation("output ring", body)
    run_cycles(simulation, 10)
    simulation["switches"] = 1
    with pytest.raises(UnsupportedDesignError, match=r"ring \(top.v:\d\) never settles"):
        run_cycles(simulation, 10)
    simulation.power_up()
    run_cycles(simulation, 10)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("assign o = {20{sw}} / {20{~sw}};", "top.v:2: .* a division of more than 64 bits"),
        ("reg m [0:5000000]; always @(posedge key) m[sw] <= 1; assign o = m[sw];", "4,194,304"),
        ("DCM_SP dcm(.CLKIN(clock ^ key), .RST(1'b0), .CLK2X(o));", "PLL that is fed by logic"),
    ],
)
def test_what_it_cannot_run_it_names(folder, body, cause):
    with pytest.raises(InputError, match=cause):
        folder.simulation("output o", body)


def test_probes_and_the_cache(folder):
    text = """module counter(input clock, output reg [7:0] count);
    always @(posedge clock) count <= count + {step};
    endmodule
    module top(input clock); counter inner(clock, ); endmodule"""

    def count_and_builds(step):
        simulation = folder.build(text.format(step=step), probes=["inner.cou*"]).simulation
        run_cycles(simulation, 10)
        return simulation["top.inner.count"], sum("Building" in each for each in folder.reports)

    assert [count_and_builds(step) for step in (1, 1, 2)] == [(10, 1), (10, 1), (20, 2)]
    (entry,) = (folder.path.parent / "cache" / "verilog").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert count_and_builds(2) == (20, 3)
    with pytest.raises(InputError, match="no signal named like 'outer'"):
        folder.build(text.format(step=2), probes=["outer"])


def test_reordered_conditions_guards_and_joined_latches_change_no_result(folder):
    chance = random.Random(7)

    def within(name, most):
        low = chance.randrange(most)
        return f"{name} >= {low} && {name} < {low + chance.randrange(1, most // 4)}"

    tests = [
        f"{within('x', 256)} && ({within('y', 8)}) & sw[{n % 6}] & x[{n % 3}]" for n in range(90)
    ]
    text = f"""{HEAD}, output [7:0] led); reg [7:0] x = 0; reg [2:0] y = 0; reg [3:0] sum = 0;
        reg a = 0, b = 0; wire [89:0] hits = {{{", ".join(tests)}}};
        always @(posedge clock) begin
            x <= x + 1; if (x == 255) y <= y + 1; sum <= sum + ^hits + 2 * |hits; end
        always @* if (x[7]) begin a = x[1] ^ x[7]; b = x[1] & x[7]; end
        reg [3:0] rows [0:15]; reg [3:0] seen = 0; integer i;
        initial for (i = 0; i < 16; i = i + 1) rows[i] = i;
        always @(posedge clock) begin
            if (sw[1] && y == 3) for (i = 1; i < 16; i = i + 1) rows[i] <= rows[i - 1] ^ x[3:0];
            else if (sw[2]) rows[x[3:0]] <= sum;
            if (!sw[3] && x[0]) rows[sum] <= rows[sum];
            case (y) 2: if (sw[4] && x[2]) seen <= seen + x[7:4]; 5: seen <= ~seen; endcase
        end
        assign led = {{a && x[6], b && x[6], sum ^ seen ^ rows[x[5:2]]}}; endmodule"""
    assert folder.changes_beside_icarus(text, led="leds") > 200


@pytest.mark.parametrize("seed", range(4))
def test_random_designs_with_every_rewriting_for_speed(folder, monkeypatch, seed):
    monkeypatch.setattr("tilewright.fpga.sim.compiler._FEWEST_BUSY_NODES", 0)
    monkeypatch.setattr("tilewright.fpga.sim.guards._SELDOM_OPEN", 0.9)
    assert folder.changes_beside_icarus(RandomVerilog(100 + seed).text, seed) > 50
