"""A board that runs in true time while a person watches it and works its controls."""

import collections
import functools
from collections.abc import Callable
from typing import NamedTuple, Self

from tilewright.app.board.keys import KeyRouter
from tilewright.app.board.legend import Legend
from tilewright.app.board.pace import BackgroundPacer
from tilewright.app.board.panels import Page, Remarks, SignalList
from tilewright.app.board.serial_bridge import RxFeed
from tilewright.fpga.parts.lib.frame import Frame
from tilewright.fpga.parts.speaker import Samples
from tilewright.fpga.sim.circuit import UnsupportedDesignError
from tilewright.fpga.virtual.board import VirtualBoard

_TRUE_SPEED_FROM = 0.98
_MOST_FRAMES_WAITING, _MOST_SOUNDS_WAITING = 4, 5000
# A step is a frame, which is waited for for so many slices, or else a frame's usual time.
_SLICES_A_STEP, _STEP_MS = 4, 1000 / 60


class Notice(NamedTuple):
    """A message to show over the board."""

    heading: str
    text: str = ""
    is_error: bool = False


class Desk:
    """All that a window on a board decides. The board runs, in a thread, within a `with` block."""

    def __init__(self, board: VirtualBoard, legend: Legend, feed: RxFeed | None = None) -> None:
        self.feed = feed
        """A source of bytes for the serial line, besides the keys."""
        self.port_name = ""
        """The path of the pseudo-terminal that the feed is on."""
        self.shows_warnings = False
        self.signals: SignalList | None = None
        """What to show while the board is paused, if the design's signals can be read."""
        self.sound: collections.deque[Samples] = collections.deque(maxlen=_MOST_SOUNDS_WAITING)
        """The speaker's samples that a front end has yet to play."""
        self._put(board, legend)

    def _put(self, board: VirtualBoard, legend: Legend) -> None:
        self.board, self.legend, self.pacer = board, legend, BackgroundPacer(board)
        self.keys = KeyRouter(board, self.pacer.ask, legend.keys)
        self.frame = board.monitor.frame
        """The frame to show. `poll` goes through the monitor's frames in turn."""
        self._waiting: collections.deque[Frame] = collections.deque(maxlen=_MOST_FRAMES_WAITING)
        self._notice: Notice | None = None
        self._warnings = Remarks([*legend.warnings, *legend.remarks])

    def _start(self) -> None:
        self.board.monitor.on_frame.append(self._waiting.append)
        self.board.speaker.on_samples.append(self.sound.append)
        self.pacer.start()

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.pacer.stop()

    def tidy_up(self) -> None:
        """Ends the desk's work once its window has gone, and raises what stopped the board."""
        if self.pacer.failure is not None:
            raise self.pacer.failure

    def poll(self) -> None:
        """Takes in what has happened. A front end calls this before it draws."""
        if self.feed:
            self.pacer.ask(self.feed.poll)
        if self._waiting:
            self.frame = self._waiting.popleft()
        elif self.board.monitor.frame is None:
            self.frame = None

    def toggle_pause(self) -> None:
        self.pacer.is_paused = not self.pacer.is_paused

    def toggle_warnings(self) -> None:
        self.shows_warnings = not self.shows_warnings

    @property
    def panel(self) -> Page | None:
        """The list that is in front, if any."""
        if self.shows_warnings:
            return self._warnings
        return self.signals if self.pacer.is_paused and not self.notice() else None

    def step(self) -> None:
        if self.signals:
            self.signals.remember()
        self.pacer.is_paused = True
        if (board := self.board).monitor.frame:
            self.pacer.ask(board.run_frames, 1, _SLICES_A_STEP)
        else:
            self.pacer.ask(board.run, board.ticks_in(_STEP_MS))

    def power_cycle(self) -> None:
        self.pacer.ask(self.board.power_cycle)
        self.pacer.failure = None

    def hold_button(self, label: str) -> Callable[[], None]:
        """Presses a button, and returns the function that lets it go."""
        self.pacer.ask(self.board.buttons.press, label)
        return functools.partial(self.pacer.ask, self.board.buttons.release, label)

    def flip_switch(self, number: int) -> None:
        self.pacer.ask(self.board.switches.flip, number)

    @property
    def speed(self) -> float:
        """The share of true speed to show, which is 1 unless the board has clearly fallen short."""
        speed = self.pacer.speed
        return 1 if speed is None or speed >= _TRUE_SPEED_FROM else round(speed, 2)

    @property
    def speed_text(self) -> str:
        if self.pacer.is_paused or self.pacer.failure:
            return f"paused at {self.board.now / self.board.tick_hz:.3f} s"
        if self.pacer.speed is None:
            return ""
        return "true speed" if (speed := self.speed) == 1 else f"{speed:.0%} of true speed"

    def notice(self) -> Notice | None:
        """Returns the message to show, if any. It raises a failure that is not the design's."""
        if (failure := self.pacer.failure) is None or self._notice:
            return self._notice
        if not isinstance(failure, UnsupportedDesignError):
            raise failure
        return Notice("The design has stopped", str(failure), is_error=True)
