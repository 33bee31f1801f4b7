"""Finds and runs other programs."""

import os
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.imports import how_to_install

Report = Callable[[str], None]
OPEN_TOOLS = ("yosys", "nextpnr-ice40", "icepack")


def variable_for(tool: str) -> str:
    """The environment variable in which Amaranth's scripts look for a tool."""
    return tool.upper().replace("-", "_")


def open_tool(tool: str) -> str:
    """The one that the environment names, or the `fpga` extra's, or the system's."""
    variable = variable_for(tool)
    if chosen := os.environ.get(variable):
        if found := shutil.which(chosen):
            return str(Path(found).absolute())
        raise InputError(f"{variable} is set to {chosen}, which is not a program")
    # The environment that holds Tilewright need not be activated.
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if found := shutil.which(f"yowasp-{tool}", path=folders) or shutil.which(tool):
        return found
    raise InputError(how_to_install(f"this needs {tool}", "fpga"))


def run(
    command: Sequence[str],
    folder: Path,
    report: Report,
    environment: Mapping[str, str] | None = None,
) -> bool:
    """Passes on each line that the program prints, and returns whether it succeeded."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            report(line.rstrip().expandtabs())
    return process.returncode == 0
