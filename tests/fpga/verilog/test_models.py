"""The vendors' primitives and cores, against the timing that their manuals give."""

import json
from fractions import Fraction

import numpy as np
import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.designs import (
    Case,
    expected_of,
    on_the_board,
    project_of,
    under_icarus,
)
from tests.fpga.verilog.folders import CLOCK_PIN, write
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.verilog.elaborate import elaborate
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools


def xco(kind, **settings):
    lines = (f"CSET {key}={value}\r\n" for key, value in settings.items())
    return f"# made by a wizard\r\nSELECT Core xilinx.com:ip:{kind}:7.3\r\n{''.join(lines)}"


def xml_xci(kind, **settings):
    values = "".join(
        "<s:configurableElementValue "
        f's:referenceId="PARAM_VALUE.{key}">{value}</s:configurableElementValue>'
        for key, value in settings.items()
    )
    reference = (
        f'<s:componentRef s:vendor="xilinx.com" s:library="ip" s:name="{kind}" s:version="6.0"/>'
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><s:design '
        f'xmlns:s="urn:s">{reference}{values}</s:design>'
    )


def json_xci(kind, **settings):
    parameters = {"component_parameters": {key: [{"value": str(v)}] for key, v in settings.items()}}
    return json.dumps(
        {"ip_inst": {"component_reference": f"xilinx.com:ip:{kind}:8.4", "parameters": parameters}}
    )


def wizard(comment, kind, *lines):
    return f"{comment} MODULE: {kind}\n" + "".join(
        f"{comment} Retrieval info: {line}\n" for line in lines
    )


def word(t):
    return (17, 34, 51, 68)[t % 4]


def late(cycles, value):
    return lambda t: value(t - cycles) if t >= cycles else 0


