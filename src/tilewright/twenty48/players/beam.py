"""Beam search: how well each move does, on average, when the tiles to come are taken as known."""

import numpy as np

from tilewright.core.errors import require_int
from tilewright.core.limit import Limit
from tilewright.core.meter import UNLIMITED, spend
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.twenty48.board import Board
from tilewright.twenty48.players.base import SamplingPlayer
from tilewright.twenty48.search import layout, tree
from tilewright.twenty48.search.layout import Packed
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.tree import ILLEGAL

MAX_WIDTH = 4096
_DEFAULT_DEPTH = 6
_PASSES_AT_FIXED_DEPTH = 32


@inline
def _admit(
    board: Packed, value: float, boards: Array, worth: Array, start: int, count: int, width: int
) -> int:
    """Adds a board to the beam that lies, best first, from `start`. Returns the beam's new size."""
    at = count
    while at and worth[start + at - 1] <= value:
        at -= 1
        if worth[start + at] == value and layout.same(
            board, layout.load(board, boards, start + at)
        ):
            return count
    if at == width:
        return count
    for index in range(start + min(count, width - 1), start + at, -1):
        worth[index] = worth[index - 1]
        layout.store(layout.load(board, boards, index - 1), boards, index)
    worth[start + at] = value
    layout.store(board, boards, start + at)
    return min(count + 1, width)


@subroutine
def _one_pass(
    first: Packed, model: Record, search: Record, boards: Array, worth: Array, depth: int, draw: int
) -> float:
    """Finds the best that can follow the board `first`, with one drawn tile for each step."""
    width = len(worth) // 2
    old, new, count = 0, width, 1
    layout.store(first, boards, old)
    worth[old] = tree.leaf_value(first, model, search)
    bias = 0.0
    for moves_left in range(depth - 1, 0, -1):
        if worth[old] == search.won:
            return tree.won_value(search, moves_left)
        if not spend(search, 4 * count):
            break
        draw = tree.next_draw(draw)
        bias += model.four_bias * (tree.drawn_rank(draw) - 1)
        kept, dead = 0, ILLEGAL
        for index in range(old, old + count):
            position = tree.with_drawn_tile(layout.load(first, boards, index), model, draw)
            for after in layout.successors(position, model):
                if tree.is_legal(after, position, model):
                    value = tree.leaf_value(after, model, search)
                    kept = _admit(after, value, boards, worth, new, kept, width)
            if not kept:
                dead = max(dead, tree.dead_value(position, model, search))
        if not kept:
            return float(dead - bias)
        old, new, count = new, old, kept
    best: float = worth[old]
    return best - bias


@kernel
def _average_passes(
    root: Packed,
    model: Record,
    search: Record,
    values: Array,
    boards: Array,
    worth: Array,
    depth: int,
    most_passes: int,
    seed: int,
) -> int:
    """Sets each legal move's value to its mean over the finished passes, and counts those."""
    afters = layout.successors(root, model)
    draw = tree.first_draw(root, seed)
    latest = search.per_move
    passes = 0
    while passes < most_passes:
        # All moves meet the same tiles, so that luck cancels out of their differences.
        draw = tree.next_draw(draw ^ passes + 1)
        for move in range(4):
            if values[move] != ILLEGAL:
                latest[move] = _one_pass(afters[move], model, search, boards, worth, depth, draw)
        if not spend(search, 1):
            break
        passes += 1
        for move in range(4):
            if values[move] != ILLEGAL:
                values[move] += (latest[move] - values[move]) / passes
    return passes


class Beam(SamplingPlayer):
    """Beam search, with `width` boards for each legal move. Nodes and time buy more passes."""

    def __init__(self, *, eval: str = Evaluation.HEURISTIC, width: int = 4, seed: int = 0) -> None:
        super().__init__(eval=eval, seed=seed)
        self._width = require_int("width", width, 1, MAX_WIDTH)
        self._worth = np.empty(2 * self._width)
        self._boards = np.empty(len(self._worth) * layout.MOST_WORDS, np.int64)

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        # A wide beam needs room for one whole pass: four moves, from each of four beams.
        one_pass = 16 * self._width * _DEFAULT_DEPTH
        return Limit(nodes=max(one_pass, super().default_limit(board, single=single).nodes or 0))

    def search(self, position: Position, limit: Limit) -> int:
        depth = limit.depth or _DEFAULT_DEPTH
        most = _PASSES_AT_FIXED_DEPTH if limit.nodes is None and limit.time is None else UNLIMITED
        if depth == 1:
            return 1
        passes = _average_passes(
            *position.operands, position.values, self._boards, self._worth, depth, most, self.seed
        )
        return depth if passes else 1
