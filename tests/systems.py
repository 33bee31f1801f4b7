"""What tests have to do differently on Windows."""

import ctypes
import io
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"
_IS_WINE = IS_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
needs_batch_files = pytest.mark.skipif(
    _IS_WINE, reason="Wine 8's cmd runs what follows || even after a success"
)
needs_list_of_ports = pytest.mark.skipif(
    _IS_WINE, reason="Wine 8 lacks CM_MapCrToWin32Err, with which pyserial lists the ports"
)

# Ctrl-C goes to every process on a console, and only one of them can send it.
_PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


class Interruptible(subprocess.Popen):
    """A program with a console or a process group of its own, as if typed at a terminal."""

    def __init__(self, command, **options):
        flags = subprocess.CREATE_NO_WINDOW if IS_WINDOWS else 0
        options.setdefault("stdin", subprocess.DEVNULL)
        super().__init__(command, start_new_session=True, creationflags=flags, **options)

    def press_ctrl_c(self):
        if IS_WINDOWS:
            subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(self.pid)], check=True)
        else:
            os.killpg(self.pid, signal.SIGINT)

    def __exit__(self, *error):
        self.kill()
        super().__exit__(*error)


def write_program(path, source):
    """Makes a program out of Python source, and returns its file.

    On Windows that is pip's launcher, taken from our own command, with a zip file after it.
    """
    if not IS_WINDOWS:
        path.write_text(f'#!/bin/sh\n"exec" "{sys.executable}" "$0" "$@"\n{source}\n', "utf-8")
        path.chmod(0o755)
        return path
    command = Path(sysconfig.get_path("scripts"), "tilewright.exe")
    with zipfile.ZipFile(command) as archive:
        launcher = command.read_bytes()[: archive.infolist()[0].header_offset]
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", source)
    (path := path.with_suffix(".exe")).write_bytes(launcher + script.getvalue())
    return path


def require_simulator(program):
    """Skips a test on a Windows that lacks Icarus or Verilator. Elsewhere that is a failure."""
    if IS_WINDOWS and not shutil.which(program):
        pytest.skip(f"{program} is not on the PATH")
