"""VHDL on the board, against GHDL's simulator, which shares nothing with its Verilog writer."""

import re
import subprocess

import pytest

from tests.fpga.verilog.folders import write
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools

# Each is 8 bits wide. `a` and `b` are signed, `u` and `v` unsigned, and `i` is from -128 to 127.
EXPRESSIONS = [
    "unsigned(to_signed(i mod 7, 8))",
    "unsigned(to_signed(i mod (-7), 8))",
    "unsigned(to_signed(i rem 7, 8))",
    'unsigned(a mod (b or x"01"))',
    'unsigned(a rem (b or x"01"))',
    "unsigned(to_signed(i / 4, 8))",
    "unsigned(to_signed(i / 5, 8))",
    'u / (v or x"01")',
    'u mod (v or x"01")',
    "unsigned(abs a)",
    "unsigned(-a)",
    "resize(unsigned(a * b), 8)",
    "unsigned(resize(shift_right(a * b, 9), 8))",
    "unsigned(shift_right(a, to_integer(v(3 downto 0))))",
    "shift_left(u, to_integer(v(3 downto 0)))",
    "rotate_left(u, 3)",
    "rotate_left(u, to_integer(v(2 downto 0)))",
    "rotate_right(u, to_integer(v(2 downto 0)))",
    "unsigned(minimum(a, b))",
    "unsigned(maximum(a, b))",
    "minimum(u, v)",
    "unsigned(resize(a(3 downto 0), 8))",
    "flag(a < b) + flag(u < v) + flag(i >= -3) + flag(a <= 5)",
    "noise(to_integer(v(3 downto 0)) + 7 downto to_integer(v(3 downto 0)))",
    '"0000000" & rising(to_integer(v(2 downto 0)))',
    "rom(to_integer(v(1 downto 0)))",
    "grid(to_integer(v(1 downto 0)), to_integer(u(0 downto 0)))",
    "ram(to_integer(v(3 downto 0)) + 2)",
    "pairs(to_integer(v(1 downto 0))).low xor pairs(to_integer(u(1 downto 0))).high",
    "wide(near + 7 downto near)",
    "u ror to_integer(v(2 downto 0))",
    "chosen",
    "pair.high xor pair.low",
    "latched",
    "started",
    "poked",
    "input + time",
    "to_unsigned(states'pos(state), 8)",
]
DESIGN = """
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity top is port(clk : in std_logic; led : out std_logic); end;
architecture a of top is
  subtype byte is unsigned(7 downto 0);
  type bytes is array(natural range <>) of byte;
  type table is array(0 to 3, 0 to 1) of byte;
  type halves is record high, low : byte; end record;
  type states is (idle, run, over);
  constant rom : bytes(3 downto 0) := (x"11", x"25", x"3c", x"f0");
  signal grid : table := (others => (x"01", x"80"));
  signal ram : bytes(2 to 17) := (others => x"07");
  signal pair : halves := (x"12", x"34");
  type rows is array(0 to 3) of halves;
  signal pairs : rows := (others => (x"21", x"43"));
  signal wide : unsigned(511 downto 0) := (others => '1');
  signal near : integer range 0 to 255;
  signal chosen : byte;
  signal state : states;
  signal noise : unsigned(31 downto 0) := x"1234abcd";
  signal steps : integer range 0 to 400 := 0;
  signal u, v, latched, poked, input, time : byte := x"00";
  signal started : byte := x"5a";
  signal never : std_logic := '0';
  signal rising : unsigned(0 to 7) := x"00";
  signal a, b : signed(7 downto 0) := x"00";
  signal i : integer range -128 to 127 := 0;
  signal {sums} : unsigned(15 downto 0) := x"0000";
  function flag(holds : boolean) return byte is
  begin
    if holds then return x"01"; else return x"00"; end if;
  end;
begin
  u <= noise(7 downto 0); v <= noise(23 downto 16); rising <= u;
  a <= signed(u); b <= signed(v); i <= to_integer(a);
  with to_integer(v(2 downto 0)) select
    chosen <= u when 0 | 5, v when 1 to 3, not u when 6, x"33" when others;
  near <= to_integer(u);
  led <= xor ({all_sums});
  process(all) begin if noise(9) = '1' then latched <= input; end if; end process;
  process(clk, never) begin
    if never = '1' then started <= x"00";
    elsif rising_edge(clk) then if steps < 400 then started <= started + 1; end if; end if;
  end process;
  process(clk) begin
    if falling_edge(clk) and steps > 0 then input <= u; end if;
  end process;
  process(clk) begin
    if rising_edge(clk) and steps < 400 then
      steps <= steps + 1;
      never <= '1' when steps = 500 else '0';
      noise <= resize(noise * to_unsigned(1664525, 32), 32) + 1013904223 + shift_right(noise, 19);
      ram(to_integer(u(3 downto 0)) + 2) <= v;
      grid(to_integer(u(5 downto 4)), to_integer(v(7 downto 7))) <= u;
      poked(to_integer(v(2 downto 0))) <= u(6);
      pair <= (high => pair.low, low => u);
      pairs(to_integer(v(5 downto 4))).low <= u;
      pairs(to_integer(v(7 downto 6))).high <= pairs(1).low;
      wide(near + 8 downto near + 1) <= v;
      time <= time + v;
      case state is
        when idle => if u(3) = '1' then state <= run; end if;
        when run => state <= over;
        when over => state <= idle;
      end case;
      {updates}
    end if;
  end process;
  -- pragma translate_off
  process begin wait until steps = 400; wait for 1 ns; {reports} wait; end process;
  -- pragma translate_on
end;
"""
BENCH = """
library ieee; use ieee.std_logic_1164.all;
entity bench is end;
architecture a of bench is signal clk : std_logic := '0'; begin
  clk <= not clk after 5 ns;
  top : entity work.top port map(clk, open);
end;
"""


def test_each_expression_gives_what_the_simulator_does(tmp_path):
    sums = {f"sum_{number}": text for number, text in enumerate(EXPRESSIONS)}
    design = DESIGN.format(
        sums=", ".join(sums),
        all_sums=" xor ".join(sums),
        updates="\n".join(f"{n} <= rotate_left({n}, 1) + ({text});" for n, text in sums.items()),
        reports="\n".join(f'report "{n}=" & to_string(to_integer({n}));' for n in sums),
    )
    write(tmp_path, {"own/top.vhd": design, "bench.vhd": BENCH})
    for command in (
        "-a --std=08 own/top.vhd bench.vhd",
        "--elab-run --std=08 bench --stop-time=9us",
    ):
        said = subprocess.check_output(["ghdl", *command.split()], cwd=tmp_path, text=True)
    expected = {sums[name]: int(value) for name, value in re.findall(r"(sum_\d+)=(\d+)", said)}
    assert len(expected) == len(EXPRESSIONS)

    simulation = build(find_project([tmp_path / "own"]), None, ["sum_*"], False, print).simulation
    simulation.run(simulation.tick_hz // 1000)
    assert {text: simulation[f"top.{name}"] for name, text in sums.items()} == expected