SMALL = {"Write_Width_A": 8, "Write_Depth_A": 4}
FILLED = {"Load_Init_File": "true", "Coe_File": "../../../art/four.coe"}
ROM = (
    "altsyncram u(.clock0(clk), .address_a(t[1:0]), .q_a(y), .eccstatus()); defparam "
    'u.WIDTH_A = 8, u.widthad_a = 2, u.operation_mode = "ROM", u.lpm_hint = "NONE", '
)
FILES = {
    "art/four.coe": "; a picture\nmemory_initialization_radix=16;\n"
    "memory_initialization_vector=\n11,22,\n33,44;",
    "art/four.mif": "DEPTH = 4; WIDTH = 8; % old % CONTENT\nBEGIN "
    "0 : 11 22; -- two\n2 : 33; 3 : 44; END;",
    "art/four.hex": ":0100000011EE\n:0100010022DC\n:0100020033CA\n:0100030044B8\n:00000001FF\n",
    "ip/rom_1.xci": json_xci(
        "blk_mem_gen",
        Memory_Type="Single_Port_ROM",
        Enable_A="Use_ENA_Pin",
        Register_PortA_Output_of_Memory_Primitives="true",
        **SMALL,
        **FILLED,
    ),
    "ip/rom_1_stub.v": "module rom_1(clka, ena, addra, douta); input clka, ena; input [1:0] addra; "
    "output [7:0] douta; endmodule",
    "ip/rom_2.xco": xco(
        "blk_mem_gen",
        memory_type="Single_Port_ROM",
        load_init_file="true",
        coe_file="D:\\gone.coe",
        **SMALL,
    ),
    "ip/rom_2.v": "module rom_2(input clka); BLK_MEM_GEN_V7_3 inst(.CLKA(clka)); endmodule",
    "ip/rom_2.mif": "00010001\n00100010\n00110011\n01000100\n",
    "ip/ram_1.xci": xml_xci(
        "blk_mem_gen",
        Memory_Type="Single_Port_RAM",
        Operating_Mode_A="READ_FIRST",
        **SMALL,
        **FILLED,
    ),
    "ip/ram_2.xci": xml_xci(
        "blk_mem_gen",
        Memory_Type="Simple_Dual_Port_RAM",
        Fill_Remaining_Memory_Locations="true",
        Remaining_Memory_Locations="F",
        **SMALL,
    ),
    "ip/lut_1.xci": xml_xci(
        "dist_mem_gen", memory_type="rom", data_width=8, depth=4, coefficient_file="four.coe"
    ),
    "ip/lut_2.xco": xco(
        "dist_mem_gen",
        memory_type="single_port_ram",
        data_width=8,
        depth=4,
        output_options="registered",
    ),
    "ip/sprite.vhd": wizard(
        "--",
        "altsyncram",
        'CONSTANT: INIT_FILE STRING "four.mif"',
        'CONSTANT: OPERATION_MODE STRING "ROM"',
        'CONSTANT: WIDTH_A NUMERIC "8"',
        'CONSTANT: WIDTHAD_A NUMERIC "2"',
        'USED_PORT: address 0 0 2 0 INPUT NODEFVAL "address[1..0]"',
        'USED_PORT: clock 0 0 0 0 INPUT VCC "clock"',
        'USED_PORT: q 0 0 8 0 OUTPUT NODEFVAL "q[7..0]"',
        "CONNECT: @address_a 0 0 2 0 address 0 0 2 0",
        "CONNECT: @clock0 0 0 0 0 clock 0 0 0 0",
        "CONNECT: q 0 0 8 0 @q_a 0 0 8 0",
    ),
}
CASES = {
    "altera_rom": Case(ROM + 'u.init_file = "./art/four.mif";', late(1, word)),
    "altera_registered": Case(
        ROM + 'u.init_file = "four.hex", u.outdata_reg_a = "CLOCK0";', late(2, word)
    ),
    "altera_wizard": Case("sprite u(t[1:0], clk, y);", late(1, word)),
    "altera_new_data": Case(
        'altsyncram #(.operation_mode("SINGLE_PORT"), .width_a(8), .widthad_a(1))'
        " u(.clock0(clk), .address_a(1'b1), .wren_a(t[1]), .data_a(t), .q_a(y));",
        late(3, lambda t: (t + 2) if (t + 2) & 2 else (t + 2) // 4 * 4 - 1),
    ),
    "altera_two_widths": Case(
        'altsyncram #(.operation_mode("DUAL_PORT"), .width_a(4), .widthad_a(2), .width_b(8), '
        ".widthad_b(1))"
        " u(.clock0(clk), .clock1(clk), .wren_a(t < 4), .address_a(t[1:0]), .data_a(t[3:0]), "
        ".address_b(1'b1), .q_b(y));",
        lambda t: 0x32 if t > 4 else 2 * (t == 4),
    ),
    "one_clock_queue": Case(
        "scfifo #(.lpm_width(8), .lpm_widthu(2), .lpm_numwords(4))"
        " u(.clock(clk), .wrreq(t < 7), .data(t + 8'd1), .rdreq(t > 7), .q(y));",
        lambda t: min(4, max(0, t - 8)),
    ),
    "two_clock_queue": Case(
        "dcfifo_mixed_widths #(.lpm_width(4), .lpm_width_r(8), .lpm_widthu(2), "
        ".lpm_widthu_r(1), .lpm_numwords(4))"
        " u(.wrclk(clk), .rdclk(clk), .wrreq(t < 7), .data(t[3:0]), .rdreq(t > 12), .q(y));",
        lambda t: {14: 0x10, 15: 0x32}.get(t, 0),
    ),
    "block_rom": Case("rom_1 u(.clka(clk), .ena(1'b1), .addra(t[1:0]), .douta(y));", late(2, word)),
    "ise_rom": Case("rom_2 u(clk, t[1:0], y);", late(1, word)),
    "read_first": Case(
        "ram_1 u(clk, 1'b1, t[1:0], t, y);", late(1, lambda t: word(t) if t < 4 else t - 4)
    ),
    "two_ports": Case(
        "ram_2 u(.clka(clk), .wea(1'b1), .addra(t[1:0]), .dina(t), .clkb(clk), "
        ".addrb(t[1:0] - 2'd1), .doutb(y));",
        late(1, lambda t: t - 1 if t else 15),
    ),
    "distributed_rom": Case("lut_1 u(.a(t[1:0]), .spo(y));", word),
    "distributed_ram": Case("lut_2 u(t[1:0], t, clk, 1'b1, y);", late(5, lambda t: t)),
    "buffers": Case(
        "wire p; IBUF a(.I(t[0]), .O(y[0])); bufg b(y[1], t[1]); LCELL c(.in(t[2]), .out(y[2]));"
        "IOBUF d(.IO(p), .I(t[3]), .T(t[0]), .O(y[3])); OBUFT e(p, t[3], !t[0]); "
        "assign y[7:4] = 0;",
        lambda t: t,
    ),
    "flip_flops": Case(
        "FDRE #(.INIT(1)) a(.C(clk), .CE(1'b1), .R(1'b0), .D(!y[0]), .Q(y[0]));"
        "FDCE b(.C(clk), .CE(1'b1), .CLR(t[3]), .D(1'b1), .Q(y[1])); assign y[7:2] = 0;",
        lambda t: (t + 1) % 2 + 2 * (0 < t < 8),
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    project = project_of(tmp_path_factory.mktemp("models"), CASES, FILES)
    return *on_the_board(project, CASES), under_icarus(
        project, CASES, tmp_path_factory.mktemp("staged")
    )


@pytest.mark.parametrize("name", CASES)
def test_memories_and_buffers(results, name):
    warnings, on_board, of_icarus = results
    assert on_board[name] == expected_of(CASES[name])
    assert of_icarus[name] == list(map(str, on_board[name]))
    assert [each for each in warnings if each.startswith(name)] == []


CLOCK_FILES = {
    "half_bb.v": "module half (inclk0, c0); input inclk0; output c0; endmodule\n"
    + wizard(
        "//",
        "altpll",
        'CONSTANT: CLK0_DIVIDE_BY NUMERIC "2"',
        'CONSTANT: CLK0_MULTIPLY_BY NUMERIC "1"',
        'USED_PORT: c0 0 0 0 0 OUTPUT_CLK_EXT VCC "c0"',
        'USED_PORT: inclk0 0 0 0 0 INPUT_CLK_EXT GND "inclk0"',
        "CONNECT: @inclk 0 0 1 1 GND 0 0 0 0",
        "CONNECT: @inclk 0 0 1 0 inclk0 0 0 0 0",
        "CONNECT: c0 0 0 0 0 @clk 0 0 1 0",
    ),
    "wizard_1.xci": xml_xci(
        "clk_wiz",
        CLKOUT2_USED="true",
        CLK_OUT2_PORT="pixel",
        USE_RESET="true",
        RESET_TYPE="ACTIVE_LOW",
        RESET_PORT="resetn",
        USE_LOCKED="true",
        MMCM_CLKFBOUT_MULT_F="9.125",
        MMCM_DIVCLK_DIVIDE=1,
        MMCM_CLKOUT0_DIVIDE_F="36.500",
        MMCM_CLKOUT1_DIVIDE=25,
    ),
    "wizard_2.xco": xco(
        "clk_wiz",
        primary_port="CLK_IN1",
        clk_out1_port="CLK_OUT1",
        prim_in_freq="100.000",
        clkout1_requested_out_freq=40,
    ),
}
# An instance that drives `@`, its rate in MHz, and how many ns it lags the reference.
CLOCKS = {
    "altera": (
        "wire [5:0] all; assign @ = all[1]; altpll p(.inclk({1'b0, clk}), .clk(all), "
        ".scanclk(1'b0));"
        'defparam p.clk1_multiply_by = 2, p.clk1_divide_by = 5, p.clk1_phase_shift = "-5000",'
        ' p.inclk0_input_frequency = 10000, p.port_areset = "PORT_UNUSED";',
        40,
        20,
    ),
    "comments": ("half h(clk, @);", 50, 0),
    "dcm_fx": (
        "DCM_SP #(.CLKFX_MULTIPLY(2), .CLKFX_DIVIDE(8), .CLKIN_PERIOD(10.0)) d1(.CLKIN(clk), "
        ".CLKFX(@));",
        25,
        0,
    ),
    "dcm_dv": ("DCM #(.CLKDV_DIVIDE(2.5)) d2(.CLKIN(clk), .CLKDV(@));", 40, 0),
    "clkgen": (
        "DCM_CLKGEN #(.CLKFX_MULTIPLY(2), .CLKFX_DIVIDE(5)) d3(.CLKIN(clk), .CLKFXDV(@));",
        20,
        0,
    ),
    "spartan": (
        "PLL_BASE #(.CLKFBOUT_MULT(8), .CLKOUT2_DIVIDE(16), "
        ".CLKOUT2_PHASE(90.0)) p1(.CLKIN(clk), .CLKOUT2(@));",
        50,
        5,
    ),
    "artix": (
        "PLLE2_BASE #(.CLKFBOUT_MULT(10), .DIVCLK_DIVIDE(2), "
        ".CLKOUT0_DIVIDE(4)) p2(.CLKIN1(clk), .CLKOUT0(@));",
        125,
        0,
    ),
    "fractions": (
        "MMCME2_BASE #(.CLKFBOUT_MULT_F(10.125), .CLKOUT0_DIVIDE_F(40.5)) m(.CLKIN1(clk), "
        ".CLKOUT0(@));",
        25,
        0,
    ),
    "vivado": (
        "wizard_1 w1(.clk_in1(clk), .resetn(1'b1), .pixel(@), .locked(locked));",
        Fraction(73, 2),
        0,
    ),
    "ise": ("wizard_2 w2(clk, @);", 40, 0),
    "forwarded": ("ODDR2 o(.Q(@), .C0(clk), .C1(!clk), .D0(1'b0), .D1(1'b1));", 100, 5),
}


@pytest.fixture(scope="module")
def rises(tmp_path_factory):
    """In ns, for 4 microseconds."""
    body = "".join(
        f"wire c_{name}; {text.replace('@', f'c_{name}')}\n" for name, (text, *_) in CLOCKS.items()
    )
    top = f"""module top(input clk, output led); wire locked; {body}
        assign led = ^{{locked, {", ".join(f"c_{name}" for name in CLOCKS)}}}; endmodule"""
    folder = write(
        tmp_path_factory.mktemp("clocks"), {"top.v": top, "pins.xdc": CLOCK_PIN, **CLOCK_FILES}
    )
    built = build(find_project([folder]), "basys3", ["c_*", "locked"], False, print)
    simulation, found = built.simulation, {name: [] for name in built.notes.recorded}
    simulation.report_all()
    for changes in simulation.changes_until(simulation.tick_hz * 4 // 10**6):
        for name, samples in found.items():
            samples += zip(changes.times * 1e9 / simulation.tick_hz, changes.of(name), strict=True)
    return {name: np.array(s)[1:, 0][np.diff(np.array(s)[:, 1]) > 0] for name, s in found.items()}


@pytest.mark.parametrize("name", CLOCKS)
def test_clock(rises, name):
    _, megahertz, delay = CLOCKS[name]
    times, period = rises[f"top.c_{name}"], float(1000 / megahertz)
    assert len(times) > 50
    assert np.diff(times) == pytest.approx(period)
    assert times[0] == pytest.approx((5 + delay) % period or period)


def test_a_wizard_locks_once_after_its_clock_has_started(rises):
    [locked] = rises["top.locked"]
    assert locked > rises["top.c_vivado"][10]


def test_a_model_s_cell_has_the_place_of_its_instance(tmp_path):
    top = (
        "module top(input clk, input [0:1] a, output [5:2] b);\n\nDCM d(.CLKIN(a[0]), "
        ".CLKFX(b[2]), .PSEN(a[1]));\nendmodule"
    )
    netlist = elaborate(
        find_project([write(tmp_path, {"top.v": top, "pins.xdc": CLOCK_PIN})]), print
    )
    plls = [cell for cell in netlist.module["cells"].values() if cell["type"] == "tilewright_pll"]
    assert {netlist.place(pll["attributes"]["src"]) for pll in plls} == {"top.v:3"}
    assert netlist.ports["a"] == ("input", (1, 0))
    assert netlist.ports["b"] == ("output", (2, 3, 4, 5))
    assert netlist.warnings == ("top.v:3: the model of DCM lacks PSEN, so it is left out",)
