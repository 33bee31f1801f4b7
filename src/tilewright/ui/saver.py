"""Writes files on a thread of its own, so that a slow disk never costs a frame."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from tilewright.core.errors import TilewrightError


class Saver:
    """Does its jobs in order. `warn` hears of a failure once, not at every move."""

    def __init__(self, warn: Callable[[str], None], what: str = "The game") -> None:
        self._warn, self._what = warn, what
        self._thread = ThreadPoolExecutor(1, "saver")
        self._last_job: Future[None] | None = None
        self._last_failure = ""

    @property
    def is_idle(self) -> bool:
        return self._last_job is None or self._last_job.done()

    def submit(self, job: Callable[[], object]) -> None:
        self._last_job = self._thread.submit(self._run, job)

    def _run(self, job: Callable[[], object]) -> None:
        try:
            job()
        except TilewrightError as error:
            if str(error) != self._last_failure:
                self._last_failure = str(error)
                self._warn(f"{self._what} is not saved: {error}.")

    def close(self) -> None:
        self._thread.shutdown()
