"""A session of a Verilog project, from its folder to what its pins show."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tilewright.app.board.keys import require_key
from tilewright.app.board.legend import legend_for, with_places_by_port
from tilewright.app.board.session import BoardSession, Setup, ShowProgress
from tilewright.app.board.wiring_text import wiring_lines
from tilewright.core.errors import InputError, require_number
from tilewright.core.outputs import check_outputs
from tilewright.fpga.boards.wires import Corrections, read_corrections, save_corrections
from tilewright.fpga.parts.lib.bench import DEFAULT_BOUNCE_MS, BenchSettings
from tilewright.fpga.parts.lib.part import Step
from tilewright.fpga.pinout import Fatal
from tilewright.fpga.project.discovery import Project, find_project
from tilewright.fpga.verilog.netlist import OUT_OF_ORDER
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.build import Build, Report, build
from tilewright.fpga.virtual.sound_file import recording_sound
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
    wires: Sequence[str] = ()
    keys: Sequence[str] = ()
    wav: Path | None = None
    vcd_from_ms: float = 0
    is_strict: bool = False
    bounce_ms: float = DEFAULT_BOUNCE_MS
    steps: Sequence[Step] = ()
    time_ms: float | None = None
    saves_frame: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("the bounce time in ms", self.bounce_ms, 0, _LONGEST_BOUNCE_MS)
        if self.frames is not None and self.time_ms is not None:
            raise InputError("choose --frames or --time")
        if self.vcd_from_ms and self.vcd is None:
            raise InputError("--vcd-from goes with --vcd")
        if self.time_ms is not None and self.vcd_from_ms >= max(self.time_ms, 1e-9):
            raise InputError("--vcd-from must be earlier than --time")
        for key, _ in read_corrections(self.wires, self.keys).keys:
            require_key(key)

    def find(self) -> Project:
        return find_project(self.paths, top=self.top, pins=self.pins, root=self.root)

    def corrections(self, project: Project) -> Corrections:
        """Reads the project's own saved wiring, and over it what the options say."""
        saved = map(str, filter(None, [project.saved_wiring]))
        return read_corrections([*saved, *self.wires], self.keys)


class ProjectSession(BoardSession):
    """A Verilog project on its board, with the steps of a script."""

    windowless_flags = "--frames and --time"

    def __init__(self, project: Project, setup: ProjectSetup, report: Report) -> None:
        super().__init__(setup.vcd, report)
        self.project, self.setup = project, setup
        self._power_up(self._build())
        if setup.frames and not self.board.monitor.is_wired:
            raise InputError(
                "--frames needs a design that drives ports on VGA; use --time, as in 2s"
            )
        if setup.saves_frame and not self.board.monitor.is_wired:
            raise InputError("--frame needs a design that drives ports on VGA; use --screenshot")
        self._script = Script(setup.steps, self.board)
        self._start_recording()

    def _build(self) -> Build:
        setup = self.setup
        wires = setup.corrections(self.project).wires
        with_ports = setup.vcd is not None
        built = build(self.project, setup.board, setup.probes, with_ports, self.report, wires)
        for line in wiring_lines(built.notes):
            self.report(line)
        for warning in built.warnings:
            self.report(f"Warning: {warning}")
        return built

    def _power_up(self, built: Build) -> None:
        self.built, notes = built, built.notes
        is_by_pins = not any(wire.part == "button" for wire in notes.wires)
        board = with_places_by_port(built.board, built.ports) if is_by_pins else built.board
        settings = BenchSettings(self.setup.baud, self.setup.bounce_ms)
        self.board = VirtualBoard(built.simulation, board, built.ports, settings, notes.indices)
        legend = legend_for(self.project.top, board, built.ports)
        suspect = next((each for each in built.warnings if OUT_OF_ORDER in each), "")
        self.legend = legend._replace(
            hint=f"{suspect} {legend.hint}".strip(),
            keys={
                self.board.buttons.label_of(Step("key", button, 0)): require_key(key)
                for key, button in self.setup.corrections(self.project).keys
            },
            remarks=wiring_lines(notes),
            warnings=built.warnings,
        )
        self._set_switches()

    def _set_switches(self) -> None:
        levels, at = self.built.notes.switches_up, self.built.notes.switch_to_raise
        # A script that sets switches means the others to be down.
        if at is not None and not any(step.kind == "switch" for step in self.setup.steps):
            label, levels = self.board.switches.labels[at], levels | 1 << at
            self.report(f"{label} starts up, since the syncs stand still while it is down.")
        if levels:
            self.board.switches.set_all(levels)

    def _start_recording(self) -> None:
        # Only a build finds all the files that the design reads.
        check_outputs(self.vcd, self.setup.wav, inputs=self.project.inputs)
        self._record(self.built.notes.recorded, self.setup.vcd_from_ms)
        if self.setup.wav:
            self._recording.enter_context(recording_sound(self.board.speaker, self.setup.wav))

    def save_wiring(self, path: Path) -> None:
        keys = tuple((key, label) for label, key in self.legend.keys.items())
        save_corrections(path, Corrections(tuple(self.built.notes.wires), keys))

    def rebuild(self) -> Build:
        """Builds the files as they are now. It leaves the board alone, so any thread may do it."""
        self.project = self.setup.find()
        return self._build()

    def restart(self, built: Build) -> None:
        """Powers up a new build. The switches stay as they are, and the waveform starts again."""
        switches = self.board.switches.levels
        self.close()
        self._power_up(built)
        self._start_recording()
        self.board.switches.set_all(switches)

    def start_afresh(self) -> None:
        """Starts the same build again, with new parts."""
        self.built.simulation.power_up()
        self._power_up(self.built)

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

    def has_run_its_length(self) -> bool:
        board, frames, time_ms = self.board, self.setup.frames, self.setup.time_ms
        if time_ms is not None:
            return board.now >= board.ticks_in(time_ms)
        return frames is not None and board.monitor.frames >= frames

    def finish(self) -> None:
        super().finish()
        self.lacks_picture |= self.setup.saves_frame and self.board.monitor.frame is None

    def failure(self) -> str | None:
        failure, hint = super().failure(), self.legend.hint
        if self.setup.is_strict and (
            fatal := [w for w in self.built.warnings if isinstance(w, Fatal)]
        ):
            more = f" (and {len(fatal) - 1} more)" if fatal[1:] else ""
            return f"--strict does not allow this{more}: {fatal[0]}"
        return f"{failure} ({hint})" if failure and hint else failure

    def _result(self, readings: dict[str, object]) -> dict[str, Any]:
        board = self.board
        names = {"top": self.legend.name, "board": board.description.name}
        notes, top = self.built.notes, self.project.top
        return (
            names
            | readings
            | {
                "board_seconds": board.now / board.tick_hz,
                "probes": {name: board.simulation[f"{top}.{name}"] for name in notes.probed},
                "guessed_wires": list(map(str, notes.guessed)),
                "warnings": [*self.built.warnings, *self.warnings()],
                "error": self.failure(),
            }
        )

    def _picture_lines(self, result: dict[str, Any]) -> list[str]:
        figures = [f"Time: {result['board_seconds']:.6g} s", f"Frames: {result['frames']}"]
        if mode := result["mode"]:
            figures.append("Mode: {width}x{height}, {hz:.1f} Hz".format(**mode))
        if tone := result.get("tone_hz"):
            figures.append(f"Tone: {tone:.0f} Hz")
        probes = {} if self.vcd else result["probes"]
        return [*(f"{name} = {value}" for name, value in probes.items()), "  ".join(figures)]
