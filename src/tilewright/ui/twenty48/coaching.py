"""The coach in the game's window: hints, and grades for a person's moves."""

import collections
import enum
from collections.abc import Callable
from typing import NamedTuple

from tilewright.app.background import BackgroundWriter
from tilewright.twenty48.coach.advice import Advice
from tilewright.twenty48.coach.notebook import Card, Notebook
from tilewright.twenty48.coach.verdict import MISTAKE, Verdict, accuracy_of, by_chance
from tilewright.twenty48.game import Game
from tilewright.twenty48.rules import Move
from tilewright.ui.ai_link import AiLink
from tilewright.ui.twenty48.thinking import Question

_MOST_REMEMBERED = 64


class Mode(enum.StrEnum):
    OFF = "off"
    HINTS = "hints"
    GRADES = "grades"


class Grade(NamedTuple):
    advice: Advice
    verdict: Verdict


class Coaching:
    """A move never waits for the coach. Its grade comes when it is ready, and none is skipped."""

    def __init__(self, ai: AiLink, warn: Callable[[str], None]) -> None:
        self._ai, self._notebook = ai, Notebook(warn)
        self._saver = BackgroundWriter(warn, "The notebook")
        self.goal: int | None = None
        self.last_grade: Grade | None = None
        self.verdicts: list[Verdict] = []
        self._answers: dict[tuple[Question, bool], Advice] = {}
        self._asked: tuple[Question, bool] | None = None
        self._to_grade: collections.deque[tuple[Question, Move, list[Verdict]]] = (
            collections.deque()
        )

    @property
    def accuracy(self) -> float | None:
        return accuracy_of(self.verdicts)

    @property
    def is_grading(self) -> bool:
        return bool(self._to_grade)

    def question_on(self, game: Game) -> Question:
        is_ahead = (self.goal or 0) > game.board.max_tile
        return Question(game.board, game.rules, self.goal if is_ahead else None)

    def advice(self, question: Question, *, is_hint: bool) -> Advice | None:
        return self._answers.get((question, is_hint))

    def grade(self, game: Game, move: Move) -> None:
        """Call before the move is made."""
        self._to_grade.append((self.question_on(game), move, self.verdicts))

    def start_again(self) -> None:
        """For another game. The last one's moves are still graded, for the notebook."""
        self.last_grade, self.verdicts = None, []

    def lose_link(self) -> None:
        """The AI has been asked something else."""
        self._asked = None

    def _give_grade(self, advice: Advice, played: Move, verdicts: list[Verdict]) -> None:
        verdicts.append(verdict := by_chance(advice.chances, played))
        if verdicts is self.verdicts:
            self.last_grade = Grade(advice, verdict)
        if verdict.share >= MISTAKE:
            card = Card(advice.board, advice.rules, advice.chances)
            self._saver.submit(lambda: self._notebook.add([card], again=True))

    def update(self, wanted: list[tuple[Question, bool]]) -> None:
        """`wanted` has questions, each with whether it is for a hint. Grades come before them."""
        if self._asked is not None and self._ai.answers:
            self._answers[self._asked], self._asked = self._ai.answers.popleft().plan, None
            if len(self._answers) > _MOST_REMEMBERED:
                del self._answers[next(iter(self._answers))]
        while self._to_grade and (advice := self.advice(self._to_grade[0][0], is_hint=False)):
            self._give_grade(advice, *self._to_grade.popleft()[1:])
        wanted = [(self._to_grade[0][0], False), *wanted] if self._to_grade else wanted
        open_questions = [each for each in wanted if each not in self._answers]
        if open_questions and self._asked not in open_questions:
            self._asked = question, is_hint = open_questions[0]
            self._ai.request("auto", question, is_hint=is_hint)
            self._ai.allow(1)

    def close(self) -> None:
        self._saver.close()
