"""Strings keep their bytes, and each memory gets the image that its instance means."""

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.designs import Case, expected_of, on_the_board, project_of
from tests.fpga.verilog.folders import CLOCK_PIN, write
from tilewright.core.errors import InputError
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools

ROM = """module rom #(parameter FILE = "none", BITS = 8, IS_BINARY = 0)
    (input [1:0] a, output [7:0] q);
  reg [BITS-1:0] m[0:3];
  initial if (FILE != "none") begin
    case (IS_BINARY) 1: $readmemb(FILE, m); default: $readmemh(FILE, m); endcase
  end
  assign q = m[a];
endmodule"""
FILES = {
    "rom.v": ROM,
    "day/tiles.mem": "1 2 3 4",
    "night/tiles.mem": "5 6 7 8",
    "font": "11 12 13 14",
    "bits.txt": "1 10 100 1000",
    "page0.dat": "20",
    "page1.dat": "21",
    "row.hex": ":080000000102030405060708D4\n:00000001FF\n",
    "data/new_é.mem": "31 32 33 34",
    "data/only.mem": "41 42 43 44",
    "count.mem": " ".join(f"{n:x}" for n in range(16)),
    "far.mem": "@3 9 9",
    "art/sprite.mem": "51",
    "backup/sprite.mem": "52",
    "latin.v": b'module latin(output [15:0] s); assign s = "\xb0C"; endmodule // \xb0',
    "shift.v": 'module shift(output [15:0] s); assign s = "あ"; endmodule'.encode("shift_jis"),
}


def spelled(literal, value):
    """A case that shows each byte of a string, the last first."""
    body = f"wire [127:0] s = {literal}; assign y = s >> 8 * t[3:0];"
    return Case(body, lambda t: int.from_bytes(value) >> 8 * t)


def loaded(call, words, warning="", shape="[0:3]", index="[t[1:0]]"):
    body = f"reg [7:0] m{shape}; initial {call}; assign y = m{index};"
    return Case(body, lambda t: words[t % len(words)], warning)


