"""Tells a front end of something that is wrong, but that does not stop the work."""

import warnings
from collections.abc import Callable
from typing import NamedTuple


class Warned(NamedTuple):
    """A warning on its way from a child process to the one that the user sees."""

    text: str


_listener: Callable[[str], None] = warnings.warn


def on_warning(listener: Callable[[str], None]) -> None:
    """Replaces the listener. Until then a warning is one of Python's own."""
    global _listener
    _listener = listener


def warn(text: str) -> None:
    _listener(text)
