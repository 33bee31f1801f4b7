"""Runs tasks on several cores. They are processes, so that players in plain Python scale too.

The standard library's pools do not serve: one hangs when a worker dies, and the other cannot be
stopped in mid-task and races with itself when a worker dies early.
"""

import abc
import contextlib
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, Self, TypeVar, cast

from tilewright.core.errors import PlayerError, TilewrightError
from tilewright.core.machine import MAX_JOBS
from tilewright.core.processes import Child
from tilewright.core.warning import Warned, on_warning, warn
from tilewright.native.notice import Listener, on_wait, wait_listener

Task = TypeVar("Task")
Result = TypeVar("Result")

# Results that may wait behind one long game before the other cores go idle.
_MOST_WAITING = 10_000
_MOST_PIPES = 63 if sys.platform == "win32" and sys.version_info < (3, 13) else MAX_JOBS
"""The most pipes that one call can wait on."""
_SECONDS_A_GROUP = 0.001


def attempt(function: Callable[[Task], Result], task: Task) -> Result | BaseException:
    try:
        return function(task)
    except (TilewrightError, KeyboardInterrupt) as error:
        return error


class Runner(abc.ABC):
    """What the cores of this machine and those of a cluster have in common."""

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


def _serve(connection: Connection, listener: Listener | None) -> None:
    on_wait(listener)
    on_warning(lambda text: connection.send(Warned(text)))
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            connection.send(attempt(*connection.recv()))


@contextlib.contextmanager
def _noticing_deaths() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise PlayerError("a worker process died: a player crashed, or memory ran out") from None


def _first_ready(connections: list[Connection]) -> Connection:
    """Waits for a connection. If one call cannot watch all, groups of them take turns."""
    starts = range(0, len(connections), _MOST_PIPES)
    timeout = None if len(starts) == 1 else _SECONDS_A_GROUP
    while True:
        for start in starts:
            if ready := wait(connections[start : start + _MOST_PIPES], timeout):
                return cast(Connection, ready[0])


class Pool(Runner):
    """Worker processes that end with its `with` block. A single job is done in this process."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._workers: list[Child] = []
        self._busy: dict[Connection, int] = {}
        self._done_here: list[tuple[int, Any]] = []

    def __enter__(self) -> Self:
        while self._jobs > 1 and len(self._workers) < self._jobs:
            self._workers.append(Child(_serve, wait_listener()))
        return self

    def __exit__(self, *_details: object) -> None:
        for worker in self._workers:
            worker.kill()

    def _room(self) -> int:
        return max(1, len(self._workers)) - len(self._busy)

    def _start(self, index: int, function: Callable[[Task], object], task: Task) -> None:
        if not self._workers:
            self._done_here = [(index, function(task))]
            return
        idle = next(each.connection for each in self._workers if each.connection not in self._busy)
        with _noticing_deaths():
            idle.send((function, task))
        self._busy[idle] = index

    def _collect(self) -> list[tuple[int, Any]]:
        if not self._workers:
            return self._done_here
        with _noticing_deaths():
            ready = _first_ready(list(self._busy))
            message = ready.recv()
        if isinstance(message, Warned):
            warn(message.text)
            return []
        return [(self._busy.pop(ready), message)]
