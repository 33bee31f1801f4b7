"""What a game's moves cost, once a player has valued them all. docs/coach.md gives the terms."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.core.player import Analysis, ValueKind
from tilewright.twenty48.board import has_stopped
from tilewright.twenty48.rules import Move
from tilewright.twenty48.transcript import Transcript

# Shares of what was at stake.
INACCURACY, MISTAKE, BLUNDER = 0.005, 0.03, 0.15
# In a game that is all but over, a move cannot throw away much, however large a share it is.
_LEAST_STAKE = 0.25
# The hand-written evaluation is nearly all the price of a lost game, and other faults vanish in it.
_HEURISTIC_STAKE = 1 / 200


class Assessment(NamedTuple):
    """Of the position before one move."""

    analysis: Analysis[Move]
    score: int
    share_cap: float | None = None
    """The share of the stake that a second opinion says the move cost. It costs no more."""
    is_heuristic: bool = False


class Verdict(NamedTuple):
    """On one move. `cost` is in the player's units."""

    turn: int
    played: Move
    best: Move
    cost: float
    share: float

    @property
    def grade(self) -> str:
        grades = {"blunder": BLUNDER, "mistake": MISTAKE, "inaccuracy": INACCURACY}
        return next((name for name, least in grades.items() if self.share >= least), "good")


class Downfall(NamedTuple):
    """The move at which the game's prospects fell furthest for good."""

    turn: int
    before: float
    after: float
    is_own_fault: bool
    """Whether the move did more of the harm than the tile that followed."""


def verdict_on(transcript: Transcript, turn: int, assessment: Assessment) -> Verdict:
    played, analysis = transcript.move(turn), assessment.analysis
    has_won = turn + 1 == len(transcript) and has_stopped(transcript.last.board, transcript.rules)
    if has_won or analysis.best is None or analysis[played] == analysis[analysis.best]:
        return Verdict(turn, played, played, 0, 0)
    best = analysis[analysis.best]
    stake = max(abs(best), abs(analysis[played]))
    if analysis.kind is ValueKind.POINTS:
        stake = max(stake, _LEAST_STAKE * (assessment.score + best))
    elif assessment.is_heuristic:
        stake *= _HEURISTIC_STAKE
    cost = best - analysis[played]
    if assessment.share_cap is not None:
        cost = min(cost, assessment.share_cap * stake)
    return Verdict(turn, played, analysis.best, cost, min(1, cost / stake))


@dataclass(frozen=True)
class Review:
    transcript: Transcript
    assessments: list[Assessment]

    @functools.cached_property
    def analyses(self) -> list[Analysis[Move]]:
        return [each.analysis for each in self.assessments]

    @functools.cached_property
    def is_in_points(self) -> bool:
        return all(each.kind is ValueKind.POINTS for each in self.analyses)

    @functools.cached_property
    def verdicts(self) -> list[Verdict]:
        return [
            verdict_on(self.transcript, turn, each) for turn, each in enumerate(self.assessments)
        ]

    @functools.cached_property
    def prospects(self) -> list[float]:
        """The best move's value, in each position."""
        return [max(analysis.values()) for analysis in self.analyses]

    @functools.cached_property
    def accuracy(self) -> float | None:
        """Of the moves where there was a choice, the share that were good."""
        chosen = [each for each in self.verdicts if len(self.analyses[each.turn]) > 1]
        return sum(each.share < INACCURACY for each in chosen) / len(chosen) if chosen else None

    @functools.cached_property
    def mistakes(self) -> list[Verdict]:
        """Blunders included, the worst first."""
        found = [each for each in self.verdicts if each.share >= MISTAKE]
        if self.is_in_points:
            return sorted(found, key=lambda each: -each.cost)
        return sorted(found, key=lambda each: (-each.share, -each.cost))

    @functools.cached_property
    def downfall(self) -> Downfall | None:
        """Nothing, unless the game was lost."""
        board, rules = self.transcript.last.board, self.transcript.rules
        if not self.analyses or board.legal_moves(rules) or has_stopped(board, rules):
            return None
        falls, best_later = [], 0.0
        for turn in reversed(range(len(self.analyses))):
            falls.append((self.prospects[turn] - best_later, turn, best_later))
            best_later = max(best_later, self.prospects[turn])
        fall, turn, after = max(falls)
        return Downfall(turn, self.prospects[turn], after, 2 * self.verdicts[turn].cost >= fall)
