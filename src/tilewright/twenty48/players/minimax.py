"""Minimax with alpha-beta pruning: the best move if every tile falls as badly as it can."""

from tilewright.core.errors import require_bool
from tilewright.core.limit import Limit
from tilewright.core.meter import spend
from tilewright.native.intrinsics import lowest_bit, without_lowest_bit
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.twenty48.players.base import SearchPlayer, deepen
from tilewright.twenty48.search import layout, tree
from tilewright.twenty48.search.layout import Packed
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.tree import ILLEGAL

_INFINITY = float("inf")


@inline
def _most_promising(
    afters: tuple[Packed, ...], position: Packed, model: Record, search: Record
) -> tuple[int, float]:
    """Finds the legal move with the best evaluation, and that evaluation, or `ILLEGAL`."""
    best_move, best = 0, ILLEGAL
    for move in range(4):
        if tree.is_legal(afters[move], position, model):
            value = tree.leaf_value(afters[move], model, search)
            if value > best:
                best_move, best = move, value
    return best_move, best


@subroutine
def _worst_tile(
    board: Packed, model: Record, search: Record, depth: int, alpha: float, beta: float, prune: bool
) -> float:
    """Values a board that waits for its tile, with `depth` moves to go after that.

    With `prune`, a value outside the window from `alpha` to `beta` is only a bound.
    """
    if tree.is_won(board, model):
        return tree.won_value(search, depth)
    worst = _INFINITY
    for rank in (2, 1):
        bias = model.four_bias * (rank - 1)
        cells = tree.spawn_cells(board, model)
        while cells and spend(search, 4):
            position = layout.place(board, lowest_bit(cells), rank)
            cells = without_lowest_bit(cells)
            afters = layout.successors(position, model)
            first, best = _most_promising(afters, position, model, search)
            if best == ILLEGAL:
                # Losing later is better than losing now.
                best = search.lost - depth
            elif depth > 1:
                best, low, high = ILLEGAL, alpha + bias, min(beta, worst) + bias
                for turn in range(4):
                    after = afters[first ^ turn]
                    if tree.is_legal(after, position, model) and not (prune and best >= high):
                        floor = max(low, best)
                        value = _worst_tile(after, model, search, depth - 1, floor, high, prune)
                        best = max(best, value)
            worst = min(worst, best - bias)
            if prune and worst <= alpha:
                return worst
    return worst


@kernel
def _search_to_depth(
    root: Packed, model: Record, search: Record, values: Array, depth: int, prune: bool
) -> bool:
    afters = layout.successors(root, model)
    for move in range(4):
        # Each move gets the whole window, so that its value is exact and not just "worse".
        if values[move] != ILLEGAL:
            after = afters[move]
            values[move] = _worst_tile(
                after, model, search, depth - 1, -_INFINITY, _INFINITY, prune
            )
    return not search.stopped


class Minimax(SearchPlayer):
    """Minimax against the worst tile. `prune=False` searches it all, for the same values."""

    def __init__(self, *, eval: str = Evaluation.HEURISTIC, prune: bool = True) -> None:
        super().__init__(eval=eval)
        self._prune = require_bool("prune", prune)

    def search(self, position: Position, limit: Limit) -> int:
        def search_to(depth: int) -> bool:
            values = position.values.copy()
            finished = _search_to_depth(*position.operands, values, depth, self._prune)
            if finished:
                position.values = values
            return finished

        return deepen(limit, search_to)
