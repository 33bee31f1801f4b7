"""A hint: each move's chance on one board, beside a player's values."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tilewright.core.generator import require_seed
from tilewright.core.limit import Limit, is_unbounded
from tilewright.core.machine import require_jobs
from tilewright.core.player import Analysis
from tilewright.core.reviews import require_limit, require_type
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chances, Effort, next_goal
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import (
    check_weights,
    consult,
    hint_limit,
    make_player,
    parse_player,
    prepare,
    searcher_of,
)
from tilewright.twenty48.rules import Move, Rules

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.table import Table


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
        self._estimator, self._tables, spec = Estimator(own), own, parse_player(player)
        self._has_shipped_network = weights is None and "weights" not in spec.settings
        self._is_default = spec.name in ("auto", "hybrid") and self._has_shipped_network
        self._is_default &= not (spec.settings or spec.limit or own)

    def tables_passed_over(self, advice: Advice) -> list[tuple["Table", str]]:
        """Lists the user's tables that the chances did not come from, each with the reason."""
        from tilewright.twenty48.coach.lookup import why_passed_over

        tables = self._tables if advice.best is not None else []
        reasons = (why_passed_over(t, advice.board, advice.rules, advice.chances) for t in tables)
        return [(table, reason) for table, reason in zip(tables, reasons, strict=True) if reason]

    def _analysis(self, board: Board, rules: Rules, limit: Limit, effort: Effort) -> Analysis[Move]:
        """Asks the player. The default player's chances become a forecast of the further score."""
        from tilewright.twenty48.coach.searched import is_searched
        from tilewright.twenty48.players.best_chance import BestChance

        player, is_forecast = self._player, is_searched(board, rules)
        if is_forecast and self._is_default and is_unbounded(limit):
            # The coach's own search is the player's, so the choice and the chances agree.
            analysis = self._estimator.searched_for(board).analysis(board, effort)
        else:
            limit = hint_limit(player, board, rules, limit) if effort is Effort.HINT else limit
            analysis = consult(player, board, rules, limit)
            is_forecast &= isinstance(searcher_of(player, board, rules), BestChance)
        if is_forecast and self._has_shipped_network:
            return self._estimator.searched_for(board).in_points(board, analysis)
        return analysis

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
        effort = Effort.HINT if is_deep else Effort.REVIEW
        prepare(self._player, board, rules)
        start = time.perf_counter()
        analysis = self._analysis(board, rules, limit, effort)
        seconds = time.perf_counter() - start
        chances = self._estimator.chances(board, rules, goal or next_goal(board), effort)
        if chances.is_of_small_board and goal is None:
            chances = chances.excusing_best_scores(analysis)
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
