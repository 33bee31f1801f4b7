"""What the pages of 2048's window share: a layout, and the keys and swipes that move."""

from typing import NamedTuple

import pygame

from tilewright.render.canvas import Box
from tilewright.twenty48.rules import Move
from tilewright.ui.move_keys import shown_move_keys
from tilewright.ui.page import ActivityT, Page
from tilewright.ui.widgets import Key, cells_of, key_at

MOVE_OF_KEY = {
    pygame.K_UP: Move.UP,
    pygame.K_w: Move.UP,
    pygame.K_RIGHT: Move.RIGHT,
    pygame.K_d: Move.RIGHT,
    pygame.K_DOWN: Move.DOWN,
    pygame.K_s: Move.DOWN,
    pygame.K_LEFT: Move.LEFT,
    pygame.K_a: Move.LEFT,
}
_SWIPE = 36


class Layout(NamedTuple):
    """Where everything is, in the units of the design. Drawing and the mouse both read it."""

    board: Box
    figures: list[Box]
    status: Box
    coach: Box
    coach_keys: list[Box]


WIDE = Layout(
    board=Box(24, 72, 576, 576),
    figures=cells_of(Box(624, 72, 352, 148), 2, 2),
    status=Box(624, 228, 352, 100),
    coach=Box(624, 336, 352, 186),
    coach_keys=cells_of(Box(624, 530, 352, 118), 2, 3),
)
TALL = Layout(
    board=Box(24, 150, 576, 576),
    figures=cells_of(Box(24, 72, 576, 70), 4, 1),
    status=Box(24, 944, 576, 100),
    coach=Box(24, 734, 392, 202),
    coach_keys=cells_of(Box(424, 734, 176, 202), 1, 6, gap=4),
)


def move_key(label: str) -> Key:
    """Returns a button that names the keys that move, and does nothing when it is clicked."""
    return pygame.K_UNKNOWN, f"Arrows, {shown_move_keys()}", label


class BoardPage(Page[ActivityT]):
    """A page with a board. A swipe that starts off the buttons is the key of its direction."""

    _swipe_from: tuple[float, float] | None = None

    @property
    def layout(self) -> Layout:
        return TALL if self.is_tall else WIDE

    def click(self, point: tuple[float, float], now: float) -> None:
        self._swipe_from = None if key_at(self.buttons(), point) else point
        super().click(point, now)

    def drag(self, point: tuple[float, float], now: float) -> None:
        if self._swipe_from is not None:
            across, down = point[0] - self._swipe_from[0], point[1] - self._swipe_from[1]
            if max(abs(across), abs(down)) >= _SWIPE:
                self._swipe_from = None
                if abs(across) > abs(down):
                    self.press(pygame.K_RIGHT if across > 0 else pygame.K_LEFT, now)
                else:
                    self.press(pygame.K_DOWN if down > 0 else pygame.K_UP, now)

    def unclick(self, now: float) -> None:
        self._swipe_from = None
