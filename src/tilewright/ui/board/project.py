"""A student's Verilog on a virtual board, from its folder to what its pins show. No window."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tilewright.core.errors import InputError, require_int, require_number
from tilewright.core.outputs import check_outputs
from tilewright.fpga.project.discovery import Project, find_project
from tilewright.fpga.verilog.netlist import OUT_OF_ORDER
from tilewright.fpga.virtual.board import MOST_FRAMES, VirtualBoard
from tilewright.fpga.virtual.build import Build, Report, build
from tilewright.fpga.virtual.controls import DEFAULT_BOUNCE_MS, Hand
from tilewright.fpga.virtual.script import Script
from tilewright.fpga.virtual.steps import Step
from tilewright.fpga.virtual.waveform import recording
from tilewright.gateware.timing import DEFAULT_BAUD, require_baud
from tilewright.ui.board.legend import legend_for, with_places_by_port

_LONGEST_BOUNCE_MS = 10
# After the last step, for the design to answer it.
_LAST_MS = 100
# An answer on the UART is waited for until a pause, but a design may talk for ever.
_PAUSE_MS, _LONGEST_ANSWER_PAUSES = 20, 50


@dataclass(frozen=True, kw_only=True)
class ProjectSetup:
    """The fields mean what the options of `fpga run` do."""

    paths: Sequence[Path]
    top: str | None = None
    pins: Path | None = None
    root: Path | None = None
    board: str | None = None
    probes: Sequence[str] = ()
    vcd: Path | None = None
    baud: int = DEFAULT_BAUD
    bounce_ms: float = DEFAULT_BOUNCE_MS
    steps: Sequence[Step] = ()
    frames: int | None = None
    time_ms: float | None = None
    saves_frame: bool = False

    def __post_init__(self) -> None:
        require_baud(self.baud)
        require_number("the bounce time in ms", self.bounce_ms, 0, _LONGEST_BOUNCE_MS)
        if self.frames is not None:
            require_int("frames", self.frames, 1, MOST_FRAMES)
            if self.time_ms is not None:
                raise InputError("choose --frames or --time")

    def find(self) -> Project:
        return find_project(self.paths, top=self.top, pins=self.pins, root=self.root)


class ProjectSession:
    """Making one builds the design and powers the board up. Closing it ends the waveform."""

    def __init__(self, project: Project, setup: ProjectSetup, report: Report) -> None:
        self.project, self.setup, self.report = project, setup, report
        self._recording = contextlib.ExitStack()
        self._wire(built := self._build())
        if setup.frames and "vga" not in self.board.parts:
            raise InputError("--frames needs a design with ports on VGA; use --time, as in 2s")
        if setup.saves_frame and "vga" not in self.board.parts:
            raise InputError("--frame needs a design with ports on VGA; use --screenshot")
        indices = {each.pin: each.index for each in built.assignments}
        self._script = Script(setup.steps, self.board, built.wiring.pins, indices)
        self._record(built)

    def _build(self) -> Build:
        setup = self.setup
        built = build(self.project, setup.board, setup.probes, setup.vcd is not None, self.report)
        for warning in built.warnings:
            self.report(f"Warning: {warning}")
        return built

    def _wire(self, built: Build) -> None:
        pins, simulation = built.wiring.pins, built.simulation
        self.board = board = VirtualBoard(
            simulation,
            with_places_by_port(built.board, pins),
            pins,
            tick_hz=simulation.tick_hz,
            baud=self.setup.baud,
            hand=Hand(self.setup.bounce_ms),
        )
        self._received = bytearray()
        board.on_bytes.append(self._received.extend)
        self.legend = legend_for(self.project.top, built.board, pins)
        if suspect := next((each for each in built.warnings if OUT_OF_ORDER in each), None):
            self.legend = self.legend._replace(hint=f"{suspect} {self.legend.hint}".strip())

    def _record(self, built: Build) -> None:
        if self.setup.vcd is not None:
            check_outputs(self.setup.vcd, inputs=self.project.inputs)
            self._recording.enter_context(recording(self.board, built.recorded, self.setup.vcd))

    def close(self) -> None:
        self._recording.close()

    def rebuild(self) -> Build:
        """It leaves the board alone, so another thread may do it."""
        self.project = self.setup.find()
        return self._build()

    def restart(self, built: Build) -> None:
        """The switches stay as they are, and the waveform starts again."""
        switches = self.board.switches
        self.close()
        self._wire(built)
        self._record(built)
        self.board.set_switches(switches)

    def _run_to(self, tick: int, show_progress: Callable[[float], None]) -> None:
        board = self.board
        while board.now < tick:
            board.run(min(tick - board.now, board.slice_ticks))
            show_progress(board.now / tick)

    def _next_frame(self) -> bool:
        """A step that is still to come may be what ends a reset."""
        while True:
            is_last_try = self.board.now >= self._script.ends_at
            if (has_come := self.board.run_frames(1)) or is_last_try:
                return has_come

    def _finish_steps(self, show_progress: Callable[[float], None]) -> bool:
        board, script = self.board, self._script
        while script.pending or board.now < script.ends_at:
            if board.now < script.ends_at:
                self._run_to(script.ends_at, show_progress)
            elif not script.waits_for_frame:
                board.run(1)
            elif not self._next_frame():
                return False
        self._run_to(board.now + board.ticks_in(_LAST_MS), show_progress)
        for _ in range(_LONGEST_ANSWER_PAUSES):
            if board.now - board.listener.last_edge < (pause := board.ticks_in(_PAUSE_MS)):
                board.run(pause)
        return True

    def play_unwatched(self, show_progress: Callable[[float], None] = lambda share: None) -> bool:
        """False if the monitor did not show the frames that were waited for."""
        board, frames, time_ms = self.board, self.setup.frames, self.setup.time_ms
        while frames and board.monitor.frames < frames:
            if not self._next_frame():
                return False
            show_progress(board.monitor.frames / frames)
        if time_ms is not None:
            self._run_to(board.ticks_in(time_ms), show_progress)
        is_open_ended = frames is None and time_ms is None
        if (is_open_ended or self._script.pending) and not self._finish_steps(show_progress):
            return False
        needs_picture = is_open_ended and "vga" in board.parts and not board.monitor.frames
        return not needs_picture or self._next_frame()

    def result(self) -> dict[str, Any]:
        """What the pins show, by the keys of `fpga run --json`."""
        board, frame = self.board, self.board.monitor.frame
        mode = None
        if frame is not None:
            (width, height), rate_hz = frame.size, frame.rate_hz(board.tick_hz)
            mode = {"width": width, "height": height, "hz": round(rate_hz, 2)}
        return {
            "top": self.legend.name,
            "board": board.description.name,
            "frames": board.monitor.frames,
            "mode": mode,
            "uart": self._received.decode(errors="replace"),
            "sram_faults": dict(board.sram.counts),
            **board.readings(),
            "board_seconds": board.now / board.tick_hz,
        }
