"""The AI's own process. Compiling holds the GIL, so a thread would not keep the window moving."""

import contextlib
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from tilewright.core.errors import TilewrightError
from tilewright.core.limit import Cancellation, Limit
from tilewright.core.player import Analysis
from tilewright.core.warning import Warned, on_warning
from tilewright.native.notice import on_wait

_NICENESS = 10


@dataclass(frozen=True)
class Request:
    """To play on from `game`, as far as moves are allowed, or for a hint only to value it."""

    number: int
    player: str
    weights: Path | None
    game: Any
    limit: Limit
    jobs: int
    is_hint: bool
    think: "Think"
    pace: float | None


Thought = tuple[Analysis[Any], Any]
"""An analysis, and how to carry out its best move."""
Think = Callable[[Request], Iterator[Thought]]
"""Gets the player ready. The iterator that it returns then thinks of one move after another."""


@dataclass(frozen=True)
class Answer:
    number: int
    analysis: Analysis[Any]
    plan: Any
    seconds: float


@dataclass(frozen=True)
class Failure:
    number: int
    message: str


@dataclass(frozen=True)
class Waiting:
    reason: str | None
    """None when the wait is over."""


class _Task:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.cancellation = Cancellation()
        self.allowed_moves = threading.Semaphore(0)

    def cancel(self) -> None:
        self.cancellation.cancel()
        self.allowed_moves.release()


def _listen(connection: Connection, tasks: "queue.SimpleQueue[_Task]") -> None:
    """A number allows that many more moves. Anything else ends the task at hand."""
    task = None
    with contextlib.suppress(EOFError, OSError):
        while True:
            message = connection.recv()
            if task and isinstance(message, int):
                task.allowed_moves.release(message)
                continue
            if task:
                task.cancel()
            task = _Task(message) if isinstance(message, Request) else None
            if task:
                tasks.put(task)
    os._exit(0)


def _work(task: _Task, connection: Connection) -> None:
    request, cancellation = task.request, task.cancellation
    limit = replace(request.limit, cancellation=cancellation)
    thoughts = request.think(replace(request, limit=limit))
    connection.send(Waiting(None))
    while task.allowed_moves.acquire() and not cancellation.cancelled:
        start = time.perf_counter()
        if (thought := next(thoughts, None)) is None or cancellation.cancelled:
            return
        connection.send(Answer(request.number, *thought, time.perf_counter() - start))


def serve(connection: Connection) -> None:
    # The window comes first. On Linux the search's threads inherit this from the main one.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    on_wait(lambda wait: connection.send(Waiting(wait.headline)))
    on_warning(lambda text: connection.send(Warned(text)))
    tasks: queue.SimpleQueue[_Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(connection, tasks), daemon=True).start()
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        while task := tasks.get():
            try:
                if not task.cancellation.cancelled:
                    _work(task, connection)
            except TilewrightError as error:
                connection.send(Failure(task.request.number, str(error)))
