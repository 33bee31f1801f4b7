"""Numbers all the ways to arrange a layer's tiles, in the order of their words.

A file holds the gaps between the numbers of its boards. Those are small, where the gaps between
words are not.
"""

import functools

import numpy as np

from tilewright.native.intrinsics import sixteen_zeros, unsigned
from tilewright.native.jit import Array, inline, kernel
from tilewright.twenty48.endgame.formation import CELLS
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.words import LARGE

_RANKS = LARGE + 1
_IMPOSSIBLE = 2**63 - 1


@kernel
def _number(
    before: Array, weights: Array, cells: Array, total: int, boards: Array, numbers: Array
) -> None:
    for at in range(unsigned(len(boards))):
        left, number = total, 0
        for step in range(unsigned(len(cells))):
            rank = unsigned(boards[at] >> 4 * cells[step] & 15)
            number += before[step, unsigned(left), rank] >> 4
            left = max(left - weights[rank], 0)
        numbers[at] = number


@inline
def _entries_around(entries: Array, number: int) -> tuple[int, int]:
    """Finds the highest entry that is not past this number, and the lowest that is."""
    bound, below, above = number << 4 | 15, 0, _IMPOSSIBLE
    for rank in range(_RANKS):
        below = max(below, entries[rank] if entries[rank] <= bound else 0)
        above = min(above, entries[rank] if entries[rank] > bound else _IMPOSSIBLE)
    return below, above


@kernel
def _arrange(
    before: Array, weights: Array, cells: Array, total: int, numbers: Array, boards: Array
) -> None:
    """Makes the boards of rising numbers, each keeping its first cells from the one before."""
    # By step: the numbers that share the cells before it, and the weight that those leave.
    starts, ends, lefts = sixteen_zeros(), sixteen_zeros(), sixteen_zeros()
    ends[0], lefts[0] = _IMPOSSIBLE, total
    board = step = 0
    for at in range(unsigned(len(boards))):
        number, step = numbers[at], max(step - 1, 0)
        while number >= ends[step]:
            step -= 1
        start, end, left = starts[step], ends[step], lefts[step]
        while step < len(cells):
            starts[step], ends[step], lefts[step] = start, end, left
            below, above = _entries_around(before[unsigned(step), unsigned(left)], number - start)
            shift = 4 * cells[unsigned(step)]
            board = board & ~(15 << shift) | (below & 15) << shift
            start, end = start + (below >> 4), min(end, start + (above >> 4))
            left -= weights[unsigned(below & 15)]
            step += 1
        boards[at] |= board


class Numbering:
    """Numbers boards and back. Tiles have weights whose total tells the sum and the large ones."""

    def __init__(self, problem: Problem) -> None:
        self._large_count = problem.large_count
        ever_large = frozenset.union(*problem.arrangements)
        always_large = frozenset.intersection(*problem.arrangements)
        cells = sorted(set(problem.places) - always_large)
        self._fixed = sum(LARGE << 4 * cell for cell in always_large) % 2**64
        self._moving_count = self._large_count - len(always_large)
        tiles = [self._weight_of(1 << rank) for rank in range(1, LARGE)]
        self._weights = np.array([0, *tiles, 1])
        self._cells = np.array(cells[::-1])
        size = self._total(problem.last_sum) + 1
        # By cell from the last, weight left and rank: 16 times the arrangements before, plus rank.
        self._before = np.full((len(cells), size, _RANKS), _IMPOSSIBLE)
        ways = (np.arange(size) == 0).astype(np.int64)
        for before, cell in zip(self._before[::-1], cells, strict=True):
            below, ways = ways, np.zeros(size, np.int64)
            # In a signed word, the last cell's ranks from 8 up come first.
            for rank in np.roll(range(_RANKS), 8 if cell == CELLS - 1 else 0):
                weight = self._weights[rank]
                if weight < size and (rank != LARGE or cell in ever_large):
                    fits = weight + np.flatnonzero(below[: size - weight])
                    before[fits, rank] = ways[fits] << 4 | rank
                    ways[weight:] += below[: size - weight]
        self._ways = ways

    def _weight_of(self, tile_sum: int) -> int:
        return tile_sum // 2 * (self._moving_count + 1)

    def _total(self, layer: int) -> int:
        return self._weight_of(layer) + self._moving_count

    def count(self, layer: int) -> int:
        return int(self._ways[self._total(layer)])

    def numbers_of(self, layer: int, boards: Array) -> Array:
        """Numbers boards, which must be of this layer and have their large tiles in place."""
        numbers = np.empty(len(boards), np.int64)
        _number(self._before, self._weights, self._cells, self._total(layer), boards, numbers)
        return numbers

    def boards_of(self, layer: int, numbers: Array) -> Array:
        """Gives the boards of numbers, which must rise and be below the layer's `count`."""
        boards = np.full(len(numbers), self._fixed, np.uint64).view(np.int64)
        _arrange(self._before, self._weights, self._cells, self._total(layer), numbers, boards)
        return boards


numbering_of = functools.lru_cache(maxsize=16)(Numbering)
