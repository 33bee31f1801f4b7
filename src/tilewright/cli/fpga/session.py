"""Shows a session of the virtual board: in a window or the terminal, and as a report at the end."""

import contextlib
import time
from pathlib import Path
from typing import NamedTuple, TextIO

import typer

from tilewright.cli import output
from tilewright.cli.fpga.console import play_in_terminal, run_until_ended
from tilewright.cli.fpga.ending import ending_like_ctrl_c, print_pins
from tilewright.core.errors import FailedCheckError, NoDisplayError
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.bridge import RxFeed, serial_port
from tilewright.fpga.virtual.waveform import recording
from tilewright.gateware.pinout import LEDS
from tilewright.ui.board.legend import Legend
from tilewright.ui.board.session import BoardSession


class Presentation(NamedTuple):
    terminal: bool
    pty: bool
    screenshot: Path | None
    vcd: Path | None
    as_json: bool


def _open_window(board: VirtualBoard, legend: Legend, feed: RxFeed | None = None) -> None:
    from tilewright.ui.board.window import board_window

    with board_window(board, legend, feed) as (_screen, frames):
        for _ in frames:
            pass


def _serve_port(session: BoardSession, stream: TextIO, as_json: bool) -> None:
    with serial_port(session.board) as (path, feed):
        if as_json:
            output.note(f"Serial port: {path}")
        else:
            print(f"Serial port: {path}", file=stream, flush=True)
        output.note(f"Try: {session.serial_program} {path}    Ctrl-C ends this.")
        try:
            _open_window(session.board, session.legend._replace(hint=path), feed)
        except NoDisplayError:
            for _ in run_until_ended(session.board, feed):
                pass


def _play(session: BoardSession, asked: Presentation, stream: TextIO) -> bool:
    """False if frames were waited for in vain."""
    board, sent = session.board, bytearray()
    board.on_bytes.append(sent.extend)
    session.play_opening()
    board.on_bytes.remove(sent.extend)
    if asked.terminal:
        keys = session.terminal_hint if session.design.is_game else ""
        play_in_terminal(board, stream, bytes(sent), keys)
    elif asked.pty:
        _serve_port(session, stream, asked.as_json)
    elif session.setup.is_live:
        try:
            _open_window(board, session.legend)
        except NoDisplayError as error:
            if not (asked.screenshot or asked.vcd or session.setup.player):
                raise NoDisplayError(f"{error}; {session.windowless_flags} need none") from error
            return session.play_unwatched()
    else:
        return session.play_unwatched()
    return True


def _save_screenshot(session: BoardSession, path: Path) -> None:
    """Of a monitor's picture alone, if there is one."""
    from tilewright.ui.board import view

    if frame := session.board.monitor.frame:
        view.save_frame(frame, path)
    else:
        view.save_screenshot(session.board, session.legend, path)


def run_board(session: BoardSession, asked: Presentation, stream: TextIO) -> None:
    for notice in session.notices:
        output.note(notice)
    board, has_frames, is_interrupted = session.board, True, False
    vcd = recording(board, board.recorded, asked.vcd) if asked.vcd else contextlib.nullcontext()
    with vcd, ending_like_ctrl_c():
        start = time.perf_counter()
        try:
            has_frames = _play(session, asked, stream)
        except KeyboardInterrupt:
            is_interrupted = True
        # What is reported is a whole screen and a steady display.
        board.settle()
        seconds = time.perf_counter() - start
    if asked.screenshot is not None:
        _save_screenshot(session, asked.screenshot)
    for warning in session.warnings() if has_frames else board.faults():
        output.note(warning)
    if asked.as_json:
        output.write_json(stream, session.result() | {"seconds": round(seconds, 6)})
    else:
        print_pins(stream, session.result(), session.picture_lines(), LEDS)
    if is_interrupted:
        raise typer.Exit(output.INTERRUPTED)
    if not has_frames:
        raise FailedCheckError(board.why_no_picture())
