"""A hint: each move's chance on one board, beside a player's values."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player, ValueKind
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Care, Chances, next_goal
from tilewright.twenty48.players import consult, hint_limit, prepare, searcher_of
from tilewright.twenty48.rules import Move, Rules

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.table import Table

# The forecast cannot order close moves as well as the search, so none passes the search's choice.
_JUST_BEHIND = 1 - 1e-6


@dataclass(frozen=True)
class Advice:
    board: Board
    rules: Rules
    analysis: Analysis[Move]
    seconds: float
    chances: Chances
    has_own_goal: bool
    """Whether the user chose it."""

    @property
    def plays_for_goal(self) -> bool:
        return self.has_own_goal and self.chances.top.value > 0

    @property
    def best(self) -> Move | None:
        """Between chances that cannot be told apart, the player decides."""
        moves = [*self.analysis]
        if self.plays_for_goal:
            moves = [move for move in moves if not self.chances.given_away(move)]
        return max(moves, key=self.analysis.__getitem__, default=None)


class Coach:
    """The chances are those of the default player, whichever `player` picks the move."""

    def __init__(self, player: Player, *, is_default: bool, tables: Sequence["Table"] = ()) -> None:
        from tilewright.twenty48.coach.estimator import Estimator

        self._player, self._is_default, self._estimator = player, is_default, Estimator(tables)

    def _in_points(self, ranking: Analysis[Move], board: Board) -> Analysis[Move]:
        if (best := ranking.best) is None:
            return ranking
        points = self._estimator.further_scores(board)
        for move in points.keys() - {best}:
            gain = board.slide(move, Rules())[1]
            points[move] = max(
                min(points[move], _JUST_BEHIND * points[best]), min(gain, points[move])
            )
        if max(points, key=points.__getitem__) is not best:
            return ranking
        return Analysis(points, ranking.depth, ranking.nodes, kind=ValueKind.POINTS)

    def advise(
        self,
        board: Board,
        rules: Rules,
        limit: Limit,
        goal: int | None = None,
        *,
        is_deep: bool = True,
    ) -> Advice:
        """Unless it `is_deep`, it is as quick as a review's second look at a move."""
        from tilewright.twenty48.players.hybrid import Hybrid

        player = self._player
        prepare(player, board, rules)
        start = time.perf_counter()
        limit = hint_limit(player, board, rules, limit) if is_deep else limit
        analysis, seconds = consult(player, board, rules, limit), time.perf_counter() - start
        care = Care.HINT if is_deep else Care.REVIEW
        chances = self._estimator.chances(board, rules, goal or next_goal(board), care)
        if self._is_default and chances.defers_to_player(has_own_goal=goal is not None):
            chances = chances.heeding(analysis)
        searcher = searcher_of(player, board, rules)
        if isinstance(searcher, Hybrid) and searcher.is_at_home(rules):
            analysis = self._in_points(analysis, board)
        return Advice(board, rules, analysis, seconds, chances, goal is not None)
