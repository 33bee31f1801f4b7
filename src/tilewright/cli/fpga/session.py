"""One run of the virtual board: power it up, let someone play, and report what its pins show."""

import contextlib
import signal
import time
from collections.abc import Iterator
from typing import TextIO

import typer

from tilewright.cli import output
from tilewright.cli.fpga.console import play_in_terminal, run_until_ended
from tilewright.cli.fpga.request import Request, Run
from tilewright.cli.fpga.run_2048 import Twenty48Run
from tilewright.cli.fpga.run_blocks import BlocksRun
from tilewright.core.errors import NoDisplayError
from tilewright.gateware.designs import Design, find_design
from tilewright.virtual.board import VirtualBoard
from tilewright.virtual.bridge import Inlet, require_posix, serial_port
from tilewright.virtual.waveform import recording


def _open_window(board: VirtualBoard, design: Design, port: tuple[str, Inlet] | None) -> None:
    from tilewright.ui.board.window import board_window

    with board_window(board, design, port) as frames:
        for _ in frames:
            pass


def _serve_port(board: VirtualBoard, design: Design, stream: TextIO, as_json: bool) -> None:
    with serial_port(board) as (path, inlet):
        if as_json:
            output.note(f"Serial port: {path}")
        else:
            print(f"Serial port: {path}", file=stream, flush=True)
        program = "picocom" if design.has_video else "tilewright fpga connect 2048 --port"
        output.note(f"Try: {program} {path}    Ctrl-C ends this.")
        try:
            _open_window(board, design, (path, inlet))
        except NoDisplayError:
            for _ in run_until_ended(board, inlet):
                pass


def _play(run: Run, design: Design, request: Request, stream: TextIO) -> None:
    board, sent = run.board, bytearray()
    board.on_bytes.append(sent.extend)
    run.play_opening()
    board.on_bytes.remove(sent.extend)
    if request.terminal:
        keys = "Keys: arrows, Space, C, P, R  " * (design.has_video and design.is_game)
        play_in_terminal(board, stream, bytes(sent), keys)
    elif request.pty:
        _serve_port(board, design, stream, request.as_json)
    elif request.wants_window:
        try:
            _open_window(board, design, None)
        except NoDisplayError as error:
            if not (request.screenshot or request.vcd or request.player):
                others = "--terminal, --frames" if design.has_video else "--terminal"
                raise NoDisplayError(f"{error}; {others} and --keys need none") from error
            run.play_unwatched()
    else:
        run.play_unwatched()


@contextlib.contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """Whoever stops a board with `kill`, or by closing its terminal, still wants its files."""
    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP")):
            if number is not None and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _report(run: Run, seconds: float, stream: TextIO, as_json: bool) -> None:
    board = run.board
    screen, display = board.terminal.text, board.display.text(board.cycle)
    if broken := board.listener.broken_frames:
        output.note(
            f"{broken:,} frames on tx had no stop bit. The board listens at {board.timing.baud} "
            f"baud, with a clock of {board.timing.clock_hz} Hz."
        )
    for warning in run.warnings():
        output.note(warning)
    if as_json:
        pins = {"screen": screen, "display": display, "leds": board.leds, "cycles": board.cycle}
        output.write_json(stream, run.result() | pins | {"seconds": round(seconds, 6)})
    else:
        lines = [*screen.splitlines(), *run.lines(), f"Display: {display}  LEDs: {board.leds:08b}"]
        print(*map(output.printable, lines), sep="\n", file=stream)


def run_board(request: Request) -> None:
    if request.terminal:
        require_posix("--terminal")
    is_interrupted = False
    with output.results() as stream:
        design = find_design(request.game, request.design, has_sram=request.has_sram)
        run = (BlocksRun if design.has_video else Twenty48Run)(design, request)
        board = run.board
        recorder = recording(board, request.vcd) if request.vcd else contextlib.nullcontext()
        with recorder, _ending_like_ctrl_c():
            start = time.perf_counter()
            try:
                _play(run, design, request, stream)
            except KeyboardInterrupt:
                is_interrupted = True
            # What is reported is a whole screen and a steady display.
            board.settle()
            seconds = time.perf_counter() - start
        if request.screenshot is not None:
            from tilewright.ui.board.view import save_screenshot

            save_screenshot(board, design, request.screenshot)
        _report(run, seconds, stream, request.as_json)
    if is_interrupted:
        raise typer.Exit(output.INTERRUPTED)
