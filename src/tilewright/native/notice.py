"""Tells a front end that a wait is about to begin, as for a compilation."""

from collections.abc import Callable
from typing import NamedTuple


class Wait(NamedTuple):
    headline: str
    """A few words, which fit in a window's panel."""
    detail: str


Listener = Callable[[Wait], None]

_listener: Listener | None = None


def on_wait(listener: Listener | None) -> None:
    """Sets the listener, in place of any earlier one."""
    global _listener
    _listener = listener


def announce(wait: Wait) -> None:
    if _listener is not None:
        _listener(wait)


def wait_listener() -> Listener | None:
    return _listener
