"""Runs tasks on several cores. They are processes, so that players in plain Python scale too.

The standard library's pools do not serve: one hangs when a worker dies, and the other cannot be
stopped in mid-task and races with itself when a worker dies early.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, Self, TypeVar, cast

from tilewright.core.children import Child
from tilewright.core.errors import PlayerError, TilewrightError
from tilewright.native.notice import compile_listener, on_compile

Task = TypeVar("Task")
Result = TypeVar("Result")

# Results that may wait behind one long game before the other cores go idle.
_MOST_WAITING = 10_000
_WORKER_DIED = "a worker process died: a player crashed, or memory ran out"


def _serve(connection: Connection, listener: Callable[[], None] | None) -> None:
    on_compile(listener)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, task = connection.recv()
            try:
                result = function(task)
            except (TilewrightError, KeyboardInterrupt) as error:
                result = error
            connection.send(result)


class Pool:
    """Leaving its `with` block ends the workers at once, whatever they are doing."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._workers: list[Child] = []

    def __enter__(self) -> Self:
        while self._jobs > 1 and len(self._workers) < self._jobs:
            self._workers.append(Child(_serve, compile_listener()))
        return self

    def __exit__(self, *_details: object) -> None:
        for worker in self._workers:
            worker.kill()

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """The results in the order of the tasks. A task's error is raised in its turn."""
        if not self._workers:
            yield from map(function, tasks)
            return
        waiting = enumerate(tasks)
        idle = [worker.connection for worker in self._workers]
        busy: dict[Connection, int] = {}
        finished: dict[int, Any] = {}
        for turn in itertools.count():
            while turn not in finished:
                room = len(idle) if len(finished) < _MOST_WAITING else 0
                try:
                    for index, task in itertools.islice(waiting, room):
                        idle[-1].send((function, task))
                        busy[idle.pop()] = index
                    if not busy:
                        return
                    for connection in cast(list[Connection], wait(list(busy))):
                        finished[busy.pop(connection)] = connection.recv()
                        idle.append(connection)
                except (EOFError, OSError):
                    raise PlayerError(_WORKER_DIED) from None
            if isinstance(result := finished.pop(turn), BaseException):
                raise result
            yield result
