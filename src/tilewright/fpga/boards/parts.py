"""The signals that a board may have."""

from collections.abc import Set
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.fpga.pinout import Board

MOST_DIGITS = 16
_SEGMENT_NAMES = (*(f"segment {letter}" for letter in "abcdefg"), "the point")


class Part(NamedTuple):
    """A kind of signal: its direction, how many pins it may have, and what messages call it."""

    direction: str
    """The FPGA's: input, output or inout."""
    widths: range
    noun: str
    label_stem: str = ""


def _wire(direction: str, noun: str) -> Part:
    return Part(direction, range(1, 2), noun)


PARTS = {
    "buttons": Part("input", range(1, 7), "button", "BTN"),
    "switches": Part("input", range(1, 33), "switch", "SW"),
    "leds": Part("output", range(1, 33), "LED", "LED"),
    "segments": Part("output", range(7, 9), "the display"),
    "anodes": Part("output", range(1, MOST_DIGITS + 1), "the display's anodes"),
    **{f"digit{n}": Part("output", range(7, 9), f"digit {n}") for n in range(MOST_DIGITS)},
    "uart_rx": _wire("input", "the serial line into the FPGA"),
    "uart_tx": _wire("output", "the serial line out of the FPGA"),
    "ps2_clock": _wire("inout", "the keyboard's clock"),
    "ps2_data": _wire("inout", "the keyboard's data"),
    **{f"vga_{c}": Part("output", range(1, 13), f"VGA {c}") for c in ("red", "green", "blue")},
    "vga_hsync": _wire("output", "VGA's horizontal sync"),
    "vga_vsync": _wire("output", "VGA's vertical sync"),
    "vga_clock": _wire("output", "the video DAC's clock"),
    "vga_blank": _wire("output", "the video DAC's blanking"),
    "vga_sync": _wire("output", "the video DAC's sync on green"),
    "sram_address": Part("output", range(1, 21), "the SRAM's address"),
    "sram_data": Part("inout", range(16, 17), "the SRAM's data"),
    "sram_enable": _wire("output", "the SRAM's chip enable"),
    "sram_output_enable": _wire("output", "the SRAM's output enable"),
    "sram_write": _wire("output", "the SRAM's write enable"),
    "sram_lanes": Part("output", range(2, 3), "the SRAM's byte enables"),
}
UART = ("uart_rx", "uart_tx")
VGA = ("vga_red", "vga_green", "vga_blue", "vga_hsync", "vga_vsync")
# These carry their levels as they are.
WITHOUT_POLARITY = (*UART, *VGA, "ps2_clock", "ps2_data", "sram_address", "sram_data")
# A board with any signal on the left needs all on the right.
_NEEDS = (
    (("segments", "anodes"),) * 2,
    (UART, UART),
    (("ps2_clock", "ps2_data"),) * 2,
    ([name for name in PARTS if name.startswith("sram_")],) * 2,
    ([name for name in PARTS if name.startswith("vga_")], VGA),
    *(([f"digit{n + 1}"], [f"digit{n}"]) for n in range(MOST_DIGITS - 1)),
)


def check_complete(names: Set[str]) -> None:
    for group, needed in _NEEDS:
        present = [name for name in group if name in names]
        if present and (missing := [name for name in needed if name not in names]):
            raise InputError(f"a board with {present[0]} needs {missing[0]} too")
    if {"segments", "digit0"} <= names:
        raise InputError("a board has either segments and anodes, or digit0 and so on, not both")


class Use(NamedTuple):
    """What a board connects to one pin."""

    direction: str
    meaning: str
    """Such as "button BTNU"."""


def uses_of_pins(board: Board) -> dict[str, Use]:
    uses = {
        pin: Use("input", f"the {hz / 1e6:g} MHz oscillator")
        for pin, hz in board.oscillators.items()
    }
    for name, signal in board.signals.items():
        direction, widths, noun, _ = PARTS[name]
        for bit, pin in enumerate(signal.pins):
            if signal.labels:
                meaning = f"{noun} {signal.labels[bit]}"
            elif name == "segments" or name.startswith("digit"):
                meaning = f"{_SEGMENT_NAMES[bit]} of {noun}"
            else:
                meaning = f"bit {bit} of {noun}" if widths[-1] > 1 else noun
            uses[pin] = Use(direction, meaning)
    return uses
