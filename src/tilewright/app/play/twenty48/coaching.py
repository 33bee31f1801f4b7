"""The coach during a game: hints, and grades for a person's moves."""

import collections
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.app.background import BackgroundWriter
from tilewright.app.play.launch import PlayerOptions
from tilewright.app.play.twenty48.pupil import Pupil
from tilewright.app.worker import Job, Request, Task, Worker
from tilewright.twenty48 import Board, Game, Move, Rules
from tilewright.twenty48.coach.advice import Advice, Coach
from tilewright.twenty48.coach.goals import goal_ahead
from tilewright.twenty48.coach.notebook import Card, Notebook
from tilewright.twenty48.coach.reasons import Reason
from tilewright.twenty48.coach.verdicts import Verdict, accuracy_of, by_chance
from tilewright.twenty48.levels.ladder import Level, why_unfit

_MOST_REMEMBERED = 64
_coach_for = functools.lru_cache(maxsize=1)(Coach)


@dataclass(frozen=True)
class Advise(Request[Advice]):
    """Asks the coach about a board: in depth for a hint, or else quickly, for a grade."""

    board: Board
    rules: Rules
    is_hint: bool
    ai: PlayerOptions

    def replies(self, task: Task) -> Iterator[Advice]:
        ai, board, rules = self.ai, self.board, self.rules
        coach = _coach_for(jobs=ai.jobs, weights=ai.weights, tables=ai.tables)
        goal = ai.goal or coach.judge.tables_goal(board, rules, ai.level or Level.BEST)
        limit = task.cancellable(ai.limit)
        advice = coach.advise(board, rules, limit, goal, ai.level, is_deep=self.is_hint)
        # Worked out here, they cost the window no frame.
        _ = advice.reasons
        yield advice


class GradedMove(NamedTuple):
    advice: Advice
    verdict: Verdict

    @property
    def reasons(self) -> list[Reason]:
        return self.advice.reasons[self.verdict.played]


class Coaching:
    """The coach's answers so far. A move never waits for its grade, and no grade is skipped."""

    def __init__(
        self, worker: Worker, ai: PlayerOptions, pupil: Pupil, warn: Callable[[str], None]
    ) -> None:
        self._worker, self._ai, self._pupil, self.goal = worker, ai, pupil, ai.goal
        self.lesson_level: Level | None = None
        self._notebook, self.writer = Notebook(warn), BackgroundWriter(warn, "The notebook")
        self.has_failed = False
        self.last_grade: GradedMove | None = None
        self.verdicts: list[Verdict] = []
        self.answers: dict[Request[Advice], Advice] = {}
        self._job: Job[Advice] | None = None
        self._to_grade = collections.deque[tuple[Advise, Move, int, list[Verdict]]]()

    @property
    def accuracy(self) -> float | None:
        return accuracy_of(self.verdicts)

    @property
    def is_grading(self) -> bool:
        return bool(self._to_grade) and not self.has_failed

    def question_for(
        self, board: Board, rules: Rules, goal: int | None, *, is_hint: bool = False
    ) -> Advise:
        level = self._pupil.level_for(board, rules, goal)
        if self.lesson_level and not why_unfit(self.lesson_level, board, rules, None):
            goal, level = None, self.lesson_level
        return Advise(board, rules, is_hint, self._ai._replace(goal=goal, level=level))

    def question_on(
        self, start: Board, board: Board, rules: Rules, *, is_hint: bool = False
    ) -> Advise:
        """Asks about a board of the game that began at `start`."""
        return self.question_for(board, rules, goal_ahead(self.goal, start, board), is_hint=is_hint)

    def grade(self, game: Game, move: Move) -> None:
        """Queues a move for its grade. Call before the move is made."""
        question = self.question_on(game.start, game.board, game.rules)
        self._to_grade.append((question, move, game.move_count, self.verdicts))

    def start_again(self) -> None:
        """Turns to another game. The last one's moves are still graded, for the notebook."""
        self.last_grade, self.verdicts = None, []

    def _give_grade(self, advice: Advice, played: Move, turn: int, verdicts: list[Verdict]) -> None:
        verdicts.append(verdict := by_chance(advice.chances, played)._replace(turn=turn))
        if verdicts is self.verdicts:
            self.last_grade = GradedMove(advice, verdict)
        if verdict.is_mistake:
            card = Card(advice.board, advice.rules, advice.chances)
            self.writer.submit(lambda: self._notebook.add([card], again=True))

    def update(self, wanted: list[Advise]) -> None:
        """Takes in any answer, and asks the next question: for a grade, or else a wanted one."""
        if self._job and self._job.replies:
            self.answers[self._job.request], self._job = self._job.replies.popleft(), None
            if len(self.answers) > _MOST_REMEMBERED:
                del self.answers[next(iter(self.answers))]
        while self._to_grade and (advice := self.answers.get(self._to_grade[0][0])):
            self._give_grade(advice, *self._to_grade.popleft()[1:])
        wanted = [self._to_grade[0][0], *wanted] if self._to_grade else wanted
        unanswered = [each for each in wanted if each not in self.answers]
        is_at_work = self._job and self._job.is_active and self._job.request in unanswered
        if unanswered and not is_at_work and self._pupil.is_ready:
            self._job = self._worker.start(unanswered[0], ahead=1)
