"""Tools and their temporary files end with the program that started them."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from tilewright.core.janitor import workspace

# Like a vendor's script, the tool starts another, which leaves a file and says who it is.
SLEEPER = (
    "import os, tempfile, time; tempfile.mkdtemp(); print(os.getpid(), flush=True); time.sleep(60)"
)
TOOL = [
    sys.executable,
    "-c",
    f"import subprocess, sys; subprocess.run({[sys.executable, '-c', SLEEPER]!r})",
]
OWNER = f"""
import os, pathlib
from tilewright.gateware.flow import tools
tools.run({TOOL!r}, pathlib.Path.cwd(), lambda line: print(os.getpid(), line, flush=True))
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def comes_true(condition):
    return any(condition() or time.sleep(0.02) for _ in range(1500))


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_nothing_outlasts_a_killed_program(tmp_path, ending):
    command, environment = [sys.executable, "-c", OWNER], {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as started:
        owner, sleeper = (psutil.Process(int(pid)) for pid in started.stdout.readline().split())
        assert list(tmp_path.iterdir())
        getattr(owner, ending)()
    assert comes_true(lambda: has_ended(sleeper) and not list(tmp_path.iterdir()))


def test_nothing_outlasts_the_block():
    with workspace() as space, space.running(TOOL, {}, stdout=subprocess.PIPE) as tool:
        sleeper = psutil.Process(int(tool.stdout.readline()))
    assert not space.folder.exists()
    assert comes_true(lambda: has_ended(sleeper))
