"""The player's keys, repeat times, sound and colours, in the text file keys.ini."""

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tilewright.blocks.pieces import Piece
from tilewright.blocks.storage import FILES
from tilewright.core.errors import FileAccessError, InputError, one_of, quoted, require_number
from tilewright.core.files import explaining_os_errors, prefixing_errors, write_atomically
from tilewright.core.text import read_lines
from tilewright.render.palette import PIECE_COLOURS, Colour

VERSION = 3
# What a key can be given to, with the label and the usual keys of each.
_ACTIONS = {
    "left": ("Left", "left"),
    "right": ("Right", "right"),
    "soft_drop": ("Down", "down"),
    "hard_drop": ("Drop", "space"),
    "anticlockwise": ("Turn left", "z, ctrl"),
    "clockwise": ("Turn right", "up, x"),
    "half_turn": ("Half turn", "a"),
    "hold": ("Hold", "c, shift"),
    "hint": ("Hints", "h"),
    "undo": ("Undo", "u"),
    "practise": ("Practise", "t"),
    "players": ("AI players", "i"),
    "past_games": ("Past games", "l"),
    "mute": ("Mute", "n"),
    "pause": ("Pause", "p, escape"),
    "new_game": ("Restart", "r"),
    "other_rules": ("Modes", "m"),
    "review": ("Review", "v"),
    "settings": ("Settings", "o"),
    "close": ("Close", "q"),
}
ACTIONS = {action: label for action, (label, _) in _ACTIONS.items()}
_USUAL_KEYS = {action: keys for action, (_, keys) in _ACTIONS.items()}
_MOST_LINES = 1000
_HEADING = """\
# The keys of Blocks. An action may have several, with commas between them, or none.
# Keys have names such as x, 7, up, space, enter, tab, shift, left ctrl, keypad 4, f5 and comma.
# A colour is six hexadecimal digits, or a name such as cyan.
# Delete a line, or this file, to get the usual setting back.
"""
_USUAL_TIMES = {
    "repeat_delay_ms": 167.0,
    "repeat_rate_ms": 33.0,
    "soft_drop_ms": 25.0,
    "repeat_cut_ms": 0.0,
    "safe_lock_ms": 117.0,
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


class Vocabulary(NamedTuple):
    """A front end's names for keys and colours. A key that writes a character has its code."""

    keys: Mapping[str, list[int]]
    """The keys that each name stands for. A name is in lower case, as "lshift" and "kp4" are."""
    name_of_key: Callable[[int], str]
    colour_named: Callable[[str], Colour]
    """Raises ValueError for a name that it does not know."""

    def codes_of(self, name: str) -> list[int]:
        """Returns the keys that a name stands for, however a user has spelled it."""
        if len(name) == 1:
            return [ord(name.lower()[0])]
        plain = re.sub(r"[\s_-]", "", name.lower())
        for pattern, replacement in _SPELLINGS:
            plain = re.sub(pattern, replacement, plain)
        if re.fullmatch("code[0-9]{1,10}", plain):
            return [int(plain.removeprefix("code"))]
        try:
            return self.keys[plain]
        except KeyError:
            raise InputError(f"there is no key named {quoted(name)}") from None

    def spelling_of(self, key: int) -> str:
        """Returns a name for the key that can be read back from the file."""
        names = (name for name, codes in self.keys.items() if codes == [key])
        for name in (self.name_of_key(key), *names):
            with contextlib.suppress(InputError):
                if name not in ",#\"'" and self.codes_of(name) == [key]:
                    return name
        return f"code {key}"


@dataclass
class Settings:
    """The file's `lines`, and what they say."""

    vocabulary: Vocabulary
    lines: list[str] = field(default_factory=list, compare=False)
    action_of_key: dict[int, str] = field(default_factory=dict)
    key_names: dict[str, list[str]] = field(default_factory=dict)
    times: dict[str, float] = field(default_factory=_USUAL_TIMES.copy)
    colours: dict[str, Colour] = field(default_factory=PIECE_COLOURS.copy)
    has_sound: bool = True
    volume: float = _USUAL_VOLUME

    def first_key(self, action: str, otherwise: str = "-") -> str:
        return self.key_names.get(action, [otherwise])[0].title()

    def changed(self, changes: dict[str, str]) -> "Settings":
        """Returns these settings with some new values. Other lines and all comments stay."""
        lines, changes = [], {"version": str(VERSION)} | changes
        for line in self.lines:
            name, _, comment = _setting_in(line) or ("", "", "")
            is_new = name in changes
            lines.append(f"{name} = {changes.pop(name)}{comment}".rstrip() if is_new else line)
        lines += [f"{name} = {value}".rstrip() for name, value in changes.items()]
        return parse_settings(lines, self.vocabulary)

    def rebinding(self, action: str, key: int, *, adds: bool) -> dict[str, str]:
        """Returns the changes that give the key to this action, and take it from any other."""
        codes_of = self.vocabulary.codes_of
        kept = {
            each: [name for name in self.key_names.get(each, ()) if key not in codes_of(name)]
            for each in (self.action_of_key.get(key, action), action)
        }
        kept[action] = [*(kept[action] if adds else ()), self.vocabulary.spelling_of(key)]
        return {each: ", ".join(names) for each, names in kept.items()}

    def write(self, path: Path) -> None:
        with explaining_os_errors(path.parent, "write in"):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, "".join(f"{line}\n" for line in self.lines).encode())


