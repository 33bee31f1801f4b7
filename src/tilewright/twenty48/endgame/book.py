"""Formations' tables in memory, where compiled code finds a move's chance on a real bitboard.

`Prober` is the plain twin. A set of cells has the lowest bit of each, as a bitboard's sets do.
"""

import functools
import threading
from collections.abc import Sequence

import numpy as np

from tilewright.native.intrinsics import popcount, scramble, shift_right, unsigned, wrapping_product
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.memory import aligned_record
from tilewright.twenty48.endgame.formation import CELLS, MOST_PLACINGS, SIDE
from tilewright.twenty48.endgame.library import shipped_tables
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.words import LARGE, SYMMETRIES, places_under, word_of
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search import bitboard, layout
from tilewright.twenty48.search.bitboard import cells_from

UNKNOWN = -1.0
"""Stands for the chance of a board that keeps the formation, but that the table lacks."""
BROKEN = -2.0
"""Stands for the chance of a board whose large tiles are out of place."""

_MOST_TABLES = 16
_MOST_LAYERS = 1024
_SLOTS_A_BOARD = 1.5

# One way in which a placing can lie on the real board, and the symmetry that brings it home.
_VIEW = np.dtype([("large", "i8"), ("goal_cells", "i8"), ("symmetry", "i8")])
_TABLE = np.dtype(
    [
        ("goal_rank", "i8"),
        ("large_count", "i8"),
        ("has_sequel", "i8"),
        # A goal that will merge with a large tile has no sequel, so a plain table takes over.
        ("yields_merges", "i8"),
        ("views", "i8"),
        ("placed", _VIEW, len(SYMMETRIES) * MOST_PLACINGS),
        # By half the sum of the small tiles: where that layer's hash table starts in the slots.
        ("start", "i8", _MOST_LAYERS + 2),
    ]
)
_INDEX = np.dtype([("tables", "i8"), ("table", _TABLE, _MOST_TABLES)])
SLOT = np.dtype([("board", "i8"), ("chance", "f4")])


@inline
def _turned(board: int, symmetry: int) -> int:
    board = bitboard.transposed(board) if symmetry & 4 else board
    board = bitboard.mirrored(board) if symmetry & 1 else board
    return bitboard.upside_down(board) if symmetry & 2 else board


@inline
def _layer_of(word: int) -> int:
    half_sum = 0
    for cell in range(0, 64, 4):
        half_sum += 1 << (word >> cell & 15) >> 1 & (1 << LARGE - 1) - 1
    return min(half_sum, _MOST_LAYERS)


@inline
def _slot_for(slots: Array, start: int, end: int, word: int) -> int:
    """Finds the word's own slot, or the free one that it would take."""
    slot = start + shift_right(shift_right(scramble(word), 32) * (end - start), 32)
    while slots[unsigned(slot)].board != word and slots[unsigned(slot)].board != 0:
        slot = start if slot + 1 == end else slot + 1
    return slot


@kernel
def _fill(slots: Array, start: int, end: int, boards: Array, chances: Array) -> None:
    for at in range(len(boards)):
        slot = slots[_slot_for(slots, start, end, boards[at])]
        slot.board, slot.chance = boards[at], chances[at]


@inline
def _is_won(table: Record, view: Record, board: int) -> bool:
    extra = cells_from(board, table.goal_rank) & ~view.large
    is_one: bool = popcount(extra) == 1 and extra & view.goal_cells != 0
    return is_one and extra & cells_from(board, table.goal_rank + 1) == 0


@subroutine
def chance_after(table: Record, slots: Array, after: int) -> float:
    """Looks up the chance of an afterstate, from a position where `table_applies` is true."""
    chance, high = BROKEN, cells_from(after, table.goal_rank)
    for which in range(table.views):
        view = table.placed[which]
        if high & view.large == view.large:
            if not table.has_sequel and _is_won(table, view, after):
                return 1.0
            word = _turned(after | wrapping_product(view.large, LARGE), view.symmetry)
            start, end = table.start[_layer_of(word)], table.start[_layer_of(word) + 1]
            chance = max(chance, UNKNOWN)
            if start < end:
                slot = slots[_slot_for(slots, start, end, word)]
                chance = max(chance, slot.chance if slot.board else UNKNOWN)
    return chance


