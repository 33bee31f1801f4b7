"""Ctrl-C for work that has nothing to save, and may be deep in a compiler or on other threads."""

import contextlib
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator

from tilewright.cli import output

_SECONDS_TO_UNWIND = 0.25
_STANDARD_ERROR = 2
# What a progress bar would have done: it clears its line, and shows the cursor again.
_TIDY_TERMINAL = b"\r\x1b[2K\x1b[?25h"


def _exit_after_interrupt(signals: socket.socket, pressed: threading.Event) -> None:
    with signals:
        while numbers := signals.recv(64):
            if signal.SIGINT in numbers:
                pressed.set()
                time.sleep(_SECONDS_TO_UNWIND)
                if os.isatty(_STANDARD_ERROR):
                    os.write(_STANDARD_ERROR, _TIDY_TERMINAL)
                os._exit(output.INTERRUPTED)


@contextlib.contextmanager
def abandoned_on_interrupt() -> Iterator[None]:
    """After Ctrl-C in here the process has a moment to unwind, and then ends whatever it is doing.

    Python's handler must wait for the main thread, but its wake-up socket is written to at once.
    """
    (ours, theirs), pressed = socket.socketpair(), threading.Event()
    threading.Thread(target=_exit_after_interrupt, args=(theirs, pressed), daemon=True).start()
    with ours:
        ours.setblocking(False)
        before = signal.set_wakeup_fd(ours.fileno())
        try:
            yield
        except Exception as error:
            # An extension module whose import is interrupted raises an error of its own.
            if pressed.is_set():
                raise KeyboardInterrupt from error
            raise
        finally:
            signal.set_wakeup_fd(before)
