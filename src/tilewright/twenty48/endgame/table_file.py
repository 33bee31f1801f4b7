"""The bytes of a table. docs/reference/files.md describes them."""

import functools
import json
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np
import zstandard

from tilewright.core.errors import InputError, require_bool, require_int
from tilewright.core.files import JsonFormat, prefixing_errors
from tilewright.core.outputs import TABLE_MAGIC
from tilewright.native.jit import Array
from tilewright.twenty48.endgame.numbering import Numbering, numbering_of
from tilewright.twenty48.endgame.problem import Problem

FORMAT = JsonFormat("tilewright-2048-table", version=1)
BLOCK_BOARDS = 8192

_SECTION = struct.Struct("<II")
_ENDING = struct.Struct(f"<Q{len(TABLE_MAGIC)}s")
_MOST_SECTION_BYTES = 1 << 26
_WORD_BYTES = 8

MapBlocks = Callable[[Callable[[int], Any], Sequence[int]], Iterable[Any]]
"""The built-in `map`, or one that uses several threads."""


class DamageError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is cut short or damaged; remove it and build it again")


@dataclass(frozen=True)
class Header:
    problem: Problem
    value_bits: int
    """The bits of a chance, or those after the binary point of a score."""
    is_complete: bool
    """Whether it has every board that its starts can reach, or only those that good play meets."""

    def __str__(self) -> str:
        return f"{self.problem}{'' if self.is_complete else ', distilled'}"

    def codes_of(self, values: Array) -> Array:
        # The root of the risk keeps the small risks, between which a good player must choose.
        if self.problem.goal is not None:
            values = np.sqrt(np.maximum(1 - values, 0))
        return np.rint(values * self._steps).astype(np.int64)

    def values_of(self, codes: Array) -> Array:
        values = codes / self._steps
        return values if self.problem.goal is None else np.maximum(1 - values * values, 0)

    @property
    def _steps(self) -> int:
        return (1 << self.value_bits) - 1

    @property
    def precision(self) -> float:
        """The most by which rounding has changed a value."""
        return 1 / self._steps

    @property
    def content(self) -> bytes:
        document = FORMAT.head | self.problem.fields
        document |= {"value_bits": self.value_bits, "complete": self.is_complete}
        return TABLE_MAGIC + _section(json.dumps(document).encode())

    @classmethod
    def read(cls, file: BinaryIO, path: Path) -> Self:
        if file.read(len(TABLE_MAGIC)) != TABLE_MAGIC:
            raise InputError(f"{path} is not a Tilewright table")
        text = _read_section(file, path).decode(errors="replace")
        document = FORMAT.parse(text, path)
        with prefixing_errors(path):
            return cls(
                Problem.from_fields(document),
                require_int("value_bits", document["value_bits"], 1, 40),
                require_bool("complete", document["complete"]),
            )


def _section(content: bytes) -> bytes:
    return _SECTION.pack(len(content), zlib.crc32(content)) + content


def _read_section(file: BinaryIO, path: Path) -> bytes:
    if len(start := file.read(_SECTION.size)) == _SECTION.size:
        size, checksum = _SECTION.unpack(start)
        content = file.read(min(size, _MOST_SECTION_BYTES))
        if size and len(content) == size and zlib.crc32(content) == checksum:
            return content
    raise DamageError(path)


def _read_rows(file: BinaryIO, path: Path, columns: int) -> Array:
    content = _read_section(file, path)
    if len(content) % (_WORD_BYTES * columns):
        raise DamageError(path)
    return np.frombuffer(content, "<i8").reshape(-1, columns)


def _rows_section(rows: Sequence[Sequence[int]]) -> bytes:
    return _section(np.array(rows, "<i8").tobytes())


def _compressed(columns: Sequence[Array], level: int) -> bytes:
    """Compresses columns a byte plane at a time, so that each plane gets a code that fits it."""
    widths = [(int(column.max()).bit_length() + 7) // 8 for column in columns]
    size = len(widths) + sum(widths) * len(columns[0])
    stream = zstandard.ZstdCompressor(level, write_checksum=True).compressobj(size)
    parts = [stream.compress(bytes(widths))]
    for column, width in zip(columns, widths, strict=True):
        for byte in range(width):
            parts += [stream.compress((column >> 8 * byte).astype(np.uint8).data)]
            parts += [stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)]
    return b"".join([*parts, stream.flush()])


def _two_columns(block: bytes, count: int) -> Array:
    if zstandard.frame_content_size(block) > 2 + 2 * _WORD_BYTES * count:
        raise ValueError
    content = np.frombuffer(zstandard.decompress(block), np.uint8)
    (first, second), planes = content[:2], content[2:].reshape(-1, count)
    columns = np.zeros((2, count), np.int64)
    for column, width, start in zip(columns, (first, second), (0, first), strict=True):
        for byte in range(width):
            column |= planes[start + byte].astype(np.int64) << 8 * byte
    return columns


class LayerEntry(NamedTuple):
    tile_sum: int
    boards: int
    offset: int


