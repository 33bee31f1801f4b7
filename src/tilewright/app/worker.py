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
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from tilewright.core.errors import PlayerError, TilewrightError
from tilewright.core.limit import Cancellation, Limit
from tilewright.core.processes import Child
from tilewright.core.warning import Warned, on_warning, warn
from tilewright.native.notice import Wait, on_wait

ReplyT = TypeVar("ReplyT")
ReplyT_co = TypeVar("ReplyT_co", covariant=True)

_NICENESS = 10
_WAIT_IS_OVER = Wait("", "")


class Request(abc.ABC, Generic[ReplyT_co]):
    """A piece of work for the worker. Each kind is a frozen dataclass that can be pickled."""

    @property
    def may_hang(self) -> bool:
        """Whether it runs a user's own code, which need not heed a cancellation."""
        return False

    @abc.abstractmethod
    def replies(self, task: "Task") -> Iterator[ReplyT_co]:
        """Runs in the worker: the call at once, and each step when a reply is allowed."""


class _Start(NamedTuple):
    job: int
    request: Request[object]


class _Report(NamedTuple):
    job: int
    kind: Literal["reply", "progress", "news", "failure"]
    value: object


@dataclass
class Job(Generic[ReplyT]):
    """A request that was sent, with its unused `replies`, oldest first."""

    request: Request[ReplyT]
    _ask_for_more: Callable[[int], None]
    replies: collections.deque[ReplyT] = field(default_factory=collections.deque)
    progress: float = 0
    """The share of the work that is done, if the request reports that."""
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

    def __init__(self, tell: Callable[[str], None] = warn, name: str = "the AI's process") -> None:
        self._tell, self._name = tell, name
        self._child: Child | None = None
        self._job: Job[object] | None = None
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
        job = Job(request, self._send)
        # Only replies to this request reach it, so they are of its type.
        self._job = cast("Job[object]", job)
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

    def _take(self, message: _Report | Wait | Warned, job: Job[object]) -> None:
        match message:
            case Wait(headline):
                self.wait_reason = headline or None
            case Warned(text):
                warn(text)
            case _Report(self._number, "progress", float(share)):
                job.progress, self.wait_reason = share, None
            case _Report(self._number, "news", str(text)):
                self._tell(text)
            case _Report(self._number, "reply", reply):
                job.owed, self.wait_reason = job.owed - 1, None
                job.replies.append(reply)
            case _Report(self._number, "failure", str(text)):
                job.is_active, self.wait_reason = False, None
                raise PlayerError(text)

    def close(self) -> None:
        """Kills the process, which frees its memory. A later job starts another."""
        if self._child and self._job:
            self._child.kill()
            self._job.is_active = False
        self._child = self._job = self.wait_reason = None


class Task:
    """A job as the worker's process sees it."""

    def __init__(self, start: _Start, connection: Connection) -> None:
        (self._number, self._request), self._connection = start, connection
        self._cancellation, self._allowance = Cancellation(), threading.Semaphore(0)

    def cancellable(self, limit: Limit) -> Limit:
        """Returns a limit that also ends a search when the job is cancelled."""
        return replace(limit, cancellation=self._cancellation)

    def report_progress(self, share: float) -> None:
        self._connection.send(_Report(self._number, "progress", float(share)))

    def tell(self, text: str) -> None:
        """Has the user told of something that was done besides the reply."""
        self._connection.send(_Report(self._number, "news", text))

    def _cancel(self) -> None:
        self._cancellation.cancel()
        self._allowance.release()

    def _run(self) -> None:
        replies = self._request.replies(self)
        self._connection.send(_WAIT_IS_OVER)
        with contextlib.suppress(StopIteration):
            while self._allowance.acquire() and not self._cancellation.cancelled:
                self._connection.send(_Report(self._number, "reply", next(replies)))


def _listen(connection: Connection, tasks: queue.SimpleQueue[Task]) -> None:
    task = None
    with contextlib.suppress(EOFError, OSError):
        while True:
            if isinstance(order := connection.recv(), _Start):
                if task:
                    task._cancel()
                tasks.put(task := Task(order, connection))
            elif task:
                task._allowance.release(order)
    os._exit(0)


def _serve(connection: Connection) -> None:
    # The front end comes first. On Linux the search's threads inherit this from the main one.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    on_wait(connection.send)
    on_warning(lambda text: connection.send(Warned(text)))
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(connection, tasks), daemon=True).start()
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        while task := tasks.get():
            try:
                if not task._cancellation.cancelled:
                    task._run()
            except TilewrightError as error:
                connection.send(_Report(task._number, "failure", str(error)))
