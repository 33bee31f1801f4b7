"""Where things are, in the units of the design."""

from typing import NamedTuple

import pygame

from tilewright.gateware.twenty48.ports import DIGITS, SWITCHES
from tilewright.render.canvas import Box

DESIGN = (1180, 640)
CIRCUIT_BOARD = Box(20, 20, 560, 570)
CHIP = Box(66, 206, 164, 164)
DISPLAY = Box(66, 56, 312, 112)
SERIAL_SOCKET = Box(526, 84, 66, 56)
CABLE = Box(590, 106, 24, 12)
TERMINAL = Box(610, 20, 550, 570)
TERMINAL_TEXT = Box(626, 62, 518, 514)
FOOT_Y = 616


class Button(NamedTuple):
    box: Box
    key: int
    label: str


def _button(across: int, down: int, key: int, label: str) -> Button:
    return Button(Box(374 + 78 * across, 258 + 74 * down, 54, 54), key, label)


BUTTONS = {
    "btn_up": _button(0, -1, pygame.K_UP, "up"),
    "btn_right": _button(1, 0, pygame.K_RIGHT, "right"),
    "btn_down": _button(0, 1, pygame.K_DOWN, "down"),
    "btn_left": _button(-1, 0, pygame.K_LEFT, "left"),
    "btn_reset": _button(0, 0, pygame.K_HOME, "reset"),
}
SWITCH_KEYS = [getattr(pygame, f"K_F{1 + number}") for number in range(SWITCHES)]


def switch(number: int) -> Box:
    """As on the Nexys3, switch 0 is on the right."""
    return Box(500 - 62 * number, 470, 30, 62)


def led(number: int) -> Box:
    return Box(switch(number).centerx - 9, 440, 18, 12)


def digit(place: int) -> Box:
    """Counted from the left."""
    pitch = (DISPLAY.width - 24) / DIGITS
    return Box(DISPLAY.left + 22 + pitch * place, DISPLAY.top + 14, 48, 84)
