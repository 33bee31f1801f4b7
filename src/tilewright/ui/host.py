"""A game's page, over which its menus and other pages open."""

import abc
from pathlib import Path
from typing import Any, TypeVar

from tilewright.app.play.activity import Activity
from tilewright.app.play.menus import Menu
from tilewright.app.play.session import GameSession
from tilewright.render.canvas import Canvas
from tilewright.ui import shell
from tilewright.ui.menus import MenuCard
from tilewright.ui.page import Page
from tilewright.ui.widgets import SPEED_KEYS

SessionT = TypeVar("SessionT", bound=GameSession[Any, Any])


class Host(Page[SessionT]):
    """The page of a session. `cover` shows the activity that the session has open, if any."""

    def __init__(self, session: SessionT) -> None:
        super().__init__(session)
        self.session = session
        self.cover: Page[Any] | None = None
        self._card: MenuCard | None = None

    @abc.abstractmethod
    def _page_for(self, activity: Activity) -> Page[Any]: ...

    def front(self) -> shell.Screen:
        activity = self.session.front()
        if activity is self.session:
            self.cover = None
        elif self.cover is None or self.cover.activity is not activity:
            self.cover = self._page_for(activity)
        return self.cover or self

    @property
    def menu(self) -> MenuCard | None:
        return self._card if self.session.menu.is_open else None

    def _open_menu(self, menu: Menu, own_key: int) -> None:
        self.session.open_menu(menu)
        self._card = MenuCard(menu, own_key, self.area, self._name_key)

    def _press_for_ai(self, key: int) -> None:
        """Acts on the digits, which choose a player and its speed."""
        players = {ord(digit): each.spec for digit, each in self.session.players.items()}
        if key in players:
            self.session.choose_player(players[key])
        elif key in SPEED_KEYS:
            self.session.change_speed(SPEED_KEYS[key])

    def drop(self, path: Path) -> None:
        self.session.open_file(path)

    def draw(self, canvas: Canvas, now: float) -> None:
        if self.menu:
            self.menu.draw(canvas, self.area)
