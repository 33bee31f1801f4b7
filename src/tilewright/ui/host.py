"""A game's screen, over which menus and other screens open."""

import abc
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from tilewright.app.background import in_background
from tilewright.core.errors import InputError
from tilewright.ui import shell
from tilewright.ui.menus import Menu
from tilewright.ui.session import GameSession

T = TypeVar("T")


class Host(shell.Screen):
    """`cover` is another screen that has the window for now."""

    session: GameSession[Any]
    cover: shell.Screen | None = None
    menu: Menu | None = None
    _loading: tuple[Future[Any], Callable[[Any], None]] | None = None

    @abc.abstractmethod
    def _come_back(self) -> None:
        """From under a cover."""

    def _cover_with(self, screen: shell.Screen, afterwards: Callable[[], None]) -> None:
        self.session.ledger.save()
        self.cover, self._after_cover, self.menu = screen, afterwards, None

    def front(self) -> shell.Screen:
        if self.cover is not None and not self.cover.is_open:
            self.close()
            self._come_back()
            self._after_cover()
        return self.cover or self

    def close(self) -> None:
        if self.cover is not None:
            self.cover.close()
        self.cover = None

    def _in_menu(self, act: Callable[[Menu], None]) -> bool:
        """Returns whether one was open. Acting may open another."""
        if (menu := self.menu) is not None:
            act(menu)
            self.menu = None if self.menu is menu and not menu.is_open else self.menu
        return menu is not None

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        self._in_menu(lambda menu: menu.list.scroll(steps))

    def _load(self, read: Callable[[], T], show: Callable[[T], None]) -> None:
        """A long game takes seconds to read."""
        self.session.notices.say("Opening...")
        self._loading = in_background(read), show

    def _show_if_loaded(self) -> None:
        if self._loading is not None and self._loading[0].done():
            (result, show), self._loading = self._loading, None
            self.session.notices.dismiss()
            try:
                show(result.result())
            except InputError as error:
                self.session.notices.say(f"That cannot be opened: {error}.")
