"""The process that runs the checks on one submission, by pytest. With none, it only lists them.

It works in a scratch folder, where it finds its request. It writes its result after every check,
so that what is done by the time when it is stopped counts.
"""

import inspect
import json
import os
import re
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from tilewright.core.errors import TilewrightError, explain, require_number
from tilewright.core.files import write_atomically
from tilewright.lab.board import LabBoard, load
from tilewright.lab.marking.marks import REQUEST_FILE, RESULT_FILE, Check, Mark, Settings, encoded

_MOST_POINTS = 1_000_000
_LONGEST_TEXT = 4000
_OPTIONS = "-c", os.devnull, "--noconftest", "--import-mode=importlib", "-p", "no:cacheprovider"


def _check_of(item: Any) -> Check:
    marker, title = item.get_closest_marker("points"), inspect.getdoc(item.function) or ""
    points = require_number(
        f"the points of {item.name}",
        next(iter(marker.args), None) if marker else 1,
        0,
        _MOST_POINTS,
    )
    name = item.nodeid.partition("::")[2].removeprefix("test_")
    return Check(name=name, title=title.partition("\n")[0], points=points)


def _reason_for(error: BaseException) -> str:
    if not isinstance(error, AssertionError | TilewrightError | pytest.fail.Exception):
        return f"the check itself raised {explain(error)}"
    # A board's own description says nothing.
    text = re.sub(r"<tilewright[^>]*>", "board", str(error))
    return re.sub(r"\n *(Use -v|\n).*", "", text, flags=re.S).strip()[:_LONGEST_TEXT]


class _Examiner:
    """A plugin of pytest."""

    def __init__(self, settings: Settings, folder: str | None) -> None:
        self._settings, self._folder, self._scratch = settings, folder, Path.cwd()
        self._board: LabBoard | None = None
        self._checks: dict[str, Check] = {}
        self.mark = Mark()

    def save(self) -> None:
        write_atomically(self._scratch / RESULT_FILE, encoded(self.mark))

    def _picture(self, board: LabBoard) -> bytes:
        board.screenshot(path := self._scratch / "board.png")
        return path.read_bytes()

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "points(n): what a check is worth")

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            self.mark.error = explain(call.excinfo.value.__cause__ or call.excinfo.value)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        options = msgspec.structs.asdict(self._settings)
        del options["checks"]
        try:
            self._checks = {item.nodeid: _check_of(item) for item in session.items}
            self.mark.checks = list(self._checks.values())
            self.save()
            self._board = load(self._folder, **options) if self._folder else None
        except TilewrightError as error:
            self.mark.error = str(error)
        if self._board:
            self.mark.warnings, self.mark.wiring = self._board.warnings, self._board.wiring
        else:
            session.items.clear()

    @pytest.fixture
    def board(self) -> LabBoard | None:
        if self._board:
            self._board.restart()
        return self._board

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report, check, board = (yield), self._checks[item.nodeid], self._board
        if board and (call.when == "call" or not report.passed):
            check.passed, check.output = report.passed, report.capstdout[-_LONGEST_TEXT:]
            reason = _reason_for(call.excinfo.value) if call.excinfo else ""
            check.reason = "it was skipped" if report.skipped else reason
            if not check.passed:
                check.picture = self._picture(board)
            if check is self.mark.checks[-1]:
                self.mark.picture = check.picture or self._picture(board)
            # A fault that grows with time is told once, and not with each check's own figure.
            warnings = (*self.mark.warnings, *board.warnings)
            self.mark.warnings = list(
                {re.sub(r"(?<!:)\b[\d,.]+", "", w): w for w in warnings}.values()
            )
            self.save()
        return report


def main() -> None:
    request = Path(REQUEST_FILE).read_bytes()
    settings, folder = msgspec.convert(json.loads(request), tuple[Settings, str | None])
    examiner = _Examiner(settings, folder)
    # The teacher's own modules are beside the checks, and that folder is not ours to write in.
    sys.path.append(str(Path(settings.checks).parent))
    sys.dont_write_bytecode = True
    pytest.main(
        [settings.checks, *_OPTIONS, "--tb=no", f"--rootdir={Path(settings.checks).parent}"],
        [examiner],
    )
    examiner.save()


if __name__ == "__main__":
    main()
