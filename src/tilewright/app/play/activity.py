"""What a front end shows and drives: a game, or a page that opens over it."""

import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from tilewright.app.play.menus import Menu
from tilewright.app.worker import Worker
from tilewright.core.errors import PlayerError

ResultT = TypeVar("ResultT")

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
        self._latest = Notice("", until=0)

    @property
    def current(self) -> Notice | None:
        return self._latest if time.perf_counter() < self._latest.until else None

    def say(self, text: str, seconds: float = NOTICE_SECONDS) -> None:
        if not (self.current and self._latest.is_warning):
            self._latest = Notice(text, time.perf_counter() + seconds)

    def warn(self, text: str) -> None:
        self._latest = Notice(text, time.perf_counter() + _WARNING_SECONDS, is_warning=True)
        self._tell_terminal(text)

    def dismiss(self) -> None:
        self.say("", seconds=0)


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
    _failure_heading = "The AI stopped"

    def __init__(self, front_end: FrontEnd) -> None:
        self.front_end, self.notices = front_end, Notices(front_end.warn)
        self.worker, self.menu = Worker(self.notices.say), Menu("", [], is_open=False)

    def leave(self) -> None:
        self.is_open = False

    def _on_failure(self, error: PlayerError) -> None:
        self.notices.warn(f"{self._failure_heading}: {error}.")

    def update(self, now: float) -> None:
        """Lets time pass until `now`, which is a reading of `time.perf_counter`."""
        try:
            self.worker.receive()
        except PlayerError as error:
            self._on_failure(error)

    def close(self) -> None:
        self.worker.close()


class Dialog(Activity, Generic[ResultT]):
    """An activity that opens over a game, and may end with a `result` for its session to use."""

    result: ResultT | None = None
    afterwards: Callable[[], None]
    needs_ai_memory = False
    """Whether its `worker` has work, for which the game's own must make room."""

    def _finish(self, result: ResultT) -> None:
        self.is_open, self.result = False, result
