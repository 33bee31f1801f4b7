"""What the screens of 2048's window share: a layout, and rows of buttons."""

import abc

import pygame

from tilewright.render import palette
from tilewright.render.canvas import Canvas
from tilewright.twenty48.rules import Move
from tilewright.ui import shell
from tilewright.ui.move_keys import shown_move_keys
from tilewright.ui.twenty48.layout import Layout, layout_for
from tilewright.ui.widgets import (
    Button,
    Key,
    buttons_in_rows,
    draw_button,
    draw_title,
    key_at,
    with_shown_keys,
)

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
    """For a bar. It names the keys that move, and a click on it does nothing."""
    return pygame.K_UNKNOWN, f"Arrows, {shown_move_keys()}", label


class Page(shell.Screen):
    moves_by_position = True

    @property
    def layout(self) -> Layout:
        return layout_for(self.is_tall)

    def own_design(self) -> tuple[int, int]:
        return self.layout.design

    @abc.abstractmethod
    def bar_keys(self) -> list[Key]: ...

    def buttons(self) -> list[Button]:
        return buttons_in_rows(self.layout.bars, self.bar_keys())

    def click(self, point: tuple[float, float], now: float) -> None:
        if key := key_at(self.buttons(), point):
            self.press(key, now)

    def update(self, now: float) -> bool:
        return False

    def draw_frame(self, canvas: Canvas, name: str, settings: str) -> None:
        canvas.clear(palette.BACKGROUND)
        draw_title(canvas, name, settings, self.layout.board.left, self.layout.status.right)
        for button in with_shown_keys(self.buttons()):
            draw_button(canvas, button)


class BoardPage(Page):
    """A drag or a swipe is the key of its direction. It may start anywhere but on a button."""

    _swipe_from: tuple[float, float] | None = None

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
