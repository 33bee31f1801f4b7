"""Plain values: which of a board's pins goes to which part, and which port is on each pin."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

LOWEST_HZ, HIGHEST_HZ = 1_000, 1_000_000_000
"""The limits of an oscillator's rate."""
PLACES = ("up", "right", "down", "left", "centre", "reset")
"""Where a button may be."""


class Fatal(str):
    """A warning of something that a vendor's tool would refuse."""


class Signal(NamedTuple):
    """The pins of one part, the lowest bit first."""

    pins: tuple[str, ...]
    is_active_low: bool = False
    labels: tuple[str, ...] = ()
    """What is printed beside each button, switch or LED."""
    opposite_pins: tuple[str, ...] = ()
    """Those of the other polarity, such as a CPU reset among active-high buttons."""
    is_debounced: bool = False
    """Whether the board has a filter between each of these buttons and its pin."""

    @property
    def active_low_mask(self) -> int:
        """A bit for each pin that is active low."""
        flags = (self.is_active_low != (pin in self.opposite_pins) for pin in self.pins)
        return sum(flag << bit for bit, flag in enumerate(flags))


class Fpga(NamedTuple):
    """The chip, and what its vendor's tools need to build for it."""

    vendor: str
    """xilinx or altera"""
    chip: str
    package: str
    speed: str
    io_standards: Mapping[str, str]
    """For each pin of an oscillator or a signal."""
    settings: tuple[str, ...]
    """The lines as written. Only what `tool_settings` makes of them may reach a tool."""
    bitstream_suffix: str
    programmer_options: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Board:
    """A board's description. Each part in `fpga/parts` says which signals it may have."""

    name: str
    title: str
    device: str
    vendor: str = ""
    """xilinx or altera, if it is known to be either."""
    oscillators: Mapping[str, int]
    """The rate in Hz on each pin. The main one is first."""
    signals: Mapping[str, Signal]
    button_places: tuple[str, ...]
    """For each button: one of `PLACES`, or the key that presses it."""
    aliases: tuple[str, ...] = ()
    other_parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The pins of what the real board has and the virtual one lacks."""
    fpga: Fpga | None = None

    @property
    def clock_hz(self) -> int:
        """The rate of the main oscillator."""
        return next(iter(self.oscillators.values()))

    def pins_of(self, signal: str) -> tuple[str, ...]:
        """Returns a signal's pins, or none if the board lacks it."""
        return self.signals[signal].pins if signal in self.signals else ()

    def has_port_on(self, signal: str, used_pins: Container[str]) -> bool:
        return any(pin in used_pins for pin in self.pins_of(signal))


class PortBit(NamedTuple):
    port: str
    bit: int
    """Counted from the port's lowest bit, whatever its declared range."""


class Port(NamedTuple):
    """Of a design's top module."""

    direction: str
    """input, output or inout"""
    indices: tuple[int, ...]
    """The declared index of each bit, the lowest bit first."""


class PortUse(NamedTuple):
    """What a design does with a port."""

    direction: str
    """input, output or inout, as it is used and not as it is declared. It is empty if unused."""
    varies: bool = True
    """Whether the design drives it with more than a constant."""
    clocked: int = 0
    """The number of registers and PLLs that it clocks."""
    press_votes: int = 0
    """Above 0 if more happens while it is high than while it is low, and below 0 if less does."""
    reset_votes: int = 0
    """Above 0 if it resets registers while it is high, and below 0 if it does so while low."""


class Wiring(NamedTuple):
    """A design on a board."""

    pins: Mapping[str, PortBit]
    """Only the pins of oscillators and signals, and only ports that face the right way."""
    warnings: tuple[str, ...]
    pulled: Mapping[PortBit, int]
    """The level of each bit that the pin file gives a resistor."""
