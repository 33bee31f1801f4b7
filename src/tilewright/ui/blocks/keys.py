"""The player's keys and repeat times, from a small text file."""

import contextlib
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pygame

from tilewright.core.errors import FileAccessError, InputError, one_of, quoted, require_number
from tilewright.core.files import explaining_os_errors, write_atomically
from tilewright.core.text import read_lines

VERSION = 1
_MOST_LINES = 1000
_HEADING = """\
# The keys of Blocks. An action may have several, with commas between them, or none.
# Keys have names such as x, 7, up, space, enter, tab, shift, left ctrl, keypad 4, f5 and comma.
# Delete a line, or this file, to get the usual setting back.
"""
_USUAL_KEYS = {
    "left": "left",
    "right": "right",
    "soft_drop": "down",
    "hard_drop": "space",
    "clockwise": "up, x",
    "anticlockwise": "z, ctrl",
    "hold": "c, shift",
    "pause": "p, escape",
    "hint": "h",
    "new_game": "r",
    "other_rules": "m",
    "close": "q",
}
_USUAL_TIMES = {"repeat_delay_ms": 167.0, "repeat_rate_ms": 33.0, "soft_drop_ms": 25.0}
_LONGEST_MS = 2000
_AI_KEYS = frozenset(b"1234569")
# A # that stands alone where a key's name belongs is that key.
_COMMENT = re.compile(r"^\s*#.*|(?<=[^=:,\s])\s+#.*|\s#(?!\s*(,|#|$)).*")
_SPELLINGS = (
    ("control", "ctrl"),
    ("^(keypad|numpad|num)(?=.)(?!lock)", "kp"),
    ("^(l|r)(?:eft|ight)(?=shift|ctrl|alt)", r"\1"),
    ("arrow", ""),
    ("^enter$", "return"),
    ("^esc$", "escape"),
    ("^spacebar$", "space"),
)
_CODES = {
    name[2:].lower().replace("_", ""): [code]
    for name, code in vars(pygame).items()
    if name.startswith("K_") and code
}
_CODES |= {name: _CODES[f"l{name}"] + _CODES[f"r{name}"] for name in ("shift", "ctrl", "alt")}


@dataclass(frozen=True)
class Keys:
    actions: dict[int, str]
    """For each key."""
    labels: dict[str, str]
    """For each action, the name of its first key."""
    times: dict[str, float]


def _codes_of(name: str) -> list[int]:
    if len(name) == 1:
        return [ord(name.lower()[0])]
    plain = re.sub(r"[\s_-]", "", name.lower())
    for pattern, replacement in _SPELLINGS:
        plain = re.sub(pattern, replacement, plain)
    if plain not in _CODES:
        raise InputError(f"there is no key named {quoted(name)}")
    return _CODES[plain]


def _unquoted(text: str) -> str:
    return re.sub(r"""^["'“‘]([^"'“‘]+|.)["'”’]$""", r"\1", text)  # noqa: RUF001


def _names_in(value: str) -> list[str]:
    names = (name.strip() for name in value.split(","))
    return [_unquoted(name) for name in names if name]


def _milliseconds(name: str, value: str) -> float:
    try:
        number: object = float(value.lower().removesuffix("ms"))
    except ValueError:
        number = value
    return require_number(name, number, 0, _LONGEST_MS)


class _Reader:
    def __init__(self) -> None:
        self.keys = Keys({}, {}, dict(_USUAL_TIMES))
        self._seen: set[str] = set()

    def read_line(self, line: str) -> None:
        if not (line := _COMMENT.sub("", line).strip()):
            return
        if not (match := re.fullmatch(r"(.*?)\s*[=:]\s*(.*)", line)):
            raise InputError(f"a line must look like hold = c, not {quoted(line)}")
        name, value = re.sub(r"[\s-]+", "_", match[1].lower()), _unquoted(match[2])
        if name in self._seen:
            raise InputError(f"{name} is set twice")
        self._seen.add(name)
        if name == "version":
            if value != str(VERSION):
                raise InputError(f"this Tilewright reads version {VERSION}, not {quoted(value)}")
        elif name in _USUAL_TIMES:
            self.keys.times[name] = _milliseconds(name, value)
        elif name in _USUAL_KEYS:
            for key_name in _names_in(value):
                self._bind(name, key_name)
        else:
            known = one_of([*_USUAL_KEYS, *_USUAL_TIMES])
            raise InputError(f"a setting must be {known}, not {quoted(match[1])}")

    def _bind(self, action: str, key_name: str) -> None:
        for code in _codes_of(key_name):
            if code in _AI_KEYS:
                raise InputError(f"{quoted(key_name)} is one of the AI's keys")
            if (other := self.keys.actions.setdefault(code, action)) != action:
                raise InputError(f"{quoted(key_name)} is already the key for {other}")
        self.keys.labels.setdefault(action, key_name.title())

    def finish(self) -> Keys:
        """An action that the file leaves out has those of its usual keys that are still free."""
        for action, usual in _USUAL_KEYS.items():
            for key_name in _names_in("" if action in self._seen else usual):
                with contextlib.suppress(InputError):
                    self._bind(action, key_name)
        return self.keys


def parse_keys(lines: Iterable[str]) -> Keys:
    reader = _Reader()
    for number, line in enumerate(itertools.islice(lines, _MOST_LINES + 1), 1):
        try:
            if number > _MOST_LINES:
                raise InputError(f"the limit is {_MOST_LINES:,} lines")
            reader.read_line(line)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return reader.finish()


def read_keys(path: Path) -> Keys:
    """If there is no such file, it is written with the usual settings, to be edited."""
    if not path.exists():
        usual = (
            {"version": VERSION} | _USUAL_KEYS | {n: f"{ms:g}" for n, ms in _USUAL_TIMES.items()}
        )
        with contextlib.suppress(OSError, FileAccessError):
            path.parent.mkdir(parents=True, exist_ok=True)
            text = _HEADING + "".join(f"{name} = {value}\n" for name, value in usual.items())
            write_atomically(path, text.encode())
        return parse_keys([])
    with explaining_os_errors(path, "read"), path.open("rb") as file:
        try:
            return parse_keys(read_lines(file))
        except InputError as error:
            raise InputError(f"{path}, {error}") from None
