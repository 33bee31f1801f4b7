"""Timed steps on buttons, switches and the serial line, of a design that only shows its pins."""

import pytest

from tests.fpga.parts.benches import Played
from tilewright import InputError


def test_presses_come_at_their_times_by_any_of_their_names():
    bench = Played(press=["btnu@10ms+5ms, LEFT @ 0.2 s", "btn[2]@.5s+1ms;down"]).run(1000)
    assert bench.changes("btn") == [
        *((10, 1), (15, 0), (200, 8), (300, 0)),
        *((500, 2), (501, 0), (701, 4), (801, 0)),
    ]


def test_switches_are_set_one_by_one_or_as_a_number():
    bench = Played(switch=["SW1", "level=4'b1100@5ms,sw2=off@9ms", "0x3@20ms"]).run(60)
    assert bench.changes("leds") == [(0, 2), (5, 12), (9, 8), (20, 3)]
    assert bench.board.leds.brightness()[:4].tolist() == [1, 1, 0, 0]


def test_a_light_is_as_bright_as_its_share_of_the_time():
    board = Played(switch=["SW0=1@10ms,SW0=0@18ms"]).run(32).board
    assert board.leds.brightness()[0] == pytest.approx(0.25, abs=0.01)


def test_buttons_bounce_alike_each_time_unless_the_board_filters_them():
    def edges(name):
        bench = Played(name, bounce_ms=1, press=["up,up,up"]).run(700)
        return [row["time"] for row in bench.log[1:]]

    assert edges("basys3") == edges("basys3")
    assert (len(edges("basys3")) > 6, len(edges("de2"))) == (True, 6)


def test_text_goes_round_the_serial_line():
    received, bench = bytearray(), Played(send=[r"a,b@c\x00\r", "é\\@1@1s"])
    bench.board.uart.on_bytes.append(received.extend)
    assert bench.run(1100).script.pending == []
    assert received == "a,b@c\0\ré@1".encode()


def test_a_power_cycle_keeps_the_switches_and_the_time():
    bench = Played(switch=["5", "6@20ms"]).run(10)
    bench.board.power_cycle()
    assert bench.run(20).changes("leds") == [(0, 5), (20, 6)]


def test_a_power_cycle_outlasts_a_tap():
    bench = Played(press=["up@0"]).run(10)
    bench.board.power_cycle()
    assert bench.run(1).board.simulation["btn"] == 0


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
def test_bad_steps(kind, text, cause):
    with pytest.raises(InputError, match=cause):
        Played(**{kind: [text]})
