"""A screen that shows one activity, under a title and beside its buttons."""

import abc
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

import pygame

from tilewright.app.play.activity import Activity, FrontEnd
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui import shell
from tilewright.ui.move_keys import shown_key
from tilewright.ui.widgets import Button, cells_of, draw_button, key_at

ActivityT = TypeVar("ActivityT", bound=Activity)
PageT = TypeVar("PageT", bound="Page[Any]")
Window = contextlib.AbstractContextManager[tuple[PageT, Iterator[None]]]

WIDE_DESIGN, TALL_DESIGN = (1000, 720), (624, 1146)
MARGIN = 24
# Text that changes by itself, such as a notice at its end, can wait for a slow redraw.
_IDLE_REDRAW_SECONDS = 0.1


def desktop(warn: Callable[[str], None]) -> FrontEnd:
    return FrontEnd(warn, shell.clipboard, shell.copy)


class Page(shell.Screen, Generic[ActivityT]):
    moves_by_position = True
    has_tall_layout = True

    def __init__(self, activity: ActivityT) -> None:
        self.activity = activity
        self._drawn: object = None

    @property
    def is_open(self) -> bool:
        return self.activity.is_open

    @is_open.setter
    def is_open(self, is_open: bool) -> None:
        self.activity.is_open = is_open

    def own_design(self) -> tuple[int, int]:
        return TALL_DESIGN if self.is_tall and self.has_tall_layout else WIDE_DESIGN

    @property
    def area(self) -> Box:
        return Box((0, 0), self.own_design())

    @property
    def bottom_bar(self) -> Box:
        return Box(MARGIN, self.area.bottom - 56, self.area.width - 2 * MARGIN, 34)

    @property
    def bars(self) -> list[Box]:
        """The rows of buttons at the foot of the page, which are two if it is tall."""
        return cells_of(Box(MARGIN, 1052, 576, 76), 1, 2) if self.is_tall else [self.bottom_bar]

    @abc.abstractmethod
    def buttons(self) -> list[Button]: ...

    def _name_key(self, name: str) -> str:
        """Returns what to press for the command that has this key on QWERTY."""
        return shown_key(name) if self.moves_by_position else name

    def click(self, point: tuple[float, float], now: float) -> None:
        if key := key_at(self.buttons(), point):
            self.press(key, now)

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        self.activity.menu.move_selection(steps)

    def _moving_parts(self, now: float) -> object:
        """Returns a value that changes whenever the page must be drawn again at once."""
        return None

    def update(self, now: float) -> bool:
        self.activity.update(now)
        before, self._drawn = self._drawn, (self._moving_parts(now), now // _IDLE_REDRAW_SECONDS)
        return before != self._drawn

    def draw_frame(self, canvas: Canvas, name: str, caption: str) -> None:
        """Clears the canvas, and draws the title and the buttons."""
        canvas.clear(palette.BACKGROUND)
        right = self.area.right - MARGIN
        canvas.text("Tilewright", (MARGIN, 38), 42, palette.TEXT)
        canvas.text(name, (MARGIN + canvas.text_width("Tilewright ", 42), 38), 42, palette.ACCENT)
        room = right - MARGIN - canvas.text_width(f"Tilewright {name}  ", 42)
        canvas.text(caption, (right, 41), 22, palette.FAINT_TEXT, "right", most_width=room)
        for button in self.buttons():
            draw_button(canvas, button._replace(key_name=self._name_key(button.key_name)))


@contextlib.contextmanager
def window_for(
    title: str, icon: pygame.Surface, load: Callable[[], PageT]
) -> Iterator[tuple[PageT, Iterator[None]]]:
    """Opens a window and loads a page in it, and yields the page and its frames."""
    with shell.open_window(title, WIDE_DESIGN, icon) as window:
        page = shell.while_loading(window, WIDE_DESIGN, load)
        with contextlib.closing(page.activity):
            yield page, shell.frames(window, page, WIDE_DESIGN)
