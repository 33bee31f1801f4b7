"""What the coach says of a position, and what a move there gave away."""

import enum
import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board, chance_to_move_again
from tilewright.twenty48.coach.goals import has_made
from tilewright.twenty48.endgame.formation import Formation
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.rules import Move, Rules

_SMALL_RISK = 0.01
# Even moves that leave different shapes share all but about so much of their errors.
_UNSHARED = 0.5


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

    def behind(self, top: "Chance", *, is_alike: bool = True) -> "Chance":
        """Takes the best move's own share of the gap's uncertainty into this one.

        Two moves are alike if they leave the same shape.
        """
        shares = (e.gap_uncertainty if is_alike else _UNSHARED * e.uncertainty for e in (self, top))
        return self._replace(gap_uncertainty=math.hypot(*shares))


def shape_of(after: Board, lowest_rank: int) -> tuple[int, ...]:
    """Tells where the larger tiles lie. Moves that leave one shape share most of their error."""
    return tuple(rank * (rank >= lowest_rank) for rank in after.exponents)


def settled_chance(board: Board, move: Move, rules: Rules, goal: int) -> Chance | None:
    """Gives that of a move that makes the goal, or after which any new tile ends the game."""
    after = board.slide(move, rules)[0]
    if has_made(goal, board, after):
        return Chance(1.0)
    return None if chance_to_move_again(after, replace(rules, stop_at=None)) else Chance(0.0)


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
    beside: int = 0
    """The sum of the tiles of the goal's size and up that stand already."""
    level: Level = Level.BEST
    usual: float | None = None
    """A level's chance before it has chosen its move."""
    advised: Move | None = None
    """Of the moves that are about equal for a level, the one that best keeps corner and order."""

    @property
    def best(self) -> Move | None:
        """The move with the best chance. Of equals, an exact one is first, then an excused one."""

        def merit(move: Move) -> tuple[float, bool, bool]:
            return self.by_move[move].value, self.by_move[move].is_exact, move in self.excused

        return max(self.by_move, key=merit, default=None) if self.advised is None else self.advised

    @property
    def top(self) -> Chance:
        return Chance(0.0) if self.best is None else self.by_move[self.best]

    @property
    def expected(self) -> float:
        """The chance before the move is chosen."""
        return self.top.value if self.usual is None else self.usual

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

    def gap_of(self, move: Move) -> float:
        return max(self.top.value - self.by_move[move].value, 0.0)

    def gap_uncertainty_of(self, move: Move) -> float:
        # An exact chance shares no error with an estimate, so all of the estimate's counts.
        own = self.by_move[move]
        return self.top.uncertainty if own.is_exact else own.gap_uncertainty

    def given_away(self, move: Move) -> float:
        """Returns the gap to the best move, or 0 if that is within its uncertainty."""
        gap = self.gap_of(move)
        return 0.0 if move in self.excused or gap <= self.gap_uncertainty_of(move) else gap

    def share_kept(self, move: Move) -> float:
        """Returns a move's chance over the `expected` one. At a level it may be more than 1."""
        kept = self.by_move[move].value
        kept = self.top.value - self.given_away(move) if self.usual is None else kept
        return kept / self.expected if self.expected else 1.0

    @property
    def is_of_small_board(self) -> bool:
        return self.table is not None and self.table.formation is None

    def excusing_best_scores(self, scores: Analysis[Move]) -> Self:
        """Excuses the moves that a table of the expected score puts first."""
        most = max(scores.values(), default=0) if scores.exact else None
        return replace(self, excused=frozenset(move for move in scores if scores[move] == most))
