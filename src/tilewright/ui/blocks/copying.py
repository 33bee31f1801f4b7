"""Puts a fumen on the clipboard."""

from collections.abc import Callable

from tilewright.core.errors import InputError
from tilewright.ui import shell
from tilewright.ui.notices import Notices


def copy_fumen(notices: Notices, what: str, make: Callable[[], str]) -> None:
    try:
        is_copied = shell.copy(make())
    except InputError as error:
        notices.say(f"It cannot be copied: {error}.")
    else:
        notices.say(f"The {what} is copied as a fumen." if is_copied else "There is no clipboard.")
