"""The FIFO generator's core, against a queue in Python."""

import collections
import random

import pytest

from tests.fpga.verilog.folders import write
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools

TOP = """
module top(input clk, input [9:0] sw, output [10:0] led);
    queue q(.clk(clk), .din(sw[7:0]), .wr_en(sw[8]), .rd_en(sw[9]),
            .dout(led[7:0]), .full(led[8]), .empty(led[9]), .valid(led[10]));
endmodule
"""
CORE = """SELECT FIFO_Generator xilinx.com:ip:fifo_generator:9.3
CSET fifo_implementation=Common_Clock_Block_RAM
CSET performance_options={}
CSET input_data_width=8
CSET input_depth=16
CSET reset_pin=false
CSET valid_flag=true
"""


@pytest.mark.parametrize(
    ("mode", "room", "latency"), [("Standard_FIFO", 16, 1), ("First_Word_Fall_Through", 18, 3)]
)
def test_words_come_out_in_order_with_the_makers_depth_and_latency(tmp_path, mode, room, latency):
    write(tmp_path, {"top.v": TOP, "queue.xco": CORE.format(mode)})
    simulation = build(find_project([tmp_path]), None, ["led"], False, print).simulation
    cycle, chance, held = simulation.tick_hz // 50_000_000, random.Random(2), collections.deque()
    most, first_seen = 0, None
    for step in range(600):
        word, is_filling = chance.getrandbits(8), step // 60 % 2 == 0
        writes = step == 0 or chance.random() < (0.8 if is_filling else 0.2)
        reads, before = chance.random() < (0.2 if is_filling else 0.8), simulation["top.led"]
        simulation["switches"] = word | writes << 8 | reads << 9
        simulation.run(cycle)
        if not before >> 9 & 1:
            first_seen = first_seen or step
            if reads:
                shown = simulation["top.led"] if latency == 1 else before
                assert (shown & 0xFF, shown >> 10) == (held.popleft(), 1)
        held += [word] * (writes and not before >> 8 & 1)
        most = max(most, len(held))
    assert (most, first_seen) == (room, latency)
