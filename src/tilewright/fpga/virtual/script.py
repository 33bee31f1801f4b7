"""Carries out steps on a board, each at its time."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.fpga.pinout import PortBit
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.scan_codes import MAKE_CODES, keys_for
from tilewright.fpga.virtual.steps import Step

_KEY_MS = 40
_KEY_ALIASES = {"enter": "return", "esc": "escape", "comma": ","}
_KEY_ALIASES |= {name: f"left {name}" for name in ("shift", "ctrl", "alt")}
_LEVELS = {"on": "1", "up": "1", "off": "0", "down": "0"}
_VERILOG_BASES = {"b": "0b", "h": "0x", "d": ""}


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", name).lower().replace("center", "centre")


def _number_in(text: str, step: Step) -> int:
    digits = _LEVELS.get(text := text.strip().lower(), text)
    digits = re.sub(r"^\d*'([bhd])", lambda match: _VERILOG_BASES[match[1]], digits)
    try:
        return int(digits, 0)
    except ValueError:
        raise InputError(f"{step}: a value must look like 1, 12, 0x0c or 0b1100") from None


class Script:
    """Making one checks the steps, and puts them on the board's timeline.

    `indices` has the declared index of the bit of a bus that is on each pin.
    """

    def __init__(
        self,
        steps: Sequence[Step],
        board: VirtualBoard,
        pins: Mapping[str, PortBit],
        indices: Mapping[str, int | None],
    ) -> None:
        self._board, self._pins, self._indices = board, pins, indices
        self._ends_at = 0
        self.pending = list(steps)
        """The steps whose time has not come."""
        self._by_frame: dict[int, list[tuple[Step, Callable[[], None]]]] = {}
        for step in steps:
            if step.frame:
                self._require("vga", "VGA, so there are no frames to count", step)
            action = getattr(self, f"_{step.kind}")(step)
            self._by_frame.setdefault(step.frame, []).append((step, action))
        self._schedule()
        board.monitor.on_frame.append(lambda frame: self._schedule())

    @property
    def ends_at(self) -> int:
        """The tick by which all will be done, but for the steps that still wait for a frame."""
        return max(self._ends_at, self._board.done_at)

    @property
    def waits_for_frame(self) -> bool:
        return bool(self._by_frame)

    def _after(self, milliseconds: float, action: Callable[[], object]) -> None:
        tick = self._board.now + round(milliseconds * self._board.tick_hz / 1000)
        self._ends_at = max(self._ends_at, tick)
        self._board.at(tick, action)

    def _schedule(self) -> None:
        for step, action in self._by_frame.pop(self._board.monitor.frames, ()):
            self._after(step.at_ms, functools.partial(self.pending.remove, step))
            self._after(step.at_ms, action)

    def _require(self, part: str, title: str, step: Step) -> None:
        if part not in self._board.parts:
            raise InputError(f"{step}: the design has no port on {title}")

    def _names(self, part: str) -> dict[str, dict[int, int]]:
        """For each name of one or more contacts: which contact each bit of a value goes to.

        The design's own names come before the board's.
        """
        description = self._board.description
        signal = description.signals[part]
        wired = {at: self._pins[pin] for at, pin in enumerate(signal.pins) if pin in self._pins}
        names = {_plain(signal.labels[at]): {0: at} for at in wired}
        if part == "buttons":
            names |= {description.button_places[at]: {0: at} for at in wired}
        else:
            names["sw"] = {at: at for at in range(len(signal.pins))}
        for port in {each.port for each in wired.values()}:
            names[_plain(port)] = {each.bit: at for at, each in wired.items() if each.port == port}
        for at, each in wired.items():
            names[_plain(f"{each.port}[{self._indices.get(signal.pins[at])}]")] = {0: at}
        return names

    def _contacts(self, part: str, name: str, step: Step) -> dict[int, int]:
        self._require(part, f"the board's {part}", step)
        if (contacts := self._names(part).get(_plain(name))) is None:
            signal = self._board.description.signals[part]
            labelled = zip(signal.labels, signal.pins, strict=True)
            known = one_of(label for label, pin in labelled if pin in self._pins)
            ports = dict.fromkeys(self._pins[pin].port for pin in signal.pins if pin in self._pins)
            raise InputError(
                f"{step}: of the {part}, the design uses only {known}, as {', '.join(ports)}"
            )
        return contacts

    def _press(self, step: Step) -> Callable[[], None]:
        board = self._board
        bits = self._contacts("buttons", step.subject, step).values()
        button, *others = (board.labels("buttons")[bit] for bit in bits)
        if others:
            raise InputError(f"{step}: say which, {one_of([button, *others])}")
        held_ms = step.held_ms or board.hand.press_ms

        def press() -> None:
            board.press(button, held_ms)
            board.release(button, min(held_ms, board.hand.bounce_ms))

        return press

    def _switch(self, step: Step) -> Callable[[], None]:
        name, has_value, text = step.subject.partition("=")
        if not has_value:
            name, text = ("sw", name) if name[:1].isdigit() else (name, "1")
        contacts, value = self._contacts("switches", name, step), _number_in(text, step)
        if not 0 <= value < (limit := 2 << max(contacts)):
            raise InputError(f"{step}: the value must be from 0 to {limit - 1:,}")
        mask = sum(1 << at for at in contacts.values())
        levels = sum((value >> bit & 1) << at for bit, at in contacts.items())
        return lambda: self._board.set_switches(self._board.switches & ~mask | levels)

    def _hold(self, keys: Sequence[str], start_ms: float, held_ms: float) -> None:
        keyboard = self._board.keyboard
        for key in keys:
            self._after(start_ms, functools.partial(keyboard.press, key))
        for key in reversed(keys):
            self._after(start_ms + held_ms, functools.partial(keyboard.release, key, 0))

    def _ps2(self, step: Step) -> Callable[[], None]:
        self._require("ps2_clock_line", "the PS/2 keyboard", step)
        name = step.subject.lower().replace("_", " ")
        if (key := _KEY_ALIASES.get(name, name)) not in MAKE_CODES:
            raise InputError(f"{step}: a key must be like a, 1, space, enter, esc, up, shift or f1")
        return lambda: self._hold([key], 0, step.held_ms or self._board.hand.press_ms)

    def _type(self, step: Step) -> Callable[[], None]:
        self._require("ps2_clock_line", "the PS/2 keyboard", step)
        for character in step.subject:
            if not keys_for(character):
                raise InputError(f"{step}: a US keyboard has no key for {quoted(character)}")

        def type_text() -> None:
            for number, character in enumerate(step.subject):
                self._hold(keys_for(character), 2 * _KEY_MS * number, _KEY_MS)

        return type_text

    def _send(self, step: Step) -> Callable[[], None]:
        self._require("uart_rx", "the UART's input", step)
        return lambda: self._board.send(step.subject.encode(errors="surrogateescape"))
