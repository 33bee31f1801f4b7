"""Gives each memory its image, as a plain file beside the design."""

import functools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from pyslang.syntax import SyntaxKind as Kind

from tilewright.core.errors import InputError, quoted
from tilewright.core.files import write_atomically
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.images.formats import Run, read_image
from tilewright.fpga.verilog.images.loads import RADIXES, Load, loads_in
from tilewright.fpga.verilog.sources import FileFinder
from tilewright.fpga.verilog.strings import decoded_from_source, literal_of, path_in, value_of
from tilewright.fpga.verilog.text import parts_of
from tilewright.fpga.verilog.tree.syntax import elements, text_of
from tilewright.fpga.verilog.vendors import cores


def _words_by_position(load: Load, runs: Sequence[Run]) -> tuple[dict[int, int], bool]:
    """Gives the word at each position in the memory, and whether any data lies outside it.

    A position counts through all dimensions. An address in a file or a call is of the outermost.
    """
    per_row = math.prod(load.sizes[1:])
    low, high = sorted(load.dimensions[0])
    first, last = (*load.addresses, *(low, high)[len(load.addresses) :])
    low, high = max(low, min(first, last)), min(high, max(first, last))
    step, words, has_more = -1 if last < first else 1, {}, False
    for address, values in runs:
        start = first if address is None else address
        for number, value in enumerate(values):
            if low <= (row := start + number // per_row * step) <= high:
                words[row * per_row + number % per_row] = value
            elif value:
                has_more = True
    return words, has_more


def _as_readmemh_text(load: Load, words: Mapping[int, int]) -> str:
    """Writes the words in hexadecimal. Yosys takes an array's inner dimensions for one word."""
    shifts = [0]
    for left, right in load.dimensions[1:]:
        steps = range(size := abs(left - right) + 1)
        shifts = [
            each * size + step for each in shifts for step in steps[:: 1 if left > right else -1]
        ]
    rows, mask = defaultdict[int, int](int), (1 << load.word_bits) - 1
    for place, word in words.items():
        row, column = divmod(place, len(shifts))
        rows[row] |= (word & mask) << shifts[column] * load.word_bits
    return "".join(
        f"{rows[row]:x}\n" if row - 1 in rows else f"@{row:x} {rows[row]:x}\n"
        for row in sorted(rows)
    )


def _windows_paths(design: Design) -> dict[bytes, bytes]:
    """Maps the value of each literal with a backslash to what it says as a Windows path."""
    literals = {each.literal.rawText for each in design.find(Kind.StringLiteralExpression)}
    # The longest first, since a short one may be part of it.
    doubtful = sorted((each for each in literals if "\\" in each), key=len, reverse=True)
    pairs = ((value_of(literal), path_in(literal)) for literal in doubtful)
    return {value: path for value, path in pairs if value != path and len(value) > 1}


class _Images:
    def __init__(self, design: Design, references: FileFinder) -> None:
        self._design, self._references = design, references
        self._windows_paths = _windows_paths(design)
        self._read = functools.cache(read_image)

    def _name_of(self, load: Load) -> str:
        name = load.name.replace(b"\0", b"")
        for value, path in self._windows_paths.items():
            if name.startswith(value) or name.endswith(value):
                name = name.replace(value, path)
        return decoded_from_source(name.decode("latin-1"))

    def _find(self, name: str, offsets: Sequence[int]) -> Path | None:
        sources = list(dict.fromkeys(filter(None, map(self._design.file_at, offsets))))
        try:
            path, warnings = self._references.find(name, sources)
            if path is None and sources and sources[0].suffix.lower() in cores.SUFFIXES:
                # Xilinx's generators keep a copy in binary.
                path, warnings = self._references.find(f"{sources[0].stem}.mif", sources)
        except InputError as error:
            raise self._design.error(offsets[0], str(error)) from None
        for warning in warnings:
            self._design.warn(offsets[0], "{}", warning)
        return path

    def text_for(self, load: Load) -> str:
        design, name = self._design, self._name_of(load)
        if not parts_of(name):
            return ""
        offsets = [offset for offset in load.offsets if not design.is_model(offset)]
        if (path := self._find(name, offsets)) is None:
            wording = "cannot find {}, so the memory starts empty"
            design.object_to(offsets[0], wording, quoted(parts_of(name)[-1]))
            return ""
        radix = 2 if name.lower().endswith(".coe") else RADIXES[text_of(load.call.left)]
        runs = self._read(path, load.word_bits, radix)
        words, has_more = _words_by_position(load, runs)
        if has_more:
            design.warn(offsets[0], "{} has data for addresses that the memory lacks", path.name)
        elif not words:
            design.object_to(offsets[0], "{} holds no data, so the memory starts empty", path.name)
        return _as_readmemh_text(load, words)


def _conditions(load: Load) -> list[str]:
    """Writes conditions in Verilog that hold in the instances which load as this one does."""
    name, memory, *addresses = map(text_of, elements(load.call.arguments.parameters))
    # A string literal cannot hold the zeros that pad a part of the name.
    padded = f"{8 * len(load.name)}'h{load.name.hex()}"
    values = {
        f"({name})": padded if 0 in load.name else literal_of(load.name),
        f"$bits({memory})": load.word_bits * math.prod(load.sizes),
        f"$left({memory})": load.dimensions[0][0],
        f"$right({memory})": load.dimensions[0][1],
        **{f"({each})": value for each, value in zip(addresses, load.addresses, strict=True)},
    }
    return [f"{expression} == {value}" for expression, value in values.items()]


def _replace_call(design: Design, loads: Sequence[tuple[Load, str]]) -> None:
    """Replaces a call by a statement that loads the right one of those files in each instance."""
    call, files = loads[0][0].call, dict[tuple[str, ...], str]()
    for load, file in loads:
        if files.setdefault(tuple(_conditions(load)), file) != file:
            raise design.error(
                load.offsets[1], "two instances mean different images by one name; rename one"
            )
    memory, arms = text_of(elements(call.arguments.parameters)[1]), []
    for conditions, file in files.items():
        # The first condition that tells it from another is enough.
        others = (each for each in files if files[each] != file)
        needed = {next(a for a, b in zip(conditions, o, strict=False) if a != b): 1 for o in others}
        action = f'$readmemh("{file}", {memory});' if file else "begin end"
        arms.append(f"if ({' && '.join(needed) or 1}) {action}")
    # An instance that no arm serves must be an error, and not an empty memory.
    arms.append(f'$readmemh("an image whose name is not known", {memory});')
    design.replace(call.parent, f"begin {' else '.join(dict.fromkeys(arms))} end")


def stage_images(design: Design, references: FileFinder, folder: Path) -> None:
    """Writes each image into the folder, and has its call load that file."""
    if not (loads := loads_in(design)):
        return
    images, files = _Images(design, references), {"": ""}
    by_call = defaultdict(list)
    for load in loads:
        if (text := images.text_for(load)) not in files:
            files[text] = f"{len(files)}.mem"
            write_atomically(folder / files[text], text.encode())
        by_call[load.offsets[0]].append((load, files[text]))
    for each in by_call.values():
        _replace_call(design, each)
