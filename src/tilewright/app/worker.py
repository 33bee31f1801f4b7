"""A worker process, which takes typed requests and sends back typed replies.

Compiling holds the GIL, so work on a thread would not keep a front end moving.
"""

import abc
import collections
import contextlib
import os
import queue
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from tilewright.core.errors import PlayerError, TilewrightError
from tilewright.core.limit import Cancellation
from tilewright.core.processes import Child
from tilewright.core.warning import Warned, on_warning, warn
from tilewright.native.notice import on_wait

ReplyT = TypeVar("ReplyT")

_NICENESS = 10


class Request(abc.ABC, Generic[ReplyT]):
    """A piece of work for the worker. Each kind is a frozen dataclass that can be pickled."""

    @property
    def may_hang(self) -> bool:
        """Whether it runs a user's own code, which need not heed a cancellation."""
        return False

    @abc.abstractmethod
    def replies(self, cancellation: Cancellation) -> Iterator[ReplyT]:
        """Runs in the worker: the call at once, and each step when a reply is allowed."""


@dataclass(frozen=True)
class _Start:
    job: int
    request: Request[Any]


@dataclass(frozen=True)
class _Reply:
    job: int
    value: object


@dataclass(frozen=True)
class _Failure:
    job: int
    message: str


@dataclass(frozen=True)
class _Waiting:
    reason: str | None


@dataclass
class Job(Generic[ReplyT]):
    """A request that was sent, with its unused `replies`, oldest first."""

    request: Request[ReplyT]
    _ask_for_more: Callable[[int], None]
    replies: collections.deque[ReplyT] = field(default_factory=collections.deque)
    owed: int = 0
    is_active: bool = True
    """False once it has failed or was cancelled."""

    def allow(self, ahead: int) -> None:
        """Lets the worker go on until this many replies are waiting to be used."""
        if self.is_active and (more := ahead - len(self.replies) - self.owed) > 0:
            self.owed += more
            self._ask_for_more(more)


class Worker:
    """The front end's hold on a process that does one job at a time, and starts with its first."""

    def __init__(self, name: str = "the AI's process") -> None:
        self._name = name
        self._child: Child | None = None
        self._job: Job[Any] | None = None
        self._number = 0
        self.wait_reason: str | None = None
        """What keeps it from working, such as a compilation."""

    def start(self, request: Request[ReplyT], *, ahead: int = 0) -> Job[ReplyT]:
        """Cancels the job at hand for a new one, which may get `ahead` replies ready."""
        if (last := self._job) is not None:
            last.is_active = False
            if last.owed and last.request.may_hang:
                self.close()
        self._child = self._child or Child(_serve)
        self._number += 1
        self._send(_Start(self._number, request))
        self._job = job = Job(request, self._send)
        job.allow(ahead)
        return job

    def _send(self, order: _Start | int) -> None:
        """Starts a job, or allows the one at hand so many more replies."""
        # If the process has died, `receive` says so.
        with contextlib.suppress(OSError):
            if self._child is not None:
                self._child.connection.send(order)

    def receive(self, seconds: float = 0) -> None:
        """Gives the job the replies that have come, or raises PlayerError if it has failed."""
        try:
            while self._child and self._job and self._child.connection.poll(seconds):
                self._take(self._child.connection.recv(), self._job)
                seconds = 0
        except (EOFError, OSError):
            self.close()
            raise PlayerError(f"{self._name} ended unexpectedly") from None

    def _take(self, message: _Reply | _Failure | _Waiting | Warned, job: Job[Any]) -> None:
        if isinstance(message, _Waiting):
            self.wait_reason = message.reason
        elif isinstance(message, Warned):
            warn(message.text)
        elif message.job == self._number:
            job.owed, self.wait_reason = job.owed - 1, None
            if isinstance(message, _Failure):
                job.is_active = False
                raise PlayerError(message.message)
            job.replies.append(message.value)

    def close(self) -> None:
        """Kills the process, which frees its memory. A later job starts another."""
        if self._child and self._job:
            self._child.kill()
            self._job.is_active = False
        self._child = self._job = self.wait_reason = None


class _Task:
    """A job as the worker's process sees it."""

    def __init__(self, number: int, request: Request[object]) -> None:
        self.number, self.request = number, request
        self.cancellation, self.allowance = Cancellation(), threading.Semaphore(0)

    def cancel(self) -> None:
        self.cancellation.cancel()
        self.allowance.release()

    def run(self, connection: Connection) -> None:
        replies = self.request.replies(self.cancellation)
        connection.send(_Waiting(None))
        with contextlib.suppress(StopIteration):
            while self.allowance.acquire() and not self.cancellation.cancelled:
                reply = next(replies)
                if not self.cancellation.cancelled:
                    connection.send(_Reply(self.number, reply))


def _listen(connection: Connection, tasks: queue.SimpleQueue[_Task]) -> None:
    task = None
    with contextlib.suppress(EOFError, OSError):
        while True:
            if isinstance(order := connection.recv(), _Start):
                if task:
                    task.cancel()
                tasks.put(task := _Task(order.job, order.request))
            elif task:
                task.allowance.release(order)
    os._exit(0)


def _serve(connection: Connection) -> None:
    # The front end comes first. On Linux the search's threads inherit this from the main one.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    on_wait(lambda wait: connection.send(_Waiting(wait.headline)))
    on_warning(lambda text: connection.send(Warned(text)))
    tasks: queue.SimpleQueue[_Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(connection, tasks), daemon=True).start()
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        while task := tasks.get():
            try:
                if not task.cancellation.cancelled:
                    task.run(connection)
            except TilewrightError as error:
                connection.send(_Failure(task.number, str(error)))
