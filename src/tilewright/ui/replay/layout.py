"""Where everything is, in the units of the design. Drawing and the mouse both read it."""

import pygame

from tilewright.render.canvas import Box
from tilewright.ui.widgets import Button

DESIGN = (1000, 720)
PICTURE = Box(24, 72, 576, 500)
SCRUBBER = Box(24, 584, 952, 68)
TRACK = SCRUBBER.inflate(-28, -16)
PANEL_LEFT, PANEL_WIDTH = 624, 352
FIGURES = [Box(PANEL_LEFT + 180 * (i % 2), 72 + 78 * (i // 2), 172, 70) for i in range(4)]
VALUES = Box(PANEL_LEFT, 150, PANEL_WIDTH, 150)
VERDICT = Box(PANEL_LEFT, 308, PANEL_WIDTH, 62)
SUMMARY = Box(PANEL_LEFT, 378, PANEL_WIDTH, 152)
WORST = [Box(PANEL_LEFT + 8, 412 + 28 * row, PANEL_WIDTH - 16, 26) for row in range(4)]

REVIEW_BUTTONS = [
    Button(Box(PANEL_LEFT, 538, 112, 34), pygame.K_p, "P", "Previous"),
    Button(Box(PANEL_LEFT + 120, 538, 112, 34), pygame.K_n, "N", "Next"),
    Button(Box(PANEL_LEFT + 240, 538, 112, 34), pygame.K_l, "L", "Lost at"),
]
BUTTONS = [
    Button(Box(24, 664, 112, 34), pygame.K_LEFT, "Left", "Back"),
    Button(Box(142, 664, 108, 34), pygame.K_RIGHT, "Right", "On"),
    Button(Box(256, 664, 124, 34), pygame.K_SPACE, "Space", "Play"),
    Button(Box(386, 664, 104, 34), pygame.K_5, "5", "Faster"),
    Button(Box(496, 664, 108, 34), pygame.K_6, "6", "Slower"),
    Button(Box(610, 664, 140, 34), pygame.K_t, "T", "Take over"),
    Button(Box(756, 664, 88, 34), pygame.K_g, "G", "GIF"),
    Button(Box(850, 664, 126, 34), pygame.K_ESCAPE, "Esc", "Close"),
]
