"""The inputs of the bot's network. Each is a pattern that is there or not, and has a number."""

import itertools

import numpy as np

from tilewright.blocks.bot import OUTPUTS, WIDTH
from tilewright.blocks.movegen import ROWS, WALL
from tilewright.blocks.pieces import Piece
from tilewright.native.intrinsics import unsigned
from tilewright.native.jit import Array, inline
from tilewright.native.simd import (
    SIXTEEN,
    Lanes,
    bit_length,
    from_left,
    from_right,
    highest,
    load16,
    lowest,
    maximum,
    minimum,
    nonzero,
    popcount,
    repeat16,
    store,
    total,
)

PIECES = len(Piece)
NO_PIECE = PIECES
MOST_FORESEEN = 6
"""The network is told of so many pieces to come, at most."""

CHAIN_FEATURES = 32

_HIGHEST, _DEEPEST, _MOST_CELLS = 23, 11, 47
_LONGEST_COMBO, _MOST_WAITING = 11, 15
# When a piece comes, if it is not among those foreseen.
_IN_THE_BAG, _AFTER_THE_BAG, _ANY_TIME = range(MOST_FORESEEN, MOST_FORESEEN + 3)
_ROW = (1 << WIDTH) - 1

_SIZES = {
    # For each column.
    "shoulders": 32 * 32,
    "left_side": 64 * 8,
    "right_side": 64 * 8,
    "steps": 7**3,
    "rise": WIDTH * (_DEEPEST + 1),
    "holes": WIDTH * 4 * 8,
    # For each row.
    "row": 3 << WIDTH,
    # Once.
    "highest": _HIGHEST + 1,
    "highest_in_the_middle": _HIGHEST + 1,
    "lowest": _HIGHEST + 1,
    "cells": _MOST_CELLS + 1,
    "reserve": PIECES + 1,
    "chains": 2 * (_LONGEST_COMBO + 1),
    "waiting": _MOST_WAITING + 1,
    # The same for all the nodes of a ply.
    "setting": 2 * OUTPUTS,
    "arrival": PIECES * (_ANY_TIME + 1),
    # Once. It comes last, since older networks lack it.
    "chain": CHAIN_FEATURES,
}
(
    _SHOULDERS,
    _LEFT_SIDE,
    _RIGHT_SIDE,
    _STEPS,
    _RISE,
    _HOLES,
    _ROWS,
    _HIGHEST_COLUMN,
    _HIGHEST_IN_THE_MIDDLE,
    _LOWEST_COLUMN,
    _CELLS,
    _RESERVE,
    _CHAINS,
    _WAITING,
    _SETTING,
    _ARRIVAL,
    _CHAIN,
    FEATURES,
) = itertools.accumulate(_SIZES.values(), initial=0)

FIXED_FEATURES = 6 * WIDTH + 8
"""Every node has so many features, and then one for each row."""
CONTEXT_FEATURES = 1 + PIECES
MOST_FEATURES = FIXED_FEATURES + ROWS + CONTEXT_FEATURES + SIXTEEN

_NUMBERS = np.arange(SIXTEEN, dtype=np.int32)
_INSIDE = np.array([-(x < WIDTH) for x in range(SIXTEEN)], np.int32)
_MIDDLE = np.array([-(3 <= x <= 6) for x in range(SIXTEEN)], np.int32)


@inline
def height_of(columns: Lanes) -> int:
    return int(highest(bit_length(columns) & load16(_INSIDE, 0)))


@inline
def _window(columns: Lanes, heights: Lanes, below: int) -> Lanes:
    """Gives the cells from so many rows below each height, with a filled floor."""
    return ((columns << below) | (1 << below) - 1) >> heights


@inline
def _step(higher: Lanes, lower: Lanes) -> Lanes:
    return minimum(maximum(higher - lower + 3, 0), 6)


@inline
def _list_for_columns(found: Array, columns: Lanes, all_heights: Lanes, floor: int) -> None:
    left, right = from_left(columns, WALL), from_right(columns, WALL)
    heights, numbers = minimum(all_heights, _HIGHEST), load16(_NUMBERS, 0)
    under_top = (_window(columns, heights, 4) & 7) << 6
    before, after = from_left(all_heights, ROWS), from_right(all_heights, ROWS)
    steps = _step(before, all_heights) * 7 + _step(after, all_heights)
    holes = ((repeat16(1) << all_heights) - 1) ^ columns
    cover = minimum(all_heights - bit_length(holes), 7) * (holes > 0)
    store(found, 0, ((left >> heights & 31) << 5 | (right >> heights & 31)) + _SHOULDERS)
    store(found, WIDTH, (under_top | (_window(left, heights, 3) & 63)) + _LEFT_SIDE)
    store(found, 2 * WIDTH, (under_top | (_window(right, heights, 3) & 63)) + _RIGHT_SIDE)
    store(found, 3 * WIDTH, steps * 7 + _step(from_right(after, ROWS), after) + _STEPS)
    rise = minimum(all_heights - floor, _DEEPEST)
    store(found, 4 * WIDTH, numbers * (_DEEPEST + 1) + rise + _RISE)
    store(found, 5 * WIDTH, (numbers << 5 | minimum(popcount(holes), 3) << 3 | cover) + _HOLES)


@inline
def list_features(
    found: Array, columns: Lanes, reserve: int, combo: int, chain: int, garbage: int
) -> int:
    """Writes the numbers of a node's features to `found`, and returns how many they are."""
    heights, inside = bit_length(columns), load16(_INSIDE, 0)
    top, floor = highest(heights & inside), lowest(heights)
    _list_for_columns(found, columns, heights, floor)
    middle, start = highest(heights & load16(_MIDDLE, 0)), 6 * WIDTH
    found[start] = _HIGHEST_COLUMN + min(top, _HIGHEST)
    found[start + 1] = _HIGHEST_IN_THE_MIDDLE + min(middle, _HIGHEST)
    found[start + 2] = _LOWEST_COLUMN + min(floor, _HIGHEST)
    found[start + 3] = _CELLS + min(total(heights & inside), _MOST_CELLS)
    found[start + 4] = _RESERVE + reserve
    found[start + 5] = _CHAINS + 2 * min(combo, _LONGEST_COMBO) + min(chain, 1)
    found[start + 6] = _WAITING + min(garbage, _MOST_WAITING)
    found[start + 7] = _CHAIN + min(chain, CHAIN_FEATURES - 1)
    above = over = 0
    for y in range(top - 1, -1, -1):
        row = nonzero(columns & 1 << y) & _ROW
        # Its gaps are open, or covered from afar, or one has a cell right on it.
        kind = int(over & ~row != 0) + int(above & ~row != 0)
        found[unsigned(FIXED_FEATURES + y)] = _ROWS + (kind << WIDTH | row)
        above, over = row, over | row
    return int(FIXED_FEATURES + top)


@inline
def list_context(
    found: Array, start: int, aim: int, falls_at_once: int, foreseen: Array, bag: int
) -> None:
    """Writes the features of a ply. `bag` has a bit for each piece that may follow, if known."""
    found[start] = _SETTING + 2 * (aim % OUTPUTS) + falls_at_once
    for piece in range(PIECES):
        when = _ANY_TIME if not bag else _IN_THE_BAG if bag >> piece & 1 else _AFTER_THE_BAG
        for place in range(min(len(foreseen), MOST_FORESEEN) - 1, -1, -1):
            when = place if foreseen[place] == piece else when
        found[start + 1 + piece] = _ARRIVAL + piece * (_ANY_TIME + 1) + when
