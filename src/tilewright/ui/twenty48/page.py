"""What the pages of 2048's window share: a layout, bars of buttons, and swipes."""

import abc

import pygame

from tilewright.twenty48.rules import Move
from tilewright.ui.move_keys import shown_move_keys
from tilewright.ui.page import ActivityT, Page
from tilewright.ui.twenty48.layout import TALL, WIDE, Layout
from tilewright.ui.widgets import Button, Key, buttons_in, key_at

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


def move_key(label: str) -> Key:
    """Returns a button that names the keys that move, and does nothing when it is clicked."""
    return pygame.K_UNKNOWN, f"Arrows, {shown_move_keys()}", label


class BoardPage(Page[ActivityT]):
    """A page with a board. A swipe that starts off the buttons is the key of its direction."""

    _swipe_from: tuple[float, float] | None = None

    @property
    def layout(self) -> Layout:
        return TALL if self.is_tall else WIDE

    @abc.abstractmethod
    def bar_keys(self) -> list[Key]: ...

    def buttons(self) -> list[Button]:
        return buttons_in(self.layout.bars, self.bar_keys())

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
