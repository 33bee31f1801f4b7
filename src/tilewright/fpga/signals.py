"""The signals that a board's description may have. Reading one needs these, and no part."""

import itertools
from collections.abc import Container, Iterable
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.fpga.pinout import Board

_MOST_DIGITS = 16
_SEGMENT_NAMES = (*(f"segment {letter}" for letter in "abcdefg"), "the point")


class SignalKind(NamedTuple):
    """What a board's description may say of one of a part's signals."""

    direction: str
    """The direction as the FPGA sees it: input, output or inout."""
    noun: str
    """What messages call the signal."""
    widths: range = range(1, 2)
    has_polarity: bool = True
    """Whether a board may make the signal active low."""
    label_stem: str = ""
    """If each pin has a printed label, this begins the default ones."""
    bit_names: tuple[str, ...] = ()


ROWS = {
    "buttons": SignalKind("input", "button", range(1, 7), label_stem="BTN"),
    "switches": SignalKind("input", "switch", range(1, 33), label_stem="SW"),
    "leds": SignalKind("output", "LED", range(1, 33), label_stem="LED"),
}
UART = {
    "uart_rx": SignalKind("input", "the serial line into the FPGA", has_polarity=False),
    "uart_tx": SignalKind("output", "the serial line out of the FPGA", has_polarity=False),
}
PS2 = {
    "ps2_clock": SignalKind("inout", "the keyboard's clock", has_polarity=False),
    "ps2_data": SignalKind("inout", "the keyboard's data", has_polarity=False),
}
SRAM = {
    "sram_address": SignalKind("output", "the SRAM's address", range(1, 21), has_polarity=False),
    "sram_data": SignalKind("inout", "the SRAM's data", range(16, 17), has_polarity=False),
    "sram_enable": SignalKind("output", "the SRAM's chip enable"),
    "sram_output_enable": SignalKind("output", "the SRAM's output enable"),
    "sram_write": SignalKind("output", "the SRAM's write enable"),
    "sram_lanes": SignalKind("output", "the SRAM's byte enables", range(2, 3)),
}
MULTIPLEXED_DIGITS = {
    "segments": SignalKind("output", "the display", range(7, 9), bit_names=_SEGMENT_NAMES),
    "anodes": SignalKind("output", "the display's anodes", range(1, _MOST_DIGITS + 1)),
}
STEADY_DIGITS = {
    f"digit{number}": MULTIPLEXED_DIGITS["segments"]._replace(noun=f"digit {number}")
    for number in range(_MOST_DIGITS)
}
VGA = {
    "vga_red": SignalKind("output", "VGA red", range(1, 13), has_polarity=False),
    "vga_green": SignalKind("output", "VGA green", range(1, 13), has_polarity=False),
    "vga_blue": SignalKind("output", "VGA blue", range(1, 13), has_polarity=False),
    "vga_hsync": SignalKind("output", "VGA's horizontal sync", has_polarity=False),
    "vga_vsync": SignalKind("output", "VGA's vertical sync", has_polarity=False),
}
VIDEO_DAC = {
    "vga_clock": SignalKind("output", "the video DAC's clock"),
    "vga_blank": SignalKind("output", "the video DAC's blanking"),
    "vga_sync": SignalKind("output", "the video DAC's sync on green"),
}
SIGNALS = ROWS | UART | PS2 | SRAM | MULTIPLEXED_DIGITS | STEADY_DIGITS | VGA | VIDEO_DAC

# A board that has any signal of the first group needs all of the second.
_NEEDS: list[tuple[Iterable[str], Iterable[str]]] = [
    *((group, group) for group in (UART, PS2, SRAM, MULTIPLEXED_DIGITS, VGA)),
    *(([higher], [lower]) for lower, higher in itertools.pairwise(STEADY_DIGITS)),
    (VIDEO_DAC, VGA),
]


def check_signals(names: Container[str]) -> None:
    """Refuses a board that has only some of a part's signals, or two kinds of display."""
    for group, needed in _NEEDS:
        present = [name for name in group if name in names]
        if present and (missing := [name for name in needed if name not in names]):
            raise InputError(f"a board with {present[0]} needs {missing[0]} too")
    if "segments" in names and "digit0" in names:
        raise InputError("a board has either segments and anodes, or digit0 and so on, not both")


class Use(NamedTuple):
    """What one of a board's pins is for."""

    direction: str
    meaning: str
    """What is on the pin, such as "button BTNU"."""


def uses_of_pins(board: Board) -> dict[str, Use]:
    uses = {
        pin: Use("input", f"the {hz / 1e6:g} MHz oscillator")
        for pin, hz in board.oscillators.items()
    }
    for name, signal in board.signals.items():
        kind = SIGNALS[name]
        for bit, pin in enumerate(signal.pins):
            if signal.labels:
                meaning = f"{kind.noun} {signal.labels[bit]}"
            elif kind.bit_names:
                meaning = f"{kind.bit_names[bit]} of {kind.noun}"
            else:
                meaning = f"bit {bit} of {kind.noun}" if kind.widths[-1] > 1 else kind.noun
            uses[pin] = Use(kind.direction, meaning)
    return uses
