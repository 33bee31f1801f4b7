"""A virtual board's serial line, joined to files of the operating system."""

import contextlib
import os
import select
import sys
from collections.abc import Iterator

from tilewright.app.board.pace import Pacer
from tilewright.core.errors import InputError
from tilewright.fpga.virtual.board import VirtualBoard

_BYTES_A_READ = 128
_MOST_BACKLOG_MS = 50
_POLL_SECONDS = 0.004
_WORK_SECONDS = 0.02


def require_posix(flag: str) -> None:
    if sys.platform == "win32":
        raise InputError(f"{flag} needs Linux, macOS or WSL")


class RxFeed:
    """Passes what a file has to give to the RX pin, no faster than the line can take it."""

    def __init__(self, board: VirtualBoard, descriptor: int) -> None:
        self._descriptor, self.has_ended = descriptor, False
        self.plug_into(board)

    def plug_into(self, board: VirtualBoard) -> None:
        self._board = board

    def poll(self, seconds: float = 0) -> None:
        """Waits no longer than `seconds` for something to read."""
        board = self._board
        has_room = board.hand.backlog < board.ticks_in(_MOST_BACKLOG_MS) and not self.has_ended
        if select.select([self._descriptor] if has_room else [], [], [], seconds)[0]:
            with contextlib.suppress(BlockingIOError):
                message = os.read(self._descriptor, _BYTES_A_READ)
                self.has_ended = not message
                board.uart.send(message)

    def run_until_ended(self) -> Iterator[None]:
        """Runs the board in true time until the file ends, and yields every few milliseconds."""
        pacer = Pacer(self._board)
        while not self.has_ended:
            self.poll(_POLL_SECONDS if pacer.is_in_step else 0)
            pacer.catch_up(_WORK_SECONDS)
            yield


class SerialPort(RxFeed):
    """The near end of a pseudo-terminal, which also takes what the design sends."""

    is_open = True

    def plug_into(self, board: VirtualBoard) -> None:
        super().plug_into(board)
        board.uart.on_bytes.append(self._transmit)

    def _transmit(self, message: bytes) -> None:
        # As on a real line, what nobody reads is lost.
        with contextlib.suppress(BlockingIOError):
            if self.is_open:
                os.write(self._descriptor, message)


@contextlib.contextmanager
def serial_port(board: VirtualBoard) -> Iterator[tuple[str, RxFeed]]:
    """Gives the path of a new pseudo-terminal, and the feed to poll. Programs may come and go."""
    require_posix("--pty")
    import tty

    near, far = os.openpty()
    port = SerialPort(board, near)
    try:
        tty.setraw(far)
        os.set_blocking(near, False)
        yield os.ttyname(far), port
    finally:
        port.is_open = False
        os.close(near)
        os.close(far)
