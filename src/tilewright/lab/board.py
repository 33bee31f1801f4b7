"""A project on a virtual board, whose time passes only when it is told to."""

import dataclasses
import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tilewright.app.board.project import ProjectSession, ProjectSetup
from tilewright.core.errors import InputError, one_of, quoted, require_int, require_number
from tilewright.fpga.parts.lib.bench import DEFAULT_BOUNCE_MS
from tilewright.fpga.parts.lib.part import Step
from tilewright.fpga.pinout import Fatal
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.steps import LONGEST_MS, milliseconds_in
from tilewright.gateware.timing import DEFAULT_BAUD

Time = str | float
"""A text with a unit, such as "20ms", or a number of seconds."""
AnyPath = str | os.PathLike[str]

_MOST_FRAMES = 200_000
_Action = Callable[[VirtualBoard], object]


def _milliseconds(time: Time) -> float:
    if isinstance(time, str):
        return milliseconds_in(time, "a time")
    return 1000 * require_number("a time in seconds", time, 0, LONGEST_MS / 1000)


def _take(step: Step, board: VirtualBoard) -> None:
    next(part for part in board.parts if step.kind in part.steps).prepare(step)()


def _move_button(name: str, is_down: bool, board: VirtualBoard) -> None:
    label, shortest = board.buttons.label_of(Step("press", name, 0)), 4 * board.settings.bounce_ms
    (board.buttons.press if is_down else board.buttons.release)(label, shortest or 1e-6)


