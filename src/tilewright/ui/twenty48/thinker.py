"""The AI's own process. Compiling holds the GIL, so a thread would not keep the window moving."""

import contextlib
import functools
import os
import queue
import threading
import time
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection

from tilewright.core.errors import TilewrightError
from tilewright.core.limit import Cancellation, Limit
from tilewright.core.player import Analysis
from tilewright.native.notice import on_compile
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import consult, hint_limit, make_player, prepare
from tilewright.twenty48.rules import Move

_NICENESS = 10


@dataclass(frozen=True)
class Request:
    """To play on from `game`, as far as moves are allowed, or for a hint only to value it."""

    number: int
    player: str
    game: Game
    limit: Limit
    jobs: int
    is_hint: bool


@dataclass(frozen=True)
class Answer:
    number: int
    analysis: Analysis[Move]
    seconds: float


@dataclass(frozen=True)
class Failure:
    number: int
    message: str


@dataclass(frozen=True)
class Compiling:
    is_compiling: bool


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


_player_for = functools.lru_cache(maxsize=2)(make_player)


def _work(task: _Task, connection: Connection) -> None:
    request, game = task.request, task.request.game
    player = _player_for(request.player, seed=game.seed, jobs=request.jobs)
    prepare(player, game.board, game.rules)
    connection.send(Compiling(False))
    limit = replace(request.limit, cancellation=task.cancellation)
    if request.is_hint:
        limit = hint_limit(player, game.board, game.rules, limit)
    while not game.over:
        task.allowed_moves.acquire()
        if task.cancellation.cancelled:
            return
        start = time.perf_counter()
        analysis = consult(player, game.board, game.rules, limit)
        if task.cancellation.cancelled or analysis.best is None:
            return
        connection.send(Answer(request.number, analysis, time.perf_counter() - start))
        game.play(analysis.best)


def serve(connection: Connection) -> None:
    # The window comes first. On Linux the search's threads inherit this from the main one.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    on_compile(lambda: connection.send(Compiling(True)))
    tasks: queue.SimpleQueue[_Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(connection, tasks), daemon=True).start()
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        while task := tasks.get():
            try:
                if not task.cancellation.cancelled:
                    _work(task, connection)
            except TilewrightError as error:
                connection.send(Failure(task.request.number, str(error)))
