"""A hint: a player's values for one board, beside the chances that the tables know."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame import LOWEST_GOAL, is_small
from tilewright.twenty48.players import consult, hint_limit, prepare
from tilewright.twenty48.rules import Move, Rules

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.chances import Chances
    from tilewright.twenty48.endgame.table import Table


@dataclass(frozen=True)
class Advice:
    board: Board
    rules: Rules
    analysis: Analysis[Move]
    seconds: float
    goal: int
    has_own_goal: bool
    """Whether the user chose it."""
    chances: "Chances | None"

    @classmethod
    def of(
        cls,
        player: Player,
        board: Board,
        rules: Rules,
        limit: Limit,
        goal: int | None = None,
        tables: Sequence["Table"] = (),
    ) -> Self:
        from tilewright.twenty48.endgame.chances import chances_on

        prepare(player, board, rules)
        start = time.perf_counter()
        analysis = consult(player, board, rules, hint_limit(player, board, rules, limit))
        seconds, aim = time.perf_counter() - start, goal or max(2 * board.max_tile, LOWEST_GOAL)
        # Whoever names a player that searches does not expect to wait while a table is built.
        is_wanted = goal is not None or analysis.exact or bool(tables) or not is_small(board)
        chances = chances_on(board, rules, aim, tables) if is_wanted else None
        return cls(board, rules, analysis, seconds, aim, goal is not None, chances)

    @property
    def goal_chances(self) -> dict[Move, float]:
        chances = self.chances
        return chances.by_move if chances and chances.are_of(self.goal) else {}

    @property
    def plays_for_goal(self) -> bool:
        return self.has_own_goal and any(self.goal_chances.values())

    @property
    def best(self) -> Move | None:
        """Between equal chances, the player decides."""
        chances = self.goal_chances if self.plays_for_goal else {}
        analysis = self.analysis
        return max(analysis, key=lambda move: (chances.get(move, 0), analysis[move]), default=None)
