"""Chooses a position's goal, and finds its chances at a level."""

import functools
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from tilewright.core.limit import Limit
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chances, Effort
from tilewright.twenty48.coach.goals import usual_goal
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.rules import Rules

if TYPE_CHECKING:
    from tilewright.twenty48.coach.at_level import LevelChances
    from tilewright.twenty48.coach.estimator import Estimator
    from tilewright.twenty48.endgame.table import Table

OwnTables: TypeAlias = Sequence["Table | str | os.PathLike[str]"]


def opened_tables(tables: OwnTables) -> list["Table"]:
    if not tables:
        return []
    from tilewright.twenty48.endgame.library import open_table
    from tilewright.twenty48.endgame.table import Table

    return [each if isinstance(each, Table) else open_table(each) for each in tables]


def _level_chances(level: Level) -> "LevelChances":
    from tilewright.twenty48.coach.at_level import LevelChances

    return LevelChances(level)


class Judge:
    """Serves one thread. It loads only what the levels that it is asked about need."""

    def __init__(
        self, tables: Sequence["Table"] = (), limit: Limit | None = None, jobs: int = 1
    ) -> None:
        self._tables, self._limit, self._jobs = tables, limit, jobs
        self.at_level = functools.cache(_level_chances)

    @functools.cached_property
    def estimator(self) -> "Estimator":
        from tilewright.twenty48.coach.estimator import Estimator

        return Estimator(self._tables, self._limit, jobs=self._jobs)

    def tables_goal(self, board: Board, rules: Rules, level: Level) -> int | None:
        """Gives the goal of a table of the user's that knows the board, if tables count."""
        if not self._tables or level is not Level.BEST:
            return None
        from tilewright.twenty48.coach.lookup import goal_of_tables

        return goal_of_tables(self._tables, board, rules)

    def chances(
        self, board: Board, rules: Rules, level: Level, goal: int | None, effort: Effort
    ) -> Chances:
        goal = goal or usual_goal(board, level, rules)
        if level is Level.BEST:
            return self.estimator.chances(board, rules, goal, effort)
        if not board.legal_moves(rules):
            return Chances(goal, level=level)
        return self.at_level(level).chances(board, rules, goal)
