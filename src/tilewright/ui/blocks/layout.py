"""Where everything is, in the units of the design. Drawing and the mouse both read it."""

import pygame

from tilewright.render.canvas import Box
from tilewright.ui.widgets import Button

DESIGN = (1000, 720)
FIELD = Box(204, 62, 304, 636)
PLAY_AREA = Box(24, 110, 656, 580)
HOLD = Box(24, 116, 160, 110)
FIGURES = [Box(24, 394 + 78 * row, 160, 70) for row in range(4)]
FEAT_TOP = 262
NEXT = Box(528, 116, 152, 110)
NEXT_PITCH = 72
PANEL_LEFT = 700
PLAYER = Box(PANEL_LEFT, 116, 276, 100)


def slot(number: int) -> Box:
    return Box(PANEL_LEFT + 141 * (number % 2), 224 + 40 * (number // 2), 135, 34)


def wide_slot(row: int) -> Box:
    return slot(2 * row).union(slot(2 * row + 1))


OWN_PLAYER_BUTTON = Button(wide_slot(4), pygame.K_9, "9", "Yours")
AI_BUTTONS = [
    Button(slot(number), ord(str(number + 1)), str(number + 1), label)
    for number, label in enumerate(("Human", "Dellacherie", "BCTS", "Tuned", "Faster", "Slower"))
] + [Button(wide_slot(3), pygame.K_7, "7", "Auto: the strongest")]
ACTION_BUTTONS = {
    "left": (slot(10), "Left"),
    "right": (slot(11), "Right"),
    "soft_drop": (slot(12), "Down"),
    "hard_drop": (slot(13), "Drop"),
    "anticlockwise": (slot(14), "Turn left"),
    "clockwise": (slot(15), "Turn right"),
    "hold": (slot(16), "Hold"),
    "hint": (slot(17), "Hints"),
    "pause": (slot(20), "Pause"),
    "new_game": (slot(21), "New game"),
    "other_rules": (slot(22), "Other rules"),
    "close": (slot(23), "Close"),
}