@inline
def table_applies(table: Record, position: int) -> bool:
    """Tells whether a position has the table's large tiles, all different, and its goal ahead."""
    high = cells_from(position, table.goal_rank)
    extra = popcount(high) - table.large_count
    if not 0 <= extra <= 1:
        return False
    present = bitboard.ranks_present(position) >> table.goal_rank
    if popcount(present) != popcount(high) or extra > present & 1:
        return False
    if table.yields_merges and present & 1 > extra:
        return False
    # The goal is made, but may yet have to reach its cell.
    for which in range(table.views * extra):
        view = table.placed[which]
        if high & view.large == view.large and _is_won(table, view, position):
            return False
    return True


@kernel
def _next_applying(index: Record, position: int, first: int) -> tuple[int, int]:
    """Finds the next table that applies, or -1, and the layer that the moves lead to."""
    for which in range(first, index.tables):
        table = index.table[which]
        if table_applies(table, position):
            high = cells_from(position, table.goal_rank)
            goal_made = popcount(high) - table.large_count
            layer = _layer_of(position | wrapping_product(high, LARGE))
            return which, layer + (goal_made << table.goal_rank - 1)
    return -1, 0


@kernel
def _value_moves(
    index: Record, which: int, slots: Array, model: Record, position: int, chances: Array
) -> bool:
    afters, is_known = layout.successors(position, model), False
    for move in range(4):
        chances[move] = BROKEN
        if afters[move] != position:
            chances[move] = chance_after(index.table[which], slots, afters[move])
            is_known |= chances[move] > 0
    return is_known


def _cells_before(symmetry: int, cells: frozenset[int]) -> int:
    """Gives the set of cells that the symmetry takes to these."""
    places = places_under(symmetry, SIDE, SIDE)
    return word_of([place in cells for place in places], range(CELLS))


def _shape(problem: Problem) -> tuple[int | None, set[frozenset[int]]]:
    return problem.goal, {placing.large for placing in problem.placings}


class Book:
    """Tables in memory, of which the first that knows a move answers. Layers load when needed."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables, self.index = tables, aligned_record(_INDEX)
        self.index["tables"], slots = len(tables), 0
        plain = [_shape(each.problem) for each in tables if each.problem.sequel is None]
        for table, entry in zip(tables, self.index["table"], strict=False):
            problem = table.problem
            views = [
                (_cells_before(symmetry, large), _cells_before(symmetry, goal_cells), symmetry)
                for large, goal_cells in problem.placings
                for symmetry in SYMMETRIES
            ]
            entry["views"], entry["placed"][: len(views)] = len(views), views
            entry["goal_rank"] = (problem.goal or 0).bit_length() - 1
            entry["large_count"], entry["has_sequel"] = problem.large_count, bool(problem.sequel)
            entry["yields_merges"] = problem.sequel is not None and _shape(problem) in plain
            boards = np.array([table.boards_in(2 * layer) for layer in range(_MOST_LAYERS + 1)])
            entry["start"] = slots + np.cumsum([0, *np.ceil(_SLOTS_A_BOARD * boards)])
            slots = entry["start"][-1]
        self.slots = np.zeros(slots, SLOT)
        self._read: set[tuple[int, int]] = set()
        self._lock = threading.Lock()

    def applies_to(self, rules: Rules) -> bool:
        """Tells whether its tables, which are all for the same rules, hold under these."""
        return self.tables[0].problem.applies_to(rules)

    def _read_layer(self, which: int, layer: int) -> None:
        with self._lock:
            if (which, layer) not in self._read and layer < _MOST_LAYERS:
                start, end = self.index["table"][which]["start"][layer : layer + 2]
                _fill(self.slots, start, end, *self.tables[which].layer(2 * layer))
                self._read.add((which, layer))

    def read_whole(self) -> None:
        for which, table in enumerate(self.tables):
            for tile_sum in table.sums:
                self._read_layer(which, tile_sum // 2)

    def chances(self, model: Record, position: int) -> dict[Move, float]:
        """Gives the chance of each known move, or nothing if no table knows one above 0."""
        which, chances = -1, np.empty(4)
        while True:
            which, layer = _next_applying(self.index, position, which + 1)
            if which < 0:
                return {}
            self._read_layer(which, layer)
            if _value_moves(self.index, which, self.slots, model, position, chances):
                return {move: float(chances[move]) for move in Move if chances[move] >= 0}


@functools.cache
def shipped_book() -> Book:
    return Book(shipped_tables())
