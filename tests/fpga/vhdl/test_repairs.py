"""Forms that the vendors' tools take and GHDL refuses. Each has the values that it must give."""

import pytest

from tests.fpga.verilog.folders import write
from tilewright.core.errors import InputError
from tilewright.fpga.vhdl.ghdl import version_of
from tilewright.lab import load

pytestmark = pytest.mark.tools

HEAD = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;"
PARTS = f"""
{HEAD} entity step is port(a : in integer range 0 to 7; y : out integer range 0 to 99;
    z : out integer); end;
architecture a of step is begin y <= a + 1; z <= a + 20; end;
{HEAD} entity either is port(a, b : in std_logic; v : in unsigned(1 downto 0); y : out std_logic);
end; architecture a of either is begin y <= a or b or v(0); end;
"""


def board_of(tmp_path, declarations, statements):
    """The declarations are on line 4, and the statements begin on line 5."""
    top = f"""{HEAD} use work.all; entity top is generic(G : integer := 2);
        port(clk : in std_logic; sw : in unsigned(3 downto 0); led : out unsigned(7 downto 0)); end;
        architecture a of top is signal n, m : integer;
        {declarations} begin n <= to_integer(sw); led <= to_unsigned(m mod 256, 8);
        {statements}
        end;"""
    return load(write(tmp_path, {"top.vhd": top, "parts.vhd": PARTS}), top="top")


def leds_for(board, *switches):
    found = []
    for value in switches:
        board.switch("sw", value)
        board.run("1us")
        found.append(board.leds)
    return found


CASES = {
    "ports of other ranges, by position": (
        "signal y : integer; signal few : integer range 0 to 15;",
        "u : entity step port map(n, y, few); m <= 16 * y + few;",
        {2: 16 * 3 + 22 % 16, 9: 16 * 2 + 21 % 16},
    ),
    "an element on a port of another range": (
        "type row is array(0 to 1) of integer range 0 to 255; signal r : row;",
        "u : entity work.step port map(a => n, y => r(0), z => r(1)); m <= r(0) + r(1);",
        {3: 27},
    ),
    "powers and magnitudes": ("", "m <= (n - 5) ** 2 + 3 ** (n mod 3) + abs (n - 4);", {2: 20}),
    "a case on a generic": (
        "",
        """process(n) begin case n is when 0 to G - 1 | 9 => m <= 1; when 2 * G downto G => m <= 2;
        when others => m <= 3; end case; end process;""",
        {1: 1, 2: 2, 4: 2, 5: 3, 9: 1},
    ),
    "a select on a generic": (
        "",
        "with n select m <= 7 when G | G + 1, 8 when 2 * G to 6, 9 when others;",
        {1: 9, 3: 7, 6: 8, 7: 9},
    ),
    "a slice with one moving bound": (
        "signal v : unsigned(7 downto 0);",
        """process(n) begin v <= x"00"; v(n - 1 downto 1) <= (others => '1'); end process;
        m <= to_integer(v);""",
        {1: 0, 4: 0b1110},
    ),
    "a variable that starts as a signal": (
        "signal s : integer := 40;",
        """s <= 0; process(clk) variable v : integer := s; begin
        if rising_edge(clk) then if n = 1 then v := 1; end if; m <= v; end if; end process;""",
        {0: 40, 1: 1},
    ),
    "one assignment twice": ("", "m <= n + 1; m <= n + 1;", {4: 5}),
}


@pytest.mark.parametrize(("declarations", "statements", "values"), CASES.values(), ids=CASES)
def test_a_form_means_what_it_says(tmp_path, declarations, statements, values):
    board = board_of(tmp_path, declarations, statements)
    assert leds_for(board, *values) == list(values.values())
    assert board.warnings == []


ASSUMED = {
    "top.vhd:5: m is assigned both before the if on the clock and in it, so this is taken as a d": (
        """process(clk) begin m <= 3;
        if rising_edge(clk) then if n = 1 then m <= 5; end if; end if; end process;""",
        {0: 3, 1: 5, 2: 3},
    ),
    "and in it, so this is taken as an asynchronous reset": (
        """process(clk) begin if n = 2 then m <= 9; end if;
        if (clk'event and clk = '1') then m <= n; end if; end process;""",
        {1: 1, 2: 9},
    ),
    "top.vhd:5: input b of either is not connected, so it is 0": (
        "u : entity work.either port map(a => sw(0), v => open, y => s); m <= 6 when s else 0;",
        {1: 6, 14: 0},
    ),
    "top.vhd:5: 4294967303 is too large for an integer, so it is 7": (
        "b : block constant C : integer := 4294967303; begin m <= n + C; end block;",
        {1: 8},
    ),
    "top.vhd:5: m is also driven from line 6, so this is ignored": (
        "process(n) begin m <= n; end process;\n m <= n + 2;",
        {1: 3},
    ),
    "top.vhd:6: s is also driven from line 5, so this is ignored": (
        """s <= '0'; m <= 6 when s else n;
        u : entity work.either port map(sw(0), sw(1), sw(3 downto 2), s);""",
        {1: 1, 2: 2},
    ),
}


@pytest.mark.parametrize("warning", ASSUMED)
def test_what_has_to_be_assumed_is_said(tmp_path, warning):
    statements, values = ASSUMED[warning]
    board = board_of(tmp_path, "signal s : std_logic;", statements)
    assert leds_for(board, *values) == list(values.values())
    assert sum(warning in each for each in board.warnings) == 1


def test_a_bus_with_z_loses_no_driver(tmp_path):
    statements = """u : entity work.either port map(sw(0), sw(1), sw(3 downto 2), s);
        s <= '1' when n = 2 else 'Z'; m <= 6 when s else 1;"""
    if version_of("ghdl") >= 6:
        assert leds_for(board_of(tmp_path, "signal s : std_logic;", statements), 0, 1) == [1, 6]
        return
    with pytest.raises(InputError, match=r"top\.vhd:\d: a signal here has several drivers"):
        board_of(tmp_path, "signal s : std_logic;", statements)


def test_an_architecture_in_a_file_of_its_own_may_use_other_entities(tmp_path):
    files = {
        "top.vhd": f"{HEAD} entity top is port(sw : in std_logic; led : out std_logic); end;",
        "top_body.vhd": """architecture a of top is begin
            u : entity work.either port map(sw, '0', "00", led); end;""",
        "parts.vhd": PARTS,
    }
    assert leds_for(load(write(tmp_path, files), top="top"), 1, 0) == [1, 0]


def test_a_constant_of_many_thousand_bits_can_be_indexed(tmp_path):
    declarations = "constant C : unsigned(19999 downto 0) := (19000 => '0', others => '1');"
    board = board_of(tmp_path, declarations, "m <= 1 when C(18990 + 2 * n) else 2;")
    assert leds_for(board, 4, 5) == [1, 2]


def test_a_missing_clock_core_with_ports_of_any_name_gets_a_stand_in_and_a_warning(tmp_path):
    statements = """c : entity work.clk_wiz_0 port map(board_clk => clk, pixel_clk => clk25);
        process(clk25) begin if rising_edge(clk25) then count <= count + 1; end if; end process;
        m <= count + n;"""
    board = board_of(tmp_path, "signal clk25 : std_logic; signal count : integer := 0;", statements)
    board.run("4us")
    assert board.leds == pytest.approx(100, abs=1)
    assert board.warnings == [
        "top.vhd:5: the files of the core clk_wiz_0 are missing, "
        "so the rates of its clocks are a guess"
    ]
