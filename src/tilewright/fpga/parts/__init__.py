"""What a board wires to the FPGA's pins. Each part is one file, and a subclass of `Part`."""

from tilewright.fpga.parts.buttons import Buttons
from tilewright.fpga.parts.digits import Digits
from tilewright.fpga.parts.keyboard import Keyboard
from tilewright.fpga.parts.leds import Leds
from tilewright.fpga.parts.lib.part import Part
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.parts.monitor import Monitor
from tilewright.fpga.parts.speaker import Speaker
from tilewright.fpga.parts.sram import Sram
from tilewright.fpga.parts.switches import Switches
from tilewright.fpga.parts.uart import Uart
from tilewright.fpga.parts.video_dac import VideoDac

PARTS: tuple[type[Part], ...] = (
    Buttons,
    Switches,
    Uart,
    Keyboard,
    Sram,
    Speaker,
    Leds,
    Digits,
    Monitor,
    VideoDac,
)
"""Every part. One that builds on another, as the DAC does on the monitor, comes after it."""

SIGNALS = {name: kind for part in PARTS for name, kind in part.signals.items()}
"""The signals that a board's description may have."""
STEPS = {name: kind for part in PARTS for name, kind in part.steps.items()}
"""The kinds of step that a script may have."""


def connect_parts(pins: Pins) -> None:
    """Adds to a design's circuit each part on which it has a port."""
    used = [part for part in PARTS if part.is_used(pins.board, pins.ports)]
    for part in used:
        part.drive_pins(pins)
    pins.finish_driving()
    for part in used:
        part.read_pins(pins)
