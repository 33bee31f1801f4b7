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

PLACE = re.compile(r"/\*#? *(\d+)\.vhd:(\d+):(\d+) *\*/")
"""A comment in the Verilog that it writes, with a file, a line and a column."""

_INSTALLING = {
    "linux": "sudo apt install ghdl, or sudo dnf install ghdl",
    "darwin": "brew install --cask ghdl",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-ghdl-llvm, in MSYS2",
}
_LOST_EDGE = re.compile(rf"{PLACE.pattern}\s*assign \S+ = 1'b0; // (?:pos|neg)edge")
_NO_REGISTER = (
    "GHDL can make no register of this edge; test it in the process's outermost if, "
    "and use no variable of that process outside the if"
)
_SEVERAL_DRIVERS = (
    "a signal here has several drivers, which GHDL cannot join; "
    "for a bus within the chip, use a multiplexer in place of Z"
)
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


def _errors_at(places: Sequence[tuple[str, str, str]], text: str) -> list[Message]:
    return [
        Message(int(f), int(line), int(column), "error", text, "") for f, line, column in places
    ]


def lost_edges_in(verilog: str) -> list[Message]:
    """Where it fails to make a register, GHDL goes on as though the edge never came."""
    return _errors_at(_LOST_EDGE.findall(verilog), _NO_REGISTER)


def unjoined_drivers_in(log: str) -> list[Message]:
    """Version 5 crashes as it writes the gate that joins drivers, just after naming the place."""
    has_crashed = "disp_verilog" in log and "range check failed" in log
    return _errors_at(PLACE.findall(log)[-1:] * has_crashed, _SEVERAL_DRIVERS)


def run_ghdl(command: Sequence[str | Path], space: Workspace) -> tuple[bool, str]:
    """Returns whether it succeeded, and all that it wrote."""
    ending = run_within(LIMITS, command, space)
    if ending.passed_limit:
        raise InputError(f"GHDL was stopped {ending.passed_limit}")
    return ending.status == 0, ending.output