def layer_content(
    header: Header,
    tile_sum: int,
    boards: Array,
    values: Array | None,
    map_blocks: MapBlocks,
) -> bytes:
    """Makes the bytes of a layer: a directory and its blocks."""
    numbering, level = numbering_of(header.problem), 1 if header.is_complete else 15

    def block(first: int) -> tuple[int, bytes]:
        span = slice(first, first + BLOCK_BOARDS)
        numbers = numbering.numbers_of(tile_sum, boards[span])
        codes = np.zeros_like(numbers) if values is None else header.codes_of(values[span])
        return numbers[0], _compressed([np.diff(numbers, prepend=numbers[0]), codes], level)

    blocks = list(map_blocks(block, range(0, len(boards), BLOCK_BOARDS)))
    rows = [(tile_sum, len(boards)), *((first, len(content)) for first, content in blocks)]
    return b"".join([_rows_section(rows), *(content for _, content in blocks)])


def ending_content(layers: Sequence[LayerEntry], offset: int) -> bytes:
    """Makes the bytes that finish a file, to be written at `offset`."""
    return _rows_section([(0, 0, 0), *layers]) + _ENDING.pack(offset, TABLE_MAGIC)


def read_ending(file: BinaryIO, path: Path, header: Header) -> list[LayerEntry]:
    size = file.seek(0, 2)
    file.seek(size - _ENDING.size)
    offset, magic = _ENDING.unpack(file.read(_ENDING.size))
    if magic != TABLE_MAGIC or offset > size:
        raise DamageError(path)
    file.seek(offset)
    layers = [LayerEntry(*row) for row in _read_rows(file, path, 3)[1:].tolist()]
    sums = range(0, header.problem.last_sum + 1, 2)
    if not all(each.tile_sum in sums and 0 < each.offset < offset for each in layers):
        raise DamageError(path)
    return layers


class StoredLayer:
    """A layer's directory. The file is opened for each block, so any thread may read one."""

    def __init__(self, file: BinaryIO, path: Path, header: Header) -> None:
        offset, rows = file.tell(), _read_rows(file, path, 2)
        self.entry = LayerEntry(int(rows[0, 0]), int(rows[0, 1]), offset)
        self.first_numbers, sizes = rows[1:].T
        self._offsets = (file.tell() + np.cumsum([0, *sizes])).tolist()
        self._path, self._header = path, header
        is_counted = len(sizes) == -(-self.entry.boards // BLOCK_BOARDS)
        fits = np.all((sizes > 0) & (sizes < _MOST_SECTION_BYTES))
        if not (is_counted and fits and 0 <= self.entry.tile_sum <= header.problem.last_sum):
            raise DamageError(path)

    @property
    def end(self) -> int:
        return int(self._offsets[-1])

    @functools.cached_property
    def numbering(self) -> Numbering:
        return numbering_of(self._header.problem)

    def block(self, index: int) -> tuple[Array, Array]:
        """Reads a block: the numbers of its boards, and their values."""
        with self._path.open("rb") as file:
            file.seek(self._offsets[index])
            content = file.read(self._offsets[index + 1] - self._offsets[index])
        try:
            count = min(BLOCK_BOARDS, self.entry.boards - index * BLOCK_BOARDS)
            gaps, codes = _two_columns(content, count)
        except (zstandard.ZstdError, ValueError, IndexError):
            raise DamageError(self._path) from None
        numbers = self.first_numbers[index] + np.cumsum(gaps)
        fits = numbers.min() >= 0 and numbers.max() < self.numbering.count(self.entry.tile_sum)
        if not fits or gaps.min() < 0:
            raise DamageError(self._path)
        return numbers, self._header.values_of(codes)

    def check(self, map_blocks: MapBlocks = map) -> None:
        """Reads every block, and so raises `DamageError` if any checksum fails."""
        list(map_blocks(lambda index: len(self.block(index)), range(len(self.first_numbers))))

    def whole(self, map_blocks: MapBlocks = map) -> tuple[Array, Array]:
        """Reads all of the layer's boards, and their values."""
        boards, values = np.empty(self.entry.boards, np.int64), np.empty(self.entry.boards)

        def fill(index: int) -> None:
            span = slice(index * BLOCK_BOARDS, (index + 1) * BLOCK_BOARDS)
            numbers, values[span] = self.block(index)
            boards[span] = self.numbering.boards_of(self.entry.tile_sum, numbers)

        list(map_blocks(fill, range(len(self.first_numbers))))
        return boards, values


def whole_layers(
    file: BinaryIO, path: Path, header: Header, map_blocks: MapBlocks
) -> Iterator[StoredLayer]:
    """Yields an unfinished file's layers, up to the first that is cut or damaged."""
    start, size = file.tell(), file.seek(0, 2)
    while True:
        file.seek(start)
        try:
            layer = StoredLayer(file, path, header)
            if layer.end > size or not layer.entry.boards:
                return
            layer.check(map_blocks)
        except DamageError:
            return
        yield layer
        start = layer.end
