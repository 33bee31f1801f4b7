"""One run of a design on the virtual board, from power-up to what its pins show."""

import abc
import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tilewright.app.board.legend import Legend
from tilewright.core.errors import require_int
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.build import Report
from tilewright.fpga.virtual.waveform import recording
from tilewright.gateware.timing import DEFAULT_BAUD, require_baud

_MOST_FRAMES = 10_000_000

ShowProgress = Callable[[float], None]
"""Is told the share of a run that is done."""


@dataclass(frozen=True, kw_only=True)
class Setup:
    """How a design is built and played. The fields mean what the commands' options do."""

    baud: int = DEFAULT_BAUD
    probes: Sequence[str] = ()
    vcd: Path | None = None
    frames: int | None = None

    def __post_init__(self) -> None:
        require_baud(self.baud)
        if self.frames is not None:
            require_int("frames", self.frames, 1, _MOST_FRAMES)


class BoardSession(abc.ABC):
    """What `fpga sim` and `fpga run` do. Making a session builds its design and powers it up.

    A front end calls `begin`, then either `play_unwatched` or opens a `Desk`, and then `finish`.
    Closing the session ends its waveform.
    """

    board: VirtualBoard
    legend: Legend
    windowless_flags: str
    """The options to suggest to someone who has no display."""
    serial_program = "python -m serial.tools.miniterm"
    """What to try on the far end of `--pty`."""

    def __init__(self, vcd: Path | None, report: Report) -> None:
        self.vcd, self.report = vcd, report
        self.lacks_picture = False
        """Whether a frame was waited for in vain."""
        self._recording = contextlib.ExitStack()
        self._began = self._ended = 0.0

    def _record(self, names: Sequence[str], from_ms: float = 0) -> None:
        if self.vcd is not None:
            self._recording.enter_context(recording(self.board, names, self.vcd, from_ms))

    def close(self) -> None:
        self._recording.close()

    def begin(self) -> None:
        """Starts the stopwatch, and does what comes before any play."""
        self._began = time.perf_counter()

    def play_unwatched(self, show_progress: ShowProgress = lambda share: None) -> None:  # noqa: B027
        """Runs for as long as the setup asks, as fast as the computer can."""

    def has_run_its_length(self) -> bool:
        """Tells whether a run in true time, with no window, is over."""
        return False

    def finish(self) -> None:
        """Stops the stopwatch."""
        self._ended = time.perf_counter()

    def _wait_for_frame(self) -> bool:
        """Runs to the end of the next frame. A step that is still to come may end a reset."""
        while True:
            is_last_try = self.board.now >= self.board.busy_until
            if (has_come := self.board.run_frames(1)) or is_last_try:
                self.lacks_picture = not has_come
                return has_come

    def _run_to_frame(self, number: int, show_progress: ShowProgress) -> None:
        monitor = self.board.monitor
        while monitor.frames < number and self._wait_for_frame():
            show_progress(monitor.frames / number)

    def failure(self) -> str | None:
        """Says why the run has failed, if it has."""
        return self.board.monitor.why_no_picture() if self.lacks_picture else None

    def warnings(self) -> list[str]:
        """Returns the faults that the parts saw. A failure already explains a dark monitor."""
        board = self.board
        parts = (each for each in board.parts if not (self.lacks_picture and each is board.monitor))
        return [warning for part in parts for warning in part.warnings()]

    @abc.abstractmethod
    def _result(self, readings: dict[str, object]) -> dict[str, Any]:
        """Chooses among the parts' readings, and adds what only this kind of session knows."""

    def result(self) -> dict[str, Any]:
        """Returns what the pins show, by the keys of the command's JSON."""
        seconds = round(self._ended - self._began, 6)
        return self._result(self.board.readings()) | {"seconds": seconds}

    def _picture_lines(self, result: dict[str, Any]) -> list[str]:
        return []

    def summary(self) -> list[str]:
        """Returns the result as lines of text: the terminal, the picture, and any lights."""
        result, leds = self.result(), len(self.board.leds.pins)
        lights = {"Display": result["display"], "LEDs": leds and f"{result['leds']:0{leds}b}"}
        last = "  ".join(f"{name}: {text}" for name, text in lights.items() if text)
        return [*result["screen"].splitlines(), *self._picture_lines(result), *filter(None, [last])]
