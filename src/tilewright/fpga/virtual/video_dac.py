"""Why a board's video DAC, such as the DE boards' ADV7123, gives the monitor nothing to show."""

import enum
from collections.abc import Container

from tilewright.fpga.pinout import Board


class DacFault(enum.IntEnum):
    """A value of the signal `vga_dac`."""

    NONE = 0
    NO_CLOCK = 1
    """Its clock stands still, or rises less often than a line begins."""
    BLANKED = 2
    """It has been blanked ever since power-up."""


def explain_fault(fault: DacFault, board: Board, used_pins: Container[str]) -> str:
    """Says what is wrong, and what to do about it."""
    signal = board.signals["vga_clock" if fault == DacFault.NO_CLOCK else "vga_blank"]
    pin, level = signal.pins[0], "high" if signal.is_active_low else "low"
    if fault == DacFault.NO_CLOCK:
        cause = (
            f"pin {pin} hardly moves, if at all" if pin in used_pins else f"no port is on pin {pin}"
        )
        return f"the video DAC has no clock, since {cause}; put the pixel clock on it (VGA_CLK)"
    cause = f"pin {pin} is never {level}" if pin in used_pins else f"no port is on pin {pin}"
    return (
        f"the video DAC is blanked, since {cause}; hold it {level} within the picture (VGA_BLANK)"
    )
