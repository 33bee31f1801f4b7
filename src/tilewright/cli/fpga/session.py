"""Shows a session of `fpga sim` or `fpga run`, and saves and prints what it leaves."""

import contextlib
import signal
from collections.abc import Callable, Iterator
from pathlib import Path

import typer

from tilewright.app.board.desk import Desk
from tilewright.app.board.serial_bridge import RxFeed, serial_port
from tilewright.app.board.session import BoardSession
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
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
    with output.progress_bar("Running", 1) as show_progress:
        session.play_unwatched(show_progress)


def serve_port(
    session: BoardSession, make_desk: Callable[[RxFeed], Desk] | None, *, as_json: bool
) -> None:
    """Offers the serial line as a port, with a window if there is a desk and a display."""
    with serial_port(session.board) as (path, feed):
        (output.note if as_json else output.show)(f"Serial port: {path}")
        output.note(f"Try: {session.serial_program} {path}    Ctrl-C ends this.")
        if make_desk:
            desk = make_desk(feed)
            desk.port_name = path
            with contextlib.suppress(NoDisplayError):
                return open_window(desk)
        for _ in feed.run_until_ended():
            if session.has_run_its_length():
                break
    return None


def _save_pictures(session: BoardSession, whole: Path | None, frame: Path | None) -> None:
    """Saves a picture of the whole desk, and the monitor's own, which wins if they are one file."""
    if whole or frame:
        from tilewright.ui.board import view

        if frame and session.board.monitor.frame:
            view.save_frame(session.board.monitor.frame, frame)
        if whole and not (whole == frame and session.board.monitor.frame):
            view.save_screenshot(session.board, session.legend, whole)


def run_session(session: BoardSession, options: BoardOptions, show: Callable[[], None]) -> None:
    """Calls `show` to play the session, and saves and reports it even if that is interrupted."""
    is_interrupted = False
    with contextlib.closing(session), _ending_like_ctrl_c():
        try:
            session.begin()
            show()
        except KeyboardInterrupt:
            is_interrupted = True
        session.finish()
    _save_pictures(session, options.screenshot, options.frame)
    for warning in session.warnings():
        output.note(f"Warning: {warning}")
    if options.as_json:
        output.show_json(session.result())
    else:
        output.show(*map(printable, session.summary()))
    if is_interrupted:
        raise typer.Exit(output.INTERRUPTED)
    if failure := session.failure():
        raise FailedCheckError(failure)
