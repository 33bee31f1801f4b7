"""Runs tasks on several cores. They are processes, so that players in plain Python scale too.

The standard library's pools do not serve: one hangs when a worker dies, and the other cannot be
stopped in mid-task and races with itself when a worker dies early.
"""

import contextlib
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, Self, cast

from tilewright.arena.runner import Runner, Task, attempt
from tilewright.core.errors import PlayerError
from tilewright.core.processes import Child
from tilewright.native.notice import compile_listener, on_compile


def _serve(connection: Connection, listener: Callable[[], None] | None) -> None:
    on_compile(listener)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            connection.send(attempt(*connection.recv()))


@contextlib.contextmanager
def _noticing_deaths() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise PlayerError("a worker process died: a player crashed, or memory ran out") from None


class Pool(Runner):
    """Leaving its `with` block ends the workers at once. One job needs none: it is done here."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._workers: list[Child] = []
        self._busy: dict[Connection, int] = {}
        self._done_here: list[tuple[int, Any]] = []

    def __enter__(self) -> Self:
        while self._jobs > 1 and len(self._workers) < self._jobs:
            self._workers.append(Child(_serve, compile_listener()))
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
            ready = cast(Connection, wait(list(self._busy))[0])
            return [(self._busy.pop(ready), ready.recv())]
