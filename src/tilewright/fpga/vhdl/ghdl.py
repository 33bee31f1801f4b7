"""Finds GHDL, and runs it."""

import functools
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.core.janitor import Workspace
from tilewright.core.limited_run import Limits, run_within

OPTIONS = (
    "-fsynopsys",
    "-fexplicit",
    "-frelaxed",
    "-fno-caret-diagnostics",
    "-fno-color-diagnostics",
)
"""They make it take what the vendors' tools take, and say one line of each thing."""
LIMITS = Limits(seconds=120, bytes=3 << 30)

_INSTALLING = {
    "linux": "sudo apt install ghdl, or sudo dnf install ghdl",
    "darwin": "brew install --cask ghdl",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-ghdl-llvm, in MSYS2",
}
_RELEASES = "take a release from github.com/ghdl/ghdl"
_MESSAGE = re.compile(
    r"(?m)^(\d+)\.vhd:(\d+):(\d+):(?:(error|warning|note):)? ?(.*?)(?: \[-W(.*)\])?$"
)


class Message(NamedTuple):
    """What GHDL says of a place in the file with that number."""

    file: int
    line: int
    column: int
    kind: str
    text: str
    warning: str


def require_ghdl(why: str, least_version: int = 0) -> str:
    if (program := shutil.which("ghdl")) is None:
        command = _INSTALLING.get(sys.platform, "your system's package manager")
        raise InputError(f"{why}, which needs GHDL on the PATH: run {command}, or {_RELEASES}")
    if (version := version_of(program)) < least_version:
        raise InputError(
            f"{why}, which needs GHDL {least_version} or later, not {version}. "
            f"Debian 13 and Ubuntu 24.04 have one that will do; elsewhere, {_RELEASES}"
        )
    return program


@functools.cache
def version_of(program: str) -> int:
    said = subprocess.run([program, "--version"], capture_output=True, check=False).stdout
    return int(found[1]) if (found := re.match(rb"GHDL (\d+)", said)) else 0


def file_name(number: int) -> str:
    return f"{number}.vhd"


def messages_in(log: str) -> list[Message]:
    return [
        Message(int(file), int(line), int(column), kind or "error", text, warning)
        for file, line, column, kind, text, warning in _MESSAGE.findall(log)
    ]


def run_ghdl(command: Sequence[str | Path], space: Workspace) -> tuple[bool, str]:
    """Returns whether it succeeded, and all that it wrote."""
    ending = run_within(LIMITS, command, space)
    if ending.passed_limit:
        raise InputError(f"GHDL was stopped {ending.passed_limit}")
    return ending.status == 0, ending.output
