"""Finds a bitboard's weights in an n-tuple network."""

import itertools

import numpy as np

from tilewright.native import simd
from tilewright.native.intrinsics import shift_right, unsigned
from tilewright.native.jit import Record, inline
from tilewright.native.simd import Lanes
from tilewright.twenty48.network.shape import MOST_CELLS, MOST_TUPLES, RANKS, STAGE_STEP, Network
from tilewright.twenty48.search.bitboard import line_of, ranks_present, transposed

_LINES = 1 << 16
_LOW_NIBBLES = 0x0F0F_0F0F_0F0F_0F0F
# A run is cells that follow each other, so that one shift and one mask bring them into an index.
_TUPLE = np.dtype(
    [
        ("start", "i8"),
        ("swap_distance", "i8"),
        ("swap_mask", "i8"),
        ("shift", "i8", MOST_CELLS),
        ("mask", "i8", MOST_CELLS),
    ]
)
NETWORK_FIELDS = [
    # By line, 16 bits each: it moved both ways, the tiles it then has, and a quarter of its gain.
    ("line_moves", "i8", _LINES),
    ("stage_start", "i8", (1 << RANKS) // STAGE_STEP),
    ("tuple", _TUPLE, MOST_TUPLES),
    ("tuples", "i8"),
    ("runs", "i8"),
    # For a player: the address of its 16-bit weights, what each counts, and what all add up to.
    ("weights", "i8"),
    ("unit", "f8"),
    ("offset", "f8"),
]


def _fill_line_moves(model: Record, counts_points: bool) -> None:
    moved = model["moved"].astype(np.int64)
    before, after = (
        lines[:, None] >> np.arange(0, 16, 4) & 15 for lines in (np.arange(_LINES), moved[:, 0])
    )
    tiles = np.bitwise_or.reduce(1 << after, axis=1)
    # Were two 32768s to merge, the tile would vanish from its four bits.
    vanished = ((1 << before & ~1).sum(axis=1) - (1 << after & ~1).sum(axis=1)) * RANKS
    gain = (after << after).sum(axis=1) - (before << before).sum(axis=1) + vanished
    gain = gain if counts_points else 0
    model["line_moves"] = moved[:, 0] | moved[:, 1] << 16 | tiles << 32 | gain >> 2 << 48


def fill_network(model: Record, network: Network, counts_points: bool) -> None:
    """Adds a network's shape to a model that has the bitboard's tables already."""
    _fill_line_moves(model, counts_points)
    reached = np.searchsorted(network.stages, np.arange(0, 1 << RANKS, STAGE_STEP), side="right")
    model["stage_start"] = reached * network.stage_size
    model["tuples"] = len(network.tuples)
    starts = itertools.accumulate(network.table_sizes, initial=0)
    for entry, cells, start in zip(model["tuple"], network.tuples, starts, strict=False):
        masks: dict[int, int] = {}
        for digit, cell in enumerate(cells):
            shift = 4 * (int(cell, 16) - digit)
            masks[shift] = masks.get(shift, 0) | 15 << 4 * digit
        entry["start"] = start
        half = len(cells) // 2
        entry["swap_distance"] = 4 * (len(cells) - half) - 2
        entry["swap_mask"] = int("0" + "c" * half, 16)
        entry["shift"][: len(masks)], entry["mask"][: len(masks)] = list(masks), [*masks.values()]
        model["runs"] = max(model["runs"], len(masks))


@inline
def _stage_with(model: Record, tiles: int) -> int:
    start: int = model.stage_start[unsigned(tiles // STAGE_STEP)]
    return start


@inline
def stage_of(model: Record, board: int) -> int:
    """Says where the tables of this board's stage start."""
    return _stage_with(model, ranks_present(board))


@inline
def row_moves(model: Record, board: int) -> tuple[int, int, int, int]:
    """Returns the board moved left and moved right, and the gain and stage that both share."""
    left = right = tiles = gain = 0
    for row in range(4):
        entry = model.line_moves[line_of(board, row)]
        left |= (entry & 0xFFFF) << 16 * row
        right |= (entry >> 16 & 0xFFFF) << 16 * row
        tiles |= entry
        gain += shift_right(entry, 48)
    return left, right, 4 * gain, _stage_with(model, tiles >> 32 & 0xFFFF)


# Each lane's bytes: as they are, the rows reversed, each row reversed, and both.
_reflect = simd.byte_shuffle([[byte ^ flip for byte in range(8)] for flip in (0, 6, 1, 7)])


@inline
def _reflections(board: int) -> Lanes:
    swapped = (board & _LOW_NIBBLES) << 4 | board >> 4 & _LOW_NIBBLES
    return _reflect(simd.pack(board, board, swapped, swapped))


@inline
def symmetries(board: int) -> tuple[Lanes, Lanes]:
    return _reflections(board), _reflections(transposed(board))


@inline
def _run(entry: Record, boards: Lanes, run: int) -> Lanes:
    return boards >> entry.shift[run] & entry.mask[run]


@inline
def _swapped(entry: Record, ranks: Lanes) -> Lanes:
    """Brings the two low bits of every rank to the low half of the index.

    Those bits vary most, so the weights in use crowd into fewer cache lines and pages.
    """
    difference = (ranks >> entry.swap_distance ^ ranks) & entry.swap_mask
    return ranks ^ difference ^ difference << entry.swap_distance


@inline
def indices(
    model: Record, views: tuple[Lanes, Lanes], stage: int, which: int
) -> tuple[Lanes, Lanes]:
    """Says where one tuple's weights are, for each of a board's `symmetries`."""
    entry = model.tuple[unsigned(which)]
    upright, turned = _run(entry, views[0], 0), _run(entry, views[1], 0)
    upright, turned = upright | _run(entry, views[0], 1), turned | _run(entry, views[1], 1)
    for run in range(2, MOST_CELLS):
        if run >= model.runs:
            break
        upright = upright | _run(entry, views[0], run)
        turned = turned | _run(entry, views[1], run)
    start = stage + entry.start
    return _swapped(entry, upright) + start, _swapped(entry, turned) + start