CASES = {
    "utf8": spelled('"°C"', "°C".encode()),
    "windows_1252": Case("wire [15:0] s; latin l(s); assign y = s[15:8];", lambda t: 0xB0),
    "japanese": Case("wire [15:0] s; shift l(s); assign y = s[15:8];", lambda t: 0x82),
    "dollar": spelled(r'"\\$\"\101\n"', b'\\$"A\n'),
    "like_a_file": spelled('"LOG.TXT"', b"LOG.TXT"),
    "like_an_image": spelled('"font"', b"font"),
    "like_code": spelled('"0\'b,)/*1:2*/`A"', b"0'b,)/*1:2*/`A"),
    "like_a_directive": spelled('"`resetall // x"', b"`resetall // x"),
    "spaces": Case(
        'reg [31:0] s; always @(t) s = "a  b"; assign y = s >> 8 * t[1:0];',
        lambda t: b"b  a"[t % 4],
    ),
    "joined_name": Case(
        'parameter DIR = "night/";\n'
        'reg [7:0] m[0:3]; initial $readmemh({DIR, "tiles.mem"}, m); assign y = m[t[1:0]];',
        lambda t: 5 + t % 4,
    ),
    "instances": Case(
        'wire [7:0] p, q, r, s; rom #("day/tiles.mem") a(t[1:0], p); rom c(t[1:0], s);'
        'rom #("night/tiles.mem") b(t[1:0], q); rom #("bits.txt", 8, 1) d(t[1:0], r);'
        "assign y = p * q + r + s;",
        lambda t: (1 + t % 4) * (5 + t % 4) + (1 << t % 4),
    ),
    "two_widths": Case(
        'wire [7:0] p, q; rom #("row.hex", 16) a(t[1:0], p); rom #("row.hex") b(t[1:0], q);'
        "assign y = 16 * p + q;",
        lambda t: 16 * (2 + t % 4 * 2) + 1 + t % 4,
        "",
    ),
    "numbered": Case(
        "wire [7:0] q[0:1]; genvar n; for (n = 0; n < 2; n = n + 1) begin : pages\n"
        'rom #({"page", 8\'d48 + n[7:0], ".dat"}) r(2\'d0, q[n]); end assign y = q[t[0]];',
        lambda t: 0x20 + t % 2,
    ),
    "padded": Case(
        "wire [7:0] q[0:1]; genvar n; for (n = 0; n < 2; n = n + 1) begin : pages\n"
        'rom #({"page", n + "0", ".dat"}) r(2\'d0, q[n]); end assign y = q[t[0]];',
        lambda t: 0x20 + t % 2,
    ),
    # slang finds no call in a block that has an error, so it must look again after the repair.
    "beside_a_repair": Case(
        'reg b; reg [7:0] m[0:3]; initial begin b[0] = 1; $readmemh("font", m); end\n'
        "assign y = m[t[1:0]];",
        lambda t: 0x11 + t % 4,
        "2: b is a single bit",
    ),
    "no_suffix": loaded('$readmemh("font", m)', range(0x11, 0x15)),
    "lone_backslashes": loaded(r'$readmemh("D:\xilinx\data\new_é.mem", m)', range(0x31, 0x35)),
    "moved": loaded(
        '$readmemh("level2/only.mem", m)', range(0x41, 0x45), "2: cannot find 'level2/only.mem', so"
    ),
    "guessed": loaded(
        '$readmemh("sprite.mem", m)', (0x51, 0, 0, 0), "2: 'sprite.mem' is taken from"
    ),
    "from_an_address": loaded('$readmemh("page1.dat", m, 2)', (0, 0, 0x21, 0)),
    "backwards": loaded('$readmemh("font", m, 3, 0)', range(0x14, 0x10, -1)),
    "too_far": loaded('$readmemh("far.mem", m)', (0, 0, 0, 9), "2: far.mem has data for addresses"),
    "grid": loaded('$readmemh("count.mem", m)', range(16), "", "[0:3][0:3]", "[t[3:2]][t[1:0]]"),
    "cube": loaded(
        '$readmemh("count.mem", m)', range(16), "", "[1:0][3:0][0:1]", "[t[3]][t[2:1]][t[0]]"
    ),
}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return on_the_board(project_of(tmp_path_factory.mktemp("images"), CASES, FILES), CASES)


@pytest.mark.parametrize("name", CASES)
def test_values_and_warnings(board, name):
    (warnings, values), case = board, CASES[name]
    assert values[name] == expected_of(case)
    own = [each.removeprefix(f"{name}.v:") for each in warnings if each.startswith(f"{name}.v:")]
    assert [each[: len(case.warning)] for each in own] == [case.warning] * bool(case.warning)


def test_a_cached_build_follows_its_images(tmp_path):
    top = """module top(input clk, output [7:0] y); parameter N = "1";
        reg [7:0] m[0:0]; initial $readmemh({"rom", N}, m); assign y = m[0]; endmodule"""
    folder = write(tmp_path / "lab", {"top.v": top, "pins.xdc": CLOCK_PIN})

    def run(root=None):
        project, said = find_project([folder], root=root), []
        simulation = build(project, "basys3", ["y"], False, said.append).simulation
        simulation.run(0)
        return simulation["top.y"], bool(said), project.inputs[-1].name

    assert run() == (0, True, "pins.xdc")
    write(folder, {"rom1": "5"})
    assert [run(), run()] == [(5, True, "rom1"), (5, False, "rom1")]
    write(folder, {"top.v": top.replace('"rom"', '"../rom"'), "../rom1": "6"})
    assert run(tmp_path) == (6, True, "rom1")
    with pytest.raises(InputError, match=r"top.v:2: .*rom1 is outside .* --root"):
        run()
