"""What the cores of this machine and those of a cluster have in common."""

import abc
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from tilewright.core.errors import TilewrightError

Task = TypeVar("Task")
Result = TypeVar("Result")

# Results that may wait behind one long game before the other cores go idle.
_MOST_WAITING = 10_000


def attempt(function: Callable[[Task], Result], task: Task) -> Result | BaseException:
    try:
        return function(task)
    except (TilewrightError, KeyboardInterrupt) as error:
        return error


class Runner(abc.ABC):
    @abc.abstractmethod
    def _room(self) -> int:
        """Says how many more tasks should be started now."""

    @abc.abstractmethod
    def _start(self, index: int, function: Callable[[Task], object], task: Task) -> None: ...

    @abc.abstractmethod
    def _collect(self) -> list[tuple[int, Any]]:
        """Waits, and gives the index and the `attempt` of any tasks that have ended."""

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        keep: Callable[[Task, Result], None] | None = None,
    ) -> Iterator[Result]:
        """Yields the results in the order of the tasks. A task's error is raised in its turn.

        `keep` gets each result as soon as it is there.
        """
        waiting = enumerate(tasks)
        running: dict[int, Task] = {}
        finished: dict[int, Any] = {}
        for turn in itertools.count():
            while turn not in finished:
                room = self._room() if len(finished) < _MOST_WAITING else 0
                for index, task in itertools.islice(waiting, max(0, room)):
                    self._start(index, function, task)
                    running[index] = task
                if not running:
                    return
                for index, result in self._collect():
                    finished[index], task = result, running.pop(index)
                    if keep and not isinstance(result, BaseException):
                        keep(task, result)
            if isinstance(result := finished.pop(turn), BaseException):
                raise result
            yield result
