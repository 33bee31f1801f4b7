"""A hint: each move's chance on one board, beside a player's values."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tilewright.core.generator import require_seed
from tilewright.core.limit import Limit
from tilewright.core.machine import require_jobs
from tilewright.core.player import Analysis, ValueKind
from tilewright.core.reviews import require_limit, require_type
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Care, Chances, next_goal
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import (
    check_weights,
    consult,
    hint_limit,
    make_player,
    prepare,
    searcher_of,
)
from tilewright.twenty48.rules import Move, Rules

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.table import Table

# The forecast cannot order close moves as well as the search, so none passes the search's choice.
_JUST_BEHIND = 1 - 1e-6


@dataclass(frozen=True)
class Advice:
    """The coach's answer on one board."""

    board: Board
    rules: Rules
    analysis: Analysis[Move]
    """The player's value of each legal move."""
    seconds: float
    """How long the player searched."""
    chances: Chances
    has_own_goal: bool
    """Whether the user chose the goal of the chances."""

    @property
    def plays_for_goal(self) -> bool:
        return self.has_own_goal and self.chances.top.value > 0

    @property
    def best(self) -> Move | None:
        """The move to make. Between chances that cannot be told apart, the player decides."""
        moves = [*self.analysis]
        if self.plays_for_goal:
            moves = [move for move in moves if not self.chances.given_away(move)]
        return max(moves, key=self.analysis.__getitem__, default=None)


class Coach:
    """Advises on one board after another, with one player.

    The chances are those of the default player, whichever `player` picks the move.
    """

    def __init__(
        self,
        *,
        player: str = "auto",
        weights: str | os.PathLike[str] | None = None,
        tables: Sequence["Table | str | os.PathLike[str]"] = (),
        seed: int = 0,
        jobs: int | None = None,
    ) -> None:
        from tilewright.twenty48.coach.estimator import Estimator
        from tilewright.twenty48.endgame.library import open_table
        from tilewright.twenty48.endgame.table import Table

        own = [each if isinstance(each, Table) else open_table(each) for each in tables]
        paths = os.pathsep.join(str(table.path.absolute()) for table in own) or None
        self._player = make_player(player, seed=seed, jobs=jobs, weights=weights, tables=paths)
        self._is_default, self._estimator = player == "auto" and weights is None, Estimator(own)
        self._tables = own

    def tables_passed_over(self, advice: Advice) -> list[tuple["Table", str]]:
        """Lists the user's tables that the chances did not come from, each with the reason."""
        from tilewright.twenty48.coach.lookup import why_passed_over

        tables = self._tables if advice.best is not None else []
        reasons = (why_passed_over(t, advice.board, advice.rules, advice.chances) for t in tables)
        return [(table, reason) for table, reason in zip(tables, reasons, strict=True) if reason]

    def _in_points(self, ranking: Analysis[Move], board: Board) -> Analysis[Move]:
        """Turns `hybrid`'s ranking into a forecast of the further score, in the same order."""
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
        """Gives a hint. Unless it `is_deep`, it is as quick as a review's second look at a move."""
        from tilewright.twenty48.players.hybrid import Hybrid

        player = self._player
        prepare(player, board, rules)
        start = time.perf_counter()
        limit = hint_limit(player, board, rules, limit) if is_deep else limit
        analysis, seconds = consult(player, board, rules, limit), time.perf_counter() - start
        care = Care.HINT if is_deep else Care.REVIEW
        chances = self._estimator.chances(board, rules, goal or next_goal(board), care)
        if self._is_default and chances.defers_to_player(has_own_goal=goal is not None):
            chances = chances.capped_at_players_choice(analysis)
        searcher = searcher_of(player, board, rules)
        if isinstance(searcher, Hybrid) and searcher.is_at_home(rules):
            analysis = self._in_points(analysis, board)
        return Advice(board, rules, analysis, seconds, chances, goal is not None)


def advise(
    position: Board | Game,
    rules: Rules | None = None,
    *,
    goal: int | None = None,
    player: str = "auto",
    weights: str | os.PathLike[str] | None = None,
    tables: Sequence["Table | str | os.PathLike[str]"] = (),
    limit: Limit | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Advice:
    """Finds the best move and each move's chance of a goal tile, as `tilewright hint` does.

    With no `rules`, a game has its own and a board has the classic ones.
    """
    require_type("position", position, (Board, Game), "a Board or a Game of 2048")
    require_type("rules", rules, (Rules, type(None)), "Rules of 2048")
    require_type("tables", tables, (list, tuple), "a list of tables or of their names")
    require_type("player", player, (str,), "a player's name")
    require_type("weights", weights, (str, os.PathLike, type(None)), "a path")
    board, own = (
        (position.board, position.rules) if isinstance(position, Game) else (position, None)
    )
    rules, limit = rules or own or Rules(), require_limit(limit)
    goal, seed = None if goal is None else require_goal(goal), require_seed(seed)
    check_weights(weights, [player], rules)
    coach = Coach(player=player, weights=weights, tables=tables, seed=seed, jobs=require_jobs(jobs))
    return coach.advise(board, rules, limit, goal)
