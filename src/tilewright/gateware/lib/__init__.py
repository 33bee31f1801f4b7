"""Components that know nothing of any game, for use in your own designs.

All are in the `sync` domain, and data moves on Amaranth's streams.
"""

from tilewright.gateware.lib.debouncer import Debouncer
from tilewright.gateware.lib.generator import Picker, Xoshiro128
from tilewright.gateware.lib.seven_segment import SevenSegmentDriver, segments_of
from tilewright.gateware.lib.uart import UartReceiver, UartTransmitter
from tilewright.gateware.lib.vga import VgaTiming

__all__ = [
    "Debouncer",
    "Picker",
    "SevenSegmentDriver",
    "UartReceiver",
    "UartTransmitter",
    "VgaTiming",
    "Xoshiro128",
    "segments_of",
]
