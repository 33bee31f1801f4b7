"""Shows a Verilog project on the virtual board: in a window, and as a report at the end."""

import contextlib
import time
from pathlib import Path
from typing import NamedTuple, TextIO

import typer

from tilewright.cli import output
from tilewright.cli.fpga.ending import ending_like_ctrl_c, print_pins
from tilewright.cli.terminal import progress_bar
from tilewright.core.errors import FailedCheckError, NoDisplayError
from tilewright.fpga.project.discovery import Project
from tilewright.ui.board.project import ProjectSession, ProjectSetup

_MS_TO_LOCK = 100


class Presentation(NamedTuple):
    wants_window: bool
    screenshot: Path | None
    frame: Path | None
    as_json: bool


def _play(session: ProjectSession, asked: Presentation) -> bool:
    """False if frames were waited for in vain."""
    if asked.wants_window:
        from tilewright.ui.board.rebuilding import play_in_window

        try:
            play_in_window(session)
            return True
        except NoDisplayError as error:
            if not (asked.screenshot or asked.frame or session.setup.vcd):
                raise NoDisplayError(f"{error}; --frames and --time need none") from error
    with progress_bar("Running", 1) as show_progress:
        return session.play_unwatched(show_progress)


def _save_pictures(session: ProjectSession, asked: Presentation) -> None:
    from tilewright.ui.board import view

    if asked.screenshot:
        view.save_screenshot(session.board, session.legend, asked.screenshot)
    if asked.frame and session.board.monitor.frame:
        view.save_frame(session.board.monitor.frame, asked.frame)


def _report(session: ProjectSession, seconds: float, stream: TextIO, as_json: bool) -> None:
    result = session.result()
    if as_json:
        output.write_json(stream, result | {"seconds": round(seconds, 6)})
        return
    figures = [f"Time: {result['board_seconds']:.6g} s", f"Frames: {result['frames']}"]
    if mode := result["mode"]:
        figures.append("Mode: {width}x{height}, {hz:.1f} Hz".format(**mode))
    print_pins(stream, result, ["  ".join(figures)], len(session.board.labels("leds")))


def run_project(project: Project, setup: ProjectSetup, asked: Presentation, stream: TextIO) -> None:
    has_frames, is_interrupted = True, False
    with contextlib.closing(ProjectSession(project, setup, output.note)) as session:
        start = time.perf_counter()
        try:
            with ending_like_ctrl_c():
                has_frames = _play(session, asked)
        except KeyboardInterrupt:
            is_interrupted = True
        seconds = time.perf_counter() - start
    if asked.screenshot or asked.frame:
        _save_pictures(session, asked)
    board = session.board
    has_failed = not has_frames or (asked.frame is not None and board.monitor.frame is None)
    is_too_soon = board.monitor.frame is None and board.now < board.ticks_in(_MS_TO_LOCK)
    for fault in board.faults() + ([] if has_failed or is_too_soon else board.picture_faults()):
        output.note(f"Warning: {fault}")
    _report(session, seconds, stream, asked.as_json)
    if is_interrupted:
        raise typer.Exit(output.INTERRUPTED)
    if has_failed:
        hint = session.legend.hint and f" ({session.legend.hint})"
        raise FailedCheckError(board.why_no_picture() + hint)
