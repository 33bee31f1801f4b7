"""Pages, each of which shows one activity under a title and beside its buttons."""

import abc
import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

import pygame

from tilewright.app.play.activity import Activity, FrontEnd
from tilewright.app.play.menus import Menu
from tilewright.app.play.session import GameSession
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui import shell
from tilewright.ui.menus import MenuCard, RowList
from tilewright.ui.move_keys import shown_key
from tilewright.ui.widgets import Button, button_at, cells_of, draw_button

ActivityT = TypeVar("ActivityT", bound=Activity)
SessionT = TypeVar("SessionT", bound=GameSession[Any, Any])
PageT = TypeVar("PageT", bound="Page[Any]")
Window = contextlib.AbstractContextManager[tuple[PageT, Iterator[None]]]

WIDE_DESIGN, TALL_DESIGN = (1000, 720), (624, 1146)
MARGIN = 24
_SPEED_KEYS = {pygame.K_5: 1, pygame.K_6: -1}
# Text that changes by itself, such as a notice at its end, can wait for a slow redraw.
_IDLE_REDRAW_SECONDS = 0.1


def desktop(warn: Callable[[str], None]) -> FrontEnd:
    return FrontEnd(warn, shell.clipboard, shell.copy)


class Page(shell.Screen, Generic[ActivityT]):
    """The screen of an activity. Its `buttons` are also its map of keys."""

    moves_by_position = True
    has_tall_layout = True

    def __init__(self, activity: ActivityT) -> None:
        self.activity = activity
        self._drawn: object = None
        self._drag_start: tuple[float, float] | None = None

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

    def press(self, key: int, now: float) -> None:
        if button := next((each for each in self.buttons() if each.has_key(key)), None):
            button.run()
        else:
            self._press_other_key(key, now)

    def _press_other_key(self, key: int, now: float) -> None:
        """Acts on a key that has no button."""

    def click(self, point: tuple[float, float], now: float) -> None:
        if button := button_at(self.buttons(), point):
            button.run()
        self._drag_start = None if button else point

    def unclick(self, now: float) -> None:
        self._drag_start = None

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        self.activity.menu.move_selection(steps)

    def _moving_parts(self, now: float) -> object:
        """Returns a value that changes whenever the page must be drawn again at once."""
        return None

    def update(self, now: float) -> bool:
        self.activity.update(now)
        self.is_open = self.activity.is_open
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


class ListPage(Page[ActivityT]):
    """A page that shows its activity's menu as a list."""

    def __init__(self, activity: ActivityT) -> None:
        super().__init__(activity)
        self.list = RowList(activity.menu)

    def _press_other_key(self, key: int, now: float) -> None:
        self.list.press(key)


class Host(Page[SessionT]):
    """The page of a game. Its menus open on a card, and its dialogs on a `cover`."""

    cover: Page[Any] | None = None
    _card: MenuCard | None = None

    def __init__(self, session: SessionT, pages: Mapping[type, Callable[[Any], Page[Any]]]) -> None:
        super().__init__(session)
        self.session, self._pages = session, pages

    def front(self) -> shell.Screen:
        activity = self.session.front()
        if activity is self.session:
            self.cover = None
        elif self.cover is None or self.cover.activity is not activity:
            self.cover = self._pages[type(activity)](activity)
        return self.cover or self

    @property
    def menu(self) -> MenuCard | None:
        if not (menu := self.session.menu).is_open:
            return None
        # The session may have opened one by itself.
        if self._card is None or self._card.menu is not menu:
            self._card = MenuCard(menu, pygame.K_ESCAPE, self.area, self._name_key)
        return self._card

    def _open_menu(self, menu: Menu, own_key: int) -> None:
        self.session.open_menu(menu)
        self._card = MenuCard(menu, own_key, self.area, self._name_key)

    def _press_other_key(self, key: int, now: float) -> None:
        """Acts on the digits, which choose a player and its speed."""
        players = {ord(digit): each.spec for digit, each in self.session.players.items()}
        if key in players:
            self.session.choose_player(players[key])
        elif key in _SPEED_KEYS:
            self.session.change_speed(_SPEED_KEYS[key])

    def click(self, point: tuple[float, float], now: float) -> None:
        if self.menu:
            self.menu.click(point)
        else:
            super().click(point, now)

    def drop(self, path: Path) -> None:
        self.session.open_file(path)

    def draw(self, canvas: Canvas, now: float) -> None:
        if self.menu:
            self.menu.draw(canvas, self.area)


@contextlib.contextmanager
def window_for(
    title: str, icon: pygame.Surface, load: Callable[[], PageT]
) -> Iterator[tuple[PageT, Iterator[None]]]:
    """Opens a window and loads a page in it, and yields the page and its frames."""
    with shell.open_window(title, WIDE_DESIGN, icon) as window:
        page = shell.while_loading(window, WIDE_DESIGN, load)
        with contextlib.closing(page.activity):
            yield page, shell.frames(window, page, WIDE_DESIGN)
