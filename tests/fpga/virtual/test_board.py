"""Buttons, switches, the keyboard and timed steps, on a design that only shows its pins."""

import dataclasses

import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tilewright import InputError
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.pinout import PortBit
from tilewright.fpga.sim.amaranth import circuit_of
from tilewright.fpga.sim.compiler import compiled
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.controls import Hand
from tilewright.fpga.virtual.script import Script
from tilewright.fpga.virtual.steps import read_steps

HZ, A_MS = 1_000_000, 1000
PORTS = {"buttons": "btn", "switches": "level", "uart_rx": "rx"}


class Wires(wiring.Component):
    buttons: In(5)
    switches: In(18)
    uart_rx: In(1)
    uart_tx: Out(1)
    leds: Out(16)
    ps2_clock: In(1, init=1)
    ps2_data: In(1, init=1)
    host_clock: In(1, init=1)
    host_data: In(1, init=1)
    ps2_clock_line: Out(1)
    ps2_data_line: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += [
            self.uart_tx.eq(self.uart_rx),
            self.leds.eq(self.switches),
            self.ps2_clock_line.eq(self.ps2_clock & self.host_clock),
            self.ps2_data_line.eq(self.ps2_data & self.host_data),
        ]
        return m


@pytest.fixture(scope="module")
def program():
    return compiled(circuit_of(Wires()))


