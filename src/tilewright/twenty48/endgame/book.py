"""Formations' tables in memory, where compiled code finds a move's chance on a real bitboard.

`Prober` is the plain twin. A set of cells has the lowest bit of each, as a bitboard's sets do.
"""

import functools
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tilewright.core.machine import available_cores
from tilewright.native.intrinsics import (
    lowest_bit,
    popcount,
    scramble,
    shift_right,
    unsigned,
    without_lowest_bit,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.memory import aligned_record
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame.formation import CELLS, MOST_PLACINGS, SIDE
from tilewright.twenty48.endgame.library import shipped_tables
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.words import LARGE, SYMMETRIES, places_under, word_of
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.search.bitboard import cells_from
from tilewright.twenty48.search.ranks import squeezed
from tilewright.twenty48.stretches import STRETCH

UNKNOWN = -1.0
"""Stands for the chance of a board that keeps the formation, but that the table lacks."""
BROKEN = -2.0
"""Stands for the chance of a board whose large tiles are out of place."""

MOST_TABLES = 16
_MOST_LAYERS = 1024
_SLOTS_A_BOARD = 1.5
_MOST_READERS = 4
_LOWEST_GOAL_RANK = 8
# With fewer small tiles, the large ones are often forced to move. A table counts that as a loss,
# but it seldom is one, so the table is then no guide to the real chance.
_OPENING_SUM = 40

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
_INDEX = np.dtype(
    [
        ("tables", "i8"),
        ("table", _TABLE, MOST_TABLES),
        # By a bit for each rank from `_LOWEST_GOAL_RANK` that is there: one for each table to try.
        ("candidates", "u2", 1 << 16 - _LOWEST_GOAL_RANK),
    ]
)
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
def look_up(index: Record, slots: Array, after: int, present: int) -> tuple[int, float, int]:
    """Gives the first table whose formation an afterstate keeps, or -1, and its chance there.

    That may be `UNKNOWN`. The last number is how far the small tiles' sum is from the table's
    goal. `present` has a bit for each of the board's ranks.
    """
    candidates = index.candidates[unsigned(present >> _LOWEST_GOAL_RANK)] & 0xFFFF
    while candidates:
        which = lowest_bit(candidates)
        candidates = without_lowest_bit(candidates)
        table = index.table[unsigned(which)]
        large = cells_from(after, table.goal_rank)
        if popcount(large) == table.large_count:
            tile_sum = 2 * _layer_of(after | wrapping_product(large, LARGE))
            chance = chance_after(table, slots, after)
            if chance != BROKEN:
                known = chance if tile_sum >= _OPENING_SUM else UNKNOWN
                return which, known, (1 << table.goal_rank) - tile_sum
    return -1, BROKEN, 0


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
def _chance_in(index: Record, which: int, slots: Array, after: int) -> float:
    return chance_after(index.table[which], slots, after)


def _cells_before(symmetry: int, cells: frozenset[int]) -> int:
    """Gives the set of cells that the symmetry takes to these."""
    places = places_under(symmetry, SIDE, SIDE)
    return word_of([place in cells for place in places], range(CELLS))


def _shape(problem: Problem) -> tuple[int | None, set[frozenset[int]]]:
    return problem.goal, {placing.large for placing in problem.placings}


def _serves(problem: Problem, present: int) -> bool:
    """Tells whether a table's goal is the next step toward 512, for a board with these ranks."""
    large = present // (problem.goal or 1)
    # Where the goal will merge with a large tile, the stretch ends, and no sequel follows.
    has_false_sequel = problem.sequel is not None and problem.goal == STRETCH and large & 1
    return large.bit_count() == problem.large_count and not has_false_sequel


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
        self.index["candidates"] = [
            sum(
                _serves(table.problem, ranks << _LOWEST_GOAL_RANK) << which
                for which, table in enumerate(tables)
            )
            for ranks in range(len(self.index["candidates"]))
        ]
        self.slots = np.zeros(slots, SLOT)
        self._read: set[tuple[int, int]] = set()
        self._read_sums: set[int] = set()
        self._lock = threading.Lock()

    def applies_to(self, rules: Rules) -> bool:
        """Tells whether its tables, which are all for the same rules, hold under these."""
        return self.tables[0].problem.applies_to(rules)

    def _fill_layer(self, which: int, layer: int) -> None:
        start, end = self.index["table"][which]["start"][layer : layer + 2]
        _fill(self.slots, start, end, *self.tables[which].layer(2 * layer))

    def _read_layers(self, wanted: set[tuple[int, int]]) -> None:
        """Each is a table's number and a layer. Their slots lie apart, so threads can fill them."""
        with self._lock:
            missing = [each for each in wanted - self._read if each[1] < _MOST_LAYERS]
            if missing:
                with ThreadPoolExecutor(min(available_cores(), _MOST_READERS)) as threads:
                    list(threads.map(self._fill_layer, *zip(*missing, strict=True)))
                self._read.update(missing)

    def _layers_at(self, tile_sum: int) -> Iterator[tuple[int, int]]:
        for which, table in enumerate(self.tables):
            goal = table.problem.goal or 1
            for small in range(tile_sum % goal, min(table.problem.last_sum, tile_sum) + 1, goal):
                if _serves(table.problem, tile_sum - small):
                    yield which, small // 2

    def read_ahead(self, tile_sum: int, moves: int) -> None:
        """Reads the layers that `look_up` can ask for within so many moves of a board."""
        if sums := set(range(tile_sum, tile_sum + 4 * moves + 1, 2)) - self._read_sums:
            self._read_layers({each for later in sums for each in self._layers_at(later)})
            self._read_sums |= sums

    def read_whole(self) -> None:
        tables = enumerate(self.tables)
        self._read_layers({(which, at // 2) for which, table in tables for at in table.sums})

    def chances(self, board: Board) -> dict[Move, float]:
        """Gives the chance of each known move, or nothing if no table knows one above 0."""
        board = Board(SIDE, SIDE, tuple(squeezed(board, bitboard.TOP_RANK)))
        which, position, rules = -1, bitboard.encode(bytes(board.exponents)), Rules()
        while True:
            which, layer = _next_applying(self.index, position, which + 1)
            if which < 0:
                return {}
            self._read_layers({(which, layer)})
            chances = {}
            for move in board.legal_moves(rules):
                after = bitboard.encode(bytes(board.slide(move, rules)[0].exponents))
                if (chance := _chance_in(self.index, which, self.slots, after)) >= 0:
                    chances[move] = chance
            if any(chances.values()):
                return chances


@functools.cache
def shipped_book() -> Book:
    # A table to 128 is all but sure of its goal, and so says nothing of where best to make it.
    return Book(
        [each for each in shipped_tables() if (each.problem.goal or 0) >> _LOWEST_GOAL_RANK]
    )
