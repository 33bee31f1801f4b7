"""The errors that Tilewright raises on purpose, and the wording that they share."""

import difflib
import enum
import numbers
import os
import traceback
from collections.abc import Iterable
from pathlib import PurePath
from typing import TypeVar

E = TypeVar("E", bound=enum.StrEnum)

_LONGEST_QUOTE = 40
_PACKAGE = f"{PurePath(__file__).parents[1]}{os.sep}"


class TilewrightError(Exception):
    """The base of all our errors. Its message is written for the user."""


class InputError(TilewrightError, ValueError):
    """A board, file, setting or limit that cannot be read or is out of range."""


class FileAccessError(InputError):
    """A file that is out of reach, or from a newer release. Nothing says that it is damaged."""


class IllegalMoveError(TilewrightError, ValueError):
    """A move that the rules do not allow in this position."""


class PlayerError(TilewrightError):
    """A player failed, or gave an answer that cannot be used."""


class NoDisplayError(TilewrightError):
    """There is no screen to open a window on."""


class PortError(TilewrightError):
    """A serial port that is missing, silent, unplugged or garbled."""


class FailedCheckError(TilewrightError):
    """The input was good and the work was done, but a board, a proof or a build came out wrong."""


def quoted(value: object) -> str:
    """Shows a user's value in a message: short, and with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 3 * _LONGEST_QUOTE:
        return f"a number of {value.bit_length()} bits"
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def explain(error: BaseException) -> str:
    """Describes an exception from a user's own code, in one line that says where it arose."""
    # The user can fix the line that called a library, but not the one in it that raised.
    own = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_PACKAGE, "<"))
        and "amaranth" not in PurePath(frame.filename).parts[-3:]
    ]
    has_place = own and not isinstance(error, SyntaxError)
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if has_place else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"


def one_of(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def first_of(names: Iterable[str], most: int) -> str:
    """Lists the first few distinct names, and then says how many more there are."""
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - most} more" if len(unique) > most else ""
    return ", ".join(unique[:most]) + more


def most_like(name: str, known: Iterable[str], likeness: float = 0.7) -> str:
    """Finds the known name that is most like this one, in any case, or else gives nothing."""
    names = {each.lower(): each for each in known}
    alike = difflib.get_close_matches(name.lower(), names, 1, likeness)
    return names[alike[0]] if alike else ""


def nearest(name: str, known: Iterable[str]) -> str:
    """Gives an ending for a message that suggests a known name, if any is like this one."""
    return f"; did you mean {meant}?" if (meant := most_like(name, known)) else ""


def require_int(name: str, value: object, low: int, high: int) -> int:
    number = int(value) if isinstance(value, int | numbers.Integral) else None
    if number is None or isinstance(value, bool) or not low <= number <= high:
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}"
        )
    return number


def require_number(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {quoted(value)}")
    return float(value)


def require_bool(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {quoted(value)}")
    return value


def require_member(name: str, value: object, kind: type[E]) -> E:
    for member in kind:
        if isinstance(value, str) and value.strip().lower() == member:
            return member
    raise InputError(f"{name} must be {one_of(kind)}, not {quoted(value)}")
