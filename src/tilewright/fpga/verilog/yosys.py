"""Runs Yosys, and stops it if it gets nowhere."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs
import psutil

from tilewright.core.errors import InputError
from tilewright.core.janitor import Workspace, workspace
from tilewright.core.limited_run import bytes_held
from tilewright.core.machine import address_space_cap, is_about_memory, out_of_memory

MOST_SECONDS = 120
MOST_BYTES = 3 << 30

_START = Path(__file__).with_name("start_yosys.py")
_PREPARING, _RUNNING = "Preparing to run", "-- Running"
_POLL_SECONDS = 0.02
# WebAssembly saves checking its addresses by reserving 8 GB of them.
_AMPLE_ADDRESS_SPACE = 12 << 30
ADVICE = "look for a loop that never ends, or a large array that is cleared or copied all at once"


def _watch(process: subprocess.Popen[bytes], log: Path, report: Callable[[str], None]) -> int:
    """Waits for Yosys, stops it at a limit, and returns the most memory that it held.

    The first start compiles Yosys itself, so time and memory count from its own first word.
    """
    yosys, has_reported = psutil.Process(process.pid), False
    while process.poll() is None and _RUNNING not in (said := log.read_text("utf-8", "replace")):
        if _PREPARING in said and not has_reported:
            report("Yosys is compiling itself. This takes a few minutes, and happens once.")
            has_reported = True
        time.sleep(_POLL_SECONDS)
    started, held_by_compiler = time.monotonic(), bytes_held(yosys) if has_reported else 0
    most = 0
    while process.poll() is None:
        if time.monotonic() - started > MOST_SECONDS:
            raise InputError(f"Yosys was stopped after {MOST_SECONDS} s; {ADVICE}")
        if (most := max(most, bytes_held(yosys))) - held_by_compiler > MOST_BYTES:
            raise InputError(f"Yosys was stopped at {MOST_BYTES >> 30} GB; {ADVICE}")
        time.sleep(_POLL_SECONDS)
    return most


def _environment() -> dict[str, str]:
    """Gives Yosys's variables. Under a cap on addresses it needs a build of its own."""
    variables = {"YOWASP_MOUNT": "/=."}
    if (cap := address_space_cap()) is not None and cap < _AMPLE_ADDRESS_SPACE:
        usual = os.environ.get("YOWASP_CACHE_DIR", platformdirs.user_cache_dir("YoWASP", False))
        variables |= {
            "YOWASP_CACHE_DIR": str(Path(usual, "capped").absolute()),
            "TILEWRIGHT_YOSYS_GROWTH": str(cap // 16),
            "MALLOC_ARENA_MAX": "1",
        }
    return variables


def _check_memory(status: int, log: str, most_held: int) -> None:
    cap = address_space_cap()
    # Its memory grows by being copied, so a third of the cap is near the end. Short of memory, it
    # may trip over a check of its own, which hides the cause.
    has_crashed = status != 0 and ("ERROR:" not in log or "ERROR: Assert" in log)
    if not (has_crashed and (is_about_memory(status, log) or (cap and 3 * most_held > cap))):
        return
    if _RUNNING in log:
        raise out_of_memory("Yosys", f"allow more, or {ADVICE}")
    if _PREPARING in log:
        advice = ", so run any design once with a cap of 4 GB" if cap else ""
        raise out_of_memory("compiling Yosys", f"that needs 2 GB and happens once{advice}")
    raise out_of_memory("Yosys", "allow more")


def run_yosys(script: str, space: Workspace, report: Callable[[str], None]) -> tuple[bool, str]:
    """Runs a script in the workspace alone, and returns whether it succeeded and what it said."""
    log, command = space.folder / "yosys.log", [sys.executable, "-P", str(_START), "-Q", "-T"]
    with (
        log.open("wb") as output,
        space.running(
            [*command, "-p", script], _environment(), cwd=space.folder, stdout=output
        ) as process,
    ):
        most_held = _watch(process, log, report)
    said = log.read_text("utf-8", "replace")
    _check_memory(process.returncode, said, most_held)
    return process.returncode == 0, said


def prepare_yosys(report: Callable[[str], None]) -> None:
    """Has Yosys compile itself if it has not yet, so that no one design is charged with that."""
    with workspace() as space:
        run_yosys("design -reset", space, report)
