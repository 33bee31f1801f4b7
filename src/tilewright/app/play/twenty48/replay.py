"""The replay of a game of 2048."""

from collections.abc import Iterator
from dataclasses import dataclass

from tilewright.app.play.activity import FrontEnd
from tilewright.app.play.launch import PlayerOptions
from tilewright.app.play.replay import Replay
from tilewright.app.worker import Request, Task
from tilewright.twenty48 import Game, coach
from tilewright.twenty48.coach.habits import MOST_NAMED, CostlyHabit
from tilewright.twenty48.coach.practice import game_at
from tilewright.twenty48.levels.ladder import why_unfit
from tilewright.twenty48.transcript import Transcript


@dataclass(frozen=True)
class ReviewGame(Request[coach.Review]):
    """Asks for the review of a game, whose accuracy and worst mistakes are then kept."""

    game: Transcript
    ai: PlayerOptions

    def replies(self, task: Task) -> Iterator[coach.Review]:
        # A network is for 4x4, and the session may have gone on to another size.
        is_4x4 = self.game.rules.width == self.game.rules.height == 4
        ai = self.ai if is_4x4 else self.ai._replace(weights=None)
        (start, _), (last, _), rules = self.game.before(0), self.game.last, self.game.rules
        if ai.level and (
            why_unfit(ai.level, start, rules, ai.goal) or why_unfit(ai.level, last, rules, None)
        ):
            ai = ai._replace(level=None)
        review = coach.review(self.game, **ai._asdict(), on_progress=task.report_progress)
        review = coach.with_earlier_games(review, task.tell)
        coach.keep_findings(review, tell=task.tell, warn=task.tell)
        # Worked out here, they cost the window no frame.
        _ = review.habits
        yield review


class Twenty48Replay(Replay[Game, coach.Review]):
    def __init__(self, transcript: Transcript, ai: PlayerOptions, front_end: FrontEnd) -> None:
        super().__init__(len(transcript), ReviewGame(transcript, ai), front_end)
        self.transcript = transcript

    def _worst_turn(self, review: coach.Review) -> int | None:
        return review.downfall.turn if review.downfall else None

    def await_worst_turn(self) -> None:
        """Shows the end of the game until the review says where it was lost."""
        super().await_worst_turn()
        self.step = self.length

    def _game_here(self, practises: bool) -> Game | None:
        board, rules = self.transcript.before(self.step).board, self.transcript.rules
        if not board.legal_moves(rules):
            return None
        return game_at(board, rules) if practises else self.transcript.game_from(self.step)

    @property
    def habit_shown(self) -> CostlyHabit | None:
        """The habit whose example is the present move."""
        habits = self.review.habits[:MOST_NAMED] if self.review else []
        return next((each for each in habits if each.example == self.step), None)

    def go_to_habit(self) -> None:
        """Goes to the example of the costliest habit, and from one such example to the next."""
        if (review := self._finished_review()) and (habits := review.habits[:MOST_NAMED]):
            place = habits.index(self.habit_shown) + 1 if self.habit_shown else 0
            self.go_to(habits[place % len(habits)].example)
        elif review:
            self.notices.say("No habit cost you anything.")

    def go_to_downfall(self) -> None:
        if (review := self._finished_review()) and review.downfall:
            self.go_to(review.downfall.turn)
        elif review:
            self.notices.say("This game was not lost.")
