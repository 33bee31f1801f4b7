"""Tells a front end that a compilation, and so a wait, is about to begin."""

from collections.abc import Callable

_listener: Callable[[], None] | None = None


def on_compile(listener: Callable[[], None] | None) -> None:
    """Call `listener` whenever a kernel is not in the cache. It replaces any earlier one."""
    global _listener
    _listener = listener


def announce_compile() -> None:
    if _listener is not None:
        _listener()


def compile_listener() -> Callable[[], None] | None:
    return _listener
