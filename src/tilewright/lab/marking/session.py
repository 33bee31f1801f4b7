"""Marks a class. Each result is kept as it comes, so that a run can be stopped and resumed."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

import tilewright
from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, write_atomically
from tilewright.core.limited_run import Limits
from tilewright.core.pool import Runner
from tilewright.fpga.project.folder import Folder
from tilewright.lab.marking.jobs import Job, examine, packed, teachers_files
from tilewright.lab.marking.marks import Check, Mark, Settings, decoded, encoded

_RESULTS = "results"
_TO_LIST_CHECKS = Limits(seconds=120, bytes=2 << 30)


def named_submissions(folders: Sequence[Path]) -> dict[str, Path]:
    """Names each by its folder, or by as much of its path as tells it from the others."""
    paths = list(dict.fromkeys(Path(os.path.abspath(each)) for each in folders))  # noqa: PTH100
    if len({path.name for path in paths}) == len(paths):
        return {path.name: path for path in paths}
    above = os.path.commonpath(paths)
    return {path.relative_to(above).as_posix(): path for path in paths}


class Marking:
    """Making one reads the checks, and finds out which submissions still have to be marked."""

    def __init__(
        self, submissions: dict[str, Path], settings: Settings, limits: Limits, out: Path
    ) -> None:
        self._submissions, self._settings, self._limits = submissions, settings, limits
        self._results = out / _RESULTS
        digest = hashlib.sha256(
            ascii((settings, limits, tilewright.__version__, shutil.which("ghdl"))).encode()
        )
        for path in map(Path, teachers_files(settings)):
            with explaining_os_errors(path, "read"):
                digest.update(hashlib.sha256(path.read_bytes()).digest())
        self._common = digest.hexdigest()
        self.checks = self._listed_checks()
        self._fingerprints = {name: self._fingerprint(path) for name, path in submissions.items()}
        self.marks = {name: mark for name in submissions if (mark := self._kept(name))}

    def _listed_checks(self) -> list[Check]:
        listed = examine(Job(None, self._settings, _TO_LIST_CHECKS))
        if listed.error or not listed.checks:
            fault = listed.error or "it has no function whose name begins with test"
            raise InputError(f"{Path(self._settings.checks).name}: {fault}")
        return listed.checks

    def _fingerprint(self, folder: Path) -> str:
        facts: list[object] = [self._common]
        # A folder that cannot be read gets its error when it is marked.
        with contextlib.suppress(InputError, OSError):
            for root in filter(None, (folder, self._settings.root and Path(self._settings.root))):
                for path in Folder(resolved := Path(root).resolve(), [resolved]).readable_files():
                    facts += [path, (status := path.stat()).st_size, status.st_mtime_ns]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    def _file_of(self, name: str) -> Path:
        return self._results / f"{hashlib.sha256(os.fsencode(name)).hexdigest()[:24]}.json"

    def _kept(self, name: str) -> Mark | None:
        with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
            if (
                mark := decoded(self._file_of(name).read_bytes())
            ).fingerprint == self._fingerprints[name]:
                return mark
        return None

    def _keep(self, name: str, mark: Mark) -> None:
        mark.name, mark.fingerprint = name, self._fingerprints[name]
        mark.checks = mark.checks or self.checks
        with explaining_os_errors(self._results, "write"):
            self._results.mkdir(parents=True, exist_ok=True)
        write_atomically(self._file_of(name), encoded(mark))
        self.marks[name] = mark

    def run(self, runner: Runner, show_done: Callable[[float], None], *, is_remote: bool) -> None:
        names = {path: name for name, path in self._submissions.items() if name not in self.marks}

        def jobs() -> Iterator[Job]:
            for path, name in names.items():
                job = Job(path, self._settings, self._limits)
                try:
                    yield packed(job) if is_remote else job
                except InputError as error:
                    self._keep(name, Mark(error=str(error)))

        def keep(job: Job, mark: Mark) -> None:
            assert job.folder is not None
            self._keep(names[job.folder], mark)
            show_done(len(self.marks))

        for _ in runner.map(examine, jobs(), keep):
            pass

    def in_order(self) -> list[Mark]:
        return [self.marks[name] for name in self._submissions if name in self.marks]
