"""Monte Carlo tree search: UCT chooses among moves, and chance nodes draw the tiles."""

import enum
import math

import numpy as np

from tilewright.core.errors import require_int, require_member, require_number
from tilewright.core.limit import MAX_DEPTH, Limit
from tilewright.core.meter import spend
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.twenty48.players.base import SamplingPlayer
from tilewright.twenty48.search import layout, tree
from tilewright.twenty48.search.layout import Packed
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.tree import FOUR_CHANCE, ILLEGAL, TWO_CHANCE

MAX_TREE_SIZE = 1 << 20
_NODES_AT_FIXED_DEPTH = 200_000
_ROOT = _NONE = 0


class Backup(enum.StrEnum):
    MEAN = "mean"
    MAX = "max"


# A chance node: the board after one move. Its outcomes are a list of decisions, through `sibling`.
_CHANCE = np.dtype(
    [("value", "f8"), ("weight", "f8"), ("visits", "i4"), ("first_outcome", "i4")], align=True
)
_DECISION = np.dtype(
    [
        ("moves", _CHANCE, 4),
        ("value", "f8"),
        ("visits", "i4"),
        ("sibling", "i4"),
        ("parent", "i4"),
        ("parent_move", "i1"),
        ("cell", "i1"),
        ("rank", "i1"),
    ],
    align=True,
)
_STATE = np.dtype(
    [
        ("exploration", "f8"),
        ("rollout", "i8"),
        ("max_backup", "i8"),
        ("depth", "i8"),
        ("draw", "i8"),
        ("size", "i8"),
        ("deepest", "i8"),
        # The mean distance of a sample from what was expected: the unit of exploration.
        ("spread", "f8"),
    ]
)


@inline
def _draw(state: Record) -> int:
    draw: int = tree.next_draw(state.draw)
    state.draw = draw
    return draw


@subroutine
def _roll_out(board: Packed, model: Record, search: Record, state: Record, moves: int) -> float:
    """Values a board that waits for its tile, after some random moves."""
    bias = 0.0
    while moves > 0 and not tree.is_won(board, model) and spend(search, 4):
        moves -= 1
        draw = _draw(state)
        position = tree.with_drawn_tile(board, model, draw)
        bias += model.four_bias * (tree.drawn_rank(draw) - 1)
        afters = layout.successors(position, model)
        legal = 0
        for move in range(4):
            legal |= tree.is_legal(afters[move], position, model) << move
        if not legal:
            return float(tree.dead_value(position, model, search) - bias)
        board = afters[tree.drawn_cell(_draw(state), legal)]
    return tree.leaf_value(board, model, search) - bias


@subroutine
def _open(
    position: Packed, model: Record, search: Record, state: Record, node: Record, depth: int
) -> None:
    """Gives each move of a new decision, `depth` moves from the limit, its first estimate."""
    afters = layout.successors(position, model)
    best = ILLEGAL
    for move in range(4):
        chance, after = node.moves[move], afters[move]
        chance.weight = chance.visits = chance.first_outcome = 0
        if not tree.is_legal(after, position, model):
            chance.value = ILLEGAL
        elif tree.is_won(after, model):
            chance.value = tree.won_value(search, depth - 1)
        else:
            chance.value = _roll_out(after, model, search, state, min(state.rollout, depth - 1))
        best = max(best, chance.value)
    node.value = tree.dead_value(position, model, search) if best == ILLEGAL else best
    node.visits = 0


@inline
def _select(node: Record, state: Record, is_root: bool) -> int:
    """Picks the move with the highest upper confidence bound, or -1 if there is none."""
    reach = state.exploration * state.spread * math.sqrt(math.log(node.visits + 2))
    best_move, best = -1, ILLEGAL
    for move in range(4):
        chance = node.moves[move]
        # Every first move's value is reported, so none may be left at its first guess.
        if is_root and chance.value != ILLEGAL and chance.visits * chance.visits <= node.visits:
            return move
        bound = chance.value + reach / math.sqrt(chance.visits + 1)
        if bound > best:
            best_move, best = move, bound
    return best_move


@inline
def _outcome(nodes: Array, chance: Record, cell: int, rank: int) -> int:
    index: int = chance.first_outcome
    while index != _NONE and (nodes[index].cell != cell or nodes[index].rank != rank):
        index = nodes[index].sibling
    return index


