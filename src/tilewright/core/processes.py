"""Child processes, and the moments that Ctrl-C must not cut into."""

import contextlib
import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from multiprocessing.context import get_spawning_popen

_SAFE_PATH, _SET_BY_US = "PYTHONSAFEPATH", "tilewright"
_changing_environment = threading.RLock()


@contextlib.contextmanager
def safe_import_path() -> Iterator[None]:
    """Makes any Python that a library starts here, by `-c` or `-m`, ignore the current folder.

    It does not last, because a user's own script would no longer find the files beside it.
    """
    with _changing_environment:
        if os.environ.get(_SAFE_PATH):
            yield
            return
        os.environ[_SAFE_PATH] = _SET_BY_US
        try:
            yield
        finally:
            del os.environ[_SAFE_PATH]


def _set_deaf_to_console(is_deaf: bool) -> None:
    """Turns Ctrl-C off or on for Windows, whose children do not inherit an ignored signal."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, is_deaf)


@contextlib.contextmanager
def ignoring_interrupts() -> Iterator[None]:
    """Ignores Ctrl-C in the block. A child that starts there does so from its first line."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    _set_deaf_to_console(True)
    try:
        yield
    finally:
        _set_deaf_to_console(before == signal.SIG_IGN)
        signal.signal(signal.SIGINT, before)


def _exit_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)


def _run(serve: Callable[..., None], *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    if os.environ.get(_SAFE_PATH) == _SET_BY_US:
        del os.environ[_SAFE_PATH]
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    serve(*arguments)


class _HandedOver:
    """A connection that becomes a child's as it is spawned.

    On Windows a plain one stays open in the parent until the child takes it. If the child died
    before that, the other end would wait for ever.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __reduce__(self) -> tuple[type[Connection], tuple[int]]:
        spawning = get_spawning_popen()
        assert spawning is not None
        return type(self._connection), (spawning.duplicate_for_child(self._connection.fileno()),)


class Child:
    """Runs `serve(connection, *arguments)` in a new interpreter, at the other end of a pipe.

    It is quiet on standard output, deaf to Ctrl-C, and never an orphan.
    """

    def __init__(self, serve: Callable[..., None], *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection: Connection
        self.connection, theirs = context.Pipe()
        arguments = serve, _HandedOver(theirs), *arguments
        self._process = context.Process(target=_run, args=arguments, daemon=True)
        with ignoring_interrupts(), safe_import_path():
            self._process.start()
        theirs.close()

    def kill(self) -> None:
        self._process.kill()
        self.connection.close()