class LabBoard:
    """A design on its board. Times are the board's own, so results are the same on any computer."""

    def __init__(self, setup: ProjectSetup) -> None:
        self._session = ProjectSession(setup.find(), setup, lambda _remark: None)
        self._done: list[tuple[int, _Action]] = []

    @property
    def _board(self) -> VirtualBoard:
        return self._session.board

    def _do(self, action: _Action) -> None:
        action(self._board)
        self._done.append((self._board.now, action))

    def _run_until_done(self) -> None:
        self._board.run(self._board.busy_until - self._board.now + 1)

    def restart(self) -> None:
        """Goes back to power-up, with no time passed and nothing pressed, switched or received."""
        self._session.start_afresh()
        self._done = []

    def run(self, time: Time) -> None:
        self._board.run(self._board.ticks_in(_milliseconds(time)))

    def run_frames(self, count: int = 1) -> None:
        """Runs until the monitor has shown so many more frames. It fails after 3 s with none."""
        __tracebackhide__ = True
        self._require_monitor()
        if not self._board.run_frames(require_int("count", count, 1, _MOST_FRAMES)):
            raise AssertionError(self._board.monitor.why_no_picture())

    def run_until(
        self, holds: Callable[[], object], within: Time = "1s", every: Time = "1ms"
    ) -> float:
        """Runs until `holds()` is true, and returns the seconds that took. It fails if too many."""
        __tracebackhide__ = True
        board, start = self._board, self._board.now
        end, step = start + board.ticks_in(_milliseconds(within)), _milliseconds(every)
        while not holds():
            # Reading a signal may have put a new build in its place.
            if (board := self._board).now >= end:
                raise AssertionError(f"it did not happen within {_milliseconds(within):g} ms")
            board.run(min(board.ticks_in(step), end - board.now))
        return (self._board.now - start) / board.tick_hz

    def hold(self, button: str) -> None:
        """Puts a button down. No time passes."""
        self._do(functools.partial(_move_button, button, True))

    def release(self, button: str) -> None:
        self._do(functools.partial(_move_button, button, False))

    def press(self, button: str, time: Time = "100ms", *, times: int = 1) -> None:
        """Holds a button down for that time, lets go, and runs for as long again."""
        for _ in range(times):
            self.hold(button)
            self.run(time)
            self.release(button)
            self.run(time)

    def switch(self, name: str, value: int = 1) -> None:
        """Sets a switch, or with "SW" all of them, and runs for a microsecond."""
        self._do(functools.partial(_take, Step("switch", f"{name}={int(value)}", 0)))
        self.run("1us")

    def press_key(self, key: str, time: Time = "100ms") -> None:
        """Is like `press`, for a key of the PS/2 keyboard."""
        self._do(functools.partial(_take, Step("ps2", key, 0, held_ms=_milliseconds(time))))
        self._run_until_done()
        self.run(time)

    def type(self, text: str) -> None:
        """Types on the PS/2 keyboard, and runs until the last key is up."""
        self._do(functools.partial(_take, Step("type", text, 0)))
        self._run_until_done()

    def send(self, message: str | bytes) -> None:
        """Sends to the UART, and runs until the last bit has gone."""
        text = message if isinstance(message, str) else message.decode(errors="surrogateescape")
        self._do(functools.partial(_take, Step("send", text, 0)))
        self._run_until_done()

    @property
    def seconds(self) -> float:
        """The time since power-up."""
        return self._board.now / self._board.tick_hz

    @property
    def display(self) -> str:
        """What the digits read."""
        self._board.glance()
        return self._board.digits.text

    @property
    def leds(self) -> int:
        """The LEDs, with LED 0 in bit 0."""
        self._board.glance()
        return self._board.leds.levels

    def brightness(self, led: str) -> float:
        """Gives the share of the last 32 ms for which the LED with that label was lit."""
        labels = [label.lower() for label in self._board.leds.labels]
        if led.lower() not in labels:
            known = one_of(self._board.leds.labels or ["one that it lacks"])
            raise InputError(f"the board's LED must be {known}, not {quoted(led)}")
        return float(self._board.leds.brightness()[labels.index(led.lower())])

    @property
    def uart(self) -> bytes:
        """All that the design has sent."""
        return bytes(self._board.uart.received)

    @property
    def screen(self) -> str:
        """What a terminal shows of that."""
        return self._board.uart.terminal.text

    @property
    def tone_hz(self) -> float | None:
        """The speaker's strongest frequency in the last 100 ms, or None if it was quiet."""
        return self._board.speaker.tone_hz

    def _require_monitor(self) -> None:
        __tracebackhide__ = True
        if not self._board.monitor.is_wired:
            raise AssertionError("the design drives nothing on VGA")

    @property
    def picture(self) -> NDArray[np.uint8]:
        """The last whole frame, as `picture[y, x] = (red, green, blue)`, each from 0 to 255."""
        __tracebackhide__ = True
        self._require_monitor()
        if (frame := self._board.monitor.frame) is None:
            raise AssertionError(self._board.monitor.why_no_picture())
        return np.asarray(frame.pixels()[..., None] >> np.array([16, 8, 0])).astype(np.uint8)

    def pixel(self, x: int, y: int) -> tuple[int, ...]:
        __tracebackhide__ = True
        return tuple(self.picture[y, x].tolist())

    def _build_with(self, name: str) -> None:
        """Builds again with a signal that leads to no pin, and repeats all that has been done."""
        setup, end = self._session.setup, self._board.now
        setup, rate = dataclasses.replace(setup, probes=[*setup.probes, name]), self._board.tick_hz
        self._session = ProjectSession(self._session.project, setup, self._session.report)
        for tick, action in [*self._done, (end, VirtualBoard.glance)]:
            self._board.run(tick * self._board.tick_hz // rate - self._board.now)
            action(self._board)

    def signal(self, name: str) -> int:
        """Reads a signal by its path below the top, such as "vga.x". The value has no sign."""
        if name not in self._session.built.inspector.widths:
            self._build_with(name)
        if name not in (inspector := self._session.built.inspector).widths:
            raise InputError(f"{quoted(name)} is not one signal; memory() reads an array")
        self._board.glance()
        return inspector.value(name)

    def memory(self, name: str) -> list[int]:
        """Reads the words of an array, from its lowest index up."""
        if name not in self._session.built.inspector.arrays:
            self._build_with(name)
        if not (words := (inspector := self._session.built.inspector).arrays.get(name)):
            raise InputError(f"{quoted(name)} is not one array; signal() reads a signal")
        return [inspector.word(name, words.first + at) for at in range(words.count)]

    @property
    def warnings(self) -> list[str]:
        """Those of the build, and those of the run so far."""
        return [*map(str, self._session.built.warnings), *self._session.warnings()]

    @property
    def refusals(self) -> list[str]:
        """The warnings at which `--strict` fails."""
        return [str(each) for each in self._session.built.warnings if isinstance(each, Fatal)]

    @property
    def wiring(self) -> list[str]:
        """What `fpga run` would say of the wires that it guessed."""
        return list(self._session.legend.remarks)

    def screenshot(self, path: AnyPath) -> None:
        """Saves a picture of the whole board."""
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        from tilewright.ui.board.view import save_screenshot

        save_screenshot(self._board, self._session.legend, Path(path))


def load(
    *paths: AnyPath,
    top: str | None = None,
    pins: AnyPath | None = None,
    root: AnyPath | None = None,
    board: str | None = None,
    wires: Iterable[str] = (),
    baud: int = DEFAULT_BAUD,
    bounce_ms: float = DEFAULT_BOUNCE_MS,
) -> LabBoard:
    """Builds a project and powers it up. The arguments are as the options of `fpga run`."""
    return LabBoard(
        ProjectSetup(
            paths=[Path(each) for each in paths] or [Path()],
            top=top,
            pins=None if pins is None else Path(pins),
            root=None if root is None else Path(root),
            board=board,
            wires=[wires] if isinstance(wires, str) else list(wires),
            baud=baud,
            bounce_ms=bounce_ms,
        )
    )
