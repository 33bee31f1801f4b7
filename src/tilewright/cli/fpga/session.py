"""Shows a session of `fpga sim` or `fpga run`, and saves and prints what it leaves."""

import contextlib
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

import typer

from tilewright.app.board.desk import Desk
from tilewright.app.board.session import BoardSession
from tilewright.cli import output
from tilewright.cli.terminal import progress_bar
from tilewright.core.errors import FailedCheckError, NoDisplayError
from tilewright.render.text import printable


@contextlib.contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """Treats `kill` and a closed terminal like Ctrl-C, since their user still wants the files."""
    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP")):
            if number is not None and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def open_window(desk: Desk) -> None:
    from tilewright.ui.board.window import board_window

    with board_window(desk) as (_screen, frames):
        for _ in frames:
            pass
    desk.tidy_up()


def play(session: BoardSession, desk: Desk | None, *, can_do_without: bool) -> None:
    """Plays in a window if there is a desk and a display, and else unwatched."""
    if desk is not None:
        try:
            open_window(desk)
            return
        except NoDisplayError as error:
            if not can_do_without:
                raise NoDisplayError(f"{error}; {session.windowless_flags} need none") from error
    with progress_bar("Running", 1) as show_progress:
        session.play_unwatched(show_progress)


def save_pictures(session: BoardSession, *, whole: Path | None, frame: Path | None) -> None:
    """Saves a picture of the whole desk, and the monitor's own if it has one."""
    if whole or frame:
        from tilewright.ui.board import view

        if whole:
            view.save_screenshot(session.board, session.legend, whole)
        if frame and session.board.monitor.frame:
            view.save_frame(session.board.monitor.frame, frame)


def run_session(
    session: BoardSession,
    show: Callable[[], None],
    save: Callable[[], None],
    stream: TextIO,
    *,
    as_json: bool,
) -> None:
    """Calls `show` to play the session, and `save` after it, even if it is interrupted."""
    is_interrupted = False
    with contextlib.closing(session), _ending_like_ctrl_c():
        try:
            session.begin()
            show()
        except KeyboardInterrupt:
            is_interrupted = True
        session.finish()
    save()
    for warning in session.warnings():
        output.note(f"Warning: {warning}")
    if as_json:
        output.write_json(stream, session.result())
    else:
        print(*map(printable, session.summary()), sep="\n", file=stream, flush=True)
    if is_interrupted:
        raise typer.Exit(output.INTERRUPTED)
    if failure := session.failure():
        raise FailedCheckError(failure)
