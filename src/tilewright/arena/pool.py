"""Runs tasks on several cores. They are processes, so that players in plain Python scale too."""

import collections
import itertools
import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Self, TypeVar

from tilewright.core.children import become_worker, holding_interrupts
from tilewright.core.errors import PlayerError
from tilewright.native.notice import compile_listener, on_compile

Task = TypeVar("Task")
Result = TypeVar("Result")

# Enough tasks in flight that one long game does not leave the other cores idle.
_TASKS_FOR_EACH_JOB = 64


def _start_worker(listener: Callable[[], None] | None) -> None:
    become_worker()
    on_compile(listener)


class Pool:
    """Leaving its `with` block ends the workers at once, whatever they are doing."""

    def __init__(self, jobs: int) -> None:
        self._window = _TASKS_FOR_EACH_JOB * jobs
        self._other_children = set(multiprocessing.active_children())
        self._executor = None
        if jobs > 1:
            self._executor = ProcessPoolExecutor(
                jobs, multiprocessing.get_context("spawn"), _start_worker, (compile_listener(),)
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        if self._executor is not None:
            for worker in set(multiprocessing.active_children()) - self._other_children:
                worker.kill()
            self._executor.shutdown()

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """The results in the order of the tasks, of which only a few are held at a time."""
        if self._executor is None:
            yield from map(function, tasks)
            return
        waiting = iter(tasks)
        running: collections.deque[Future[Result]] = collections.deque()
        try:
            while True:
                for task in itertools.islice(waiting, self._window - len(running)):
                    with holding_interrupts():
                        running.append(self._executor.submit(function, task))
                if not running:
                    return
                yield running.popleft().result()
        except BrokenProcessPool:
            raise PlayerError(
                "a worker process died: a player crashed, or memory ran out"
            ) from None
