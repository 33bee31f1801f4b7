"""Times how long the commands take to be of use, from the start of the process.

The window needs a display: use `xvfb-run` where there is none.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("tilewright"))
BOARD = "0 0 2 4 / 0 4 8 16 / 2 16 32 64 / 128 256 512 1024"
RUNS = 7
# The real command, ended as soon as its first frame is on the screen.
FIRST_FRAME = """
from tilewright.cli.main import main
from tilewright.ui import shell
every_frame = shell.frames
def first_frame(*arguments):
    yield next(every_frame(*arguments))
    print("drawn", flush=True)
shell.frames = first_frame
main()
"""


def seconds_for(command: list[str], home: str, *, until_output: bool = False) -> float:
    environment = os.environ | {"TILEWRIGHT_HOME": home, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    environment.pop("NUMBA_CACHE_DIR", None)
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        first_output = time.perf_counter()
        process.communicate()
    if process.returncode:
        sys.exit(f"{command} failed")
    return (first_output if until_output else time.perf_counter()) - start


def report(name: str, times: list[float]) -> None:
    print(f"{name:32} median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def main() -> None:
    window = [sys.executable, "-c", FIRST_FRAME, "play"]
    first_hints = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as home:
            first_hints.append(seconds_for([COMMAND, "hint", BOARD], home))
    report("the first hint, which compiles", first_hints)
    with tempfile.TemporaryDirectory() as home:
        report("--help", [seconds_for([COMMAND, "--help"], home) for _ in range(RUNS)])
        report(
            "playable window", [seconds_for(window, home, until_output=True) for _ in range(RUNS)]
        )
        seconds_for([COMMAND, "hint", BOARD], home)
        report("a later hint", [seconds_for([COMMAND, "hint", BOARD], home) for _ in range(RUNS)])


if __name__ == "__main__":
    main()
