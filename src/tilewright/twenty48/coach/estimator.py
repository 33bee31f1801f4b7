"""Puts together what the tables, the calibrated model and playouts say of a position."""

import functools
import math
from collections.abc import Sequence
from dataclasses import replace

from tilewright.twenty48.board import Board, chance_to_move_again
from tilewright.twenty48.coach.calibrated import calibrated_chances, further_scores
from tilewright.twenty48.coach.chances import Care, Chance, Chances
from tilewright.twenty48.coach.lookup import chances_on
from tilewright.twenty48.coach.playouts import Playouts
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.players.auto import is_classic
from tilewright.twenty48.players.hybrid import Hybrid
from tilewright.twenty48.rules import Move, Rules

# Within this much of the goal's sum, a playout sees the end.
_NEAR_GOAL = 40
_ALL_BUT_SURE = 0.998
_HIGHEST_IN_NETWORK = 32768


def _settled_chance(board: Board, move: Move, rules: Rules, goal: int) -> Chance | None:
    """Of a move that makes the goal, or after which any new tile ends the game."""
    after = board.slide(move, rules)[0]
    if after.max_tile >= goal:
        return Chance(1.0)
    return None if chance_to_move_again(after, rules) else Chance(0.0)


def _combined(first: Chance, second: Chance) -> Chance:
    """Two independent estimates, each weighted by its precision."""
    weight = second.uncertainty**2 / (first.uncertainty**2 + second.uncertainty**2)
    spreads = (math.hypot(weight * first[n], (1 - weight) * second[n]) for n in (1, 2))
    return Chance(weight * first.value + (1 - weight) * second.value, *spreads)


def is_played_out(board: Board, rules: Rules) -> bool:
    """Whether playouts are all that there is to go by."""
    return not is_small(board) and not is_classic(board, replace(rules, stop_at=None))


class Estimator:
    """One thread's. `tables` are the user's own."""

    def __init__(self, tables: Sequence[Table] = ()) -> None:
        self._tables, self._playouts = tables, Playouts()

    @functools.cached_property
    def _hybrid(self) -> Hybrid:
        return Hybrid(jobs=1)

    def _near_goal(
        self, board: Board, goal: int, otherwise: float, care: Care
    ) -> dict[Move, Chance]:
        if goal > _HIGHEST_IN_NETWORK:
            return self._playouts.on_any_board(board, Rules(), goal, care)
        position, rank = self._hybrid.position(board, Rules()), goal.bit_length() - 1
        return self._playouts.chances(position, rank, lambda _: otherwise, care)

    def _on_classic_board(self, board: Board, goal: int, care: Care) -> dict[Move, Chance]:
        found = calibrated_chances(self._hybrid, board, goal)
        best = max(found.values()).value
        is_near = goal - board.tile_sum <= _NEAR_GOAL and min(found.values()).value < _ALL_BUT_SURE
        if care is Care.GLANCE or not is_near:
            return found
        played_out = self._near_goal(board, goal, best, care)
        return {move: _combined(each, played_out[move]) for move, each in found.items()}

    def estimates(self, board: Board, rules: Rules, goal: int, care: Care) -> dict[Move, Chance]:
        """With no table. The game is not over, and the goal is above the board's highest tile."""
        rules = replace(rules, stop_at=None)
        if is_classic(board, rules):
            found = self._on_classic_board(board, goal, care)
        else:
            found = self._playouts.on_any_board(board, rules, goal, care)
        return {m: _settled_chance(board, m, rules, goal) or each for m, each in found.items()}

    def _estimates_of_another(
        self, board: Board, rules: Rules, goal: int, care: Care
    ) -> dict[Move, Chance]:
        """Estimates the chance of making one more `goal` tile, on a board that has larger ones."""
        # Doubled, the large tiles move as before, and none is taken for the goal.
        rows = [[2 * tile if tile >= goal else tile for tile in row] for row in board.rows]
        return self._playouts.on_any_board(Board.from_rows(rows), rules, goal, care)

    def further_scores(self, board: Board) -> dict[Move, float]:
        """On classic 4x4, with each move's own points."""
        return further_scores(self._hybrid, board)

    def chances(self, board: Board, rules: Rules, goal: int, care: Care) -> Chances:
        if not (legal := board.legal_moves(rules)):
            return Chances(goal)
        table = chances_on(board, rules, goal, self._tables)
        if table is None or not table.are_of(goal):
            estimates = self.estimates(board, rules, goal, care)
            return Chances(goal, estimates, table, table.best_moves if table else frozenset())
        found = {move: Chance(value) for move, value in table.by_move.items()}
        if len(found) < len(legal):
            estimate = self.estimates if goal > board.max_tile else self._estimates_of_another
            most = max(table.by_move.values())
            for move, each in estimate(board, rules, goal, Care.GLANCE).items():
                found.setdefault(move, each._replace(value=min(each.value, most)))
        return Chances(goal, found, table)
