"""A window on a Verilog project, which builds it again whenever one of its files is saved."""

import contextlib
import time
from collections.abc import Iterable
from concurrent.futures import Future, wait
from pathlib import Path

from tilewright.app.background import in_background
from tilewright.core.errors import TilewrightError
from tilewright.fpga.virtual.build import Build
from tilewright.ui.board.foot_view import Notice
from tilewright.ui.board.project import ProjectSession
from tilewright.ui.board.window import BoardScreen, board_window

_LOOK_SECONDS = 0.25

Stamps = dict[Path, tuple[int, int]]


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps = {}
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


class Rebuilder:
    """The board stands still during a build, and goes on as it was if that fails."""

    def __init__(self, session: ProjectSession, screen: BoardScreen) -> None:
        self._session, self._screen = session, screen
        self._built = self._seen = _stamps(session.project.inputs)
        self._look_at = 0.0
        self._building: Future[Build] | None = None
        self._was_paused = False

    def poll(self) -> None:
        if self._building is not None:
            if self._building.done():
                self._finish(self._building)
        elif (now := time.perf_counter()) >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            seen, self._seen = self._seen, _stamps(self._watched())
            # An editor may take several steps to save, so the files must first stand still.
            if self._seen == seen != self._built:
                self._start()

    def close(self) -> None:
        """Yosys must not outlive the command."""
        if self._building is not None:
            wait([self._building])

    def _watched(self) -> list[Path]:
        """After a failure, the cure may be a new file, which changes its folder."""
        files = self._session.project.inputs
        return [*files, *{path.parent for path in files if self._screen.notice}]

    def _start(self) -> None:
        screen = self._screen
        self._built, self._was_paused = self._seen, screen.pacer.is_paused
        screen.notice, screen.pacer.is_paused = Notice("Building..."), True
        self._building = in_background(self._session.rebuild)

    def _finish(self, building: Future[Build]) -> None:
        session, screen = self._session, self._screen
        self._building = None
        try:
            built = building.result()
        except TilewrightError as error:
            session.report(f"Error: {error}")
            heading = "The build failed, so this is still the last one"
            screen.notice = Notice(heading, str(error), is_error=True)
            screen.pacer.is_paused = self._was_paused
        else:
            screen.close()
            session.restart(built)
            screen.show(session.board, session.legend)
        # A file that was saved during the build keeps its old stamp, and so starts another.
        now = _stamps(self._watched())
        self._built = {path: self._built.get(path, stamp) for path, stamp in now.items()}


def play_in_window(session: ProjectSession) -> None:
    with board_window(session.board, session.legend) as (screen, frames):
        rebuilder = Rebuilder(session, screen)
        for _ in frames:
            rebuilder.poll()
    rebuilder.close()
    if screen.pacer.failure is not None:
        raise screen.pacer.failure
