"""Shows a session of the virtual board: in a window or the terminal, and as a report at the end."""

import contextlib
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

import typer

from tilewright.cli import output
from tilewright.cli.fpga.console import play_in_terminal, run_until_ended
from tilewright.core.errors import InputError, NoDisplayError
from tilewright.gateware.designs import Design
from tilewright.ui.board.blocks import BlocksSession
from tilewright.ui.board.session import BoardSession, Setup
from tilewright.ui.board.twenty48 import Twenty48Session
from tilewright.virtual.board import VirtualBoard
from tilewright.virtual.bridge import RxFeed, require_posix, serial_port
from tilewright.virtual.waveform import recording

_BLOCKS_KEYS = "Keys: arrows, Space, C, P, R  "


class Presentation(NamedTuple):
    terminal: bool
    pty: bool
    screenshot: Path | None
    vcd: Path | None
    as_json: bool


def _open_window(board: VirtualBoard, design: Design, port: tuple[str, RxFeed] | None) -> None:
    from tilewright.ui.board.window import board_window

    with board_window(board, design, port) as frames:
        for _ in frames:
            pass


def _serve_port(board: VirtualBoard, design: Design, stream: TextIO, as_json: bool) -> None:
    with serial_port(board) as (path, feed):
        if as_json:
            output.note(f"Serial port: {path}")
        else:
            print(f"Serial port: {path}", file=stream, flush=True)
        program = "picocom" if design.has_video else "tilewright fpga connect 2048 --port"
        output.note(f"Try: {program} {path}    Ctrl-C ends this.")
        try:
            _open_window(board, design, (path, feed))
        except NoDisplayError:
            for _ in run_until_ended(board, feed):
                pass


def _play(session: BoardSession, asked: Presentation, stream: TextIO) -> None:
    board, design, sent = session.board, session.design, bytearray()
    board.on_bytes.append(sent.extend)
    session.play_opening()
    board.on_bytes.remove(sent.extend)
    if asked.terminal:
        keys = _BLOCKS_KEYS if design.has_video and design.is_game else ""
        play_in_terminal(board, stream, bytes(sent), keys)
    elif asked.pty:
        _serve_port(board, design, stream, asked.as_json)
    elif session.setup.is_live:
        try:
            _open_window(board, design, None)
        except NoDisplayError as error:
            if not (asked.screenshot or asked.vcd or session.setup.player):
                others = "--terminal, --frames" if design.has_video else "--terminal"
                raise NoDisplayError(f"{error}; {others} and --keys need none") from error
            session.play_unwatched()
    else:
        session.play_unwatched()


@contextlib.contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """Whoever stops a board with `kill`, or by closing its terminal, still wants its files."""
    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP")):
            if number is not None and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _report(session: BoardSession, seconds: float, stream: TextIO, as_json: bool) -> None:
    for warning in session.warnings():
        output.note(warning)
    result = session.result()
    if as_json:
        output.write_json(stream, result | {"seconds": round(seconds, 6)})
    else:
        pins = f"Display: {result['display']}  LEDs: {result['leds']:08b}"
        lines = [*result["screen"].splitlines(), *session.picture_lines(), pins]
        print(*map(output.printable, lines), sep="\n", file=stream, flush=True)


def run_board(design: Design, setup: Setup, asked: Presentation, stream: TextIO) -> None:
    if asked.terminal:
        require_posix("--terminal")
        if sys.stdin is None:
            raise InputError("--terminal reads keys from standard input, which is closed")
    session = (BlocksSession if design.has_video else Twenty48Session)(design, setup)
    for notice in session.notices:
        output.note(notice)
    board, is_interrupted = session.board, False
    recorder = recording(board, asked.vcd) if asked.vcd else contextlib.nullcontext()
    with recorder, _ending_like_ctrl_c():
        start = time.perf_counter()
        try:
            _play(session, asked, stream)
        except KeyboardInterrupt:
            is_interrupted = True
        # What is reported is a whole screen and a steady display.
        board.settle()
        seconds = time.perf_counter() - start
    if asked.screenshot is not None:
        from tilewright.ui.board.view import save_screenshot

        save_screenshot(board, design, asked.screenshot)
    _report(session, seconds, stream, asked.as_json)
    if is_interrupted:
        raise typer.Exit(output.INTERRUPTED)
