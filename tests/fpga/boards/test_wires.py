"""Wires by name: guessing them, laying them on a board, and saving them."""

import re
from pathlib import Path

import pytest

from tilewright.core.errors import InputError
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.boards.clock_rates import read_clock_rates
from tilewright.fpga.boards.guessing import guess_wires
from tilewright.fpga.boards.rewiring import PLAIN, latest, rewire
from tilewright.fpga.boards.wires import Wire, parse_wire, read_corrections, save_corrections
from tilewright.fpga.pinout import Port, PortBit, PortUse, Wiring

SAMPLE = Path(__file__).parents[2] / "samples" / "wiring-v1.toml"


def ports_of(inputs, outputs=""):
    return {
        name: Port(direction, tuple(range(int(width or 1))))
        for direction, text in (("input", inputs), ("output", outputs))
        for name, width in re.findall(r"(\w+)(?::(\d+))?", text)
    }


@pytest.mark.parametrize(
    ("inputs", "outputs", "wires"),
    [
        (
            "CLOCK_50 KEY:4 SW:10 PS2_CLK PS2_DAT",
            "HEX1:7 HEX0:7 LEDR:10 DRAM_ADDR:13",
            "PS2_CLK=ps2_clock PS2_DAT=ps2_data CLOCK_50=clock HEX0=digit0 HEX1=digit1 LEDR=led "
            "KEY=button:left:up:down:right:low SW=switch",
        ),
        (
            "clk rst_n RsRx",
            "Hsync Vsync vgaRed:4 vgaGreen:4 vgaBlue:4 seg:7 an:4 dp",
            "RsRx=uart_rx Hsync=hsync Vsync=vsync clk=clock vgaRed=red vgaGreen=green "
            "vgaBlue=blue seg=segments dp=segments:p an=anodes rst_n=button:reset:low",
        ),
        (
            "i_clk p1_up p2_up",
            "o_hs o_vs o_rgb:8 buzzer",
            "o_hs=hsync o_vs=vsync buzzer=speaker i_clk=clock o_rgb=rgb "
            "p1_up=button:up:high p2_up=button:w:high",
        ),
        ("", "red yellow green", "red=led yellow=led green=led"),
        (
            "",
            "CA CB CC CD CE CF CG AN:8",
            " ".join(f"C{each.upper()}=segments:{each}" for each in "abcdefg") + " AN=anodes",
        ),
        (
            "",
            " ".join(f"seg{n}_{each}" for n in (1, 2) for each in "abcdefg"),
            " ".join(f"seg{n}_{each}=digit{2 - n}:{each}" for n in (2, 1) for each in "abcdefg"),
        ),
        ("", "segs:14", "segs[6:0]=digit0 segs[13:7]=digit1"),
    ],
)
def test_the_usual_names_find_their_parts(inputs, outputs, wires):
    ports = ports_of(inputs, outputs)
    uses = {name: PortUse(port.direction, clocked=1) for name, port in ports.items()}
    assert " ".join(map(str, guess_wires(ports, uses, is_altera=False))) == wires


def laid(texts, board=PLAIN):
    ports = ports_of("clk go:2 many:13", "rgb:8 hs other")
    wires = latest(list(map(parse_wire, texts.split())), ports)
    return rewire(board, ports, Wiring({}, (), {}), wires)


def test_a_byte_of_colour_has_three_bits_of_red_at_its_top():
    board, wiring, _ = laid("rgb=rgb hs=hsync")
    bits = {c: [wiring.pins[p].bit for p in board.pins_of(f"vga_{c}")] for c in ("red", "blue")}
    assert bits == {"red": [5, 6, 7], "blue": [0, 1]}


def test_a_later_wire_takes_only_its_own_bits_and_may_name_a_label():
    board, wiring, up = laid("go=switch:up go[1]=BTNC:low", load_board("basys3"))
    assert wiring.pins == {"V17": PortBit("go", 0), "U18": PortBit("go", 1)}
    assert (board.signals["buttons"].active_low_mask, up) == (0b10000, 1)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("clk", "a wire must look like"),
        ("clock=clock:1MHz", "no port 'clock'; did you mean clk?"),
        ("clk=clock", "needs its rate"),
        ("clk=clock:5", "a rate from 1kHz"),
        ("go[2]=button", "go is declared [1:0]"),
        ("go=led", "needs an output"),
        ("go=knob", "the part must be button"),
        ("go=button:sideways", "not 'sideways'"),
        ("many=button", "room for only 12 buttons"),
        ("rgb=segments:abc", "need a letter each"),
        ("hs=hsync other=hsync", "at most 1"),
        ("hs=hsync:low", "cannot be active low"),
    ],
)
def test_a_bad_wire_is_refused_with_its_cause(texts, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        laid(texts)


def test_the_first_version_of_a_saved_wiring_is_read_and_written_again(tmp_path):
    corrections = read_corrections([str(SAMPLE)])
    assert corrections.wires[1] == Wire("go", "button", ("up", "down", "low"), (1, 0))
    assert corrections.keys == (("j", "go0"),)
    save_corrections(copy := tmp_path / "copy.toml", corrections)
    assert copy.read_text() == SAMPLE.read_text()


@pytest.mark.parametrize(
    ("text", "hz"),
    [
        ("create_clock -add -name sys -period 8.00 -waveform {0 4} [get_ports { clk }];", 125e6),
        ('create_clock -period "50.0 MHz" [get_ports CLK]', 50e6),
        ("create_clock -period 83.33 -name main clk", 12e6),
        ('NET "clk" PERIOD = 20.0ns HIGH 40%;', 50e6),
        ('NET "clk" TNM_NET = sys;\nTIMESPEC TS_sys = PERIOD sys 100000 kHz;', 100e6),
        ('FREQUENCY PORT "clk" 25 MHz;', 25e6),
        ("set_frequency clk 12", 12e6),
        ("# create_clock -period 10 [get_ports clk]\ncreate_clock -period 0 [get_ports clk]", None),
    ],
)
def test_each_tool_states_a_clock_in_its_own_way(tmp_path, text, hz):
    (path := tmp_path / "timing").write_text(text)
    assert read_clock_rates([path]).get("clk") == hz
