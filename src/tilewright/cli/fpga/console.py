"""The user's own terminal as a virtual board's."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from typing import TextIO

from tilewright.cli.fpga.monitor_text import picture_text
from tilewright.core.errors import InputError
from tilewright.fpga.virtual.bridge import RxFeed, require_posix
from tilewright.fpga.virtual.frame import Frame
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.fpga.virtual.pace import Pacer
from tilewright.gateware.pinout import LEDS

_POLL_SECONDS = 0.004
_WORK_SECONDS = 0.02
_QUIET_MS = 5
_NO_CURSOR = "\x1b[?25l"
_OTHER_SCREEN, _BACK = "\x1b[?1049h\x1b[2J\x1b[H", "\x1b[m\x1b[?25h\x1b[?1049l"


def require_terminal() -> None:
    require_posix("--terminal")
    if sys.stdin is None:
        raise InputError("--terminal reads keys from standard input, which is closed")


def run_until_ended(board: GameBoard, feed: RxFeed) -> Iterator[None]:
    """Keeps true time, and yields every few milliseconds."""
    pacer = Pacer(board)
    while not feed.has_ended:
        feed.poll(_POLL_SECONDS if pacer.is_in_step else 0)
        pacer.catch_up(_WORK_SECONDS)
        yield
    board.settle()


@contextlib.contextmanager
def _keys_at_once(descriptor: int) -> Iterator[None]:
    """No echo, and no waiting for Enter. Ctrl-C still interrupts."""
    import termios
    import tty

    before = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor)
        # Ctrl-Z would leave the shell on the board's screen.
        *modes, characters = termios.tcgetattr(descriptor)
        characters[termios.VSUSP] = os.fpathconf(descriptor, "PC_VDISABLE")
        termios.tcsetattr(descriptor, termios.TCSANOW, [*modes, characters])
        yield
    finally:
        termios.tcsetattr(descriptor, termios.TCSAFLUSH, before)


def _bottom_line(board: GameBoard, keys: str) -> str:
    """It leaves the cursor where the design put it."""
    leds = "".join(".*"[board.leds >> number & 1] for number in reversed(range(LEDS)))
    text = f"Display [{board.display.text(board.cycle):>4}]  LEDs {leds}  {keys}Ctrl-C leaves"
    columns, lines = shutil.get_terminal_size()
    return f"\x1b7\x1b[{lines};1H\x1b[m{text[: columns - 1]}\x1b[K\x1b8"


def _frame_printer(show: Callable[[bytes], None]) -> Callable[[Frame], None]:
    last = None

    def show_if_new(frame: Frame) -> None:
        nonlocal last
        if frame is not last:
            last = frame
            show(f"{_NO_CURSOR}{picture_text(frame.picture)}".encode())

    return show_if_new


def play_in_terminal(board: GameBoard, stream: TextIO, sent_so_far: bytes, keys: str) -> None:
    """Until Ctrl-C or the end of the input. Into a pipe, nothing is drawn."""

    def show(message: bytes) -> None:
        stream.buffer.write(message)
        stream.buffer.flush()

    with contextlib.ExitStack() as stack:
        if is_typed := sys.stdin.isatty():
            stack.enter_context(_keys_at_once(sys.stdin.fileno()))
        if is_live := stream.isatty():
            stack.callback(show, _BACK.encode())
            show(_OTHER_SCREEN.encode() + sent_so_far)
            board.on_bytes.append(show)
            stack.callback(board.on_bytes.remove, show)
            board.monitor.on_frame.append(print_frame := _frame_printer(show))
            stack.callback(board.monitor.on_frame.remove, print_frame)
        drawn = None
        for _ in run_until_ended(board, RxFeed(board, sys.stdin.fileno())):
            # A file of keys would outrun the design, and overflow its queue.
            if board.unanswered and not is_typed:
                board.settle()
            # Between screens, so as not to land inside one of the design's escape sequences.
            is_quiet = board.cycle - board.listener.last_edge > board.ticks_in(_QUIET_MS)
            state = (line := _bottom_line(board, keys), board.terminal.bytes_received)
            if is_live and is_quiet and state != drawn:
                show(line.encode())
                drawn = state
