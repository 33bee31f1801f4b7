"""A program with all that it starts, as one thing to suspend, resume and end.

It is deaf to our Ctrl-C, and it ends with us however we end. POSIX has process groups for this,
and Windows has jobs.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from typing import Any

import psutil

from tilewright.core.janitor import family_of

_PIPES: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

if sys.platform == "win32":
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = ctypes.c_void_p
    _CREATE_SUSPENDED = 0x4
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in which the flags are the fifth word.
    _Limits = ctypes.c_uint32 * 36

    class ProcessGroup:
        """A job, which Windows ends when our handle to it closes."""

        def __init__(self, words: list[str]) -> None:
            # It must be in the job before it can start a child.
            flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self.leader = subprocess.Popen(words, creationflags=flags, **_PIPES)
            self._job = job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
            limits = _Limits(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
            _kernel.AssignProcessToJobObject(job, ctypes.c_void_p(vars(self.leader)["_handle"]))
            self._root = psutil.Process(self.leader.pid)
            self._suspended = [self._root]
            self.resume()

        def suspend(self) -> None:
            for each in set(family_of(self._root)) - set(self._suspended):
                with contextlib.suppress(psutil.Error):
                    each.suspend()
                    self._suspended.append(each)

        def resume(self) -> None:
            while self._suspended:
                with contextlib.suppress(psutil.Error):
                    self._suspended.pop().resume()

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def close(self) -> None:
            job, self._job = self._job, ctypes.c_void_p()
            _kernel.CloseHandle(job)

else:
    # It waits for the end of its input, which comes however our process ends.
    _GUARD = "import os, sys; sys.stdin.read(); os.killpg(int(sys.argv[1]), 9)"

    class ProcessGroup:
        """A session of its own, with a guard that kills it when we have gone."""

        def __init__(self, words: list[str]) -> None:
            self.leader = subprocess.Popen(words, start_new_session=True, **_PIPES)
            self._guard = subprocess.Popen(
                [sys.executable, "-IS", "-c", _GUARD, str(self.leader.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

        def _send(self, number: int) -> None:
            with contextlib.suppress(OSError):
                os.killpg(self.leader.pid, number)

        def suspend(self) -> None:
            self._send(signal.SIGSTOP)

        def resume(self) -> None:
            self._send(signal.SIGCONT)

        def kill(self) -> None:
            self._send(signal.SIGKILL)

        def close(self) -> None:
            self._guard.communicate()
