"""Lists a layer of afterstates from the two before it, and values it from the two after it.

A new tile adds 2 or 4 to the sum of the tiles, and no move changes that sum. So boards fall into
layers, and each layer splits freely among threads. Boards are found through hash tables with linear
probing, in which 0 is a free slot.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from tilewright.native.intrinsics import (
    address_of,
    claim,
    prefetch,
    shift_right,
    signed,
    unsigned,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.native.memory import aligned_record, aligned_zeros
from tilewright.twenty48.endgame.expansion import BATCH, EXPANSION, compiled_game, expand
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.rules import FOUR_ONE_IN

T = TypeVar("T")

CHANCE_OF_RANK = {1: 1 - 1 / FOUR_ONE_IN, 2: 1 / FOUR_ONE_IN}
SLOTS_A_BOARD = 2.5

_HASH_FACTOR = signed(0x9E37_79B9_7F4A_7C15)
# A probe never wraps round. A table has so many spare slots, and is full if a probe needs more.
_LONGEST_PROBE = 512
_TASK_BOARDS = 1 << 15
_BOARD = np.dtype([("board", "i8")])
_ENTRY = np.dtype([("board", "i8"), ("value", "f8")])


class Layer(NamedTuple):
    boards: Array
    """The boards as words, in rising order."""
    values: Array

    def values_of(self, boards: Array) -> Array:
        """Looks up boards. One that is not here gets NaN."""
        if not len(self.boards):
            return np.full(len(boards), np.nan)
        places = np.minimum(np.searchsorted(self.boards, boards), len(self.boards) - 1)
        return np.where(self.boards[places] == boards, self.values[places], np.nan)


NO_LAYER = Layer(np.zeros(0, np.int64), np.zeros(0))


@inline
def _find_slots(table: Array, boards: Array, slots: Array, count: int) -> None:
    """Finds where the probe for each board starts, and prefetches that memory."""
    size = len(table) - _LONGEST_PROBE
    for at in range(unsigned(count)):
        mixed = wrapping_product(boards[at] ^ shift_right(boards[at], 29), _HASH_FACTOR)
        slots[at] = shift_right(wrapping_product(shift_right(mixed, 32), size), 32)
    for at in range(unsigned(count)):
        prefetch(address_of(table[unsigned(slots[at])]))


@inline
def _insert(table: Array, start: int, board: int) -> int:
    """Inserts a board, safely among threads, and returns its slot, or -1 if the table is full."""
    for slot in range(start, start + _LONGEST_PROBE):
        entry = table[unsigned(slot)]
        found = entry.board or claim(address_of(entry), board) or board
        if found == board:
            return slot
    return -1


@inline
def _probe(table: Array, out: Record, moves: int) -> None:
    """Finds each move's slot, or else a free one, whose value is 0.

    All the probes take a step in turn, because a loop for each would be mispredicted.
    """
    _find_slots(table, out.after, out.start, moves)
    for move in range(unsigned(moves)):
        out.waiting[move], out.slot[move] = move, out.start[move]
    while moves:
        left = 0
        for at in range(unsigned(moves)):
            move = unsigned(out.waiting[at])
            found = table[unsigned(out.slot[move])].board
            goes_on = (found != out.after[move]) & (found != 0)
            out.slot[move] += goes_on
            out.waiting[unsigned(left)] = move
            left += goes_on
        moves = left


@kernel
def _add_successors(game: Record, out: Record, boards: Array, rank: int, found: Array) -> bool:
    for first in range(0, len(boards), BATCH):
        moves, new = expand(game, boards, first, rank, out)[1], 0
        _probe(found, out, moves)
        for move in range(unsigned(moves)):
            out.waiting[unsigned(new)] = move
            new += found[unsigned(out.slot[move])].board != out.after[move]
        for move in out.waiting[:new]:
            if _insert(found, out.start[unsigned(move)], out.after[unsigned(move)]) < 0:
                return False
    return True


@kernel
def _gather(found: Array) -> int:
    """Brings the boards to the front, and counts them."""
    count = 0
    for slot in range(unsigned(len(found))):
        found[unsigned(count)] = board = found[slot]
        count += board != 0
    return count


@kernel
def _add_values(out: Record, boards: Array, values: Array, table: Array) -> bool:
    for first in range(0, len(boards), _LONGEST_PROBE):
        count = min(_LONGEST_PROBE, len(boards) - first)
        _find_slots(table, boards[first:], out.start, count)
        for at in range(count):
            slot = _insert(table, out.start[at], boards[unsigned(first + at)])
            if slot < 0:
                return False
            table[unsigned(slot)].value = values[unsigned(first + at)]
    return True


@kernel
def _back_up(
    game: Record, out: Record, boards: Array, rank: int, chance: float, later: Array, values: Array
) -> None:
    for first in range(0, len(boards), BATCH):
        positions, moves = expand(game, boards, first, rank, out)
        _probe(later, out, moves)
        for move in range(unsigned(moves)):
            entry = later[unsigned(out.slot[move])]
            position = unsigned(out.position[move])
            out.best[position] = max(out.best[position], out.gain[move] + entry.value)
        for at in range(unsigned(positions)):
            values[unsigned(out.parent[at])] += chance * out.chance[at] * out.best[at]


@kernel
def _pass_on(
    game: Record,
    out: Record,
    boards: Array,
    rank: int,
    visits: Array,
    slip: float,
    later: Array,
    later_visits: Array,
) -> None:
    for first in range(0, len(boards), BATCH):
        positions, moves = expand(game, boards, first, rank, out)
        _probe(later, out, moves)
        for move in range(moves):
            position = out.position[move]
            out.best[position] = max(out.best[position], later[out.slot[move]].value)
        for at in range(positions):
            out.chance[at] *= visits[out.parent[at]]
        for move in range(moves):
            position, slot = out.position[move], out.slot[move]
            is_best = later[slot].value == out.best[position]
            later_visits[slot] += out.chance[position] * (1 if is_best else slip)
            # Of equal moves, only the first is the best.
            out.best[position] += is_best


def _hash_table(kind: np.dtype[np.void], boards: float) -> Array:
    slots = int(SLOTS_A_BOARD * boards) + 2 * _LONGEST_PROBE
    return aligned_zeros(slots * kind.itemsize).view(kind)


def _spans(count: int) -> list[slice]:
    return [slice(first, first + _TASK_BOARDS) for first in range(0, count, _TASK_BOARDS)]


class Solver:
    """Lists and values layers, alike for any number of `jobs`. Use it as a context manager."""

    def __init__(self, problem: Problem, jobs: int) -> None:
        self.game = compiled_game(problem)
        self._threads = ThreadPoolExecutor(jobs, "solver")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)

    def map(self, task: Callable[[Any], T], items: Sequence[Any]) -> list[T]:
        return list(self._threads.map(task, items) if len(items) > 1 else map(task, items))

    def successors(self, by_two: Array, by_four: Array, starts: Iterable[int] = ()) -> Array:
        """Lists the boards that follow `by_two` after a 2, and `by_four` after a 4."""
        sources = {1: by_two, 2: by_four}
        tasks = [(each[span], rank) for rank, each in sources.items() for span in _spans(len(each))]

        def add(task: tuple[Array, int]) -> bool:
            return _add_successors(self.game, aligned_record(EXPANSION), *task, found)

        found = _hash_table(_BOARD, room := max(len(by_two), len(by_four)) + 1)
        while not all(self.map(add, tasks)):
            found = _hash_table(_BOARD, room := 2 * room + _LONGEST_PROBE)
        words = found.view(np.int64)
        boards = np.sort(words[: _gather(words)])
        return np.union1d(boards, np.fromiter(starts, np.int64)) if starts else boards

    def lookup(self, layer: Layer) -> Array:
        """Makes a hash table of the layer, for `values`."""

        def add(span: slice) -> bool:
            out = aligned_record(EXPANSION)
            return _add_values(out, layer.boards[span], layer.values[span], table)

        table = _hash_table(_ENTRY, room := len(layer.boards))
        while not all(self.map(add, _spans(len(layer.boards)))):
            table = _hash_table(_ENTRY, room := 2 * room)
        return table

    def values(self, boards: Array, after_two: Array, after_four: Array) -> Array:
        """Values boards from the next two layers. A board that those lack counts as lost."""
        values = np.zeros(len(boards))

        def back_up(span: slice) -> None:
            out = aligned_record(EXPANSION)
            for rank, later in (1, after_two), (2, after_four):
                chance = CHANCE_OF_RANK[rank]
                _back_up(self.game, out, boards[span], rank, chance, later, values[span])

        self.map(back_up, _spans(len(boards)))
        return values

    def visits(self, layer: Layer, by_two: Layer, by_four: Layer, slip: float) -> Array:
        """Works out how often each board of `layer` is met, from the two layers before it.

        Play takes the best move, and also each other one with the chance `slip`.
        """
        table, out = self.lookup(layer), aligned_record(EXPANSION)
        by_slot = np.zeros(len(table))
        for rank, (boards, visits) in (1, by_two), (2, by_four):
            spawned = visits * CHANCE_OF_RANK[rank]
            _pass_on(self.game, out, boards, rank, spawned, slip, table, by_slot)
        slots = np.flatnonzero(table["board"])
        return by_slot[slots[np.argsort(table["board"][slots])]]
