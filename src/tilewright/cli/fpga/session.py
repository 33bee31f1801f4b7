"""One run of the virtual board: power it up, let someone play, and report what its pins show."""

import contextlib
import random
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import typer

from tilewright.cli import output
from tilewright.cli.fpga.console import play_in_terminal, run_until_ended
from tilewright.core.errors import NoDisplayError
from tilewright.gateware.designs import GAME, Design, find_design
from tilewright.gateware.timing import DEFAULT_BAUD, NEXYS3_CLOCK_HZ, Timing, require_baud
from tilewright.gateware.twenty48.ports import switches_for
from tilewright.link.referee import keys_to_start
from tilewright.link.screen import read_screen
from tilewright.twenty48.rules import Rules
from tilewright.virtual.board import VirtualBoard
from tilewright.virtual.bridge import Inlet, require_posix, serial_port
from tilewright.virtual.waveform import recording

# A slow clock does the same work in fewer cycles, so that any computer keeps true time.
_CYCLES_A_BIT = 16
_LONGEST_HESITATION_CYCLES = 1 << 18


@dataclass(frozen=True, kw_only=True)
class Request:
    design: str | None
    clock_hz: int | None
    baud: int
    debounce_ms: float
    rules: Rules
    seed: int | None
    buttons: list[str] | None
    terminal: bool
    pty: bool
    screenshot: Path | None
    vcd: Path | None
    probes: list[str]
    as_json: bool


def _power_up(design: Design, request: Request) -> VirtualBoard:
    clock_hz = request.clock_hz
    if clock_hz is None:
        baud = require_baud(request.baud)
        slow = baud * max(_CYCLES_A_BIT, _CYCLES_A_BIT * DEFAULT_BAUD // baud)
        clock_hz = slow if design.takes("clock_hz") else NEXYS3_CLOCK_HZ
    timing = Timing(clock_hz=clock_hz, baud=request.baud, debounce_ms=request.debounce_ms)
    with design.blamed():
        board = VirtualBoard(design.build(timing), timing, request.probes)
    board.set_switches(switches_for(request.rules))
    return board


def _play_opening(board: VirtualBoard, design: Design, request: Request) -> None:
    if request.seed is not None:
        board.send(keys_to_start(request.seed))
        board.settle()
    elif request.buttons and design is GAME:
        # The game's first press only starts it, and its moment is the seed.
        board.run(random.randrange(_LONGEST_HESITATION_CYCLES))
        board.tap("btn_reset")
    for button in request.buttons or ():
        board.settle()
        board.tap(button)
    board.settle()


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
        output.note(f"Try: tilewright fpga connect 2048 --port {path}    Ctrl-C ends this.")
        try:
            _open_window(board, design, (path, inlet))
        except NoDisplayError:
            for _ in run_until_ended(board, inlet):
                pass


def _play(board: VirtualBoard, design: Design, request: Request, stream: TextIO) -> None:
    sent = bytearray()
    board.on_bytes.append(sent.extend)
    _play_opening(board, design, request)
    board.on_bytes.remove(sent.extend)
    if request.terminal:
        play_in_terminal(board, stream, bytes(sent))
    elif request.pty:
        _serve_port(board, design, stream, request.as_json)
    elif request.buttons is None and not request.as_json:
        try:
            _open_window(board, design, None)
        except NoDisplayError as error:
            if request.screenshot is None and request.vcd is None:
                raise NoDisplayError(f"{error}; --terminal and --keys need none") from error


@contextlib.contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """Whoever stops a board with `kill`, or by closing its terminal, still wants its files."""
    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP")):
            if number is not None and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _report(board: VirtualBoard, seconds: float, stream: TextIO, as_json: bool) -> None:
    screen, display = board.terminal.text, board.display.text(board.cycle)
    if broken := board.listener.broken_frames:
        output.note(
            f"{broken:,} frames on tx had no stop bit. The board listens at {board.timing.baud} "
            f"baud, with a clock of {board.timing.clock_hz} Hz."
        )
    if as_json:
        shown = read_screen(screen)
        result = {
            "board": shown and shown.board.rows,
            "screen": screen,
            "display": display,
            "leds": board.leds,
            "seed": shown and shown.seed,
            "status": shown and shown.status,
            "cycles": board.cycle,
            "seconds": round(seconds, 6),
        }
        output.write_json(stream, result)
    else:
        lines = [*screen.split("\n"), f"Display: {display}  LEDs: {board.leds:08b}"]
        print(*map(output.printable, lines[not screen :]), sep="\n", file=stream)


def run_board(request: Request) -> None:
    if request.terminal:
        require_posix("--terminal")
    is_interrupted = False
    with output.results() as stream:
        design = find_design(request.design)
        board = _power_up(design, request)
        recorder = recording(board, request.vcd) if request.vcd else contextlib.nullcontext()
        with recorder, _ending_like_ctrl_c():
            start = time.perf_counter()
            try:
                _play(board, design, request, stream)
            except KeyboardInterrupt:
                is_interrupted = True
            # What is reported is a whole screen and a steady display.
            board.settle()
            seconds = time.perf_counter() - start
        if request.screenshot is not None:
            from tilewright.ui.board.view import save_screenshot

            save_screenshot(board, design, request.screenshot)
        _report(board, seconds, stream, request.as_json)
    if is_interrupted:
        raise typer.Exit(output.INTERRUPTED)
