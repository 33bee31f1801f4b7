"""The kinds of mistake that cost a player most, and whether they are fading."""

import collections
import enum
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tilewright.twenty48.coach.reasons import Habit, Reason
from tilewright.twenty48.coach.verdicts import Verdict
from tilewright.twenty48.levels.ladder import Level

MOST_NAMED, GAMES_COMPARED = 3, 5
# A change is a trend once it is so many times what chance alone would give.
_SURE_CHANGE = 1.5


class CostlyHabit(NamedTuple):
    habit: Habit
    times: int
    """How many costly moves it was the first reason for."""
    share: float
    """Its share of what all the game's costly moves lost."""
    example: int
    """The turn of the worst of them."""


def habits_in(
    costly_moves: Sequence[Verdict], reasons_at: Callable[[int], list[Reason]]
) -> list[CostlyHabit]:
    """Sorts moves, which come the worst first, by their first reasons."""
    by_habit, total = collections.defaultdict(list), sum(each.share for each in costly_moves)
    for verdict in costly_moves:
        if habit := next((reason.habit for reason in reasons_at(verdict.turn)), None):
            by_habit[habit].append(verdict)
    found = (
        CostlyHabit(habit, len(own), sum(each.share for each in own) / total, own[0].turn)
        for habit, own in by_habit.items()
    )
    return sorted(found, key=lambda each: -each.share)


@dataclass(frozen=True, kw_only=True)
class GameFigures:
    """What is kept of a review. Figures of different levels are never compared."""

    game: str
    """The game's fingerprint."""
    level: Level
    accuracy: float
    time: int = 0
    """When the game was played, or else first reviewed, in seconds since 1970."""
    moves: int = 0
    """This is 0 where habits were not counted."""
    was_helped: bool = False
    habits: Mapping[Habit, int] = field(default_factory=dict)


class Direction(enum.StrEnum):
    FADING = "fading"
    STEADY = "steady"
    GROWING = "growing"


class Trend(NamedTuple):
    direction: Direction
    games: int
    expected: float
    """How many such mistakes a game of this length would have had, at those games' rate."""


def trend_of(costly: CostlyHabit, moves: int, earlier: Sequence[GameFigures]) -> Trend | None:
    if not earlier:
        return None
    count, scale = costly.times, moves / sum(each.moves for each in earlier)
    before = sum(each.habits.get(costly.habit, 0) for each in earlier)
    # If the rate has not changed, each of all these mistakes falls in this game by its length.
    change, noise = count - scale * before, math.sqrt(scale * (count + before))
    direction = Direction.FADING if change < 0 else Direction.GROWING
    is_sure = abs(change) >= _SURE_CHANGE * noise
    return Trend(direction if is_sure else Direction.STEADY, len(earlier), scale * before)