class Bench:
    def __init__(self, program, name="basys3", bounce_ms=0, **options):
        described = dataclasses.replace(load_board(name), oscillators={"clk": HZ})
        pins = {
            pin: PortBit(port, bit)
            for part, port in PORTS.items()
            for bit, pin in enumerate(described.signals[part].pins[:4])
        }
        self.board = board = VirtualBoard(
            Simulation(program), described, pins, tick_hz=HZ, baud=9600, hand=Hand(bounce_ms)
        )
        self.log = []
        board.on_changes.append(self._note)
        self.script = Script(
            read_steps(options), board, pins, {pin: 1 + pins[pin].bit for pin in pins}
        )

    def _note(self, changes):
        names = self.board.simulation.widths
        for row, time in enumerate(changes.times.tolist()):
            self.log.append({"time": time} | {name: changes.of(name)[row] for name in names})

    def run(self, milliseconds):
        self.board.run(round(milliseconds * A_MS))
        return self

    def changes(self, name):
        """Each with its millisecond."""
        before = [0, *(row[name] for row in self.log)]
        rows = zip(self.log, before, strict=False)
        return [(row["time"] // A_MS, row[name]) for row, old in rows if row[name] != old]

    def keyboard_bytes(self):
        """As a host reads them: at each fall of the clock, eleven bits a byte."""
        falls = zip(self.log[1:], self.log, strict=False)
        bits = [row["ps2_data"] for row, old in falls if row["ps2_clock"] < old["ps2_clock"]]
        frames = [bits[start : start + 11] for start in range(0, len(bits), 11)]
        assert all((each[0], sum(each[1:10]) % 2, each[10]) == (0, 1, 1) for each in frames)
        return bytes(sum(bit << at for at, bit in enumerate(each[1:9])) for each in frames).hex(" ")


def test_presses_come_at_their_times_by_any_of_their_names(program):
    bench = Bench(program, press=["btnu@10ms+5ms, LEFT @ 0.2 s", "btn[2]@.5s+1ms;down"]).run(1000)
    assert bench.changes("buttons") == [
        *((10, 1), (15, 0), (200, 8), (300, 0)),
        *((500, 2), (501, 0), (701, 4), (801, 0)),
    ]


def test_switches_are_set_one_by_one_or_as_a_number(program):
    bench = Bench(program, switch=["SW1", "level=4'b1100@5ms,sw2=off@9ms", "0x3@20ms"]).run(60)
    assert bench.changes("leds") == [(0, 2), (5, 12), (9, 8), (20, 3)]
    assert bench.board.led_brightness[:4].tolist() == [1, 1, 0, 0]


def test_a_light_is_as_bright_as_its_share_of_the_time(program):
    board = Bench(program, switch=["SW0=1@10ms,SW0=0@18ms"]).run(32).board
    assert board.led_brightness[0] == pytest.approx(0.25, abs=0.01)


def test_buttons_bounce_alike_each_time_unless_the_board_filters_them(program):
    def edges(name):
        bench = Bench(program, name, bounce_ms=1, press=["up,up,up"]).run(700)
        return [row["time"] for row in bench.log[1:]]

    assert edges("basys3") == edges("basys3")
    assert (len(edges("basys3")) > 6, len(edges("de2"))) == (True, 6)


def test_text_goes_round_the_serial_line(program):
    received, bench = bytearray(), Bench(program, send=[r"a,b@c\x00\r", "é\\@1@1s"])
    bench.board.on_bytes.append(received.extend)
    assert bench.run(1100).script.pending == []
    assert received == "a,b@c\0\ré@1".encode()


def test_a_power_cycle_keeps_the_switches_and_the_time(program):
    bench = Bench(program, switch=["5", "6@20ms"]).run(10)
    bench.board.power_cycle()
    assert bench.run(20).changes("leds") == [(0, 5), (20, 6)]


def test_a_power_cycle_outlasts_a_tap(program):
    bench = Bench(program, press=["up@0"]).run(10)
    bench.board.power_cycle()
    assert bench.run(1).board.simulation["buttons"] == 0


def test_the_keyboard_sends_make_and_break_codes_of_set_2(program):
    bench = Bench(program, ps2=["a,up,enter"], type=["Z1@1s"]).run(1300)
    assert bench.keyboard_bytes() == ("1c f0 1c e0 75 e0 f0 75 5a f0 5a 12 1a f0 1a f0 12 16 f0 16")


def test_a_held_key_repeats_after_half_a_second(program):
    assert Bench(program, ps2=["space@0+650ms"]).run(900).keyboard_bytes() == "29 29 29 f0 29"


def test_the_keyboard_waits_while_the_clock_is_held_low_and_sends_a_cut_byte_again(program):
    bench = Bench(program, ps2=["a@1ms"]).run(1.3)
    bench.board.simulation["host_clock"] = 0
    bench.run(1).log.clear()
    assert bench.run(200).keyboard_bytes() == ""
    bench.board.simulation["host_clock"] = 1
    assert bench.run(1).run(50).keyboard_bytes() == "1c f0 1c"


def test_the_keyboard_answers_a_command(program):
    bench = Bench(program)
    pins, identify = bench.board.simulation, [0, 1, 0, 0, 1, 1, 1, 1, 0, 1]
    pins["host_data"] = 0
    for bit in [*identify, 1]:
        for level in (0, 1):
            while bench.run(0.01).board.simulation["ps2_clock_line"] != level:
                pass
            pins["host_data"] = bit
    bench.run(0.1).log.clear()
    bench.board.simulation.report_all()
    assert bench.run(20).keyboard_bytes() == "fa ab 83"


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("press", "BTNC", "uses only BTNU, BTNR, BTND or BTNL"),
        ("press", "btn", "say which"),
        ("press", "up@5", "must have a unit"),
        ("press", "up@99999s", "at most an hour"),
        ("press", "up@3f", "no port on VGA"),
        ("switch", "SW0=2", "from 0 to 1"),
        ("switch", "SW0=maybe", "a value must look like"),
        ("switch", "SW0@1s+2s", "held for a time"),
        ("ps2", "hyper", "a key must be like"),
        ("type", "é", "no key for"),
        pytest.param("send", "x" * 20_001, "at most 20,000", id="long"),
    ],
)
def test_bad_steps(program, kind, text, cause):
    with pytest.raises(InputError, match=cause):
        Bench(program, **{kind: [text]})
