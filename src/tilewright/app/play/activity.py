"""What a front end shows and drives: a game, or a page that opens over it."""

import time
from collections.abc import Callable
from typing import NamedTuple

from tilewright.app.play.menus import Menu
from tilewright.app.worker import Worker
from tilewright.core.errors import PlayerError

NOTICE_SECONDS = 4.0
_WARNING_SECONDS = 20.0


class Notice(NamedTuple):
    text: str
    until: float
    is_warning: bool = False


class Notices:
    """The current notice. A warning goes to the terminal too, and no lesser one replaces it."""

    def __init__(self, tell_terminal: Callable[[str], None]) -> None:
        self._tell_terminal = tell_terminal
        self.current: Notice | None = None

    def say(self, text: str) -> None:
        now = time.perf_counter()
        if not (self.current and self.current.is_warning and now < self.current.until):
            self.current = Notice(text, now + NOTICE_SECONDS)

    def warn(self, text: str) -> None:
        self.current = Notice(text, time.perf_counter() + _WARNING_SECONDS, is_warning=True)
        self._tell_terminal(text)

    def dismiss(self) -> None:
        if self.current and not self.current.is_warning:
            self.current = None

    def update(self, now: float) -> None:
        if self.current and now >= self.current.until:
            self.current = None


class FrontEnd(NamedTuple):
    """The services that a front end lends to its activities."""

    warn: Callable[[str], None]
    """Writes a line where it lasts, such as in the terminal."""
    clipboard: Callable[[], str]
    copy: Callable[[str], bool]
    """Puts text on the clipboard, and returns whether there is one."""


class Activity:
    """Something that a user does, until `is_open` is False. A front end updates it every frame."""

    is_open = True
    needs_ai_memory = False
    """Whether its `worker` has work, for which the game's own must make room."""
    _failure_heading = "The AI stopped"

    def __init__(self, front_end: FrontEnd) -> None:
        self.front_end, self.notices = front_end, Notices(front_end.warn)
        self.worker, self.menu = Worker(), Menu("", [], is_open=False)
        self.afterwards: Callable[[], None] = lambda: None
        """What the session does once this has closed, and the game is back."""

    def _finish(self, afterwards: Callable[[], None]) -> None:
        self.is_open, self.afterwards = False, afterwards

    def _on_failure(self, error: PlayerError) -> None:
        self.notices.warn(f"{self._failure_heading}: {error}.")

    def update(self, now: float) -> None:
        """Lets time pass until `now`, which is a reading of `time.perf_counter`."""
        try:
            self.worker.receive()
        except PlayerError as error:
            self._on_failure(error)
        self.notices.update(now)

    def close(self) -> None:
        self.worker.close()
