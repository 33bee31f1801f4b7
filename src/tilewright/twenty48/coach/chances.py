"""What the coach says of a position, and what a move there gave away."""

import enum
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame import LOWEST_GOAL
from tilewright.twenty48.endgame.formation import Formation
from tilewright.twenty48.rules import Move

_SMALL_RISK = 0.01


def next_goal(board: Board, chosen: int | None = None) -> int:
    """Returns the tile that the user chose until it is made, and else twice the highest tile."""
    return max(2 * board.max_tile, LOWEST_GOAL, chosen or 0)


class Effort(enum.Enum):
    """How much work an estimate gets."""

    GLANCE = enum.auto()
    REVIEW = enum.auto()
    HINT = enum.auto()


class TableChances(NamedTuple):
    """The exact chances that a table has for a board."""

    tile: int
    """What they are chances of making. In a formation it may be a step on the way to the goal."""
    by_move: dict[Move, float]
    """The legal moves that are known."""
    formation: Formation | None = None
    """The formation that they assume is kept."""
    merges_to: int | None = None
    """What the large tiles merge into once `tile` is made, if they lie in order for that."""

    def are_of(self, goal: int) -> bool:
        return goal in (self.tile, self.merges_to)

    @property
    def best_moves(self) -> frozenset[Move]:
        most = max(self.by_move.values())
        return frozenset(move for move, chance in self.by_move.items() if chance == most)


class Chance(NamedTuple):
    """The chance of making the goal after one move, from 0 to 1."""

    value: float
    uncertainty: float = 0.0
    """About two standard errors. 0 if the value is exact."""
    gap_uncertainty: float = 0.0
    """The same for how far it is behind the best move, since errors are largely shared."""

    @property
    def is_exact(self) -> bool:
        return not self.uncertainty


@dataclass(frozen=True)
class Chances:
    """The chances of making the `goal` tile from one position."""

    goal: int
    by_move: dict[Move, Chance] = field(default_factory=dict)
    """A chance for every legal move."""
    table: TableChances | None = None
    """What a table knows here, which may be only the chance of a step on the way."""
    excused: frozenset[Move] = frozenset()
    """The moves that are perfect for the score, where that may be the aim. They cost nothing."""

    @property
    def best(self) -> Move | None:
        """The move with the best chance. Of equals, an exact one is first, then an excused one."""

        def merit(move: Move) -> tuple[float, bool, bool]:
            return self.by_move[move].value, self.by_move[move].is_exact, move in self.excused

        return max(self.by_move, key=merit, default=None)

    @property
    def top(self) -> Chance:
        return Chance(0.0) if self.best is None else self.by_move[self.best]

    @property
    def is_exact(self) -> bool:
        """Whether they are exact, but for any move that breaks a table's formation."""
        if self.table is not None and self.table.are_of(self.goal):
            return True
        return bool(self.by_move) and all(each.is_exact for each in self.by_move.values())

    @property
    def is_all_but_sure(self) -> bool:
        return all(
            max(1 - each.value, each.uncertainty / 2) <= _SMALL_RISK
            for each in self.by_move.values()
        )

    def given_away(self, move: Move) -> float:
        """Returns the gap to the best move, or 0 if that is within its uncertainty."""
        top, own = self.top, self.by_move[move]
        gap = top.value - own.value
        # An exact chance shares no error with an estimate, so all of the estimate's counts.
        doubt = top.uncertainty if own.is_exact else own.gap_uncertainty
        return 0.0 if move in self.excused or gap <= doubt else gap

    @property
    def is_of_small_board(self) -> bool:
        return self.table is not None and self.table.formation is None

    def excusing_best_scores(self, scores: Analysis[Move]) -> Self:
        """Excuses the moves that a table of the expected score puts first."""
        most = max(scores.values(), default=0) if scores.exact else None
        return replace(self, excused=frozenset(move for move in scores if scores[move] == most))
