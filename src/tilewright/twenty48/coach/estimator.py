"""Puts together what the tables, the chance networks and playouts say of a position."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from tilewright.core.limit import Limit
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chance, Chances, Effort, TableChances, settled_chance
from tilewright.twenty48.coach.goals import standing
from tilewright.twenty48.coach.lookup import chances_on, goal_of_tables
from tilewright.twenty48.coach.playouts import Playouts
from tilewright.twenty48.coach.searched import SearchedChances, is_searched
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.stretches import STRETCH


def _is_step(board: Board, goal: int) -> bool:
    """Tells whether the goal is one more small tile, beside larger ones."""
    return goal < STRETCH and goal <= board.max_tile


def is_played_out(board: Board, rules: Rules) -> bool:
    """Tells whether playouts are all that there is to go by."""
    return not is_small(board) and not is_searched(board, replace(rules, stop_at=None))


class Estimator:
    """Finds the default player's chances, for one thread. `tables` are the user's own.

    Rollouts take `jobs` threads.
    """

    def __init__(
        self,
        tables: Sequence[Table] = (),
        limit: Limit | None = None,
        *,
        jobs: int = 1,
        has_shipped_tables: bool = True,
    ) -> None:
        self._tables = tables
        self._searched = functools.cache(
            functools.partial(
                SearchedChances, limit=limit or Limit(), jobs=jobs, has_tables=has_shipped_tables
            )
        )

    @functools.cached_property
    def _playouts(self) -> Playouts:
        return Playouts()

    def searched_for(self, board: Board) -> SearchedChances:
        return self._searched(board.width, board.height)

    def estimates(
        self, board: Board, rules: Rules, goal: int, effort: Effort
    ) -> dict[Move, Chance]:
        """Estimates every move of a game that is not over."""
        rules = replace(rules, stop_at=None)
        # The network knows the chance of a whole stretch, which says little of a step within it.
        if is_searched(board, rules) and not _is_step(board, goal):
            found = self.searched_for(board).chances(board, goal, effort)
        else:
            found = self._playouts.on_any_board(board, rules, goal, effort)
        return {m: settled_chance(board, m, rules, goal) or each for m, each in found.items()}

    def _by_move(
        self, board: Board, rules: Rules, goal: int, effort: Effort, table: TableChances | None
    ) -> dict[Move, Chance]:
        if table is None or not table.are_of(goal):
            return self.estimates(board, rules, goal, effort)
        found = {move: Chance(value) for move, value in table.by_move.items()}
        is_whole = len(found) == len(board.legal_moves(rules))
        if _is_step(board, goal) or goal_of_tables(self._tables, board, rules) == table.tile:
            return found if is_whole else self.estimates(board, rules, goal, Effort.GLANCE) | found
        if table.formation or not is_whole:
            # A table has only the chance of keeping its formation, and a move may have more.
            for move, each in self.estimates(board, rules, goal, effort).items():
                if move not in found or each.value - each.uncertainty > found[move].value:
                    found[move] = each
        return found

    def chances(self, board: Board, rules: Rules, goal: int, effort: Effort) -> Chances:
        table, beside = chances_on(board, rules, goal, self._tables), standing(board, goal)
        found = self._by_move(board, rules, goal, effort, table) if board.legal_moves(rules) else {}
        return Chances(goal, found, table, beside=beside)
