"""Our memories, queues and flip-flops, against what their makers' own models gave.

The expected bytes are from altera_mf.v of Quartus 16.0, blk_mem_gen 8.4, dist_mem_gen 8.0 and
Xilinx's unisims, each run in Icarus on the same instances. A dot is a digit left unknown.
"""

import json
import re
from pathlib import Path

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog import designs
from tests.fpga.verilog.designs import Case, on_the_board, project_of
from tests.fpga.verilog.test_models import json_xci, xco, xml_xci

pytestmark = pytest.mark.tools

CYCLES = 64
EXPECTED = Path(__file__).with_name("makers_timing.json")
# `r` is scrambled from the count of cycles, and `rare` is high in one cycle in sixteen or so.
NOISE = """reg [15:0] r = 16'h9e34;
always @(posedge clk) r <= (r ^ r >> 7) * 16'd40503 + t;
reg rare = 0; always @(posedge clk) rare <= r[15:12] == 5;
"""
SMALL = {"Write_Width_A": 8, "Write_Depth_A": 4, "Load_Init_File": "true", "Coe_File": "four.coe"}
WITH_A_RESET = {
    **SMALL,
    "Memory_Type": "Single_Port_RAM",
    "Enable_A": "Use_ENA_Pin",
    "Use_RSTA_Pin": "true",
    "Output_Reset_Value_A": "A5",
    "Register_PortA_Output_of_Memory_Primitives": "true",
}
FILES = {
    "four.coe": "memory_initialization_radix=16;\nmemory_initialization_vector=11,22,33,44;",
    "four.mif": "WIDTH=8;\nDEPTH=4;\nADDRESS_RADIX=UNS;\nDATA_RADIX=HEX;\nCONTENT BEGIN\n"
    "0 : 1A;\n1 : 2B;\n2 : 3C;\n3 : 4D;\nEND;\n",
    "by_enable.xci": json_xci("blk_mem_gen", **WITH_A_RESET),
    "by_reset.xci": xml_xci(
        "blk_mem_gen", **WITH_A_RESET, Reset_Priority_A="SR", Reset_Memory_Latch_A="true"
    ),
    "safe.xci": json_xci("blk_mem_gen", **WITH_A_RESET, EN_SAFETY_CKT="true"),
    "piped.xco": xco(
        "blk_mem_gen",
        **WITH_A_RESET,
        register_porta_output_of_memory_core="true",
        pipeline_stages=2,
    ),
    "narrow.xci": json_xci(
        "blk_mem_gen", **SMALL, Memory_Type="Dual_Port_ROM", Write_Width_B=4, Read_Width_B=4
    ),
    "luts.xci": json_xci(
        "dist_mem_gen",
        memory_type="dual_port_ram",
        data_width=4,
        depth=16,
        default_data=5,
        input_options="registered",
        input_clock_enable="true",
        dual_port_address="registered",
        output_options="registered",
        common_output_clk="true",
        Pipeline_Stages=1,
        sync_reset_qspo="true",
    ),
}


def block_memory(core):
    return (
        f"{core} u(.clka(clk), .rsta(r[6:5] == 0), .ena(r[7]), .wea(r[3:2] == 0), "
        ".addra(r[1:0]), .dina(t), .douta(y));"
    )


def queue(**settings):
    """It fills and drains twice over. `y` has the flags, and the word unless there is none."""
    listed = "".join(f', .{name}("{value}")' for name, value in settings.items())
    return (
        "wire [3:0] q; assign y[3:0] = y[7] ? 4'd0 : q; scfifo #(.lpm_width(4), .lpm_widthu(2), "
        '.lpm_numwords(4), .intended_device_family("Cyclone IV E"), .almost_full_value(3), '
        f".almost_empty_value(2){listed}) u(.clock(clk), .sclr(t == 45), .aclr(1'b0), "
        ".wrreq(r[1:0] < (t[4] ? 1 : 3)), .rdreq(r[3:2] < (t[4] ? 3 : 1)), .data(t[3:0]), .q(q), "
        ".empty(y[7]), .full(y[6]), .almost_full(y[5]), .almost_empty(y[4]));"
    )


