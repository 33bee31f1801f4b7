"""What tests have to do differently on Windows."""

import os
import signal
import subprocess
import sys

IS_WINDOWS = sys.platform == "win32"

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
