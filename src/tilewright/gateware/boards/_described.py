"""Both games on any board that has a description."""

from collections.abc import Iterator, Sequence

from amaranth import Cat, ClockSignal, Const, Module, Value
from amaranth.build import Platform
from amaranth.lib import io, wiring

from tilewright.core.errors import InputError, explain
from tilewright.core.segment_font import SEGMENTS
from tilewright.fpga.boards.pin_uses import uses_of_pins
from tilewright.fpga.pinout import Board
from tilewright.gateware import blocks, twenty48
from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._platforms import platform_for
from tilewright.gateware.boards._wiring import (
    FEWEST_DIGITS,
    divide_to_pixel_clock,
    in_fewer_digits,
    latched_digits,
    multiplexed,
    steady_digits,
    wire_uart,
    wire_vga,
)
from tilewright.gateware.pinout import SWITCHES

# In the order of each game's buttons.
_PLACES = ("up", "right", "down", "left", "centre")
# What each of two buttons is, while a switch is down and while it is up.
_SHARED = (("btn_right", "btn_up"), ("btn_left", "btn_down"))


class DescribedBoard(FpgaBoard):
    def __init__(self, board: Board) -> None:
        assert board.fpga is not None
        self._board, self._fpga, self._signals = board, board.fpga, board.signals
        self.bitstream_suffix = board.fpga.bitstream_suffix
        self.programmer_options = board.fpga.programmer_options
        self.has_sram = self._width("sram_address") >= blocks.PORTS.members["sram_addr"].shape
        self._steady_digits = [name for name in self._signals if name.startswith("digit")]
        self._digit_count = self._width("anodes") or len(self._steady_digits)

        # The switches that no design reads stand in for buttons, from the highest down.
        spare = reversed(range(SWITCHES, self._width("switches")))
        self._places = [place for place in board.button_places if place in _PLACES]
        self._reset_switch = None if "centre" in self._places else next(spare, None)
        self._shift_switch = next(spare, None) if len(self._places) == len(_SHARED) else None

    def platform(self) -> Platform:
        try:
            return platform_for(self._board, self._fpga)
        except ValueError as error:
            cause = error if isinstance(error, InputError) else explain(error)
            raise InputError(f"board {self._board.name}: {cause}") from error

    def _width(self, name: str) -> int:
        return len(self._signals[name].pins) if name in self._signals else 0

    def _output(self, m: Module, platform: Platform, name: str, active_high: Value) -> None:
        """Drives a signal at the board's own polarity, if the board has it."""
        if signal := self._signals.get(name):
            self.drive(m, platform.request(name, dir="-"), active_high ^ signal.active_low_mask)

    def _wire_controls(
        self, m: Module, platform: Platform, design: wiring.Component, buttons: Sequence[str]
    ) -> None:
        if "uart_rx" in self._signals:
            wire_uart(m, platform, design)
        self._output(m, platform, "leds", design.led)
        switches = Const(0)
        if signal := self._signals.get("switches"):
            switches = self.read(m, platform.request("switches", dir="-")) ^ signal.active_low_mask
        m.d.comb += design.sw.eq(switches)
        if self._reset_switch is not None and "btn_reset" in buttons:
            m.d.comb += design.btn_reset.eq(switches[self._reset_switch])
        for at, place in enumerate(self._places):
            is_pressed = self.read(m, platform.request(f"button_{place}", dir="-"))
            if self._shift_switch is None:
                m.d.comb += getattr(design, buttons[_PLACES.index(place)]).eq(is_pressed)
                continue
            for level, port in enumerate(_SHARED[at]):
                is_chosen = switches[self._shift_switch] == level
                m.d.comb += getattr(design, port).eq(is_pressed & is_chosen)

    def _show_steadily(self, m: Module, platform: Platform, patterns: Value) -> None:
        for digit in range(len(self._steady_digits)):
            self._output(m, platform, f"digit{digit}", patterns.word_select(digit, SEGMENTS))

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._wire_controls(m, platform, design, twenty48.ports.BUTTONS)
        if self._digit_count < FEWEST_DIGITS:
            self._darken(m, platform)
        elif self._steady_digits:
            self._show_steadily(m, platform, Cat(latched_digits(m, design)))
        else:
            self._output(m, platform, "segments", ~design.seg_n)
            self._output(m, platform, "anodes", ~design.an_n)

    def _darken(self, m: Module, platform: Platform) -> None:
        for name in ("segments", "anodes", *self._steady_digits):
            self._output(m, platform, name, Const(0))

    def make_pixel_clock(self, m: Module, platform: Platform) -> int:
        return divide_to_pixel_clock(m, platform, "BUFG" if self._fpga.vendor == "xilinx" else None)

    def wire_blocks(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        if "vga_hsync" not in self._signals:
            raise InputError(f"Blocks needs VGA, and board {self._board.name} has none")
        self._wire_controls(m, platform, design, blocks.ports.BUTTONS)
        wire_vga(m, platform, design)
        # A DAC samples in the middle of each pixel.
        self._output(m, platform, "vga_clock", ~ClockSignal())
        self._output(m, platform, "vga_blank", ~design.vga_blank_n)
        # A DAC adds a pedestal to green unless this is held active.
        self._output(m, platform, "vga_sync", Const(1))
        self._wire_score(m, platform, design)
        if self.has_sram:
            self._wire_sram(m, platform, design)

    def _wire_score(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        if self._digit_count < FEWEST_DIGITS:
            self._darken(m, platform)
            return
        patterns = in_fewer_digits(m, steady_digits(design), self._digit_count)
        if self._steady_digits:
            self._show_steadily(m, platform, patterns)
        else:
            display = multiplexed(m, patterns)
            self._output(m, platform, "segments", display.segments)
            self._output(m, platform, "anodes", display.select)

    def _wire_sram(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._output(m, platform, "sram_address", design.sram_addr)
        self._output(m, platform, "sram_enable", ~design.sram_ce_n)
        self._output(m, platform, "sram_output_enable", ~design.sram_oe_n)
        self._output(m, platform, "sram_write", ~design.sram_we_n)
        self._output(m, platform, "sram_lanes", ~Cat(design.sram_lb_n, design.sram_ub_n))
        m.submodules.sram_dq = bus = io.Buffer("io", platform.request("sram_data", dir="-"))
        m.d.comb += [
            bus.o.eq(design.sram_dq_o),
            bus.oe.eq(design.sram_dq_oe),
            design.sram_dq_i.eq(bus.i),
        ]

    def _roles(self, buttons: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Yields pins, each with the buttons of the design that it works."""
        switches = self._signals.get("switches")
        for at, place in enumerate(self._places):
            pin = self._signals["buttons"].pins[self._board.button_places.index(place)]
            if switches and self._shift_switch is not None:
                label = switches.labels[self._shift_switch]
                yield pin, f"{_SHARED[at][0]}, or {_SHARED[at][1]} while {label} is up"
            else:
                yield pin, buttons[_PLACES.index(place)]
        if switches and self._reset_switch is not None and "btn_reset" in buttons:
            yield switches.pins[self._reset_switch], "btn_reset"

    def pin_notes(self, buttons: Sequence[str]) -> dict[str, str]:
        notes = {pin: use.meaning for pin, use in uses_of_pins(self._board).items()}
        return notes | {pin: f"{notes[pin]} is {role}" for pin, role in self._roles(buttons)}

    def remarks(self, buttons: Sequence[str]) -> list[str]:
        remarks, has_uart = [], "uart_rx" in self._signals
        if self._shift_switch is not None:
            notes = self.pin_notes(buttons)
            roles = "; ".join(notes[pin] for pin, _ in self._roles(buttons))
            remarks.append(f"The board has two buttons: {roles}.")
        elif missing := [place for place in _PLACES[:4] if place not in self._places]:
            advice = ": use the serial line" if has_uart else ""
            remarks.append(f"The board has no button for {', '.join(missing)}{advice}.")
        if has_uart:
            rx, tx = (self._signals[name].pins[0] for name in ("uart_rx", "uart_tx"))
            remarks += [
                f"The serial line needs an adapter on the {part}: its TX to {rx}, its RX to {tx}."
                for part, pins in self._board.other_parts.items()
                if rx in pins
            ]
        elif set(buttons) == set(twenty48.ports.BUTTONS):
            remarks.append("The board has no serial port, which 2048 needs for its screen.")
        if 0 < self._digit_count < FEWEST_DIGITS:
            remarks.append(f"The display stays dark, since it needs {FEWEST_DIGITS} digits.")
        return remarks
