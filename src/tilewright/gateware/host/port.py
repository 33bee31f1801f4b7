"""A serial port that answers each key with a screen."""

import contextlib
import errno
import os
import re
import time
from collections.abc import Iterator

import serial

from tilewright.core.errors import PortError, one_of, quoted
from tilewright.gateware.host.screen import Shown, read_screen

_SCREEN_START, _SCREEN_END = b"\x1b[?25l\x1b[H", b"\x1b[J\x1b[?25h"
_STYLING = re.compile(rb"\x1b\[[0-9;]*[mK]|\r")
_LONGEST_SCREEN_BYTES = 2048
# It ends any escape sequence that the board has half received, and means nothing itself.
_CANCEL = b"\x18"
_QUIET_SECONDS = 0.2
_SILENT_SECONDS = 3.0
_LONGEST_DRAIN_SECONDS = 5.0
# On Windows, pyserial keeps only the repr of the system's error, whose words are translated.
# It ends in the number: here, access denied or a sharing violation.
_WINDOWS_BUSY = re.compile(r", None, (5|32)\)$")


def _is_busy(error: Exception) -> bool:
    """Tells whether another program has locked the port, or has opened it exclusively."""
    is_taken = getattr(error, "errno", None) in (errno.EWOULDBLOCK, errno.EBUSY)
    return is_taken or bool(_WINDOWS_BUSY.search(str(error)))


def _reason(error: Exception) -> str:
    number = getattr(error, "errno", None)
    return os.strerror(number) if number else str(error)


def _open(name: str, baud: int) -> serial.Serial:
    try:
        return serial.Serial(
            name, baud, timeout=_QUIET_SECONDS, write_timeout=_SILENT_SECONDS, exclusive=True
        )
    except (OSError, ValueError, OverflowError) as error:
        if _is_busy(error):
            raise PortError(f"cannot open {name}: another program is using it") from error
        if "configure" in str(error):
            raise PortError(f"{name} is not a serial port") from error
        # Imported here because it loads system libraries that only this message needs.
        from serial.tools import list_ports

        found = [port.device for port in list_ports.comports() if port.device != name]
        others = f"; try {one_of(found)}" if found else ""
        raise PortError(f"cannot open {name}: {_reason(error)}{others}") from error


class ScreenPort:
    def __init__(self, name: str, baud: int) -> None:
        self._name, self._baud = name, baud
        self._serial = _open(name, baud)
        self._unread = b""

    def close(self) -> None:
        self._serial.close()

    @contextlib.contextmanager
    def _plugged_in(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PortError(f"{self._name} was unplugged or closed") from error

    def _read(self) -> bytes:
        return self._serial.read(max(1, self._serial.in_waiting))

    def _garbled(self, received: bytes) -> PortError:
        return PortError(
            f"{self._name} is garbled: it sent {quoted(received)}, which is not a screen of the "
            f"game. Is the game on the board, and built for {self._baud} baud?"
        )

    def synchronise(self) -> None:
        """Discards what the board is still sending, such as the answers to a person's keys."""
        deadline = time.monotonic() + _LONGEST_DRAIN_SECONDS
        with self._plugged_in():
            self._serial.write(_CANCEL)
            while stale := self._read():
                if time.monotonic() > deadline:
                    raise self._garbled(stale)

    def ask(self, key: bytes) -> Shown:
        with self._plugged_in():
            self._serial.write(key)
            last_heard = time.monotonic()
            while _SCREEN_END not in self._unread:
                if received := self._read():
                    self._unread += received
                    last_heard = time.monotonic()
                is_silent = time.monotonic() - last_heard > _SILENT_SECONDS
                if is_silent and not self._unread:
                    raise PortError(
                        f"{self._name} is silent: no answer in {_SILENT_SECONDS:g} s. "
                        "Is the board on, with the game in it, and is this its port?"
                    )
                is_astray = not _SCREEN_START.startswith(self._unread[: len(_SCREEN_START)])
                if is_silent or is_astray or len(self._unread) > _LONGEST_SCREEN_BYTES:
                    raise self._garbled(self._unread)
        screen, _, self._unread = self._unread.partition(_SCREEN_END)
        text = _STYLING.sub(b"", screen.removeprefix(_SCREEN_START))
        shown = read_screen(text.decode()) if text.isascii() else None
        if shown is None:
            raise self._garbled(text)
        return shown
