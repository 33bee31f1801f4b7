"""A desk for a Verilog project, which builds it again whenever one of its files is saved."""

import contextlib
import time
from collections.abc import Iterable
from concurrent.futures import Future, wait
from pathlib import Path

from tilewright.app.background import in_background
from tilewright.app.board.desk import Desk, Notice
from tilewright.app.board.panels import SignalList
from tilewright.app.board.project import ProjectSession
from tilewright.app.board.serial_bridge import RxFeed
from tilewright.core.errors import TilewrightError
from tilewright.fpga.virtual.build import Build

_LOOK_SECONDS = 0.25

Stamps = dict[Path, tuple[int, int]]


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps = {}
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


class RebuildingDesk(Desk):
    """A desk whose board stands still during a build, and goes on as it was if that fails."""

    def __init__(self, session: ProjectSession, feed: RxFeed | None = None) -> None:
        super().__init__(session.board, session.legend, feed)
        self._session, self.signals = session, SignalList(session.built.inspector)
        self._built = self._seen = _stamps(session.project.inputs)
        self._look_at = 0.0
        self._building: Future[Build] | None = None
        self._was_paused = False

    def tidy_up(self) -> None:
        # Yosys must not outlive the command.
        if self._building is not None:
            wait([self._building])
        super().tidy_up()

    def poll(self) -> None:
        if self._building is not None:
            if self._building.done():
                self._finish_build(self._building)
        elif (now := time.perf_counter()) >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            seen, self._seen = self._seen, _stamps(self._watched())
            # An editor may take several steps to save, so the files must first stand still.
            if self._seen == seen != self._built:
                self._start_build()
        super().poll()

    def _watched(self) -> list[Path]:
        """Lists the project's files, and after a failure their folders, where a cure may appear."""
        files = self._session.project.inputs
        return [*files, *{path.parent for path in files if self._notice}]

    def _start_build(self) -> None:
        self._built, self._was_paused = self._seen, self.pacer.is_paused
        self._notice, self.pacer.is_paused = Notice("Building..."), True
        self._building = in_background(self._session.rebuild)

    def _finish_build(self, building: Future[Build]) -> None:
        session, self._building = self._session, None
        try:
            built = building.result()
        except TilewrightError as error:
            session.report(f"Error: {error}")
            heading = "The build failed, so this is still the last one"
            self._notice = Notice(heading, str(error), is_error=True)
            self.pacer.is_paused = self._was_paused
        else:
            self.pacer.stop()
            session.restart(built)
            target = self.keys.target
            self._put(session.board, session.legend)
            self.signals = SignalList(built.inspector, self.signals.sought if self.signals else "")
            if self.feed:
                self.feed.plug_into(session.board)
            self.keys.target = target if target in self.keys.targets else self.keys.target
            self._start()
        # A file that was saved during the build keeps its old stamp, and so starts another.
        now = _stamps(self._watched())
        self._built = {path: self._built.get(path, stamp) for path, stamp in now.items()}
