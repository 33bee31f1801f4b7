"""What a review of 2048 has found: a verdict on each move, and where the game was lost."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.core.errors import require_int
from tilewright.core.player import Analysis, ValueKind
from tilewright.core.reviews import Grade, grade_of
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.coach.chances import Chances
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.transcript import Transcript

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

    @property
    def grade(self) -> Grade:
        return grade_of(self.share, INACCURACY, MISTAKE, BLUNDER)


def by_chance(chances: Chances, played: Move) -> Verdict:
    stake, cost = max(chances.top.value, _LEAST_STAKE), chances.given_away(played)
    mattered = max(map(chances.given_away, chances.by_move)) / stake >= INACCURACY
    best = chances.best if cost and chances.best is not None else played
    return Verdict(played, best, cost, cost / stake, mattered)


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


class Assessment(NamedTuple):
    """What is known of the position before one move."""

    chances: Chances
    score: int
    values: Analysis[Move] | None = None
    """The values of a judge that the user named, which then grade the move."""
    is_heuristic: bool = False


class Downfall(NamedTuple):
    """The move at which the chance of the last goal fell furthest for good."""

    turn: int
    before: float
    after: float
    is_own_fault: bool
    """Whether the move did more of the harm than the tile that followed."""


class Account(NamedTuple):
    """The chances on the way to one goal: `start` - `given_away` + `luck` = `end`."""

    goal: int
    turns: range
    start: float
    given_away: float
    end: float

    @property
    def luck(self) -> float:
        return self.end - self.start + self.given_away


@dataclass(frozen=True)
class Review:
    """The verdicts on a game, with one for each move."""

    transcript: Transcript
    assessments: tuple[Assessment, ...]
    goal: int | None = None
    """The goal tile that the user chose, if any."""

    @property
    def rules(self) -> Rules:
        return self.transcript.rules

    def position_before(self, turn: int) -> Board:
        """Returns the board after so many moves."""
        return self.transcript.before(require_int("turn", turn, 0, len(self.transcript))).board

    @functools.cached_property
    def chances(self) -> tuple[Chances, ...]:
        return tuple(each.chances for each in self.assessments)

    @property
    def is_by_chance(self) -> bool:
        return not self.assessments or self.assessments[0].values is None

    @functools.cached_property
    def is_in_points(self) -> bool:
        kinds = {each.values and each.values.kind for each in self.assessments}
        return kinds == {ValueKind.POINTS}

    @functools.cached_property
    def is_exact(self) -> bool:
        return all(each.is_exact for each in self.chances)

    def _verdict_on(self, turn: int) -> Verdict:
        transcript, played = self.transcript, self.transcript.move(turn)
        chances, score, values, is_heuristic = self.assessments[turn]
        if values is None:
            return by_chance(chances, played)
        if turn + 1 == len(transcript) and has_stopped(transcript.last.board, transcript.rules):
            return Verdict(played, played, mattered=True)
        return by_values(values, played, score, is_heuristic=is_heuristic)

    @functools.cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(self._verdict_on(n)._replace(turn=n) for n in range(len(self.assessments)))

    @functools.cached_property
    def prospects(self) -> list[float]:
        """The best move's chance, in each position."""
        return [each.top.value for each in self.chances]

    @functools.cached_property
    def accuracy(self) -> float | None:
        return accuracy_of(self.verdicts)

    @functools.cached_property
    def mistakes(self) -> tuple[Verdict, ...]:
        """The mistakes and blunders, the worst first."""
        found = [each for each in self.verdicts if each.share >= MISTAKE]
        if self.is_by_chance or self.is_in_points:
            return tuple(sorted(found, key=lambda each: -each.cost))
        return tuple(sorted(found, key=lambda each: (-each.share, -each.cost)))

    @property
    def _is_lost(self) -> bool:
        board, rules = self.transcript.last.board, self.transcript.rules
        return not (board.legal_moves(rules) or has_stopped(board, rules))

    @functools.cached_property
    def accounts(self) -> tuple[Account, ...]:
        """An account for each goal in turn. Chances of different goals are never compared."""
        found, chances, move = [], self.chances, self.transcript.move
        for goal, group in itertools.groupby(range(len(chances)), lambda n: chances[n].goal):
            turns = list(group)
            first, last = turns[0], turns[-1]
            end = 0.0 if self._is_lost else chances[last].by_move[move(last)].value
            end = 1.0 if self.transcript.last.board.max_tile >= goal else end
            given_away = sum(chances[turn].given_away(move(turn)) for turn in turns)
            found.append(
                Account(goal, range(first, last + 1), self.prospects[first], given_away, end)
            )
        return tuple(found)

    @functools.cached_property
    def downfall(self) -> Downfall | None:
        """Where the game was lost, or None if it was not."""
        if not self.accounts or not self._is_lost:
            return None
        falls, best_later, account = [], 0.0, self.accounts[-1]
        # A game that made its goal with its last move was lost there, and not on the way.
        for turn in reversed(account.turns[-1:] if account.end else account.turns):
            falls.append((self.prospects[turn] - best_later, turn, best_later))
            best_later = max(best_later, self.prospects[turn])
        fall, turn, after = max(falls)
        cost = self.chances[turn].given_away(self.transcript.move(turn))
        return Downfall(turn, self.prospects[turn], after, 0 < fall <= 2 * cost)
