"""The judgement of one move, and the accuracy of many."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright.core.player import Analysis, ValueKind
from tilewright.core.reviews import Grade, grade_of
from tilewright.twenty48.coach.chances import Chances
from tilewright.twenty48.rules import Move

# Shares of what was at stake.
INACCURACY, MISTAKE, BLUNDER = 0.005, 0.03, 0.15
# In a game that is all but over, a move cannot throw away much, however large a share it is.
_LEAST_STAKE = 0.25
# The hand-written evaluation is nearly all the price of a lost game, and other faults vanish in it.
_HEURISTIC_STAKE = 1 / 200


class Verdict(NamedTuple):
    """The judgement of one move."""

    played: Move
    best: Move
    cost: float = 0.0
    """The chance given away, or where a named player judges, its own units."""
    share: float = 0.0
    """The cost, as a share of what was at stake."""
    mattered: bool = False
    """Whether any move there would have been less than good."""
    turn: int = 0
    """How many moves came before it."""
    is_sure: bool = True
    """Whether the cost is beyond its standard error. If not, it is at worst an inaccuracy."""

    @property
    def grade(self) -> Grade:
        share = self.share if self.is_sure else min(self.share, INACCURACY)
        return grade_of(share, INACCURACY, MISTAKE, BLUNDER)

    @property
    def is_mistake(self) -> bool:
        """Whether it is a mistake or a blunder."""
        return self.grade in (Grade.MISTAKE, Grade.BLUNDER)


def by_chance(chances: Chances, played: Move) -> Verdict:
    # A level's advised move is also the tidiest of its equals, so a doubtful gap counts there too.
    cost_of = chances.given_away if chances.advised is None else chances.gap_of
    stake, cost = max(chances.top.value, _LEAST_STAKE), cost_of(played)
    mattered = max(map(cost_of, chances.by_move)) / stake >= INACCURACY
    best = chances.best if cost and chances.best is not None else played
    is_sure = not cost or cost > chances.gap_uncertainty_of(played) / 2
    return Verdict(played, best, cost, cost / stake, mattered, is_sure=is_sure)


def by_values(analysis: Analysis[Move], played: Move, score: int, *, is_heuristic: bool) -> Verdict:
    if analysis.best is None or analysis[played] == analysis[analysis.best]:
        return Verdict(played, played, mattered=len(analysis) > 1)
    best = analysis[analysis.best]
    stake, cost = max(abs(best), abs(analysis[played])), best - analysis[played]
    if analysis.kind is ValueKind.POINTS:
        stake = max(stake, _LEAST_STAKE * (score + best))
    elif is_heuristic:
        stake *= _HEURISTIC_STAKE
    return Verdict(played, analysis.best, cost, min(1, cost / stake), mattered=True)


def accuracy_of(verdicts: Sequence[Verdict]) -> float | None:
    """Returns the share of good moves, among those that mattered."""
    counted = [each.share < INACCURACY for each in verdicts if each.mattered]
    return sum(counted) / len(counted) if counted else 1.0 if verdicts else None
