"""A drill in progress: the task at hand, the next one on its way, and the tally."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tilewright.app import worker
from tilewright.blocks import Game, Rules
from tilewright.blocks.drills import Drill, Opener, Task, drill_rules, tasks_of
from tilewright.core.generator import seed_or_random


@dataclass(frozen=True)
class MakeTasks(worker.Request[Task]):
    drill: Drill | Opener
    rules: Rules
    seed: int

    def replies(self, task: worker.Task) -> Iterator[Task]:
        return tasks_of(self.drill, self.rules, self.seed)


class Drilling:
    """Only a task's first try counts, and it is not solved if a hint was shown for it."""

    def __init__(self, drill: Drill | Opener, rules: Rules) -> None:
        request = MakeTasks(drill, drill_rules(rules), seed_or_random(None))
        self.worker = worker.Worker()
        self._tasks = self.worker.start(request, ahead=1)
        self.task: Task | None = None
        self.verdict: bool | None = None
        self.outline: Sequence[str] = ()
        self.solved = self.tried = 0
        self.wants_task = True
        self._is_counted = self._was_hinted = False

    def owns(self, game: Game) -> bool:
        own = self.task.game if self.task else None
        return own is not None and (own.start, own.seed) == (game.start, game.seed)

    def next_game(self) -> Game | None:
        """Gives the next task's game, once it is wanted and ready. It may raise PlayerError."""
        self.worker.receive()
        if not (self.wants_task and self._tasks.replies):
            return None
        self.task = self._tasks.replies.popleft()
        self.wants_task = self._is_counted = self._was_hinted = False
        self._tasks.allow(1)
        return copy.copy(self.task.game)

    def note_hint(self) -> None:
        self._was_hinted = True

    def judge(self, game: Game) -> None:
        if self.task is None:
            return
        self.verdict, self.outline = self.task.verdict(game), self.task.outline(game)
        if self.verdict is not None and not self._is_counted:
            self._is_counted, self.tried = True, self.tried + 1
            self.solved += self.verdict and not self._was_hinted

    @property
    def tally(self) -> str:
        return f"{self.solved:,} of {self.tried:,} solved unaided"
