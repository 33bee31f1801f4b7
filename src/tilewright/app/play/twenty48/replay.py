"""The replay of a game of 2048."""

from collections.abc import Iterator
from dataclasses import dataclass

from tilewright.app.play.activity import FrontEnd
from tilewright.app.play.launch import PlayerOptions
from tilewright.app.play.replay import Replay
from tilewright.app.worker import Request, Task
from tilewright.twenty48 import Game, coach
from tilewright.twenty48.coach.practice import game_at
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
        review = coach.review(self.game, **ai._asdict(), on_progress=task.report_progress)
        coach.keep_findings(review, tell=task.tell, warn=task.tell)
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

    def go_to_downfall(self) -> None:
        if (review := self._finished_review()) and review.downfall:
            self.go_to(review.downfall.turn)
        elif review:
            self.notices.say("This game was not lost.")
