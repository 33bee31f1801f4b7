"""The replay of a game of 2048."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tilewright.app.play.activity import FrontEnd
from tilewright.app.play.launch import AiOptions, Launch
from tilewright.app.play.replay import Replay, Reviewed
from tilewright.app.worker import Request, Task
from tilewright.twenty48 import coach
from tilewright.twenty48.coach.practice import game_at
from tilewright.twenty48.game import Game
from tilewright.twenty48.transcript import Transcript


@dataclass(frozen=True)
class ReviewGame(Request[Reviewed[coach.Review]]):
    """Asks for the review of a game, whose accuracy and worst mistakes are then kept."""

    game: Transcript
    goal: int | None
    ai: AiOptions

    def replies(self, task: Task) -> Iterator[Reviewed[coach.Review]]:
        game, ai, news = self.game, self.ai, list[str]()
        # A network is for 4x4, and the session may have gone on to another size.
        weights = ai.weights if (game.rules.width, game.rules.height) == (4, 4) else None
        review = coach.review(
            game,
            goal=self.goal,
            weights=weights,
            limit=ai.limit,
            jobs=ai.jobs,
            on_progress=task.report_progress,
        )
        coach.keep_findings(review, tell=news.append, warn=news.append)
        yield Reviewed(review, news)


class Twenty48Replay(Replay[Game, coach.Review]):
    def __init__(
        self, transcript: Transcript, launch: Launch[Any, Any], front_end: FrontEnd
    ) -> None:
        super().__init__(len(transcript), ReviewGame(transcript, launch.goal, launch.ai), front_end)
        self.transcript = transcript

    def _is_over_here(self) -> bool:
        return not self.transcript.before(self.step).board.legal_moves(self.transcript.rules)

    def _worst_turn(self, review: coach.Review) -> int | None:
        return review.downfall.turn if review.downfall else None

    def await_worst_turn(self) -> None:
        """Shows the end of the game until the review says where it was lost."""
        super().await_worst_turn()
        self.step = self.length

    def _game_here(self, practises: bool) -> Game:
        if practises:
            return game_at(self.transcript.before(self.step).board, self.transcript.rules)
        return self.transcript.game_from(self.step)

    def go_to_downfall(self, now: float) -> None:
        if (review := self._finished_review()) and review.downfall:
            self.go_to(review.downfall.turn, now)
        elif review:
            self.notices.say("This game was not lost.")
