"""What a review of 2048 has found: a verdict on each move, and where the game was lost."""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.core.errors import require_int
from tilewright.core.player import Analysis, ValueKind
from tilewright.twenty48.board import Board, has_stopped, is_lost
from tilewright.twenty48.coach.chances import Chances
from tilewright.twenty48.coach.endgames import Endgame, endgames_in
from tilewright.twenty48.coach.goals import standing
from tilewright.twenty48.coach.habits import CostlyHabit, GameFigures, habits_in
from tilewright.twenty48.coach.reasons import Reason, reasons_for
from tilewright.twenty48.coach.verdicts import MISTAKE, Verdict, accuracy_of, by_chance, by_values
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.transcript import Transcript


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
    """What the moves did to the chance, had the tiles been usual. It is below 0 if they gained."""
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
    level: Level = Level.BEST
    is_level_chosen: bool = False
    has_own_tables: bool = False
    earlier_games: tuple[GameFigures, ...] = ()
    """What reviews at this level found in the player's games before this one, the latest last."""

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

    @property
    def is_usual(self) -> bool:
        """Whether nothing but its level sets it apart from other reviews."""
        return self.is_by_chance and self.goal is None and not self.has_own_tables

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
    def costly_moves(self) -> tuple[Verdict, ...]:
        """The moves that cost as much as a mistake, surely or not. The worst is first."""
        found = [each for each in self.verdicts if each.share >= MISTAKE]
        if self.is_by_chance or self.is_in_points:
            return tuple(sorted(found, key=lambda each: -each.cost))
        return tuple(sorted(found, key=lambda each: (-each.share, -each.cost)))

    @functools.cached_property
    def mistakes(self) -> tuple[Verdict, ...]:
        """The mistakes and blunders, the worst first."""
        return tuple(each for each in self.costly_moves if each.is_mistake)

    @functools.cached_property
    def _known_reasons(self) -> dict[int, list[Reason]]:
        return {}

    def reasons_at(self, turn: int) -> list[Reason]:
        """Says why a move was less than good, as far as that is sure."""
        if turn not in self._known_reasons:
            board = self.position_before(turn)
            self._known_reasons[turn] = reasons_for(board, self.rules, self.verdicts[turn])
        return self._known_reasons[turn]

    @functools.cached_property
    def habits(self) -> list[CostlyHabit]:
        """The kinds of mistake that were made, the costliest first."""
        return habits_in(self.costly_moves, self.reasons_at)

    @functools.cached_property
    def endgames(self) -> list[Endgame]:
        return endgames_in(self.transcript, self.chances) if self.level is Level.BEST else []

    @property
    def _is_lost(self) -> bool:
        return is_lost(self.transcript.last.board, self.rules)

    @functools.cached_property
    def accounts(self) -> tuple[Account, ...]:
        """An account for each goal in turn. Chances of different goals are never compared."""
        found, chances, move = [], self.chances, self.transcript.move
        for (goal, beside), group in itertools.groupby(
            range(len(chances)), lambda n: (chances[n].goal, chances[n].beside)
        ):
            own = list(group)
            turns, last, start = range(own[0], own[-1] + 1), own[-1], chances[own[0]].expected
            end = chances[last].by_move[move(last)].value
            end = 0.0 if self._is_lost and turns.stop == len(chances) else end
            end = 1.0 if standing(self.position_before(turns.stop), goal) > beside else end
            kept = min(start * math.prod(chances[n].share_kept(move(n)) for n in turns), 1.0)
            found.append(Account(goal, turns, start, start - kept, end))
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
        # A person is likely to lose in the end, so what counts is the mistake that began it.
        lasting = [
            each for each in falls if each[0] > 0 and self.verdicts[each[1]].share >= MISTAKE
        ]
        if lasting and self.level is not Level.BEST:
            _, turn, after = max(lasting, key=lambda e: min(e[0], self.verdicts[e[1]].cost))
            return Downfall(turn, self.prospects[turn], after, is_own_fault=True)
        fall, turn, after = max(falls)
        cost = self.chances[turn].given_away(self.transcript.move(turn))
        return Downfall(turn, self.prospects[turn], after, 0 < fall <= 2 * cost)
