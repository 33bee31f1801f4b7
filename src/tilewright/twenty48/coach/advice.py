"""A hint: each move's chance on one board, beside a player's values."""

import functools
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tilewright.core.generator import require_seed
from tilewright.core.limit import Limit, is_unbounded
from tilewright.core.machine import require_jobs
from tilewright.core.player import Analysis, Player
from tilewright.core.reviews import require_limit, require_type
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chances, Effort
from tilewright.twenty48.coach.judge import Judge, OwnTables, opened_tables
from tilewright.twenty48.coach.reasons import Reason, reasons_for
from tilewright.twenty48.coach.verdicts import by_chance
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.game import Game
from tilewright.twenty48.levels.ladder import Level, level_for_board, level_named, require_fit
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
    is_level_chosen: bool = False
    is_by_player: bool = True
    """Whether a player picks the move. If not, the level's chances do."""

    @property
    def level(self) -> Level:
        return self.chances.level

    @functools.cached_property
    def reasons(self) -> dict[Move, list[Reason]]:
        """What is wrong with each legal move, as far as that is sure."""
        verdicts = (by_chance(self.chances, move) for move in self.chances.by_move)
        return {each.played: reasons_for(self.board, self.rules, each) for each in verdicts}

    @property
    def plays_for_goal(self) -> bool:
        return self.has_own_goal and self.chances.top.value > 0

    @property
    def best(self) -> Move | None:
        """The move to make. Between chances that cannot be told apart, the player decides."""
        if not self.is_by_player:
            return self.chances.best
        moves = [*self.analysis]
        if self.plays_for_goal:
            moves = [move for move in moves if not self.chances.given_away(move)]
        return max(moves, key=self.analysis.__getitem__, default=None)


class Coach:
    """Advises on one board after another, with one player.

    The chances are those of a level, whichever `player` picks the move.
    """

    def __init__(
        self,
        *,
        player: str = "auto",
        weights: str | os.PathLike[str] | None = None,
        tables: OwnTables = (),
        seed: int = 0,
        jobs: int | None = None,
    ) -> None:
        own, spec = opened_tables(tables), parse_player(player)
        paths = os.pathsep.join(str(table.path.absolute()) for table in own) or None
        self._make_player = functools.partial(
            make_player, player, seed=seed, jobs=jobs, weights=weights, tables=paths
        )
        self.judge, self._tables = Judge(own, jobs=require_jobs(jobs)), own
        self._has_shipped_network = weights is None and "weights" not in spec.settings
        self._is_default = spec.name in ("auto", "hybrid") and self._has_shipped_network
        self._is_default &= not (spec.settings or spec.limit or own)
        self._is_named = player != "auto" or not self._is_default
        if self._is_named:
            # A bad player is refused now, and not at the first board.
            _ = self._player

    @functools.cached_property
    def _player(self) -> Player:
        return self._make_player()

    def tables_passed_over(self, advice: Advice) -> list[tuple["Table", str]]:
        """Lists the user's tables that the chances did not come from, each with the reason."""
        from tilewright.twenty48.coach.lookup import why_passed_over

        tables = self._tables if advice.best is not None else []
        if advice.level is not Level.BEST:
            return [(table, "tables count only at --level best") for table in tables]
        reasons = (why_passed_over(t, advice.board, advice.rules, advice.chances) for t in tables)
        return [(table, reason) for table, reason in zip(tables, reasons, strict=True) if reason]

    def _search_for(
        self, board: Board, rules: Rules, limit: Limit, effort: Effort
    ) -> Callable[[], Analysis[Move]]:
        """Readies the player. The default one's chances become a forecast of the further score."""
        from tilewright.twenty48.coach.searched import is_searched
        from tilewright.twenty48.players.best_chance import BestChance

        is_forecast, searched_for = is_searched(board, rules), self.judge.estimator.searched_for
        if is_forecast and self._is_default and is_unbounded(limit):
            # The coach's own search is the player's, so the choice and the chances agree.
            find = functools.partial(searched_for(board).analysis, board, effort)
        else:
            prepare(player := self._player, board, rules)
            limit = hint_limit(player, board, rules, limit) if effort is Effort.HINT else limit
            find = functools.partial(consult, player, board, rules, limit)
            is_forecast &= isinstance(searcher_of(player, board, rules), BestChance)
        if is_forecast and self._has_shipped_network:
            return lambda: searched_for(board).in_points(board, find())
        return find

    def advise(
        self,
        board: Board,
        rules: Rules,
        limit: Limit,
        goal: int | None = None,
        level: Level | None = None,
        *,
        is_deep: bool = True,
    ) -> Advice:
        """Gives a hint. Unless it `is_deep`, it is as quick as a review's second look at a move."""
        effort, is_level_chosen = Effort.HINT if is_deep else Effort.REVIEW, level is not None
        # To name a player, a table or a limit is to ask about the AI's own play.
        is_about_ai = self._is_named or not is_unbounded(limit)
        level = level or (Level.BEST if is_about_ai else level_for_board(board, rules, goal))
        require_fit(level, board, rules, goal)
        if is_by_player := level is Level.BEST or self._is_named:
            search = self._search_for(board, rules, limit, effort)
        else:
            search = functools.partial(self.judge.at_level(level).forecast, board, rules)
        start = time.perf_counter()
        analysis = search()
        seconds = time.perf_counter() - start
        chances = self.judge.chances(board, rules, level, goal, effort)
        if chances.is_of_small_board and goal is None:
            chances = chances.excusing_best_scores(analysis)
        choices = goal is not None, is_level_chosen, is_by_player
        return Advice(board, rules, analysis, seconds, chances, *choices)


def advise(
    position: Board | Game,
    rules: Rules | None = None,
    *,
    goal: int | None = None,
    level: Level | str | int | None = None,
    player: str = "auto",
    weights: str | os.PathLike[str] | None = None,
    tables: OwnTables = (),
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
    return coach.advise(board, rules, limit, goal, None if level is None else level_named(level))
