"""Sets the terms on which Amaranth starts Yosys, to turn a design into Verilog."""

import contextlib
import io
import subprocess
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from amaranth._toolchain import yosys

from tilewright.core.processes import safe_import_path


def _start_with_line_feeds(command: list[str], **options: Any) -> "subprocess.Popen[str]":
    process = subprocess.Popen(command, **options)
    assert isinstance(process.stdin, io.TextIOWrapper)
    process.stdin.reconfigure(newline="\n")
    return process


@contextlib.contextmanager
def converting() -> Iterator[None]:
    """In here, the pipe to Yosys adds no carriage returns on Windows. Its parser refuses them."""
    yosys.subprocess = SimpleNamespace(Popen=_start_with_line_feeds, PIPE=subprocess.PIPE)
    try:
        with safe_import_path():
            yield
    finally:
        yosys.subprocess = subprocess
