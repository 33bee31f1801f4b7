"""Reads a board from its TOML file."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from tilewright.core.errors import (
    FileAccessError,
    InputError,
    one_of,
    quoted,
    require_bool,
    require_int,
)
from tilewright.core.files import prefixing_errors, read_limited_text
from tilewright.fpga.boards import SHIPPED
from tilewright.fpga.boards.parts import PARTS, WITHOUT_POLARITY, check_complete
from tilewright.fpga.boards.pin_files import pin_named
from tilewright.fpga.pinout import Board, Fpga, Signal

_MOST_BYTES = 1 << 20
_FORMAT, _VERSION = "tilewright-board", 1
_TABLES = ("fpga", "oscillators", "signals", "other_parts")
_FIELDS = ("format", "version", "title", "aliases", "based_on", *_TABLES)
_FPGA_FIELDS = (
    *("vendor", "chip", "package", "speed"),
    *("io_standard", "other_io_standards", "settings", "bitstream", "programmer"),
)
_VENDORS_DEFAULTS = {
    "xilinx": {"io_standard": "LVCMOS33", "bitstream": ".bit"},
    "altera": {"io_standard": "3.3-V LVTTL", "bitstream": ".rbf"},
}
_PLACES = ("up", "right", "down", "left", "centre", "reset")
_LOWEST_HZ, _HIGHEST_HZ = 1_000, 1_000_000_000
_LONGEST_TEXT = 60
# Labels go into comments in the pin file, which a backslash or a line's end would break out of.
_PLAIN = re.compile(rf"[\w .,\[\]/()+-]{{1,{_LONGEST_TEXT}}}")


def _table(name: str, value: object, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{name} must be a table, not {quoted(value)}")
    for key in value:
        if keys is not None and key not in keys:
            raise InputError(f"{name} has no field {quoted(key)}; it may have {one_of(keys)}")
    return value


def _text(name: str, value: object) -> str:
    if not (isinstance(value, str) and _PLAIN.fullmatch(value)):
        raise InputError(f"{name} must be a short, plain text in quotes, not {quoted(value)}")
    return value


def _title(value: object) -> str:
    if not (isinstance(value, str) and 0 < len(value.strip()) <= _LONGEST_TEXT):
        raise InputError(f"title must be 1 to {_LONGEST_TEXT} characters, not {quoted(value)}")
    return " ".join(value.split())


def _lines(name: str, value: object) -> tuple[str, ...]:
    if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
        raise InputError(f"{name} must be a list of texts, not {quoted(value)}")
    return tuple(value)


def _words(name: str, value: object) -> tuple[str, ...]:
    text = value if isinstance(value, str) else " ".join(_lines(name, value))
    return tuple(_text(name, word) for word in text.replace(",", " ").split())


def _pin(name: str, word: str) -> str:
    if (pin := pin_named(word)) is None:
        raise InputError(f"{name} must have pins such as V10, not {quoted(word)}")
    return pin


def _pins(name: str, value: object) -> tuple[str, ...]:
    return tuple(_pin(name, word) for word in _words(name, value))


def _one_each(name: str, value: object, pins: tuple[str, ...]) -> tuple[str, ...]:
    if len(words := _words(name, value)) != len(pins):
        raise InputError(f"{name} must have a word for each of {len(pins)} pins, not {len(words)}")
    return words


def _signal(name: str, value: object) -> Signal:
    allowed = {
        "pins": True,
        "active_low": name not in WITHOUT_POLARITY,
        "labels": bool(PARTS[name].label_stem),
        "places": name == "buttons",
        "debounced": name == "buttons",
    }
    keys = [key for key in allowed if allowed[key]]
    fields = _table(name, value if isinstance(value, dict) else {"pins": value}, keys)
    pins, widths = _pins(name, fields.get("pins", "")), PARTS[name].widths
    if len(pins) not in widths:
        wanted = f"{widths[0]} to {widths[-1]}" if len(widths) > 1 else widths[0]
        raise InputError(f"the number of pins of {name} must be {wanted}, not {len(pins)}")
    labels = _one_each(f"{name}.labels", fields["labels"], pins) if "labels" in fields else ()
    if not labels and (stem := PARTS[name].label_stem):
        labels = tuple(f"{stem}{number}" for number in range(len(pins)))
    is_debounced = require_bool(f"{name}.debounced", fields.get("debounced", False))
    if isinstance(active_low := fields.get("active_low", False), bool):
        return Signal(pins, active_low, labels, is_debounced=is_debounced)
    is_pins = isinstance(active_low, str) and set(active_low.upper().split()) <= set(pins)
    if not is_pins:
        raise InputError(
            f"{name}.active_low must be true, false or some of its pins, not {quoted(active_low)}"
        )
    return Signal(pins, False, labels, _pins(name, active_low), is_debounced)


def _button_places(fields: object, buttons: Signal) -> tuple[str, ...]:
    listed = fields.get("places", "") if isinstance(fields, dict) else ""
    places = _one_each("buttons.places", listed, buttons.pins)
    for place in places:
        if place not in _PLACES:
            raise InputError(f"a button's place must be {one_of(_PLACES)}, not {quoted(place)}")
        if places.count(place) > 1:
            raise InputError(f"two buttons have the place {place}")
    return places


def _fpga(value: object, pins: Collection[str]) -> Fpga:
    fields = _table("fpga", value, _FPGA_FIELDS)
    vendor, chip, package, speed = (_text(key, fields[key]) for key in _FPGA_FIELDS[:4])
    if (vendor := vendor.lower()) not in _VENDORS_DEFAULTS:
        raise InputError(f"vendor must be {one_of(_VENDORS_DEFAULTS)}, not {quoted(vendor)}")
    fields = _VENDORS_DEFAULTS[vendor] | fields
    usual, bitstream = (_text(key, fields[key]) for key in ("io_standard", "bitstream"))
    standards = dict.fromkeys(pins, usual)
    for name, listed in _table("other_io_standards", fields.get("other_io_standards", {})).items():
        standards |= dict.fromkeys(_pins(name, listed), _text("an I/O standard", name))
    settings, programmer = (_lines(key, fields.get(key, [])) for key in ("settings", "programmer"))
    return Fpga(vendor, chip, package, speed, standards, settings, bitstream, programmer)


def _board(name: str, document: Mapping[str, Any]) -> Board:
    oscillators = {
        _pin("oscillators", pin): require_int(
            f"the rate in Hz on {pin}", hz, _LOWEST_HZ, _HIGHEST_HZ
        )
        for pin, hz in _table("oscillators", document["oscillators"]).items()
    }
    if not oscillators:
        raise InputError("oscillators must have a pin and its rate, such as V10 = 100_000_000")
    described = _table("signals", document["signals"])
    for key in described:
        if key not in PARTS:
            raise InputError(f"there is no signal {quoted(key)}; see docs/reference/boards.md")
    signals = {key: _signal(key, value) for key, value in described.items()}
    check_complete(signals.keys())
    pins = Counter([*oscillators, *(pin for each in signals.values() for pin in each.pins)])
    if repeated := [pin for pin, count in pins.items() if count > 1]:
        raise InputError(f"pin {repeated[0]} is used twice")
    fpga, buttons = _fpga(document["fpga"], pins), signals.get("buttons")
    return Board(
        name=name,
        title=_title(document.get("title", name)),
        device=f"{fpga.chip}{fpga.package}{'-' if fpga.vendor == 'xilinx' else ''}{fpga.speed}",
        oscillators=oscillators,
        signals=signals,
        button_places=_button_places(described["buttons"], buttons) if buttons else (),
        aliases=_words("aliases", document.get("aliases", "")),
        other_parts={
            _text("a part's name", part): _pins(part, listed)
            for part, listed in _table("other_parts", document.get("other_parts", {})).items()
        },
        fpga=fpga,
    )


def _document(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid TOML: {error}") from None
    if document.get("format") != _FORMAT:
        raise InputError(f'a board\'s description must start with format = "{_FORMAT}"')
    if require_int("version", document["version"], 1, 1 << 16) > _VERSION:
        raise FileAccessError(f"format version {document['version']} needs a newer Tilewright")
    _table("a description", document, _FIELDS)
    if (base_name := document.get("based_on")) is None:
        return document
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    if _text("based_on", base_name) not in shipped:
        raise InputError(f"based_on must be {one_of(shipped)}, not {quoted(base_name)}")
    base = _document(read_limited_text(shipped[base_name], _MOST_BYTES))
    return document | {
        key: base.get(key, {}) | _table(key, document.get(key, {})) for key in _TABLES
    }


def read_description(path: Path) -> Board:
    """The board has the file's name."""
    text = read_limited_text(path, _MOST_BYTES)
    with prefixing_errors(path):
        return _board(path.stem.lower(), _document(text))
