"""The replay of a game of Blocks, and the copying of games and positions as fumens."""

from collections.abc import Iterator
from dataclasses import dataclass

from tilewright.app.play.activity import Activity, FrontEnd
from tilewright.app.play.launch import PlayerOptions
from tilewright.app.play.replay import Replay
from tilewright.app.worker import Request, Task
from tilewright.blocks import Game
from tilewright.blocks.coach import Review, review
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.fumen import fumen_of_diagram, fumen_of_game
from tilewright.blocks.timeline import Timeline, rewound
from tilewright.core.errors import InputError


def copy_fumen(activity: Activity, source: Game | Timeline) -> None:
    """Copies a game's present position, or a whole timeline, and says how that went."""
    try:
        if isinstance(source, Timeline):
            what, fumen = "game", fumen_of_game(source)
        else:
            what, fumen = "position", fumen_of_diagram(diagram_of(source))
    except InputError as error:
        activity.notices.say(f"It cannot be copied: {error}.")
    else:
        done = f"The {what} is copied as a fumen."
        activity.notices.say(done if activity.front_end.copy(fumen) else "There is no clipboard.")


@dataclass(frozen=True)
class ReviewGame(Request[Review]):
    game: Game
    ai: PlayerOptions

    def replies(self, task: Task) -> Iterator[Review]:
        limit, jobs = self.ai.limit, self.ai.jobs
        yield review(self.game, limit=limit, jobs=jobs, on_progress=task.report_progress)


class BlocksReplay(Replay[Game, Review]):
    def __init__(self, timeline: Timeline, ai: PlayerOptions, front_end: FrontEnd) -> None:
        super().__init__(len(timeline), ReviewGame(timeline.game, ai), front_end)
        self.timeline = timeline

    def _worst_turn(self, review: Review) -> int | None:
        return review.mistakes[0].turn if review.mistakes else None

    def _game_here(self, practises: bool) -> Game | None:
        if self.timeline.at(self.step).over:
            return None
        if practises:
            return rewound(self.timeline.game, self.step, is_practice=True)
        return self.timeline.game_from(self.step)

    def go_to_fault(self) -> None:
        if review := self._finished_review():
            self._go_to_nearest((each.turn for each in review.faults), 1, "finesse fault")
