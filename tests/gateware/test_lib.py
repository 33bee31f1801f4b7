# amaranth: UnusedElaboratable=no
"""The reusable components, in Amaranth's simulator."""

import random

import pytest
from amaranth import Module
from amaranth.lib import wiring

from tests import reference
from tests.gateware.streams import receiver, sender, simulate, transform
from tilewright import InputError
from tilewright.gateware import lib
from tilewright.gateware.lib.decimal import DecimalWriter
from tilewright.gateware.timing import cycles_a_bit


def frame(byte, stop=1):
    return [0, *(byte >> bit & 1 for bit in range(8)), stop]


def trace(design, pin, levels, *watched):
    """The watched signals in each cycle, while `pin` follows `levels`."""
    rows = []

    async def bench(context):
        for level in levels:
            context.set(pin, level)
            rows.append((await context.tick().sample(*watched))[2:])

    simulate(design, bench)
    return rows


def received(line, period=16):
    uart = lib.UartReceiver(clock_hz=100 * period, baud=100)
    m = Module()
    m.submodules.uart = uart
    m.d.comb += uart.o.ready.eq(1)
    rows = trace(m, uart.rx, line + [1] * 3 * period, uart.o.valid, uart.o.payload, uart.error)
    return [byte for is_valid, byte, _ in rows if is_valid], sum(row[2] for row in rows)


def stretched(bits, cycles_a_bit):
    return [bits[int(cycle / cycles_a_bit)] for cycle in range(int(len(bits) * cycles_a_bit))]


@pytest.mark.parametrize("period", [4, 5, 16, 17])
def test_the_transmitter_holds_each_bit_for_exactly_its_time(period):
    uart = lib.UartTransmitter(clock_hz=100 * period, baud=100)
    message, line = b"\x00\xff\x55A", []

    async def listen(context):
        for _ in range(50 * period):
            line.append((await context.tick().sample(uart.tx))[2])

    simulate(uart, listen, background=[sender(uart.i, message)])
    for byte in message:
        start = line.index(0)
        assert line[start : start + 10 * period] == stretched(frame(byte), period)
        del line[: start + 10 * period]
    assert set(line) == {1}


@pytest.mark.parametrize(("period", "drift"), [(4, 1), (5, 1), (16, 0.97), (16, 1.03)])
def test_the_receiver_takes_frames_back_to_back_from_a_drifting_sender(period, drift):
    message = list(random.Random(0).randbytes(20))
    bits = [bit for byte in message for bit in frame(byte)]
    assert received(stretched(bits, period * drift), period) == (message, 0)


def test_the_receiver_drops_glitches_broken_frames_and_breaks():
    line = [0] * 5 + [1] * 40
    line += stretched([*frame(0x41, stop=0), 1, *[0] * 35, 1, *frame(0x42)], 16)
    assert received(line) == ([0x42], 2)


def test_the_receiver_keeps_a_byte_that_is_not_taken_and_reports_the_next():
    uart = lib.UartReceiver(clock_hz=400, baud=100)
    rows = trace(uart, uart.rx, stretched([*frame(7), *frame(9), 1], 4), uart.o.payload, uart.error)
    assert (rows[-1][0], sum(error for _, error in rows)) == (7, 1)


@pytest.mark.parametrize("cycles", [1, 2, 16, 17])
def test_one_press_however_it_bounces_and_however_long_it_is_held(cycles):
    button, chance, levels = lib.Debouncer(clock_hz=1000, debounce_ms=cycles), random.Random(3), []
    for level in [1, 0] * 5:
        for _ in range(chance.randint(0, 6) if cycles > 2 else 0):
            levels += [level] * chance.randint(1, cycles - 2) + [1 - level] * chance.randint(1, 9)
        levels += [level] * chance.choice((cycles + 4, 300))
    m = Module()
    m.submodules.button = button
    m.d.comb += button.presses.ready.eq(1)
    assert sum(is_valid for (is_valid,) in trace(m, button.i, levels, button.presses.valid)) == 5


