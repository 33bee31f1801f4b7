"""What a review of Blocks has found: a verdict on each placement, and the game's accuracy."""

import functools
import statistics
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.blocks.bot import Aim
from tilewright.blocks.coach.advice import Planned
from tilewright.blocks.coach.reasons import Reason
from tilewright.blocks.field import Placement
from tilewright.blocks.finesse import Fault
from tilewright.blocks.game import Game
from tilewright.blocks.rules import Rules
from tilewright.blocks.timeline import Timeline
from tilewright.core.errors import require_int
from tilewright.core.reviews import Grade, grade_of

INACCURACY, MISTAKE, BLUNDER = 0.25, 0.5, 1.0
"""The least loss of each grade, as a share of what a random placement typically loses."""
WORST_SHARE = 3.0


class Verdict(NamedTuple):
    """The judgement of one placement."""

    turn: int
    """How many pieces had locked before it."""
    played: Placement
    plan: tuple[Planned, ...]
    """What the coach would have done. If it finds no loss, that is just the placement played."""
    share: float
    """The loss, as a share of what a random placement typically loses."""
    cost: float | None
    """The estimated loss, in the review's unit. There is none for a loss beyond `WORST_SHARE`."""
    fault: Fault | None
    """The keys that were used and a shorter way, if there was one."""
    reason: Reason | None = None
    """What is wrong with it, if it is at least an inaccuracy."""

    @property
    def best(self) -> Placement:
        return self.plan[0].placement

    @property
    def grade(self) -> Grade:
        return grade_of(self.share, INACCURACY, MISTAKE, BLUNDER)


class Habit(NamedTuple):
    """The mistakes of a game that have one reason, the worst first."""

    reason: Reason
    mistakes: tuple[Verdict, ...]

    @property
    def share(self) -> float:
        return sum(each.share for each in self.mistakes)


@dataclass(frozen=True)
class Review:
    """The verdicts on a game, with one for each piece."""

    timeline: Timeline
    verdicts: tuple[Verdict, ...]
    aim: Aim | None
    """What the bot played for. It is None for any other judge."""
    prospects: tuple[float, ...]
    """Before each piece, the share of the field's height that is free."""

    @property
    def rules(self) -> Rules:
        return self.timeline.rules

    def position_before(self, turn: int) -> Game:
        """Returns a copy of the game as it stood when so many pieces had locked."""
        return self.timeline.at(require_int("turn", turn, 0, len(self.verdicts)))

    @functools.cached_property
    def mistakes(self) -> tuple[Verdict, ...]:
        """The mistakes and blunders, the worst first."""
        found = (each for each in self.verdicts if each.share >= MISTAKE)
        return tuple(sorted(found, key=lambda each: -each.share))

    @functools.cached_property
    def habits(self) -> tuple[Habit, ...]:
        """The costliest comes first."""
        found = (Habit(r, tuple(m for m in self.mistakes if m.reason is r)) for r in Reason)
        return tuple(sorted((each for each in found if each.mistakes), key=lambda h: -h.share))

    @property
    def faults(self) -> tuple[Verdict, ...]:
        return tuple(each for each in self.verdicts if each.fault)

    @functools.cached_property
    def accuracy(self) -> float | None:
        shares = [min(each.share, 1) for each in self.verdicts]
        return 1 - statistics.fmean(shares) if shares else None

    @property
    def unit(self) -> str | None:
        units = {
            **dict.fromkeys((Aim.ATTACK, Aim.STACKING), "lines of attack"),
            Aim.SCORE: "points",
        }
        return units.get(self.aim) if self.aim else None
