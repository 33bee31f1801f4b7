"""Runs tools so that neither they nor their temporary files outlast us, however we end.

A killed program runs no `finally`, so the clearing up is left to a small process of its own, which
is this file run as a script. It acts when its standard input closes, which every system does for a
program that has gone.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import psutil

# A killed tool may take a moment to let go of its files, which Windows cannot remove until then.
_SECONDS_TO_END = 2


class Workspace:
    """A temporary folder, and a way to start tools that end with it."""

    def __init__(self, folder: Path, to_janitor: IO[str]) -> None:
        self.folder, self._to_janitor = folder, to_janitor

    @contextlib.contextmanager
    def running(
        self, command: Sequence[str | Path], environment: Mapping[str, str], **options: Any
    ) -> Iterator["subprocess.Popen[Any]"]:
        """Starts a tool with `Popen`'s options, and ends it and its children afterwards."""
        variables = {**os.environ, "TMPDIR": str(self.folder), **environment}
        with subprocess.Popen(
            command, env=variables, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, **options
        ) as process:
            tool = psutil.Process(process.pid)
            try:
                with contextlib.suppress(psutil.Error):
                    print(json.dumps([tool.pid, tool.create_time()]), file=self._to_janitor)
                    self._to_janitor.flush()
                yield process
            finally:
                _kill(tool)


@contextlib.contextmanager
def workspace() -> Iterator[Workspace]:
    """Gives a new workspace, and clears it away afterwards."""
    folder = Path(tempfile.mkdtemp(prefix="tilewright-"))
    try:
        with subprocess.Popen(
            [sys.executable, "-P", __file__, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            encoding="ascii",
            # What ends our whole group of processes, such as Ctrl-C, must spare this one.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as janitor:
            assert janitor.stdin is not None
            yield Workspace(folder, janitor.stdin)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def family_of(process: psutil.Process) -> list[psutil.Process]:
    """Lists a process with all that it has started, or nothing if it has gone."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _kill(tool: psutil.Process) -> list[psutil.Process]:
    for each in (family := family_of(tool)):
        with contextlib.suppress(psutil.Error):
            each.kill()
    return family


def _clear_up(folder: str) -> None:
    killed = []
    for pid, started in map(json.loads, sys.stdin.readlines()):
        with contextlib.suppress(psutil.Error):
            # By now the number may be another program's.
            if (tool := psutil.Process(pid)).create_time() == started:
                killed += _kill(tool)
    psutil.wait_procs(killed, _SECONDS_TO_END)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _clear_up(sys.argv[1])
