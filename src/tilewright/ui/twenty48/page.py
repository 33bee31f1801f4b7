"""What the pages of 2048's window share: a layout, and the keys and swipes that move."""

from typing import NamedTuple

import pygame

from tilewright.render.canvas import Box
from tilewright.twenty48.rules import Move
from tilewright.ui.move_keys import ACROSS, DOWNWARDS, shown_move_keys
from tilewright.ui.page import ActivityT, Page
from tilewright.ui.widgets import Button, cells_of

MOVE_OF_KEY = {key: Move.RIGHT if step > 0 else Move.LEFT for key, step in ACROSS.items()}
MOVE_OF_KEY |= {key: Move.DOWN if step > 0 else Move.UP for key, step in DOWNWARDS.items()}
_SWIPE = 36


class Layout(NamedTuple):
    """Where everything is, in the units of the design. Drawing and the mouse both read it."""

    board: Box
    figures: list[Box]
    status: Box
    coach: Box
    coach_keys: list[Box]
    lesson: Box
    """It takes the place of the figures."""
    reasons: Box
    """Those of a hint, which cover the status and what else they need."""


WIDE = Layout(
    board=Box(24, 72, 576, 576),
    figures=cells_of(Box(624, 72, 352, 148), 2, 2),
    status=Box(624, 228, 352, 100),
    coach=Box(624, 336, 352, 186),
    coach_keys=cells_of(Box(624, 530, 352, 118), 2, 3),
    lesson=Box(624, 72, 352, 148),
    reasons=Box(624, 150, 352, 178),
)
TALL = Layout(
    board=Box(24, 150, 576, 576),
    figures=cells_of(Box(24, 72, 576, 70), 4, 1),
    status=Box(24, 944, 576, 100),
    coach=Box(24, 734, 392, 202),
    coach_keys=cells_of(Box(424, 734, 176, 202), 1, 6, gap=4),
    lesson=Box(24, 64, 576, 80),
    reasons=Box(24, 944, 576, 100),
)


def move_keys_button(label: str) -> Button:
    """Returns a button that names the keys that move, and does nothing when it is clicked."""
    return Button(f"Arrows, {shown_move_keys()}", label)


class BoardPage(Page[ActivityT]):
    """A page with a board. A swipe that starts off the buttons is the key of its direction."""

    @property
    def layout(self) -> Layout:
        return TALL if self.is_tall else WIDE

    def drag(self, point: tuple[float, float], now: float) -> None:
        across, down = pygame.Vector2(point) - (self._drag_start or point)
        if max(abs(across), abs(down)) >= _SWIPE:
            self._drag_start = None
            if abs(across) > abs(down):
                self.press(pygame.K_RIGHT if across > 0 else pygame.K_LEFT, now)
            else:
                self.press(pygame.K_DOWN if down > 0 else pygame.K_UP, now)
