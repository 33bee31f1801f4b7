"""A development board: its oscillators, and which pin goes to which part."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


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
    """A board has any of these signals. Directions are the FPGA's.

    in:    buttons, switches, uart_rx
    out:   leds, uart_tx
           segments (a to g, then the point) and anodes (the rightmost first), if multiplexed
           digit0 (the rightmost), digit1 and so on, each a to g and maybe the point, if steady
           vga_red, vga_green, vga_blue, vga_hsync, vga_vsync; a DAC's vga_clock, vga_blank
           and vga_sync (on green, which is ignored)
           sram_address, sram_enable, sram_output_enable, sram_write, sram_lanes (the lower first)
    both:  sram_data, ps2_clock, ps2_data
    """

    name: str
    title: str
    device: str
    oscillators: Mapping[str, int]
    """The rate in Hz on each pin. The main one is first."""
    signals: Mapping[str, Signal]
    button_places: tuple[str, ...]
    """For each button: up, right, down, left, centre or reset."""
    aliases: tuple[str, ...] = ()
    other_parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The pins of what the real board has and the virtual one lacks."""
    fpga: Fpga | None = None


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


class Wiring(NamedTuple):
    """A design on a board."""

    pins: Mapping[str, PortBit]
    """Only the pins of oscillators and signals, and only ports that face the right way."""
    warnings: tuple[str, ...]
    pulled: Mapping[PortBit, int]
    """The level of each bit that the pin file gives a resistor."""
