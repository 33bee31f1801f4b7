"""Marks one submission in a process of its own, on this machine or on a cluster's."""

import contextlib
import io
import os
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import msgspec

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors
from tilewright.core.janitor import workspace
from tilewright.core.limited_run import Limits, run_within
from tilewright.fpga.project.folder import Folder
from tilewright.lab.marking.marks import REQUEST_FILE, RESULT_FILE, Mark, Settings, decoded, encoded

MOST_PACKED_BYTES = 256 << 20

_ENVIRONMENT = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_ADDOPTS": "",
    "OPENBLAS_NUM_THREADS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}
_SUBMISSION, _TEACHER = "submission", "teacher"


class Job(NamedTuple):
    folder: Path | None
    settings: Settings
    limits: Limits
    packed: bytes = b""
    """For another machine: a zip of the folder and of the teacher's files."""


def teachers_files(settings: Settings) -> list[str]:
    named = (settings.checks, settings.pins, settings.board, *settings.wires)
    return [each for each in named if each and os.path.isabs(each)]  # noqa: PTH117


def packed(job: Job) -> Job:
    """Makes a job that needs none of this machine's files."""
    assert job.folder is not None
    files = {f"{_TEACHER}/{Path(each).name}": Path(each) for each in teachers_files(job.settings)}
    for path in Folder(folder := job.folder.resolve(), [folder]).readable_files():
        files[f"{_SUBMISSION}/{path.relative_to(folder).as_posix()}"] = path
    with explaining_os_errors(job.folder, "read"):
        if sum(path.stat().st_size for path in files.values()) > MOST_PACKED_BYTES:
            raise InputError(f"it is over the limit of {MOST_PACKED_BYTES >> 20} MB for a cluster")
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, path in files.items():
                archive.writestr(os.fsencode(name).decode(errors="replace"), path.read_bytes())
    return job._replace(packed=content.getvalue())


def _unpacked(job: Job, scratch: Path) -> Job:
    zipfile.ZipFile(io.BytesIO(job.packed)).extractall(scratch)
    (scratch / _SUBMISSION).mkdir(exist_ok=True)
    moved = {
        each: str(scratch / _TEACHER / Path(each).name) for each in teachers_files(job.settings)
    }
    old = job.settings
    settings = msgspec.structs.replace(
        old,
        **{
            name: moved.get(getattr(old, name), getattr(old, name))
            for name in ("checks", "pins", "board")
        },
        wires=tuple(moved.get(each, each) for each in old.wires),
    )
    return Job(scratch / _SUBMISSION, settings, job.limits)


def examine(job: Job) -> Mark:
    """Whatever goes wrong with the submission, this returns its mark."""
    with workspace() as space:
        job = _unpacked(job, space.folder) if job.packed else job
        request = encoded([job.settings, job.folder and str(job.folder)])
        (space.folder / REQUEST_FILE).write_bytes(request)
        command = [sys.executable, "-P", "-m", "tilewright.lab.marking.examiner"]
        ending, mark = run_within(job.limits, command, space, _ENVIRONMENT), Mark()
        with contextlib.suppress(FileNotFoundError):
            mark = decoded((space.folder / RESULT_FILE).read_bytes())
    if ending.passed_limit:
        mark.error = f"it was stopped {ending.passed_limit}"
    elif ending.status:
        last_words = ending.output.strip().rpartition("\n")[2]
        mark.error = f"its process ended with status {ending.status}: {last_words[:300]}"
    return mark
