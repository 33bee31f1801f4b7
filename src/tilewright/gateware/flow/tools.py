"""Finds and runs other programs."""

import os
import shutil
import subprocess
import sysconfig
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.imports import how_to_install
from tilewright.core.janitor import workspace
from tilewright.core.machine import address_space_cap, is_about_memory, out_of_memory

Report = Callable[[str], None]
OPEN_TOOLS = ("yosys", "nextpnr-ice40", "icepack")
_LINES_OF_A_FAILURE = 10


def variable_for(tool: str) -> str:
    """Names the environment variable in which Amaranth's scripts look for a tool."""
    return tool.upper().replace("-", "_")


def on_path(program: str, folders: str | None = None) -> str | None:
    """Finds a program, but never in the current folder, where Windows looks first."""
    found = shutil.which(program, path=folders)
    return found if found and Path(found).parent != Path() else None


def open_tool(tool: str) -> str:
    """Finds an open tool: where the environment says, in the `fpga` extra, or on the PATH."""
    variable = variable_for(tool)
    if chosen := os.environ.get(variable):
        if found := shutil.which(chosen):
            return str(Path(found).absolute())
        raise InputError(f"{variable} is set to {chosen}, which is not a program")
    # The environment that holds Tilewright need not be activated.
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if found := on_path(f"yowasp-{tool}", folders) or on_path(tool):
        return found
    raise InputError(how_to_install(f"this needs {tool}", "fpga"))


def run(
    command: Sequence[str],
    folder: Path,
    report: Report,
    environment: Mapping[str, str] | None = None,
) -> bool:
    """Runs a program, reports each line that it prints, and returns whether it succeeded."""
    options = {"cwd": folder, "stdout": subprocess.PIPE, "text": True, "errors": "replace"}
    last_lines: deque[str] = deque(maxlen=_LINES_OF_A_FAILURE)
    with workspace() as space, space.running(command, environment or {}, **options) as process:
        for line in process.stdout or ():
            last_lines.append(line)
            report(line.rstrip().expandtabs())
        status = process.wait()
    if is_about_memory(status, "".join(last_lines)):
        advice = "the tools from pip need a cap of 12 GB, though they use little of it"
        raise out_of_memory("a tool", advice if address_space_cap() else "allow more")
    return status == 0
