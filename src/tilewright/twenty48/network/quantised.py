"""A network as a player holds it: 16 bits a weight, from a trainer's file or a packed one."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tilewright.core.errors import InputError
from tilewright.core.files import version_of
from tilewright.core.machine import require_memory
from tilewright.core.network_file import NetworkFile, Tensor
from tilewright.native.intrinsics import lowest_bit, popcount, unsigned, without_lowest_bit
from tilewright.native.jit import Array, kernel
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.network.shape import UNITS_PER_POINT
from tilewright.twenty48.network.weights_file import (
    ROW,
    WEIGHTS_FORMAT,
    Header,
    header_of,
    is_packed,
    stored_rows,
)

LARGEST = 2**15 - 1
EXACT = 255
"""The code of a weight that is stored whole. Any other is an index into the levels."""

ROWS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class QuantisedNetwork:
    header: Header
    weights: Tensor
    step: int
    """A trainer's weight is its initial weight plus `step` times ours."""

    @property
    def unit(self) -> float:
        """The points that one unit of a weight is worth."""
        return self.step / UNITS_PER_POINT

    @property
    def offset(self) -> float:
        """The value of a board whose weights have learned nothing."""
        return self.header.initial_weight * self.header.network.features / UNITS_PER_POINT


def step_for(lowest: int, highest: int, first: int) -> int:
    return max(highest - first, first - lowest, 0) // LARGEST + 1


def quantised(weights: Tensor, first: int, step: int) -> Tensor:
    return ((weights.astype(np.int64) + (step // 2 - first)) // step).astype(np.int16)


def _fill_from_trainer(file: NetworkFile, header: Header, table: Tensor) -> int:
    rows, first = stored_rows(file, header.network.size), header.initial_weight
    shape = "weights", "I32", len(rows), ROW
    lowest = highest = first
    # In parts, and twice, so that the file is never in memory whole.
    for _, part in file.parts(ROWS_AT_ONCE, *shape):
        lowest, highest = min(lowest, int(part.min())), max(highest, int(part.max()))
    step = step_for(lowest, highest, first)
    for span, part in file.parts(ROWS_AT_ONCE, *shape):
        table.reshape(-1, ROW)[rows[span]] = quantised(part, first, step)
    return step


@kernel
def _unpack(
    table: Array, kept_rows: Array, masks: Array, codes: Array, levels: Array, exact: Array
) -> bool:
    """Fills the table, and returns whether the packed arrays fitted each other exactly."""
    next_mask = next_code = next_exact = 0
    for byte in range(len(kept_rows)):
        rows = int(kept_rows[byte]) & 0xFF
        while rows:
            start = ROW * (8 * byte + lowest_bit(rows))
            rows = without_lowest_bit(rows)
            if start >= len(table) or next_mask == len(masks):
                return False
            mask = masks[unsigned(next_mask)] & 0xFFFF
            next_mask += 1
            if next_code + popcount(mask) > len(codes):
                return False
            while mask:
                code = codes[unsigned(next_code)]
                # `exact` ends in a spare, so that both can be read with no branch.
                whole = exact[unsigned(min(next_exact, len(exact) - 1))]
                table[unsigned(start + lowest_bit(mask))] = whole if code == EXACT else levels[code]
                mask = without_lowest_bit(mask)
                next_code += 1
                next_exact += code == EXACT
    return next_mask == len(masks) and next_code == len(codes) and next_exact == len(exact) - 1


def fill_from_packed(file: NetworkFile, table: Tensor) -> int:
    """Fills a table of zeros, and returns the file's step."""
    step = int(file.tensor("step", "I64", 1)[0])
    kept_rows, masks = file.tensor("kept_rows", "U8", None), file.tensor("masks", "U16", None)
    codes, spare = file.tensor("codes", "U8", None), np.zeros(1, np.int16)
    levels = np.append(file.tensor("levels", "I16", EXACT), spare)
    exact = np.append(file.tensor("exact", "I16", None), spare)
    if not 0 < step < 2**32 or not _unpack(table, kept_rows, masks, codes, levels, exact):
        raise InputError("its packed weights are damaged")
    return step


@functools.lru_cache(maxsize=4)
def _load(path: Path, _version: object) -> QuantisedNetwork:
    with WEIGHTS_FORMAT.open(path) as file:
        network = (header := header_of(file)).network
        require_memory(f"playing with {network}", 2 * network.size)
        table = aligned_zeros(2 * network.size).view(np.int16)
        if is_packed(file):
            return QuantisedNetwork(header, table, fill_from_packed(file, table))
        return QuantisedNetwork(header, table, _fill_from_trainer(file, header, table))


def load_quantised(path: Path) -> QuantisedNetwork:
    """Loads a network for play. The players of one process share it, until the file changes."""
    return _load(path, version_of(path))
