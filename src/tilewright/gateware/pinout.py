"""The ports that a game shares with any other design for its boards."""

from collections.abc import Mapping
from typing import NamedTuple

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

SWITCHES = 8
LEDS = 8
# In the order of 2048's moves.
ARROW_BUTTONS = ("btn_up", "btn_right", "btn_down", "btn_left")


class Pin(NamedTuple):
    member: wiring.Member
    meaning: str
    in_the_game: str = ""


def button(in_the_game: str) -> Pin:
    return Pin(In(1), "high while pressed", in_the_game)


def switches(in_the_game: str) -> Pin:
    return Pin(In(SWITCHES), "high when up", in_the_game)


def leds(in_the_game: str) -> Pin:
    return Pin(Out(LEDS), "high when lit", in_the_game)


def serial_pins(tx_in_the_game: str) -> dict[str, Pin]:
    return {
        "rx": Pin(In(1, init=1), "serial input, 8N1, high when idle"),
        "tx": Pin(Out(1, init=1), "serial output, 8N1", tx_in_the_game),
    }


def signature_of(pins: Mapping[str, Pin]) -> wiring.Signature:
    return wiring.Signature({name: pin.member for name, pin in pins.items()})
