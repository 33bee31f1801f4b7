"""What this machine has room for, so that work which cannot fit is refused before it starts."""

import contextlib
import os
from pathlib import Path

from tilewright.core.errors import InputError

MAX_JOBS = 256

# A container's limit, which psutil does not see.
_GROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_JOBS)


def available_memory() -> int:
    # Imported here, so that a command which only counts cores starts sooner.
    import psutil

    process = psutil.Process()
    used, room = process.memory_info(), [psutil.virtual_memory().available]
    for path in _GROUP_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            room.append(int(Path(path).read_text()) - used.rss)
    if hasattr(psutil, "RLIMIT_AS") and (most := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(most - used.vms)
    return max(0, min(room))


def require_memory(work: str, size: int) -> None:
    if size > (available := available_memory()):
        raise InputError(
            f"{work} needs {size / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free"
        )
