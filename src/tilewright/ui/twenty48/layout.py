"""Where everything is, in the units of the design. Drawing and the mouse both read it."""

import pygame

from tilewright.render.canvas import Box
from tilewright.ui.widgets import Button

DESIGN = (1000, 720)
BOARD = Box(24, 72, 576, 576)
PANEL_LEFT, PANEL_WIDTH = 624, 352
FIGURES = [Box(PANEL_LEFT + 180 * (i % 2), 72 + 78 * (i // 2), 172, 70) for i in range(4)]
PLAYER = Box(PANEL_LEFT, 228, PANEL_WIDTH, 100)
HINT = Box(PANEL_LEFT, 498, PANEL_WIDTH, 150)
MENU = Box(0, 0, 500, 440).move_to(center=BOARD.center)


def _panel_button(slot: int, key: int, label: str) -> Button:
    box = Box(PANEL_LEFT + 180 * (slot % 2), 336 + 40 * (slot // 2), 172, 34)
    return Button(box, key, chr(key), label)


def _narrow_button(slot: int, key: int, label: str) -> Button:
    return Button(Box(PANEL_LEFT + 120 * slot, 456, 112, 34), key, chr(key), label)


OWN_PLAYER_BUTTON = _narrow_button(2, pygame.K_9, "Yours")
STRONGEST_BUTTON = _narrow_button(2, pygame.K_9, "Expert")
BUTTONS = [
    _panel_button(0, pygame.K_1, "Human"),
    _panel_button(1, pygame.K_2, "Minimax"),
    _panel_button(2, pygame.K_3, "Beam"),
    _panel_button(3, pygame.K_4, "MCTS"),
    _panel_button(4, pygame.K_7, "Expectimax"),
    _panel_button(5, pygame.K_8, "N-tuple"),
    _narrow_button(0, pygame.K_5, "Faster"),
    _narrow_button(1, pygame.K_6, "Slower"),
    Button(Box(268, 664, 152, 34), pygame.K_SPACE, "Space", "Pause"),
    Button(Box(426, 664, 96, 34), pygame.K_h, "H", "Hint"),
    Button(Box(528, 664, 104, 34), pygame.K_u, "U", "Undo"),
    Button(Box(638, 664, 142, 34), pygame.K_r, "R", "New game"),
    Button(Box(786, 664, 190, 34), pygame.K_m, "M", "Size and rules"),
]
REVIEW_BUTTON = Button(Box(212, 474, 200, 38), pygame.K_v, "V", "Review this game")
MOVE_KEYS = Button(Box(24, 664, 238, 34), pygame.K_UNKNOWN, "Arrows or WASD", "Move")
MENU_BUTTONS = [
    Button(Box(MENU.left + 28, MENU.bottom - 58, 216, 38), pygame.K_RETURN, "Enter", "Start"),
    Button(Box(MENU.right - 244, MENU.bottom - 58, 216, 38), pygame.K_ESCAPE, "Esc", "Cancel"),
]


def menu_row(row: int) -> Box:
    return Box(MENU.left + 28, MENU.top + 76 + 54 * row, MENU.width - 56, 46)


def menu_arrow(row: int, steps: int) -> Box:
    return Box(0, 0, 44, 38).move_to(center=(MENU.right - 150 + 96 * steps, menu_row(row).centery))