def settings_path() -> Path:
    return FILES.folder / "keys.ini"


def colour_text(colour: Colour) -> str:
    return bytes(colour).hex()


def _usual_values() -> dict[str, str]:
    times = {name: f"{ms:g}" for name, ms in _USUAL_TIMES.items()}
    colours = {name: colour_text(PIECE_COLOURS[piece]) for name, piece in _COLOURS.items()}
    sound = {"sound": "on", "volume": f"{_USUAL_VOLUME:g}"}
    return {"version": str(VERSION)} | _USUAL_KEYS | times | sound | colours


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


def _colour(name: str, value: str, vocabulary: Vocabulary) -> Colour:
    digits = "".join(2 * digit for digit in value) if len(value) == 3 else value
    if re.fullmatch("[0-9a-fA-F]{6}", digits):
        red, green, blue = bytes.fromhex(digits)
        return red, green, blue
    try:
        return vocabulary.colour_named(value)
    except ValueError:
        raise InputError(f"{name} must be a colour such as 00d0e4, not {quoted(value)}") from None


def _setting_in(line: str) -> tuple[str, str, str] | None:
    """Returns the name, the value and the comment in a line, if it has a setting."""
    line = _COLOUR_HASH.sub(r"\1", line)
    if not (text := _COMMENT.sub("", line).strip()):
        return None
    if not (match := re.fullmatch(r"([^=:]*)[=:](.*)", text)):
        raise InputError(f"a line must look like hold = c, not {quoted(text)}")
    name = re.sub(r"[\s-]+", "_", match[1].strip().lower()).replace("color", "colour")
    return name, _unquoted(match[2].strip()), line.strip().removeprefix(text)


def _bind(settings: Settings, action: str, key_name: str) -> None:
    for code in settings.vocabulary.codes_of(key_name):
        if code in AI_KEYS:
            raise InputError(f"{quoted(key_name)} is one of the AI's keys")
        if (other := settings.action_of_key.setdefault(code, action)) != action:
            raise InputError(f"{quoted(key_name)} is already the key for {other}")
    settings.key_names.setdefault(action, []).append(key_name)


def _set(settings: Settings, name: str, value: str) -> None:
    if name == "version":
        if value not in map(str, range(1, VERSION + 1)):
            raise InputError(f"this Tilewright reads up to version {VERSION}, not {quoted(value)}")
    elif name in _USUAL_TIMES:
        settings.times[name] = _number(name, value, "ms", _LONGEST_MS)
    elif name in _COLOURS:
        settings.colours[_COLOURS[name]] = _colour(name, value, settings.vocabulary)
    elif name == "volume":
        settings.volume = _number(name, value, "%", 100)
    elif name == "sound":
        if value.lower() not in _SWITCH:
            raise InputError(f"sound must be on or off, not {quoted(value)}")
        settings.has_sound = _SWITCH[value.lower()]
    elif name in _USUAL_KEYS:
        for key_name in _names_in(value):
            _bind(settings, name, key_name)
    else:
        raise InputError(f"a setting must be {one_of(_usual_values())}, not {quoted(name)}")


def parse_settings(lines: Iterable[str], vocabulary: Vocabulary) -> Settings:
    settings, seen = Settings(vocabulary), set()
    for number, line in enumerate(lines, 1):
        with prefixing_errors(f"line {number}"):
            if number > _MOST_LINES:
                raise InputError(f"the limit is {_MOST_LINES:,} lines")
            settings.lines.append(line)
            if setting := _setting_in(line):
                name, value, _ = setting
                if name in seen:
                    raise InputError(f"{name} is set twice")
                seen.add(name)
                _set(settings, name, value)
    # An action that the file leaves out has those of its usual keys that are still free.
    for action, usual in _USUAL_KEYS.items():
        for key_name in _names_in("" if action in seen else usual):
            with contextlib.suppress(InputError):
                _bind(settings, action, key_name)
    return settings


def read_settings(path: Path, vocabulary: Vocabulary) -> Settings:
    """Reads the file. If there is none, it is written with the usual settings, to be edited."""
    if not path.exists():
        usual = parse_settings(_HEADING.splitlines(), vocabulary).changed(_usual_values())
        with contextlib.suppress(FileAccessError):
            usual.write(path)
        return usual
    with explaining_os_errors(path, "read"), path.open("rb") as file:
        try:
            return parse_settings(read_lines(file), vocabulary)
        except InputError as error:
            raise InputError(f"{path}, {error}") from None