@inline
def _back_up(nodes: Array, model: Record, state: Record, index: int, is_new: bool) -> None:
    """Carries the value of the decision at which a simulation ended up to the root."""
    sample = nodes[index].value
    change = 0.0
    while index != _ROOT:
        node, parent = nodes[index], nodes[nodes[index].parent]
        chance = parent.moves[node.parent_move]
        sample -= model.four_bias * (node.rank - 1)
        if node.parent == _ROOT:
            state.spread += (abs(sample - chance.value) - state.spread) / (parent.visits + 1)
        chance.visits += 1
        parent.visits += 1
        if state.max_backup:
            # The outcomes seen so far stand for all of them, each by its true probability.
            weight = FOUR_CHANCE if node.rank == 2 else TWO_CHANCE
            if is_new:
                chance.weight += weight
                change, is_new = sample - chance.value, False
            chance.value += change * weight / chance.weight
            best = ILLEGAL
            for move in range(4):
                best = max(best, parent.moves[move].value)
            change, parent.value = best - parent.value, best
        else:
            chance.value += (sample - chance.value) / chance.visits
        index = node.parent


@inline
def _simulate(position: Packed, model: Record, search: Record, state: Record, nodes: Array) -> None:
    """Walks down the tree, adds one decision where it leaves it, and backs that value up."""
    index, is_new, level = _ROOT, False, 1
    while level < state.depth and not is_new:
        move = _select(nodes[index], state, index == _ROOT)
        if move < 0:
            break
        after, chance = layout.successors(position, model)[move], nodes[index].moves[move]
        if tree.is_won(after, model):
            # Nothing is left to learn about this move, but it must not be the only one tried.
            chance.visits += 1
            break
        draw = _draw(state)
        cell, rank = tree.drawn_cell(draw, tree.spawn_cells(after, model)), tree.drawn_rank(draw)
        position = layout.place(after, cell, rank)
        parent, index = index, _outcome(nodes, chance, cell, rank)
        if index == _NONE:
            index, is_new = state.size, True
            state.size += 1
            node = nodes[index]
            node.parent, node.parent_move, node.cell, node.rank = parent, move, cell, rank
            node.sibling, chance.first_outcome = chance.first_outcome, index
            _open(position, model, search, state, node, state.depth - level)
        level += 1
    if not search.stopped and spend(search, 4 * level):
        state.deepest = max(state.deepest, level)
        _back_up(nodes, model, state, index, is_new)


@kernel
def _grow_tree(
    root: Packed, model: Record, search: Record, values: Array, state: Record, nodes: Array
) -> int:
    state.draw = tree.first_draw(root, state.draw)
    state.size = state.deepest = 1
    state.spread = 0.0
    _open(root, model, search, state, nodes[_ROOT], state.depth)
    while state.size < len(nodes) and not search.stopped:
        _simulate(root, model, search, state, nodes)
    if state.deepest > 1:
        for move in range(4):
            values[move] = nodes[_ROOT].moves[move].value
    deepest: int = state.deepest
    return deepest


class Mcts(SamplingPlayer):
    """`exploration` is UCT's constant, in units of the spread of the samples. `rollout` random
    moves come before each evaluation. `backup` is what a decision passes up: the `mean` of its
    samples, or the `max` of its moves.
    """

    def __init__(
        self,
        *,
        eval: str = Evaluation.HEURISTIC,
        exploration: float = 4.0,
        rollout: int | None = None,
        backup: str | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(eval=eval, seed=seed)
        by_score = self.evaluation is Evaluation.SCORE
        rollout = (20 if by_score else 0) if rollout is None else rollout
        backup = (Backup.MEAN if rollout else Backup.MAX) if backup is None else backup
        self._state = np.zeros(1, _STATE)[0]
        self._state["exploration"] = require_number("exploration", exploration, 0, 1000)
        self._state["rollout"] = require_int("rollout", rollout, 0, MAX_DEPTH)
        self._state["max_backup"] = require_member("backup", backup, Backup) is Backup.MAX
        self._nodes = np.zeros(MAX_TREE_SIZE, _DECISION)

    def search(self, position: Position, limit: Limit) -> int:
        if limit.depth == 1:
            return 1
        if limit.nodes is None and limit.time is None:
            position.search["node_limit"] = _NODES_AT_FIXED_DEPTH
        self._state["depth"], self._state["draw"] = limit.depth or MAX_DEPTH, self.seed
        return _grow_tree(*position.operands, position.values, self._state, self._nodes)
