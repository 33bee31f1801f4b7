"""The pins of the game, and of any other design for its boards. They follow the DE2."""

from amaranth.lib.wiring import Out

from tilewright.gateware.lib.memories import SRAM_PINS
from tilewright.gateware.pinout import (
    ARROW_BUTTONS,
    Pin,
    button,
    leds,
    serial_pins,
    signature_of,
    switches,
)

DIGITS, SEGMENTS_A_DIGIT = 8, 7
COLOUR_BITS = 4
BUTTONS = (*ARROW_BUTTONS, "btn_drop")
SWITCH_NAMES = ("hold", "drop", "pause", "reset")

_SRAM_MEANINGS = {
    "addr": "the SRAM's address",
    "dq_i": "its data bus, as read",
    "dq_o": "what to drive that bus with",
    "dq_oe": "high to drive it, as in: assign SRAM_DQ = sram_dq_oe ? sram_dq_o : 16'bz",
    "ce_n": "low to select the chip",
    "oe_n": "low to let it drive",
    "we_n": "low to write",
    "ub_n": "low for the upper byte",
    "lb_n": "low for the lower byte",
}
PINS = {
    "btn_up": button("rotates"),
    "btn_right": button("moves right"),
    "btn_down": button("moves down"),
    "btn_left": button("moves left"),
    "btn_drop": button("hard drop; may be tied low"),
    "sw": switches("each flip of 0: hold, 1: hard drop, 2: pause, 3: reset"),
    **serial_pins("idle"),
    **{
        f"vga_{name[0]}": Pin(Out(COLOUR_BITS), f"{name}, 0 while blanked")
        for name in ("red", "green", "blue")
    },
    "vga_hs_n": Pin(Out(1, init=1), "horizontal sync, active low"),
    "vga_vs_n": Pin(Out(1, init=1), "vertical sync, active low"),
    "vga_blank_n": Pin(Out(1, init=1), "low to blank the picture, for a DAC that wants it"),
    "hex_n": Pin(
        Out(DIGITS * SEGMENTS_A_DIGIT, init=2 ** (DIGITS * SEGMENTS_A_DIGIT) - 1),
        "low when lit: a to g of eight digits, from the right",
        "the score",
    ),
    "led": leds("0: playing, 1: paused, 2: game over"),
    **{f"sram_{name}": Pin(each, _SRAM_MEANINGS[name]) for name, each in SRAM_PINS.members.items()},
}
PORTS = signature_of(PINS)
