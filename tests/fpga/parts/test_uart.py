import random

import numpy as np
import pytest

from tilewright.fpga.parts.lib.terminal import Terminal
from tilewright.fpga.parts.uart import SerialListener, edges_of


def heard(edges, cycles_a_bit, step):
    listener, message = SerialListener(cycles_a_bit), b""
    for start in range(0, edges[-1][0] + round(11 * cycles_a_bit) + step, step):
        if batch := [edge for edge in edges if start <= edge[0] < start + step]:
            listener.watch(*np.array(batch).T)
        message += listener.take(start + step - 1)
    return message, listener.broken_frames


def test_a_frame_is_a_start_bit_then_the_lowest_bit_first_then_a_stop_bit():
    assert list(edges_of(b"A", 10)) == [(0, 0), (10, 1), (20, 0), (70, 1), (80, 0), (90, 1)]


@pytest.mark.parametrize("step", [3, 50, 10_000])
@pytest.mark.parametrize(("sent_at", "heard_at"), [(4, 4), (100, 96), (100, 104), (10.42, 10.42)])
def test_bytes_arrive_however_the_run_is_cut_up(sent_at, heard_at, step):
    message = random.Random(0).randbytes(12)
    assert heard(list(edges_of(message, sent_at)), heard_at, step) == (message, 0)


@pytest.mark.parametrize("step", [3, 50, 10_000])
def test_a_glitch_is_nothing_and_a_break_is_one_broken_frame(step):
    later = [(1000 + cycle, level) for cycle, level in edges_of(b"ok", 16)]
    assert heard([(5, 0), (8, 1), (100, 0), (900, 1), *later], 16, step) == (b"ok", 1)


def test_a_terminal_survives_any_bytes():
    terminal, chance = Terminal(), random.Random(0)
    pieces = [b"\x1b[", b"\x1b", b";", b"?", b"9", b"38", b"\xe4\xb8\xad", b"\xcc\x81", b"\xff"]
    for _ in range(3000):
        terminal.feed(b"".join(chance.choices([*pieces, bytes([chance.randrange(128)])] * 2, k=6)))
    assert all(0 <= column < 80 for _, column in terminal.cells())
    terminal.feed(b"\x07\x18\x1bcstill here")
    assert terminal.text == "still here"
