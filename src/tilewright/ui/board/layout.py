"""Where things are, in the units of the design."""

from typing import NamedTuple

import pygame

from tilewright.gateware.designs import Design
from tilewright.gateware.pinout import SWITCHES
from tilewright.gateware.twenty48.ports import DIGITS
from tilewright.render.canvas import Box

DESIGN, DESIGN_WITH_MONITOR = (1180, 640), (1290, 640)
CIRCUIT_BOARD = Box(20, 20, 560, 570)
CHIP = Box(66, 206, 164, 164)
DISPLAY = Box(66, 56, 312, 112)
SERIAL_SOCKET = Box(526, 84, 66, 56)
CABLE = Box(590, 106, 24, 12)
TERMINAL = Box(610, 20, 550, 570)
TERMINAL_TEXT = Box(626, 62, 518, 514)
MONITOR = Box(610, 20, 664, 530)
MONITOR_SCREEN = Box(622, 32, 640, 480)
MONITOR_FOOT = Box(822, 540, 240, 50)
SRAM = Box(66, 386, 164, 34)
FOOT_Y = 616


class Button(NamedTuple):
    box: Box
    key: int


def _button(across: int, down: int, key: int) -> Button:
    return Button(Box(374 + 78 * across, 258 + 74 * down, 54, 54), key)


BUTTONS = {
    "btn_up": _button(0, -1, pygame.K_UP),
    "btn_right": _button(1, 0, pygame.K_RIGHT),
    "btn_down": _button(0, 1, pygame.K_DOWN),
    "btn_left": _button(-1, 0, pygame.K_LEFT),
    # A board has one of these two.
    "btn_reset": _button(0, 0, pygame.K_HOME),
    "btn_drop": _button(0, 0, pygame.K_SPACE),
}
SWITCH_KEYS = [getattr(pygame, f"K_F{1 + number}") for number in range(SWITCHES)]


def switch(number: int) -> Box:
    """As on the Nexys3, switch 0 is on the right."""
    return Box(500 - 62 * number, 470, 30, 62)


def led(number: int) -> Box:
    return Box(switch(number).centerx - 9, 440, 18, 12)


def digit(place: int, digits: int = DIGITS) -> Box:
    """Counted from the left."""
    size = DIGITS / digits
    box = Box(0, 0, 48 * size, 84 * size)
    return box.move_to(left=DISPLAY.left + 12 + (10 + 72 * place) * size, centery=DISPLAY.centery)


def buttons_of(design: Design) -> dict[str, Button]:
    return {name: button for name, button in BUTTONS.items() if name in design.pins}


def size_for(design: Design) -> tuple[int, int]:
    return DESIGN_WITH_MONITOR if design.has_video else DESIGN
