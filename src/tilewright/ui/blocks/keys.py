"""The player's keys, repeat times, sound and colours, in a small text file."""

import contextlib
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pygame

from tilewright.blocks.pieces import Piece
from tilewright.blocks.storage import FILES
from tilewright.core.errors import FileAccessError, InputError, one_of, quoted, require_number
from tilewright.core.files import explaining_os_errors, write_atomically
from tilewright.core.text import read_lines
from tilewright.render.palette import PIECE_COLOURS, Colour

VERSION = 2
_MOST_LINES = 1000
_HEADING = """\
# The keys of Blocks. An action may have several, with commas between them, or none.
# Keys have names such as x, 7, up, space, enter, tab, shift, left ctrl, keypad 4, f5 and comma.
# A colour is six hexadecimal digits, or a name such as cyan.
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
    "half_turn": "a",
    "undo": "u",
    "practise": "t",
    "review": "v",
    "past_games": "l",
    "players": "i",
    "settings": "o",
    "mute": "n",
}
_USUAL_TIMES = {
    "repeat_delay_ms": 167.0,
    "repeat_rate_ms": 33.0,
    "soft_drop_ms": 25.0,
    "countdown_ms": 1500.0,
}
_USUAL_VOLUME = 50.0
_COLOURS = {f"colour_{piece.name.lower()}": piece.name for piece in Piece}
_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_LONGEST_MS = 2000
AI_KEYS = frozenset(b"1234569")
# A # that stands alone where a key's name belongs is that key.
_COMMENT = re.compile(r"^\s*#.*|(?<=[^=:,\s])\s+#.*|\s#(?!\s*(,|#|$)).*")
# So is one that begins a colour.
_COLOUR_HASH = re.compile(r"^(\s*colou?r[^=:#]*[=:]\s*[\"']?)#(?=[0-9a-f]{3})", re.IGNORECASE)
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


@dataclass
class Keys:
    lines: list[str] = field(default_factory=list, compare=False)
    """Of the file."""
    actions: dict[int, str] = field(default_factory=dict)
    """For each key."""
    names: dict[str, list[str]] = field(default_factory=dict)
    """Of each action's keys."""
    times: dict[str, float] = field(default_factory=_USUAL_TIMES.copy)
    colours: dict[str, Colour] = field(default_factory=PIECE_COLOURS.copy)
    has_sound: bool = True
    volume: float = _USUAL_VOLUME

    @property
    def labels(self) -> dict[str, str]:
        """For each action, the name of its first key."""
        return {action: names[0].title() for action, names in self.names.items()}


def keys_path() -> Path:
    return FILES.folder / "keys.ini"


def colour_text(colour: Colour) -> str:
    return bytes(colour).hex()


def usual_settings() -> dict[str, str]:
    times = {name: f"{ms:g}" for name, ms in _USUAL_TIMES.items()}
    colours = {name: colour_text(PIECE_COLOURS[piece]) for name, piece in _COLOURS.items()}
    sound = {"sound": "on", "volume": f"{_USUAL_VOLUME:g}"}
    return {"version": str(VERSION)} | _USUAL_KEYS | times | sound | colours


def _codes_of(name: str) -> list[int]:
    if len(name) == 1:
        return [ord(name.lower()[0])]
    plain = re.sub(r"[\s_-]", "", name.lower())
    for pattern, replacement in _SPELLINGS:
        plain = re.sub(pattern, replacement, plain)
    if re.fullmatch("code[0-9]{1,10}", plain):
        return [int(plain.removeprefix("code"))]
    if plain not in _CODES:
        raise InputError(f"there is no key named {quoted(name)}")
    return _CODES[plain]


def _name_of(key: int) -> str:
    """One that `_codes_of` reads."""
    names = [pygame.key.name(key), *(name for name, codes in _CODES.items() if codes == [key])]
    for name in names:
        with contextlib.suppress(InputError):
            if name not in ",#\"'" and _codes_of(name) == [key]:
                return name
    return f"code {key}"


def _unquoted(text: str) -> str:
    return re.sub(r"""^["'“‘]([^"'“‘]+|.)["'”’]$""", r"\1", text)  # noqa: RUF001


def _names_in(value: str) -> list[str]:
    names = (name.strip() for name in value.split(","))
    return [_unquoted(name) for name in names if name]


def _number(name: str, value: str, unit: str, most: float) -> float:
    try:
        number: object = float(value.lower().removesuffix(unit))
    except ValueError:
        number = value
    return require_number(name, number, 0, most)