def test_a_press_waits_until_it_is_taken():
    button = lib.Debouncer(clock_hz=1000, debounce_ms=4)
    rows = trace(button, button.i, [1] * 10 + [0] * 50, button.level, button.presses.valid)
    assert (rows.index((1, 1)), rows[-1]) == (4 + 2, (0, 1))


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1])
def test_the_generator_gives_the_reference_words(seed):
    generator, words, twin = lib.Xoshiro128(), [], reference.Xoshiro(seed)

    async def bench(context):
        await receiver(generator.o, 2, [])(context)
        await sender(generator.seed, [seed])(context)
        await receiver(generator.o, 30, words)(context)

    simulate(generator, bench)
    assert words == [twin.next() for _ in range(30)]
    assert seed or words[:3] == [0xDC92415F, 0x15375309, 0xAD2C35C3]


def test_the_generator_keeps_its_stated_times():
    generator, m = lib.Xoshiro128(), Module()
    m.submodules.generator = generator
    m.d.comb += generator.o.ready.eq(1)
    rows = trace(m, generator.seed.valid, [1] + [0] * 76, generator.o.valid)
    assert [cycle for cycle, (is_valid,) in enumerate(rows) if is_valid] == [67, 71, 75]


def test_the_picker_draws_as_the_software_does():
    m, picks, twin = Module(), [], reference.Xoshiro(0)
    m.submodules.generator = generator = lib.Xoshiro128()
    m.submodules.picker = picker = lib.Picker(width=4)
    wiring.connect(m, generator.o, picker.words)
    highest = list(range(16)) * 4
    simulate(m, sender(picker.highest, highest), receiver(picker.o, len(highest), picks))
    assert picks == [twin.pick(number + 1) for number in highest]


@pytest.mark.parametrize("active_low", [False, True])
def test_the_display_lights_one_digit_at_a_time_and_never_a_ghost(active_low):
    display = lib.SevenSegmentDriver(clock_hz=40_000, digits=3, active_low=active_low)
    patterns = [0x06, 0x5B, 0x4F]
    rows = trace(
        display,
        display.patterns.as_value(),
        [lib.segments_of("321")] * 360,
        display.select,
        display.segments,
    )
    rows = [(select ^ 7 * active_low, lit ^ 0xFF * active_low) for select, lit in rows]
    assert {row for row in rows if row[0]} == {(1 << at, lit) for at, lit in enumerate(patterns)}
    assert [sum(select == 1 << at for select, _ in rows) for at in range(3)] == [3 * 37] * 3


def test_numbers_are_written_in_decimal():
    numbers = [0, 7, 10, 2048, 1_000_000_000, 2**32 - 1, 3_999_999_990]
    text = "".join(f"{number} " for number in numbers)
    digits = transform(DecimalWriter(width=32), numbers, len(text) - len(numbers))
    assert "".join(f"{digit.value}{' ' * digit.is_last}" for digit in digits) == text


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: lib.UartReceiver(clock_hz=115_200), "at least 460,800 Hz"),
        (lambda: lib.UartTransmitter(clock_hz=520_000), "576,000 Hz would do"),
        (lambda: lib.Debouncer(clock_hz=0), "rate in Hz must be"),
        (lambda: lib.Debouncer(clock_hz=100, debounce_ms=-1), "debounce_ms must be"),
        (lambda: lib.Picker(width=33), "width must be"),
        (lambda: lib.segments_of("WIN"), "not 'W'"),
    ],
)
def test_impossible_parameters_are_named(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@pytest.mark.parametrize("sign", [-1, 1])
def test_a_clock_must_give_the_baud_to_within_a_fortieth(sign):
    """With both ends that far off, the tenth bit is sampled at its very edge."""
    assert cycles_a_bit(100_000 + sign * 2400, 10_000) == 10
    with pytest.raises(InputError, match=r"not 2\.6%; 100,000 Hz would do"):
        cycles_a_bit(100_000 + sign * 2600, 10_000)
