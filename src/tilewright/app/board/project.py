"""A session of a Verilog project, from its folder to what its pins show."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tilewright.app.board.legend import legend_for, with_places_by_port
from tilewright.app.board.session import BoardSession, Setup, ShowProgress
from tilewright.core.errors import InputError, require_number
from tilewright.core.outputs import check_outputs
from tilewright.fpga.parts.lib.bench import DEFAULT_BOUNCE_MS, BenchSettings
from tilewright.fpga.parts.lib.part import Step
from tilewright.fpga.project.discovery import Project, find_project
from tilewright.fpga.verilog.netlist import OUT_OF_ORDER
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.build import Build, Report, build
from tilewright.fpga.virtual.steps import Script

_LONGEST_BOUNCE_MS = 10
# After the last step, for the design to answer it.
_LAST_MS = 100
# An answer on the UART is waited for until a pause, but a design may talk for ever.
_PAUSE_MS, _LONGEST_ANSWER_PAUSES = 20, 50


@dataclass(frozen=True, kw_only=True)
class ProjectSetup(Setup):
    """How a project is built and played. The fields mean what the options of `fpga run` do."""

    paths: Sequence[Path]
    top: str | None = None
    pins: Path | None = None
    root: Path | None = None
    board: str | None = None
    bounce_ms: float = DEFAULT_BOUNCE_MS
    steps: Sequence[Step] = ()
    time_ms: float | None = None
    saves_frame: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("the bounce time in ms", self.bounce_ms, 0, _LONGEST_BOUNCE_MS)
        if self.frames is not None and self.time_ms is not None:
            raise InputError("choose --frames or --time")

    def find(self) -> Project:
        return find_project(self.paths, top=self.top, pins=self.pins, root=self.root)


class ProjectSession(BoardSession):
    """A Verilog project on its board, with the steps of a script."""

    windowless_flags = "--frames and --time"

    def __init__(self, project: Project, setup: ProjectSetup, report: Report) -> None:
        super().__init__(setup.vcd, report)
        self.project, self.setup = project, setup
        self._power_up(built := self._build())
        if setup.frames and not self.board.monitor.is_wired:
            raise InputError("--frames needs a design with ports on VGA; use --time, as in 2s")
        if setup.saves_frame and not self.board.monitor.is_wired:
            raise InputError("--frame needs a design with ports on VGA; use --screenshot")
        self._script = Script(setup.steps, self.board)
        self._record(built.recorded)

    def _build(self) -> Build:
        setup = self.setup
        built = build(self.project, setup.board, setup.probes, setup.vcd is not None, self.report)
        for warning in built.warnings:
            self.report(f"Warning: {warning}")
        return built

    def _power_up(self, built: Build) -> None:
        board = with_places_by_port(built.board, built.ports)
        settings = BenchSettings(self.setup.baud, self.setup.bounce_ms)
        self.board = VirtualBoard(built.simulation, board, built.ports, settings, built.indices)
        self.legend = legend_for(self.project.top, board, built.ports)
        if suspect := next((each for each in built.warnings if OUT_OF_ORDER in each), None):
            self.legend = self.legend._replace(hint=f"{suspect} {self.legend.hint}".strip())

    def _record(self, names: Sequence[str]) -> None:
        # Only a build finds all the files that the design reads.
        check_outputs(self.vcd, inputs=self.project.inputs)
        super()._record(names)

    def rebuild(self) -> Build:
        """Builds the files as they are now. It leaves the board alone, so any thread may do it."""
        self.project = self.setup.find()
        return self._build()

    def restart(self, built: Build) -> None:
        """Powers up a new build. The switches stay as they are, and the waveform starts again."""
        switches = self.board.switches.levels
        self.close()
        self._power_up(built)
        self._record(built.recorded)
        self.board.switches.set_all(switches)

    def _run_to(self, tick: int, show_progress: ShowProgress) -> None:
        board = self.board
        while board.now < tick:
            board.run(min(tick - board.now, board.slice_ticks))
            show_progress(board.now / tick)

    def _finish_steps(self, show_progress: ShowProgress) -> None:
        board, script = self.board, self._script
        while script.pending or board.now < board.busy_until:
            if board.now < board.busy_until:
                self._run_to(board.busy_until, show_progress)
            elif not script.waits_for_frame:
                board.run(1)
            elif not self._wait_for_frame():
                return
        self._run_to(board.now + board.ticks_in(_LAST_MS), show_progress)
        for _ in range(_LONGEST_ANSWER_PAUSES):
            if not board.uart.is_quiet_for(_PAUSE_MS):
                board.run(board.ticks_in(_PAUSE_MS))

    def play_unwatched(self, show_progress: ShowProgress = lambda share: None) -> None:
        board, frames, time_ms = self.board, self.setup.frames, self.setup.time_ms
        self._run_to_frame(frames or 0, show_progress)
        if time_ms is not None:
            self._run_to(board.ticks_in(time_ms), show_progress)
        is_open_ended = frames is None and time_ms is None
        if (is_open_ended or self._script.pending) and not self.lacks_picture:
            self._finish_steps(show_progress)
        if is_open_ended and board.monitor.is_wired and not self.lacks_picture:
            self._run_to_frame(1, show_progress)

    def finish(self) -> None:
        super().finish()
        self.lacks_picture |= self.setup.saves_frame and self.board.monitor.frame is None

    def failure(self) -> str | None:
        failure, hint = super().failure(), self.legend.hint
        return f"{failure} ({hint})" if failure and hint else failure

    def _result(self, readings: dict[str, object]) -> dict[str, Any]:
        board = self.board
        names = {"top": self.legend.name, "board": board.description.name}
        return names | readings | {"board_seconds": board.now / board.tick_hz}

    def _picture_lines(self, result: dict[str, Any]) -> list[str]:
        figures = [f"Time: {result['board_seconds']:.6g} s", f"Frames: {result['frames']}"]
        if mode := result["mode"]:
            figures.append("Mode: {width}x{height}, {hz:.1f} Hz".format(**mode))
        return ["  ".join(figures)]
