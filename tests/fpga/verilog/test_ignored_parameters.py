"""A setting that a model ignores is named at its own line, unless it changes nothing."""

import json

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.folders import CLOCK_PIN, write
from tests.fpga.verilog.test_models import json_xci, wizard, xco, xml_xci
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.verilog.staging import stage

pytestmark = pytest.mark.tools

RAM = {"Memory_Type": "Single_Port_RAM", "Write_Width_A": 8, "Write_Depth_A": 4}
CLOCK = {"PRIM_IN_FREQ": 100, "CLKOUT1_REQUESTED_OUT_FREQ": 25}
CORE = "core u();"


def warnings_of(folder, body, files):
    top = f"module top(input clk);\n{body}\nendmodule"
    write(folder / "in", {"top.v": top, "pins.xdc": CLOCK_PIN, **files})
    staged = stage(find_project([folder / "in"], top="top"), folder)
    return [each for each in staged.warnings if "model" in each]


@pytest.mark.parametrize(
    ("body", "files", "warning"),
    [
        (
            'DCM_SP #(.CLKIN_PERIOD(10.0),\n.CLKOUT_PHASE_SHIFT("FIXED"), .PHASE_SHIFT(64)) u();',
            {},
            "top.v:3: the model of DCM_SP ignores PHASE_SHIFT = 64",
        ),
        (
            "DCM #(.CLKFX_MULTIPLE(3)) u();",
            {},
            "top.v:2: the model of DCM ignores CLKFX_MULTIPLE = 3",
        ),
        (
            'dcfifo u();\ndefparam u.lpm_type = "dcfifo",\nu.use_eab = "OFF";',
            {},
            'top.v:4: the model of dcfifo ignores use_eab = "OFF"',
        ),
        (
            CORE,
            {"core.xco": xco("blk_mem_gen", **RAM, reset_type="ASYNC", ecctype="No_ECC")},
            'core.xco:6: the model of core ignores reset_type = "ASYNC"',
        ),
        (
            CORE,
            {
                "core.xci": json.dumps(
                    json.loads(json_xci("blk_mem_gen", EN_SLEEP_PIN="true", **RAM)), indent=1
                )
            },
            'core.xci:6: the model of core ignores en_sleep_pin = "true"',
        ),
        (
            CORE,
            {"core.xci": xml_xci("clk_wiz", **CLOCK, USE_POWER_DOWN="true").replace("><", ">\n<")},
            'core.xci:6: the model of core ignores use_power_down = "true"',
        ),
        (
            CORE,
            {
                "core_bb.v": wizard(
                    "//",
                    "altpll",
                    'CONSTANT: PORT_CLK0 STRING "PORT_USED"',
                    'CONSTANT: C0_HIGH NUMERIC "5"',
                    'USED_PORT: c0 0 0 0 0 OUTPUT_CLK_EXT VCC "c0"',
                )
            },
            "core_bb.v:3: the model of altpll ignores c0_high = 5",
        ),
    ],
)
def test_one_that_could_matter_is_named(tmp_path, body, files, warning):
    assert warnings_of(tmp_path, body, files) == [warning]


def test_what_wizards_usually_write_is_quiet(tmp_path):
    body = """wire ground; assign ground = 0;
        DCM_SP #(.CLK_FEEDBACK("1X"), .PHASE_SHIFT(0), .FACTORY_JF(16'hC080))
            a(.PSEN(ground), .PSCLK(ground));
        MMCME2_ADV #(.BANDWIDTH("OPTIMIZED"), .CLKFBOUT_PHASE(0.000), .COMPENSATION("ZHOLD")) b();
        altsyncram #(.indata_reg_b("CLOCK0"), .ram_block_type("M9K"), .lpm_hint("ENABLE=NO")) c();
        IBUF #(.IOSTANDARD("LVCMOS33")) d(); FDRE #(.IS_C_INVERTED(1'b0)) e(); core f();"""
    core = json_xci("blk_mem_gen", **RAM, Reset_Type="SYNC", Algorithm="Minimum_Area")
    assert warnings_of(tmp_path, body, {"core.xci": core}) == []
