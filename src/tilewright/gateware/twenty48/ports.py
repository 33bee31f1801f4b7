"""The pins of the game, and of any other design for its boards. They follow the Nexys3."""

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.seven_segment import SEGMENTS
from tilewright.twenty48.rules import Rules, Spawn, preset_of

DIGITS = 4
SWITCHES = 8
LEDS = 8
# The first four are in the order of `Move`.
BUTTONS = ("btn_up", "btn_right", "btn_down", "btn_left", "btn_reset")
CLOSEST_SWITCH, FURTHEST_SWITCH, LAB_SWITCH = range(3)

_PINS = {
    "btn_up": (In(1), "high while pressed", "moves up"),
    "btn_right": (In(1), "high while pressed", "moves right"),
    "btn_down": (In(1), "high while pressed", "moves down"),
    "btn_left": (In(1), "high while pressed", "moves left"),
    "btn_reset": (In(1), "high while pressed", "starts a new game"),
    "sw": (
        In(SWITCHES),
        "high when up",
        "0: closest, 1: furthest (neither or both: random), 2: lab rules",
    ),
    "rx": (In(1, init=1), "serial input, 8N1, high when idle", ""),
    "tx": (Out(1, init=1), "serial output, 8N1", "for a VT100 terminal"),
    "seg_n": (Out(SEGMENTS, init=0xFF), "low when lit: a to g, then the point", ""),
    "an_n": (Out(DIGITS, init=0xF), "low for the lit digit, from the right", ""),
    "led": (Out(LEDS), "high when lit", "0 to 2: this game's switches, 3: won, 4: lost"),
}
PORTS = wiring.Signature({name: member for name, (member, *_) in _PINS.items()})
MEANINGS = {name: meanings for name, (_, *meanings) in _PINS.items()}
"""On the board, and in the game."""


def switches_for(rules: Rules) -> int:
    return (
        (rules.spawn is Spawn.CLOSEST) << CLOSEST_SWITCH
        | (rules.spawn is Spawn.FURTHEST) << FURTHEST_SWITCH
        | (preset_of(rules) == "lab") << LAB_SWITCH
    )