def two_clock_queue(settings, outputs):
    return (
        "dcfifo #(.lpm_width(4), .lpm_widthu(2), .lpm_numwords(4), .rdsync_delaypipe(4), "
        f'.wrsync_delaypipe(5), .intended_device_family("Cyclone IV E"){settings}) u(.wrclk(clk), '
        ".rdclk(!clk), .aclr(t == 40), .wrreq(r[0]), .rdreq(r[1] && t > 9), .data(t[3:0]), "
        f".rdempty(y[7]), .wrfull(y[6]), .rdfull(y[5]), .wrempty(y[4]), {outputs});"
    )


def rom(settings, ports=""):
    return (
        'altsyncram #(.operation_mode("ROM"), .width_a(8), .widthad_a(2), .init_file("four.mif"), '
        f'.intended_device_family("Cyclone IV E"), {settings}) '
        f"u(.clock0(clk), .aclr0(rare), .address_a(r[1:0]), .q_a(y){ports});"
    )


BODIES = {
    "reset_needs_enable": block_memory("by_enable"),
    "reset_comes_first": block_memory("by_reset"),
    "safety_circuit": block_memory("safe"),
    "pipeline": block_memory("piped"),
    "narrow_port": "narrow u(.clka(clk), .addra(2'd0), .clkb(clk), .addrb(r[2:0]), "
    ".doutb(y[3:0])); assign y[7:4] = 0;",
    "registered_luts": "luts u(.clk(clk), .a({2'd0, r[1:0]}), .dpra({2'd0, r[3:2]}), .d(t[3:0]), "
    ".we(r[4]), .i_ce(r[5]), .qspo_srst(rare), .qspo(y[3:0]), .qdpo(y[7:4]));",
    "plain_queue": queue(),
    "show_ahead": queue(lpm_showahead="ON"),
    "fast_queue": queue(add_ram_output_register="ON"),
    "fast_show_ahead": queue(lpm_showahead="ON", add_ram_output_register="ON"),
    "queue_in_logic": queue(lpm_showahead="ON", use_eab="OFF", allow_rwcycle_when_full="ON"),
    "two_clocks": "wire [3:0] q; assign y[3:0] = y[7] ? 4'd0 : q; "
    + two_clock_queue(', .lpm_showahead("ON")', ".q(q)"),
    "two_counts": two_clock_queue(
        ', .write_aclr_synch("ON"), .read_aclr_synch("ON")', ".wrusedw(y[3:2]), .rdusedw(y[1:0])"
    ),
    "cleared_latch": rom('.outdata_aclr_a("CLEAR0")', ", .rden_a(r[2])"),
    "cleared_address": rom('.address_aclr_a("CLEAR0")', ", .addressstall_a(r[2])"),
    "wide_image": 'altsyncram #(.operation_mode("DUAL_PORT"), .width_a(8), .widthad_a(2), '
    '.width_b(4), .widthad_b(3), .address_reg_b("CLOCK0"), .init_file("four.mif"), '
    '.init_file_layout("PORT_A"), .intended_device_family("Cyclone IV E")) u(.clock0(clk), '
    ".wren_a(rare), .address_a(r[1:0]), .data_a(t), .address_b(r[4:2]), .q_b(y[3:0]));"
    "assign y[7:4] = 0;",
    "setting_flops": "FDSE a(y[0], clk, r[0], r[1], rare); FDPE b(y[1], clk, r[0], r[2], rare);"
    'ODDR #(.DDR_CLK_EDGE("SAME_EDGE"), .SRTYPE("ASYNC")) c(y[2], clk, r[3], r[4], r[5], rare, '
    "1'b0); assign y[7:3] = 0;",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cases = {name: Case(NOISE + body, None) for name, body in BODIES.items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(designs, "CYCLES", CYCLES)
        return on_the_board(project_of(tmp_path_factory.mktemp("makers"), cases, FILES), cases)


@pytest.mark.parametrize("name", BODIES)
def test_each_cycle_is_as_in_the_makers_model(results, name):
    warnings, values = results
    expected = json.loads(EXPECTED.read_text(encoding="ascii"))[name]
    assert re.fullmatch(expected, bytes(values[name]).hex(" "))
    assert [each for each in warnings if "model" in each] == []