def _colour(name: str, value: str) -> Colour:
    digits = "".join(2 * digit for digit in value) if len(value) == 3 else value
    try:
        colour = pygame.Color(f"#{digits}" if re.fullmatch("[0-9a-fA-F]{6}", digits) else value)
    except ValueError:
        raise InputError(f"{name} must be a colour such as 00d0e4, not {quoted(value)}") from None
    return colour.r, colour.g, colour.b


def _setting_in(line: str) -> tuple[str, str, str] | None:
    """Its name, its value and its comment."""
    line = _COLOUR_HASH.sub(r"\1", line)
    if not (text := _COMMENT.sub("", line).strip()):
        return None
    if not (match := re.fullmatch(r"([^=:]*)[=:](.*)", text)):
        raise InputError(f"a line must look like hold = c, not {quoted(text)}")
    name = re.sub(r"[\s-]+", "_", match[1].strip().lower()).replace("color", "colour")
    return name, _unquoted(match[2].strip()), line.strip().removeprefix(text)


class _Reader:
    def __init__(self) -> None:
        self.keys = Keys()
        self._seen: set[str] = set()

    def read_line(self, line: str) -> None:
        self.keys.lines.append(line)
        if not (setting := _setting_in(line)):
            return
        name, value, _ = setting
        if name in self._seen:
            raise InputError(f"{name} is set twice")
        self._seen.add(name)
        if name == "version":
            if value not in map(str, range(1, VERSION + 1)):
                raise InputError(
                    f"this Tilewright reads up to version {VERSION}, not {quoted(value)}"
                )
        elif name in _USUAL_TIMES:
            self.keys.times[name] = _number(name, value, "ms", _LONGEST_MS)
        elif name in _COLOURS:
            self.keys.colours[_COLOURS[name]] = _colour(name, value)
        elif name == "volume":
            self.keys.volume = _number(name, value, "%", 100)
        elif name == "sound":
            if value.lower() not in _SWITCH:
                raise InputError(f"sound must be on or off, not {quoted(value)}")
            self.keys.has_sound = _SWITCH[value.lower()]
        elif name in _USUAL_KEYS:
            for key_name in _names_in(value):
                self._bind(name, key_name)
        else:
            raise InputError(f"a setting must be {one_of(usual_settings())}, not {quoted(name)}")

    def _bind(self, action: str, key_name: str) -> None:
        for code in _codes_of(key_name):
            if code in AI_KEYS:
                raise InputError(f"{quoted(key_name)} is one of the AI's keys")
            if (other := self.keys.actions.setdefault(code, action)) != action:
                raise InputError(f"{quoted(key_name)} is already the key for {other}")
        self.keys.names.setdefault(action, []).append(key_name)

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


def changed(keys: Keys, changes: dict[str, str]) -> Keys:
    """The file's other lines, and all its comments, stay as they are."""
    lines, changes = [], {"version": str(VERSION)} | changes
    for line in keys.lines:
        name, _, comment = _setting_in(line) or ("", "", "")
        lines.append(f"{name} = {changes.pop(name)}{comment}".rstrip() if name in changes else line)
    return parse_keys([*lines, *(f"{name} = {value}".rstrip() for name, value in changes.items())])


def rebinding(keys: Keys, action: str, key: int, *, adds: bool) -> dict[str, str]:
    """The changes that give the key to this action, and take it from any other."""
    kept = {
        each: [name for name in keys.names.get(each, ()) if key not in _codes_of(name)]
        for each in (keys.actions.get(key, action), action)
    }
    kept[action] = [*(kept[action] if adds else ()), _name_of(key)]
    return {each: ", ".join(names) for each, names in kept.items()}


def write_keys(path: Path, keys: Keys) -> None:
    with explaining_os_errors(path.parent, "write in"):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, "".join(f"{line}\n" for line in keys.lines).encode())


def read_keys(path: Path) -> Keys:
    """If there is no such file, it is written with the usual settings, to be edited."""
    if not path.exists():
        usual = changed(parse_keys(_HEADING.splitlines()), usual_settings())
        with contextlib.suppress(FileAccessError):
            write_keys(path, usual)
        return usual
    with explaining_os_errors(path, "read"), path.open("rb") as file:
        try:
            return parse_keys(read_lines(file))
        except InputError as error:
            raise InputError(f"{path}, {error}") from None
