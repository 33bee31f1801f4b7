"""Reads memory images: text for `$readmemh` and `$readmemb`, .mif, Intel HEX and .coe."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.verilog.places import with_place
from tilewright.fpga.verilog.text import blanked, line_at, read_text

MOST_WORDS = 1 << 22

_MIF_RADIXES = {"BIN": 2, "OCT": 8, "DEC": 10, "UNS": 10, "HEX": 16}
_MIF_CONTENT = re.compile(r"\bCONTENT\s++BEGIN\b", re.IGNORECASE)
_MIF_ENTRY = re.compile(r"(?:\[\s*(\w+)\s*\.\.\s*(\w+)\s*\]|(\w+))\s*:(.+)", re.DOTALL)
_COE_VECTOR = re.compile(r"memory_initialization_vector\s*=([^;]*)", re.IGNORECASE)
_WIDEST = 4096
_TOO_LONG = f"the image passes the limit of {MOST_WORDS:,} words"


class Run(NamedTuple):
    """Words for consecutive addresses."""

    address: int | None
    """The first address, or None for the one at which the call starts loading."""
    words: list[int]


class _ImageText:
    """An image's text without its comments, which makes errors that name its lines."""

    def __init__(self, path: Path, text: str, comment: str) -> None:
        self._path = path
        self.text = re.sub(comment, lambda match: blanked(match[0]), text)

    def error(self, offset: int, message: str) -> InputError:
        return InputError(with_place(f"{self._path.name}:{line_at(self.text, offset)}", message))

    def number(self, word: str, radix: int, offset: int) -> int:
        try:
            return int(word, radix)
        except ValueError:
            raise self.error(offset, f"{quoted(word)} is not a number in base {radix}") from None

    def setting(self, name: str, default: str) -> tuple[str, int]:
        """Gives the value of a line such as `WIDTH = 8` in capitals, and its offset."""
        found = re.search(rf"\b{name}\s*=\s*(\w+)", self.text, re.IGNORECASE)
        return (found[1].upper(), found.start()) if found else (default, 0)


def _mif_runs(image: _ImageText, start: int) -> Iterator[Run]:
    def radix_of(name: str) -> int:
        word, offset = image.setting(name, "HEX")
        if word not in _MIF_RADIXES:
            raise image.error(offset, f"{name} must be BIN, OCT, DEC, UNS or HEX")
        return _MIF_RADIXES[word]

    of_addresses, of_data = radix_of("ADDRESS_RADIX"), radix_of("DATA_RADIX")
    width, offset = image.setting("WIDTH", str(_WIDEST))
    mask = (1 << min(image.number(width, 10, offset), _WIDEST)) - 1
    written = 0
    for statement in re.compile(r"[^;\s][^;]*").finditer(image.text, start):
        offset = statement.start()
        if re.match(r"(?i)END\b", statement[0]):
            break
        if (entry := _MIF_ENTRY.fullmatch(statement[0])) is None or not entry[4].strip():
            raise image.error(offset, f"expected address : data; but found {quoted(statement[0])}")
        data = [image.number(word, of_data, offset) & mask for word in entry[4].split()]
        first = image.number(entry[1] or entry[3], of_addresses, offset)
        last = image.number(entry[2], of_addresses, offset) if entry[2] else first + len(data) - 1
        count = max(0, last + 1 - first)
        if first + count > MOST_WORDS or (written := written + count) > 4 * MOST_WORDS:
            raise image.error(offset, _TOO_LONG)
        yield Run(first, (data * (count // len(data) + 1))[:count])


def _intel_hex_records(image: _ImageText) -> Iterator[tuple[int, bytes]]:
    base = 0
    for line in re.finditer(r"\S+", image.text):
        try:
            record = bytes.fromhex(line[0].removeprefix(":"))
        except ValueError:
            record = b""
        if len(record) < 5 or len(record) != 5 + record[0] or sum(record) % 256:
            raise image.error(
                line.start(), "this is not a record of Intel HEX, or its sum is wrong"
            )
        address, kind, data = int.from_bytes(record[1:3]), record[3], record[4:-1]
        if kind == 1:
            return
        if kind in (2, 4):
            base = int.from_bytes(data) << (4 if kind == 2 else 16)
        elif kind == 0 and data:
            yield base + address, data


def _intel_hex_runs(image: _ImageText, word_bits: int) -> Iterator[Run]:
    """Cuts the records of Intel HEX into words of as many bytes as the memory's.

    As Quartus writes it, addresses count words. From other tools they count bytes.
    """
    records, size = list(_intel_hex_records(image)), -(-word_bits // 8)
    counts_bytes = all(address % size == 0 for address, _ in records) and any(
        following == address + len(data)
        for (address, data), (following, _) in itertools.pairwise(records[:2])
    )
    for address, data in records:
        words = [int.from_bytes(data[at : at + size]) for at in range(0, len(data), size)]
        yield Run(address // size if counts_bytes else address, words)


def _coe_runs(image: _ImageText) -> Iterator[Run]:
    word, offset = image.setting("memory_initialization_radix", "10")
    if word not in ("2", "10", "16"):
        raise image.error(offset, "memory_initialization_radix must be 2, 10 or 16")
    if (vector := _COE_VECTOR.search(image.text)) is None:
        raise image.error(0, "there is no memory_initialization_vector")
    found = re.compile(r"[^\s,]+").finditer(image.text, *vector.span(1))
    yield Run(None, [image.number(each[0], int(word), each.start()) for each in found])


def _plain_runs(image: _ImageText, radix: int) -> Iterator[Run]:
    image.text = re.sub(r"(?<!\w)0x(?=[0-9a-fA-F])|[,;]", " ", image.text)
    if stray := re.search(r"[^\s0-9a-fA-FxXzZ_@]", image.text):
        raise image.error(stray.start(), f"{quoted(stray[0])} is not a binary or hexadecimal digit")
    image.text = re.sub("[xXzZ]", "0", image.text).replace("_", "")
    run = Run(None, [])
    for word in re.finditer(r"(@?)([^\s@]+)|@", image.text):
        if word[1]:
            yield run
            run = Run(image.number(word[2], 16, word.start()), [])
        else:
            run.words.append(image.number(word[0], radix, word.start()))
    yield run


def read_image(path: Path, word_bits: int, radix: int) -> list[Run]:
    """Reads an image for a memory with words of that size. A word may be negative.

    The content tells the format. Only plain text needs the `radix`.
    """
    text = read_text(path)
    if path.suffix.lower() == ".coe":
        comment = r"(?m)^[ \t]*[;#].*|(?<=;).*?(?=memory_init|$)"
        return list(_coe_runs(_ImageText(path, text, comment)))
    quartus = _ImageText(path, text, r"--.*|%[^%]*%")
    if content := _MIF_CONTENT.search(quartus.text):
        return list(_mif_runs(quartus, content.end()))
    if quartus.text.lstrip().startswith(":"):
        return list(_intel_hex_runs(quartus, word_bits))
    return list(_plain_runs(_ImageText(path, text, r"//.*|/\*(?s:.*?)(?:\*/|\Z)"), radix))
