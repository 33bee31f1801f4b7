import numpy as np
import pytest

from tests.fpga.parts.benches import bare_bench, pin_log
from tilewright.fpga.parts.digits import Digits
from tilewright.gateware.lib import segments_of


def multiplexed(text, ticks_a_digit, now):
    digits = Digits(bench := bare_bench(1_000_000, segments=8, anodes=4))
    times = np.arange(0, 500_000, ticks_a_digit)
    lit = np.arange(len(times)) % 4
    digits.watch(pin_log(times, segments=segments_of(text) >> 8 * lit & 255, anodes=1 << lit))
    bench.now = now
    return digits.text


@pytest.mark.parametrize("text", ["2048", "512", "LoSt", "PLAY", "bE50", ""])
def test_a_display_reads_as_it_looks(text):
    assert multiplexed(text, 1000, now=500_000) == text


def test_a_display_that_is_scanned_too_slowly_flickers():
    assert multiplexed("2048", 50_000, now=490_000) == "4"


def test_the_ghost_of_the_digit_before_is_not_read():
    """The segments change a tenth of a digit's time after the anodes do."""
    digits = Digits(bench := bare_bench(1_000_000, segments=8, anodes=4))
    step = np.arange(5000)
    segments = segments_of("2048") >> 8 * ((step - 1) // 10 % 4) & 255
    digits.watch(pin_log(100 * step, segments=segments, anodes=1 << step // 10 % 4))
    bench.now = 500_000
    assert digits.text == "2048"
