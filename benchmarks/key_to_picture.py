"""The delay from a key to the changed picture in Blocks, both as the X server has them.

It needs Xvfb, libX11 and libXtst. A keyboard and a monitor add delays of their own.
"""

import contextlib
import ctypes
import ctypes.util
import mmap
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tilewright.ui.blocks import view
from tilewright.ui.page import WIDE_DESIGN

PRESSES = 100
SCREEN = 1280, 900
LEFT, RIGHT, RESTART = 0xFF51, 0xFF53, ord("r")
CASES = {"sprint": ["--mode", "sprint"], "versus, at full strength": ["--opponent", "full"]}
SECONDS_TO_OPEN = 10
# A restart keeps the piece in the two rows that are watched, above the field.
PRESSES_A_GAME = 5

x11, xtest = (ctypes.CDLL(ctypes.util.find_library(name)) for name in ("X11", "Xtst"))
x11.XOpenDisplay.restype = ctypes.c_void_p


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def tap(display, symbol):
    for is_down in True, False:
        xtest.XTestFakeKeyEvent(display, x11.XKeysymToKeycode(display, symbol), is_down, 0)
    x11.XFlush(display)


def delays(display, pixels):
    left, top = ((room - side) // 2 for room, side in zip(SCREEN, WIDE_DESIGN, strict=True))
    box = view.FIELD.move(left, top)
    watched = pixels[int(box.top) : int(box.top) + 60 : 6, int(box.left) : int(box.right) : 6]
    for press in range(PRESSES):
        if press % PRESSES_A_GAME == 0:
            tap(display, RESTART)
            time.sleep(0.25)
        time.sleep(random.uniform(0.03, 0.06))
        before, start = watched.copy(), time.perf_counter()
        tap(display, (LEFT, RIGHT)[press % 2])
        while (watched == before).all() and time.perf_counter() < start + 1:
            time.sleep(0.0002)
        yield 1000 * (time.perf_counter() - start)


def main():
    with tempfile.TemporaryDirectory() as folder:
        options = "-displayfd", "1", "-fbdir", folder, "-screen", "0", "{}x{}x24".format(*SCREEN)
        with running("Xvfb", *options, stdout=subprocess.PIPE) as server:
            name = f":{int(server.stdout.readline())}"
            display = ctypes.c_void_p(x11.XOpenDisplay(name.encode()))
            with Path(folder, "Xvfb_screen0").open("rb") as file:
                screen = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            count = SCREEN[0] * SCREEN[1]
            pixels = np.frombuffer(screen, np.uint32, count, len(screen) - 4 * count)
            Path(folder, "blocks").mkdir()
            Path(folder, "blocks", "keys.ini").write_text("countdown_ms = 0")
            environment = os.environ | {"DISPLAY": name, "TILEWRIGHT_HOME": folder}
            for case, arguments in CASES.items():
                command = sys.executable, "-m", "tilewright", "play", "blocks", *arguments
                with running(*command, env=environment):
                    time.sleep(SECONDS_TO_OPEN)
                    found = [*delays(display, pixels.reshape(SCREEN[::-1]))]
                print(f"{case}: median {statistics.median(found):.0f} ms, most {max(found):.0f}")


if __name__ == "__main__":
    main()
