"""Runs a program under limits of time, memory and output."""

import contextlib
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from tilewright.core.janitor import Workspace, family_of

_POLL_SECONDS = 0.2


class Limits(NamedTuple):
    seconds: float
    bytes: int
    """Of memory, with that of its children."""
    written_bytes: int = 2 << 30
    """Of the files in its folder, with its output."""


class Ending(NamedTuple):
    status: int | None
    output: str
    passed_limit: str
    """If it was stopped, this says why, as in "after 60 s"."""


def bytes_held(process: psutil.Process) -> int:
    """Counts the children's memory too, since on Windows a venv's Python is only a launcher."""
    with contextlib.suppress(psutil.Error):
        return sum(each.memory_info().rss for each in family_of(process))
    return 0


def _bytes_in(folder: Path) -> int:
    with contextlib.suppress(OSError):
        return sum(path.stat().st_size for path in folder.iterdir())
    return 0


def _watch(process: "subprocess.Popen[bytes]", limits: Limits, folder: Path) -> str:
    deadline, tool = time.monotonic() + limits.seconds, psutil.Process(process.pid)
    while time.monotonic() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return ""
        if bytes_held(tool) > limits.bytes:
            return f"at {limits.bytes / 2**30:.3g} GB of memory"
        if _bytes_in(folder) > limits.written_bytes:
            return f"when it had written {limits.written_bytes / 2**30:.3g} GB"
    return f"after {limits.seconds:g} s"


def run_within(
    limits: Limits,
    command: Sequence[str | Path],
    space: Workspace,
    environment: Mapping[str, str] = {},
    most_output: int = 256 << 20,
) -> Ending:
    """Runs a command in the workspace's folder. More output than `most_output` passes a limit."""
    with (space.folder / "output.log").open("w+b") as log:
        with space.running(command, environment, cwd=space.folder, stdout=log) as process:
            passed_limit = _watch(process, limits, space.folder)
        log.seek(0)
        output = log.read(most_output).decode(errors="replace").replace("\r\n", "\n")
        if log.read(1) and not passed_limit:
            passed_limit = f"at {most_output / 2**20:.3g} MB of output"
    return Ending(None if passed_limit else process.returncode, output, passed_limit)
