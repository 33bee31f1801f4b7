"""What this machine has room for, so that work which cannot fit is refused before it starts."""

import contextlib
import os
import re
from pathlib import Path

from tilewright.core.errors import InputError, require_int

MAX_JOBS = 256

# A container's limit, which psutil does not see.
_GROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_NO_MEMORY = re.compile(
    r"Cannot allocate memory|memory allocation of|bad_alloc|MemoryError|out of memory"
    r"|failed to map segment|can't start new thread"
)
# The status of a program that got SIGKILL, which is how Linux ends one that takes too much.
_KILLED = -9


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_JOBS)


def require_jobs(jobs: int | None) -> int:
    """Returns how many cores to use, which is all of them if none is given."""
    return available_cores() if jobs is None else require_int("jobs", jobs, 1, MAX_JOBS)


def address_space_cap() -> int | None:
    """Gives the bytes that `ulimit -v` allows each process, if it is set."""
    # Imported here, so that a command which only counts cores starts sooner.
    import psutil

    most = psutil.Process().rlimit(psutil.RLIMIT_AS)[0] if hasattr(psutil, "RLIMIT_AS") else 0
    return most if most > 0 else None


def available_memory() -> int:
    import psutil

    used, room = psutil.Process().memory_info(), [psutil.virtual_memory().available]
    for path in _GROUP_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            room.append(int(Path(path).read_text()) - used.rss)
    if most := address_space_cap():
        room.append(most - used.vms)
    return max(0, min(room))


def require_memory(work: str, size: int) -> None:
    if size > (available := available_memory()):
        raise InputError(
            f"{work} needs {size / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free"
        )


def is_about_memory(status: int, output: str) -> bool:
    """Tells whether a tool that ended so failed for want of memory."""
    return status == _KILLED or (status != 0 and bool(_NO_MEMORY.search(output)))


def out_of_memory(work: str, advice: str) -> InputError:
    """Makes the error for work that got no more memory, naming the cap if there is one."""
    cap = address_space_cap()
    cause = f"under the cap of {cap / 1e9:.1f} GB (ulimit -v)" if cap else "or was killed"
    return InputError(f"{work} ran out of memory {cause}; {advice}")
