"""Puts together what the tables, the chance networks and playouts say of a position."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from tilewright.core.limit import Limit
from tilewright.twenty48.board import Board, chance_to_move_again
from tilewright.twenty48.coach.chances import Chance, Chances, Effort
from tilewright.twenty48.coach.lookup import chances_on
from tilewright.twenty48.coach.playouts import Playouts
from tilewright.twenty48.coach.searched import SearchedChances, is_searched
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.rules import Move, Rules


def _settled_chance(board: Board, move: Move, rules: Rules, goal: int) -> Chance | None:
    """Gives that of a move that makes the goal, or after which any new tile ends the game."""
    after = board.slide(move, rules)[0]
    if after.max_tile >= goal:
        return Chance(1.0)
    return None if chance_to_move_again(after, rules) else Chance(0.0)


def is_played_out(board: Board, rules: Rules) -> bool:
    """Tells whether playouts are all that there is to go by."""
    return not is_small(board) and not is_searched(board, replace(rules, stop_at=None))


class Estimator:
    """Finds the chances of positions, on one thread. `tables` are the user's own."""

    def __init__(
        self,
        tables: Sequence[Table] = (),
        limit: Limit | None = None,
        *,
        has_shipped_tables: bool = True,
    ) -> None:
        self._tables = tables
        self._searched = functools.cache(
            functools.partial(
                SearchedChances, limit=limit or Limit(), has_tables=has_shipped_tables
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
        """Estimates every move. The game is not over, and the goal is above the highest tile."""
        rules = replace(rules, stop_at=None)
        if is_searched(board, rules):
            found = self.searched_for(board).chances(board, goal, effort)
        else:
            found = self._playouts.on_any_board(board, rules, goal, effort)
        return {m: _settled_chance(board, m, rules, goal) or each for m, each in found.items()}

    def _estimates_of_another(
        self, board: Board, rules: Rules, goal: int, effort: Effort
    ) -> dict[Move, Chance]:
        """Estimates the chance of making one more `goal` tile, on a board that has larger ones."""
        # Doubled, the large tiles move as before, and none is taken for the goal.
        rows = [[2 * tile if tile >= goal else tile for tile in row] for row in board.rows]
        return self._playouts.on_any_board(Board.from_rows(rows), rules, goal, effort)

    def chances(self, board: Board, rules: Rules, goal: int, effort: Effort) -> Chances:
        if not (legal := board.legal_moves(rules)):
            return Chances(goal)
        table = chances_on(board, rules, goal, self._tables)
        if table is None or not table.are_of(goal):
            return Chances(goal, self.estimates(board, rules, goal, effort), table)
        found = {move: Chance(value) for move, value in table.by_move.items()}
        if goal > board.max_tile and (len(found) < len(legal) or table.formation):
            # A table has only the chance of keeping its formation, and a move may have more.
            for move, each in self.estimates(board, rules, goal, effort).items():
                if move not in found or each.value - each.uncertainty > found[move].value:
                    found[move] = each
        elif len(found) < len(legal):
            found = self._estimates_of_another(board, rules, goal, Effort.GLANCE) | found
        return Chances(goal, found, table)
