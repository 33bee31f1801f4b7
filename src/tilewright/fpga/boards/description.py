"""Reads a board from its TOML file."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from tilewright.core.errors import FileAccessError, InputError, one_of, quoted, require_int
from tilewright.core.files import prefixing_errors, read_limited_text
from tilewright.core.shapes import shaped
from tilewright.fpga.boards import SHIPPED
from tilewright.fpga.boards.pin_files import pin_named
from tilewright.fpga.boards.toml_files import parse_toml
from tilewright.fpga.parts import PARTS, SIGNALS
from tilewright.fpga.pinout import HIGHEST_HZ, LOWEST_HZ, PLACES, Board, Fpga, Signal

_MOST_BYTES = 1 << 20
_FORMAT, _VERSION = "tilewright-board", 1
_INHERITED = ("fpga", "oscillators", "signals", "other_parts")
_VENDORS_DEFAULTS = {
    "xilinx": {"io_standard": "LVCMOS33", "bitstream": ".bit"},
    "altera": {"io_standard": "3.3-V LVTTL", "bitstream": ".rbf"},
}
_LONGEST_TEXT = 60
# Labels go into comments in the pin file, which a backslash or a line's end would break out of.
_PLAIN = re.compile(rf"[\w .,\[\]/()+-]{{1,{_LONGEST_TEXT}}}")

_Table = dict[str, object]


class _Description(Struct, forbid_unknown_fields=True, kw_only=True):
    format: str
    version: int
    title: str
    aliases: str | list[str] = ""
    based_on: str = ""
    fpga: _Table
    oscillators: _Table
    signals: _Table
    other_parts: _Table = {}


class _FpgaTable(Struct, forbid_unknown_fields=True):
    vendor: str
    chip: str
    package: str
    speed: str
    io_standard: str
    bitstream: str
    other_io_standards: _Table = {}
    settings: tuple[str, ...] = ()
    programmer: tuple[str, ...] = ()


def _plain(name: str, text: str) -> str:
    if not _PLAIN.fullmatch(text):
        raise InputError(f"{name} must be a short, plain text, not {quoted(text)}")
    return text


def _words(name: str, value: object) -> tuple[str, ...]:
    """Splits a text, or a list of texts, at its spaces and commas."""
    texts = shaped(value, list[str], name) if type(value) is list else [shaped(value, str, name)]
    return tuple(_plain(name, word) for word in " ".join(texts).replace(",", " ").split())


def _pin(name: str, word: str) -> str:
    if (pin := pin_named(word)) is None:
        raise InputError(f"{name} must have pins such as V10, not {quoted(word)}")
    return pin


def _pins(name: str, value: object) -> tuple[str, ...]:
    return tuple(_pin(name, word) for word in _words(name, value))


def _word_for_each_pin(name: str, value: object, pins: tuple[str, ...]) -> tuple[str, ...]:
    if len(words := _words(name, value)) != len(pins):
        raise InputError(f"{name} must have a word for each of {len(pins)} pins, not {len(words)}")
    return words


def _signal(name: str, fields: _Table) -> Signal:
    if (kind := SIGNALS.get(name)) is None:
        raise InputError(f"there is no signal {quoted(name)}; see docs/reference/boards.md")
    allowed = ["pins"] + ["active_low"] * kind.has_polarity
    allowed += ["labels"] * bool(kind.label_stem) + ["places", "debounced"] * (name == "buttons")
    if unknown := [key for key in fields if key not in allowed]:
        raise InputError(f"{name} has no field {quoted(unknown[0])}; it may have {one_of(allowed)}")
    pins, widths = _pins(name, fields.get("pins", "")), kind.widths
    if len(pins) not in widths:
        wanted = f"{widths[0]} to {widths[-1]}" if len(widths) > 1 else widths[0]
        raise InputError(f"the number of pins of {name} must be {wanted}, not {len(pins)}")
    labels = tuple(f"{kind.label_stem}{number}" for number in range(len(pins)) if kind.label_stem)
    if "labels" in fields:
        labels = _word_for_each_pin(f"{name}.labels", fields["labels"], pins)
    is_debounced = shaped(fields.get("debounced", False), bool, f"{name}.debounced")
    if isinstance(active_low := fields.get("active_low", False), bool):
        return Signal(pins, active_low, labels, is_debounced=is_debounced)
    if not (isinstance(active_low, str) and set(active_low.upper().split()) <= set(pins)):
        raise InputError(
            f"{name}.active_low must be true, false or some of its pins, not {quoted(active_low)}"
        )
    return Signal(pins, False, labels, _pins(name, active_low), is_debounced)


def _button_places(fields: _Table, buttons: Signal) -> tuple[str, ...]:
    places = _word_for_each_pin("buttons.places", fields.get("places", ""), buttons.pins)
    for place in places:
        if place not in PLACES:
            raise InputError(f"a button's place must be {one_of(PLACES)}, not {quoted(place)}")
        if places.count(place) > 1:
            raise InputError(f"two buttons have the place {place}")
    return places


def _fpga(fields: _Table, pins: Collection[str]) -> Fpga:
    if (vendor := str(fields["vendor"]).lower()) not in _VENDORS_DEFAULTS:
        raise InputError(f"vendor must be {one_of(_VENDORS_DEFAULTS)}, not {quoted(vendor)}")
    table = shaped(_VENDORS_DEFAULTS[vendor] | fields, _FpgaTable, "fpga")
    standards = dict.fromkeys(pins, _plain("io_standard", table.io_standard))
    for name, listed in table.other_io_standards.items():
        standards |= dict.fromkeys(_pins(name, listed), _plain("an I/O standard", name))
    return Fpga(
        vendor=vendor,
        chip=_plain("chip", table.chip),
        package=_plain("package", table.package),
        speed=_plain("speed", table.speed),
        io_standards=standards,
        settings=table.settings,
        bitstream_suffix=_plain("bitstream", table.bitstream),
        programmer_options=table.programmer,
    )


def _board(name: str, description: _Description) -> Board:
    if not 0 < len((title := description.title).strip()) <= _LONGEST_TEXT:
        raise InputError(f"title must be 1 to {_LONGEST_TEXT} characters, not {quoted(title)}")
    oscillators = {
        _pin("oscillators", pin): require_int(f"the rate in Hz on {pin}", hz, LOWEST_HZ, HIGHEST_HZ)
        for pin, hz in description.oscillators.items()
    }
    if not oscillators:
        raise InputError("oscillators must have a pin and its rate, such as V10 = 100_000_000")
    tables = {
        key: value if isinstance(value, dict) else {"pins": value}
        for key, value in description.signals.items()
    }
    signals = {key: _signal(key, table) for key, table in tables.items()}
    for part in PARTS:
        part.check_signals(signals)
    pins = Counter([*oscillators, *(pin for each in signals.values() for pin in each.pins)])
    if repeated := [pin for pin, count in pins.items() if count > 1]:
        raise InputError(f"pin {repeated[0]} is used twice")
    fpga, buttons = _fpga(description.fpga, pins), signals.get("buttons")
    return Board(
        name=name,
        title=" ".join(title.split()),
        device=f"{fpga.chip}{fpga.package}{'-' if fpga.vendor == 'xilinx' else ''}{fpga.speed}",
        vendor=fpga.vendor,
        oscillators=oscillators,
        signals=signals,
        button_places=_button_places(tables["buttons"], buttons) if buttons else (),
        aliases=_words("aliases", description.aliases),
        other_parts={
            _plain("a part's name", part): _pins(part, listed)
            for part, listed in description.other_parts.items()
        },
        fpga=fpga,
    )


def _document(text: str) -> _Table:
    """Parses a description, and adds the entries of the board that it is based on."""
    document = parse_toml(text, _FORMAT, "a board's description")
    if require_int("version", document["version"], 1, 1 << 16) > _VERSION:
        raise FileAccessError(f"format version {document['version']} needs a newer Tilewright")
    if (base_name := document.get("based_on")) is None:
        return document
    if base_name not in (shipped := sorted(path.stem for path in SHIPPED.glob("*.toml"))):
        raise InputError(f"based_on must be {one_of(shipped)}, not {quoted(base_name)}")
    base = _document(read_limited_text(SHIPPED / f"{base_name}.toml", _MOST_BYTES))
    return document | {
        key: shaped(base.get(key, {}), _Table) | shaped(document.get(key, {}), _Table, key)
        for key in _INHERITED
    }


def read_description(path: Path) -> Board:
    """Reads a board, which takes the name of its file."""
    text, name = read_limited_text(path, _MOST_BYTES), path.stem.lower()
    with prefixing_errors(path):
        return _board(name, shaped({"title": name} | _document(text), _Description))
