"""Runs tasks on several cores. They are processes, so that players in plain Python scale too.

The standard library's pools do not serve: one hangs when a worker dies, and the other cannot be
stopped in mid-task and races with itself when a worker dies early.
"""

import contextlib
import sys
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, Self, cast

from tilewright.core.errors import PlayerError
from tilewright.core.machine import MAX_JOBS
from tilewright.core.processes import Child
from tilewright.core.runner import Runner, Task, attempt
from tilewright.core.warning import Warned, on_warning, warn
from tilewright.native.notice import Listener, on_wait, wait_listener

_MOST_PIPES = 63 if sys.platform == "win32" and sys.version_info < (3, 13) else MAX_JOBS
"""The most pipes that one call can wait on."""
_SECONDS_A_GROUP = 0.001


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
