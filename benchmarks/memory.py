"""The peak memory of each command, summed over its processes.

Resident sets are added up, so libraries that the processes share count once for each of them.
The window needs a display: use `xvfb-run` where there is none.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time

import psutil

GREEDY_BENCH = ["bench", "--player", "ntuple", "--depth", "1"]
WINDOW_SECONDS = 20
COMMANDS = {
    "solve, compiling first": ["solve", "--seed", "1"],
    "hint": ["hint", "0 0 2 4 / 0 4 8 16 / 2 16 32 64 / 128 256 512 1024"],
    "bench --own-limit --games 2": ["bench", "--own-limit", "--games", "2"],
    "bench --player ntuple --depth 1 --games 50": [*GREEDY_BENCH, "--games", "50"],
    "bench --player ntuple --depth 1 --games 2000": [*GREEDY_BENCH, "--games", "2000"],
    "play --player auto": ["play", "--player", "auto"],
}


def peak_megabytes(arguments: list[str], home: str) -> float:
    environment = os.environ | {"TILEWRIGHT_HOME": home}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-m", "tilewright", *arguments]
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    peak, end = 0, time.monotonic() + WINDOW_SECONDS
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        if arguments[0] == "play" and time.monotonic() > end:
            process.terminate()
            process.wait()
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{arguments} failed")
    return peak / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        for name, arguments in COMMANDS.items():
            print(f"{name:32} {peak_megabytes(arguments, home):.0f} MB", flush=True)


if __name__ == "__main__":
    main()
