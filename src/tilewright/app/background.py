"""Reading and writing on other threads, so that a slow disk never costs a frame."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from tilewright.core.errors import TilewrightError

T = TypeVar("T")


def in_background(load: Callable[[], T]) -> Future[T]:
    """Calls `load` on a daemon thread, which closing need not wait for."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(load())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


class BackgroundWriter:
    """A thread that does its writes in order. `warn` hears of a failure once, not at every move."""

    def __init__(self, warn: Callable[[str], None], what: str) -> None:
        self._warn, self._what = warn, what
        self._thread = ThreadPoolExecutor(1, "writer")
        self._last_write: Future[None] | None = None
        self._last_failure = ""

    @property
    def is_idle(self) -> bool:
        return self._last_write is None or self._last_write.done()

    def submit(self, write: Callable[[], object]) -> None:
        self._last_write = self._thread.submit(self._run, write)

    def flush(self) -> None:
        """Waits for the writes so far, so that a reader finds them."""
        wait([self._last_write] if self._last_write else [])

    def _run(self, write: Callable[[], object]) -> None:
        try:
            write()
        except TilewrightError as error:
            if str(error) != self._last_failure:
                self._last_failure = str(error)
                self._warn(f"{self._what} is not saved: {error}.")

    def close(self) -> None:
        self._thread.shutdown()
