"""Joins a virtual board's serial line to the user's own terminal."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator

from tilewright.app.board.game_session import GameSession
from tilewright.app.board.serial_bridge import RxFeed, require_posix
from tilewright.cli import output
from tilewright.cli.fpga.monitor_text import picture_text
from tilewright.core.errors import InputError
from tilewright.fpga.parts.lib.frame import Frame
from tilewright.fpga.virtual.board import VirtualBoard

_QUIET_MS = 5
_NO_CURSOR = "\x1b[?25l"
_OTHER_SCREEN, _BACK = "\x1b[?1049h\x1b[2J\x1b[H", "\x1b[m\x1b[?25h\x1b[?1049l"


def require_terminal() -> None:
    require_posix("--terminal")
    if sys.stdin is None:
        raise InputError("--terminal reads keys from standard input, which is closed")


@contextlib.contextmanager
def _keys_at_once(descriptor: int) -> Iterator[None]:
    """Turns off the echo and the wait for Enter. Ctrl-C still interrupts."""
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


def _bottom_line(board: VirtualBoard, keys: str) -> str:
    """Returns the escapes that show the lights, and leave the cursor where the design put it."""
    leds = f"{board.leds.levels:0{len(board.leds.pins)}b}".replace("0", ".").replace("1", "*")
    text = f"Display [{board.digits.text:>4}]  LEDs {leds}  {keys}Ctrl-C leaves"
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


def play_in_terminal(session: GameSession) -> None:
    """Plays until Ctrl-C or the end of the input. Into a pipe, nothing is drawn."""
    board, keys = session.board, session.terminal_hint if session.design.is_game else ""
    stream = output.stream

    def show(message: bytes) -> None:
        stream.buffer.write(message)
        stream.buffer.flush()

    with contextlib.ExitStack() as stack:
        if is_typed := sys.stdin.isatty():
            stack.enter_context(_keys_at_once(sys.stdin.fileno()))
        if is_live := stream.isatty():
            stack.callback(show, _BACK.encode())
            show(_OTHER_SCREEN.encode() + board.uart.received)
            board.uart.on_bytes.append(show)
            stack.callback(board.uart.on_bytes.remove, show)
            board.monitor.on_frame.append(print_frame := _frame_printer(show))
            stack.callback(board.monitor.on_frame.remove, print_frame)
        drawn = None
        for _ in RxFeed(board, sys.stdin.fileno()).run_until_ended():
            # A file of keys would outrun the design, and overflow its queue.
            if board.hand.unanswered and not is_typed:
                board.settle()
            # Between screens, so as not to land inside one of the design's escape sequences.
            is_quiet = board.uart.is_quiet_for(_QUIET_MS)
            state = (line := _bottom_line(board, keys), len(board.uart.received))
            if is_live and is_quiet and state != drawn:
                show(line.encode())
                drawn = state
