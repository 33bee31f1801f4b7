"""Estimates chances by playing on from each move for a short while, with a shallow search."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tilewright.core.limit import MAX_DEPTH, Limit
from tilewright.native.intrinsics import popcount, wrapping_product
from tilewright.native.jit import Array, Record, kernel
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chance, Effort
from tilewright.twenty48.coach.goals import standing
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search import layout, tree
from tilewright.twenty48.search.expectation import WORKSPACE, budget_for, search_to_depth
from tilewright.twenty48.search.layout import Packed
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.transpositions import ENTRY_BYTES
from tilewright.twenty48.stretches import STRETCH, chance_from, search_risks

# The cut-off ends most lines far sooner, but not on the crowded boards where games are lost.
_DEPTH = 4
_BUDGET = budget_for(0.04)
# A position's ranks hold every tile of this many moves.
_MOST_MOVES = MAX_DEPTH - _DEPTH
_ENTRIES = 1 << 11
_NEVER = 2**62
_SALT_FACTOR = 0x2545_F491_4F6C_DD1D
_LOST, _WON = -1, -2
# With so many cells empty, the trouble that a playout is to measure is over.
_ROOMY = 9
_FEWEST_PLAYOUTS = 6
# The most playouts for each move, and the most nodes in all.
_MOST_WORK = {
    Effort.GLANCE: (100, 300_000),
    Effort.REVIEW: (200, 3_000_000),
    Effort.HINT: (400, 20_000_000),
}
# A node of the wide layout takes about as long as so many of a bitboard.
_WIDE_COST = 5
# What follows a playout is known only roughly: to this share of its risk or its chance.
_LATER_UNCERTAINTY = 0.8
# A shallow search gets out of some kinds of trouble less well than out of others.
_PLAYERS_UNCERTAINTY = 0.22
_LEAST_UNCERTAINTY = 1e-4


@kernel
def _play_out(
    root: Packed,
    model: Record,
    search: Record,
    work: Record,
    values: Array,
    first_move: int,
    top_rank: int,
    goal_rank: int,
    seed: int,
) -> tuple[int, int]:
    """`_LOST`, `_WON`, or else the sum of the new tiles. Also the nodes that it took."""
    draw, added, nodes = tree.first_draw(root, seed), 0, 0
    board = layout.successors(root, model)[first_move]
    for _ in range(_MOST_MOVES):
        if goal_rank and layout.holds(board, goal_rank):
            return _WON, nodes
        if popcount(layout.empty_cells(board, model)) >= _ROOMY:
            break
        draw = tree.next_draw(draw)
        board, added = (
            tree.with_drawn_tile(board, model, draw),
            added + (1 << tree.drawn_rank(draw)),
        )
        tree.begin_search(board, model, search, values, top_rank, _NEVER)
        work.salt = wrapping_product(work.salt + 1, _SALT_FACTOR)
        search_to_depth(board, model, search, work, values, _DEPTH, _BUDGET)
        afters, best, nodes = layout.successors(board, model), 0, nodes + search.nodes
        for move in range(4):
            if goal_rank and layout.holds(afters[move], goal_rank):
                return _WON, nodes
            best = move if values[move] > values[best] else best
        if values[best] == tree.ILLEGAL:
            return _LOST, nodes
        board = afters[best]
    return added, nodes


def _chance_of(outcomes: list[int], later: Callable[[int], float]) -> Chance:
    count, lost = len(outcomes), outcomes.count(_LOST)
    going_on = [later(added) for added in outcomes if added >= 0]
    value = (outcomes.count(_WON) + sum(going_on)) / count
    # As if a loss and a success more had been seen, so that no run of luck passes for certainty.
    loss_rate = (lost + 1) / (count + 2)
    sampling = (
        2 * math.sqrt(loss_rate * (1 - loss_rate) / count) * max([*going_on, value], default=1)
    )
    rest = _LATER_UNCERTAINTY * sum(min(each, 1 - each) for each in going_on) / count
    sampling = math.hypot(
        sampling or 2 / count, _PLAYERS_UNCERTAINTY * math.sqrt(value * (1 - value))
    )
    return Chance(value, max(math.hypot(sampling, rest), _LEAST_UNCERTAINTY), sampling)


class Playouts:
    """Plays out on one thread. The tiles are drawn from the position, so the answer repeats."""

    def __init__(self) -> None:
        self._table = aligned_zeros(_ENTRIES * ENTRY_BYTES)
        self._work = work = np.zeros(1, WORKSPACE)[0]
        work["table"], work["entries"] = self._table.ctypes.data, _ENTRIES

    def _chances(
        self,
        position: Position,
        goal_rank: int,
        later: Callable[[int], float],
        effort: Effort,
    ) -> dict[Move, Chance]:
        """`later` is the chance from where a playout ends, by the sum of its new tiles."""
        most_playouts, most_nodes = _MOST_WORK[effort]
        position.impose(Limit())
        outcomes: dict[Move, list[int]] = {move: [] for move in position.moves}
        operands, nodes = (*position.operands, self._work, position.values.copy()), 0
        for seed in range(most_playouts):
            for move, own in outcomes.items():
                ranks = position.top_rank, goal_rank
                outcome, spent = _play_out(*operands, int(move), *ranks, seed)
                own.append(outcome)
                nodes += spent
            if (
                nodes > most_nodes // (1 if position.is_bitboard else _WIDE_COST)
                and seed + 1 >= _FEWEST_PLAYOUTS
            ):
                break
        chances = {move: _chance_of(own, later) for move, own in outcomes.items()}
        best = max(chances.values())
        return {move: each.behind(best) for move, each in chances.items()}

    def on_any_board(
        self, board: Board, rules: Rules, goal: int, effort: Effort
    ) -> dict[Move, Chance]:
        # Doubled, the tiles that stand move as before, and none is taken for the goal.
        raised = Board.from_rows([[tile << (tile >= goal) for tile in row] for row in board.rows])
        position = Position(raised, replace(rules, stop_at=max(goal, 8)), Evaluation.HEURISTIC)
        risks, target = search_risks(len(board.exponents)), standing(board, goal) + goal
        large = sum(1 << exponent >= min(goal, STRETCH) for exponent in board.exponents)

        def later(added: int) -> float:
            if board.tile_sum + added >= target or goal < STRETCH:
                return 1 - risks.among(large, min(goal, STRETCH))
            return chance_from((board.tile_sum + added) // STRETCH, target, risks)

        goal_rank = int(position.model["goal_rank"])
        return self._chances(position, goal_rank, later, effort)
