"""The line of news that a window shows for a while."""

import time
from collections.abc import Callable
from typing import NamedTuple

NOTICE_SECONDS = 4.0
_WARNING_SECONDS = 20.0


class Notice(NamedTuple):
    text: str
    until: float
    is_warning: bool = False


class Notices:
    """A warning goes to the terminal too, and nothing lesser takes its place."""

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
