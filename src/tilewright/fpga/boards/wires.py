"""Wires, which put a port on a part by name and not by pin, and the file that keeps them."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from tilewright.core.errors import FileAccessError, InputError, quoted
from tilewright.core.files import prefixing_errors, read_limited_text, write_atomically
from tilewright.core.shapes import shaped
from tilewright.fpga.boards.toml_files import parse_toml

FILE_NAME = "wiring.toml"
"""A file of this name in a project's folder is read unasked."""

_FORMAT, _VERSION = "tilewright-wiring", 1
_MOST_BYTES = 1 << 20
_BITS = re.compile(r"(.+?)\s*(?:\[\s*(-?\d{1,9})\s*(?::\s*(-?\d{1,9})\s*)?\])?")
_HEADING = "# Each line is as for --wire or --key. docs/reference/wiring.md has the parts."


class Wire(NamedTuple):
    """A port, or some of its bits, on a part. `rst_n=button:reset:low` is one."""

    port: str
    part: str
    options: tuple[str, ...] = ()
    span: tuple[int, int] | None = None
    """The indices of the highest and the lowest bit, unless it is the whole port."""

    @property
    def bits_text(self) -> str:
        indices = ":".join(map(str, dict.fromkeys(self.span or ())))
        return f"{self.port}[{indices}]" if indices else self.port

    @property
    def part_text(self) -> str:
        return ":".join([self.part, *self.options])

    def __str__(self) -> str:
        return f"{self.bits_text}={self.part_text}"


class Corrections(NamedTuple):
    """What a user has said of a design's wiring."""

    wires: tuple[Wire, ...] = ()
    keys: tuple[tuple[str, str], ...] = ()
    """Keys of the real keyboard, each with the button that it presses."""


class _File(Struct, forbid_unknown_fields=True):
    format: str
    version: int
    wires: dict[str, str] = {}
    keys: dict[str, str] = {}


def parse_wire(text: str) -> Wire:
    bits, _, part = (each.strip() for each in text.partition("="))
    if not part or not (match := _BITS.fullmatch(bits)):
        raise InputError(f"a wire must look like rst=button or clk=clock:50MHz, not {quoted(text)}")
    name, *options = (word.strip() for word in part.split(":"))
    span = (int(match[2]), int(match[3] or match[2])) if match[2] else None
    return Wire(match[1], name, tuple(options), span)


def _parse_key(text: str) -> tuple[str, str]:
    key, _, button = (each.strip() for each in text.rpartition("="))
    if not key or not button:
        raise InputError(f"--key must look like w=BTNU, not {quoted(text)}")
    return key.lower(), button


def _read_file(path: Path) -> Corrections:
    text = read_limited_text(path, _MOST_BYTES)
    with prefixing_errors(path):
        document = parse_toml(text, _FORMAT, "a saved wiring")
        if shaped(document.get("version"), int, "version") > _VERSION:
            raise FileAccessError(f"format version {document['version']} needs a newer Tilewright")
        file = shaped(document, _File)
        return Corrections(
            tuple(parse_wire("=".join(entry)) for entry in file.wires.items()),
            tuple(_parse_key("=".join(entry)) for entry in file.keys.items()),
        )


def files_among(wires: Iterable[str]) -> list[Path]:
    return [Path(text) for text in wires if "=" not in text and text.lower().endswith(".toml")]


def read_corrections(wires: Iterable[str], keys: Iterable[str] = ()) -> Corrections:
    """Reads the values of `--wire`, each a list of wires or a saved file, and those of `--key`."""

    def items(texts: Iterable[str]) -> list[str]:
        return [item for text in texts for item in text.split(",") if item.strip()]

    found = [
        _read_file(Path(text))
        if files_among([text])
        else Corrections(tuple(map(parse_wire, items([text]))))
        for text in wires
    ]
    return Corrections(
        tuple(wire for each in found for wire in each.wires),
        (*(key for each in found for key in each.keys), *map(_parse_key, items(keys))),
    )


def save_corrections(path: Path, corrections: Corrections) -> None:
    def table(name: str, entries: Mapping[str, str]) -> list[str]:
        # JSON's strings are TOML's too.
        pairs = (f"{json.dumps(key)} = {json.dumps(value)}" for key, value in entries.items())
        return ["", f"[{name}]", *pairs]

    wires = table("wires", {wire.bits_text: wire.part_text for wire in corrections.wires})
    lines = [_HEADING, f'format = "{_FORMAT}"', f"version = {_VERSION}", *wires]
    write_atomically(path, "\n".join([*lines, *table("keys", dict(corrections.keys)), ""]).encode())
