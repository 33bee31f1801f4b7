"""VHDL projects as students write them, and mixed ones."""

import pytest

from tests.fpga.verilog.folders import write
from tilewright.core.errors import InputError
from tilewright.lab import load

pytestmark = pytest.mark.tools

HEAD = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
# It has a library of its own, a reserved name, a case with no others, a vector that counts up, a
# component whose types are not its entity's, a Verilog module, a vendor's block, and a data file.
TOP = f"""{HEAD}library mine, unisim; use mine.sizes.all; use unisim.vcomponents.all;
use std.textio.all;
entity Top is port(Clk : in std_logic; SW : in std_logic_vector(1 to 2);
                   LED : out std_logic_vector(BITS - 1 downto 0);); end;
architecture a of Top is
  subtype nibble is std_logic_vector(3 downto 0);
  component Twice port(a : in nibble; y : out nibble); end component;
  component PLUS generic(N : integer); port(A : in nibble; Y : out nibble); end component;
  component BUFG port(I : in std_logic; O : out std_logic); end component;
  impure function first return integer is
    file data : text open read_mode is "C:/Users/me/number.txt";
    variable row : line; variable number : integer;
  begin readline(data, row); read(row, number); return number; end;
  constant START : integer := first;
  signal default, cell, input : std_logic_vector(3 downto 0);
  signal own_clock, never : std_logic; -- größer
begin
  process(own_clock) begin
    if rising_edge(own_clock) then
      case SW is
        when "00" => default <= std_logic_vector(to_unsigned(START, 4));
        when "01" | "10" => default <= "00" & SW;
        when "11" => default <= "000" & never;
      end case;
    end if;
  end process;
  b : BUFG port map(Clk, own_clock);
  t : Twice port map(default, cell);
  p : PLUS generic map(1) port map(cell, input);
  LED <= input;
end;
"""
TWICE = f"""{HEAD}entity twice is port(a : in unsigned(3 downto 0); y : out unsigned(3 downto 0));
end twice; architecture a of twice is begin y <= a + a; end;"""
FILES = {
    "top.vhd": TOP,
    "sizes.vhd": "package sizes is constant BITS : integer := 4; end;",
    "twice.vhd": TWICE,
    "plus.v": """module plus #(parameter n = 7) (input [3:0] a, output [3:0] y);
        assign y = a + n; endmodule""",
    "data/number.txt": "5\n",
    "top.ucf": "".join(
        f'NET "{port}" LOC = {pin};'
        for port, pin in zip(
            ["clk", "sw<1>", "sw<2>", "led<0>", "led<1>", "led<2>", "led<3>"],
            ["V10", "T10", "T9", "U16", "V16", "U15", "V15"],
            strict=True,
        )
    ),
}


def test_what_the_vendors_take_runs_with_verilog_and_their_blocks(tmp_path):
    board = load(write(tmp_path, FILES))
    assert board.warnings == ["top.vhd:17: nothing drives never, so it is 0; assign it"]
    board.run("1us")
    assert board.leds == 2 * 5 + 1
    board.switch("SW0")
    assert (board.leds, board.signal("cell"), board.signal("default")) == (5, 4, 2)


def test_a_module_or_a_vendors_block_needs_no_component(tmp_path):
    top = f"""{HEAD}entity top is port(sw : in unsigned(3 downto 0); btn : in std_logic;
        led : out std_logic_vector(4 downto 0)); end; architecture a of top is begin
        p : entity
            work.PLUS generic map(N => 2) port map(a => sw, Y => led(3 downto 0));
        i : INV port map(I => btn, O => led(4));
        c : BUFG port map(I => btn, O => open);
        end;"""
    board = load(write(tmp_path, {"top.vhd": top, "plus.v": FILES["plus.v"]}))
    board.switch("sw", 9)
    assert (board.leds, board.warnings) == (16 + 9 + 2, [])


def test_integers_of_two_ranges_a_port_as_a_default_and_a_number_with_no_space(tmp_path):
    top = f"""{HEAD}entity more is port(a : in integer; y : out integer := a); end;
        architecture a of more is begin y <= a + 1 when a > 2and a < 9 else 0; end;
        {HEAD}entity top is port(sw : in unsigned(2 downto 0); led : out unsigned(3 downto 0)); end;
        architecture a of top is signal few, many : integer range 0 to 8; begin
        few <= to_integer(sw); m : entity work.more port map(few, y => many);
        led <= to_unsigned(many, 4); end;"""
    board = load(write(tmp_path, {"top.vhd": top}))
    board.switch("sw", 7)
    assert board.leds == 8


def test_a_file_as_in_1987_a_positive_from_0_and_a_process_with_no_list(tmp_path):
    top = f"""{HEAD}use std.textio.all;
        entity top is port(clk : in std_logic; led : out unsigned(3 downto 0)); end;
        architecture a of top is impure function last return integer is
            file data : text is in "n.txt"; variable row : line; variable n : integer;
        begin readline(data, row); read(row, n); return n; end;
        constant MOST : integer := last; signal count : positive range 0 to 15 := 0;
        begin process begin
            if rising_edge(clk) and count < MOST then count <= count + 1; end if;
        end process; led <= to_unsigned(count, 4); end;"""
    board = load(write(tmp_path, {"top.vhd": top, "n.txt": "11\n"}))
    board.run("50ms")
    assert board.leds == 11


def test_verilog_may_use_an_entity(tmp_path):
    top = "module top(input [3:0] sw, output [3:0] led); twice t(.A(sw), .y(led)); endmodule"
    board = load(write(tmp_path, {"top.v": top, "twice.vhd": TWICE}))
    board.switch("sw", 3)
    assert board.leds == 6


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a + a", "a + b", 'twice.vhd:3: no declaration for "b"'),
        (
            "y <= a + a;",
            "y <= a when rising_edge(a(0)) or a(1) = '1' else not a;",
            "twice.vhd:3: GHDL can make no register",
        ),
        ("begin", 'attribute foreign of a : architecture is "x"; begin', "twice.vhd:3: foreign"),
    ],
)
def test_an_error_names_the_students_own_line(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        load(write(tmp_path, {"twice.vhd": TWICE.replace(old, new)}))


def test_without_ghdl_the_error_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="vhd is in VHDL, which needs GHDL on the PATH: run"):
        load(write(tmp_path, {"twice.vhd": TWICE}))
