"""Reads the steps of a script, such as `btnC@1s` or `left@30f+200ms`, and carries them out."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.parts import STEPS
from tilewright.fpga.parts.lib.part import Action, Step
from tilewright.fpga.virtual.board import VirtualBoard

_MS_IN = {"ns": 1e-6, "us": 1e-3, "\N{MICRO SIGN}s": 1e-3, "ms": 1, "s": 1000, "min": 60_000}
_NUMBER = r"(\d{1,12}(?:\.\d*)?|\.\d+)\s*"
LONGEST_MS = 3_600_000
_MOST_CHARACTERS = 20_000
# What gives no time waits for a design's own reset, or follows the last of its kind.
_FIRST_MS, _NEXT_MS = 100, 200
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "e": "\x1b", "\\": "\\", "@": "@"}


def milliseconds_in(text: str, name: str) -> float:
    match = re.fullmatch(f"{_NUMBER}({'|'.join(_MS_IN)})", text.strip().lower())
    if match is None:
        raise InputError(f"{name} must have a unit, as in 2s, 50ms or 10us, not {quoted(text)}")
    if (milliseconds := float(match[1]) * _MS_IN[match[2]]) > LONGEST_MS:
        raise InputError(f"{name} must be at most an hour, not {quoted(text)}")
    return milliseconds


def _step_of(kind: str, text: str, last: Step | None) -> Step:
    is_text, can_be_held, starts_at_power_up = STEPS[kind]
    match = re.fullmatch(r"(.*)(?<!\\)@(\s*[\d.].*)" if is_text else "(.+)@(.*)", text, re.S)
    subject, when = match.groups() if match else (text, None)
    subject = _unescaped(subject) if is_text else subject.strip()
    if when is None:
        if starts_at_power_up or last is None:
            return Step(kind, subject, 0 if starts_at_power_up else _FIRST_MS)
        return Step(kind, subject, last.at_ms + (last.held_ms or 0) + _NEXT_MS, last.frame)
    start, has_length, length = when.partition("+")
    if has_length and not can_be_held:
        held = " and ".join(f"--{name}" for name in STEPS if STEPS[name].can_be_held)
        raise InputError(f"only {held} are held for a time, not --{kind} {quoted(text)}")
    held_ms = milliseconds_in(length, f"the length of --{kind}") if has_length else None
    if frame := re.fullmatch(r"(\d{1,9})\s*(f|frames?)", start.strip().lower()):
        return Step(kind, subject, 0, int(frame[1]), held_ms)
    at_ms = 0 if start.strip() == "0" else milliseconds_in(start, f"the time of --{kind}")
    return Step(kind, subject, at_ms, 0, held_ms)


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        # A lone surrogate is how Python holds a byte that is not text.
        byte = bytes.fromhex(match[1] or "").decode(errors="surrogateescape")
        return byte or _ESCAPES.get(match[2], match[0])

    return re.sub(r"\\(?:x([0-9a-fA-F]{2})|(.))", character, text)


def read_steps(options: Mapping[str, Iterable[str]]) -> list[Step]:
    """Reads the values that were given for each kind of step. All but text may be lists."""
    steps: list[Step] = []
    for kind, values in options.items():
        last, is_text = None, STEPS[kind].is_text
        for value in values:
            for text in [value] if is_text else filter(str.strip, re.split("[,;\n]", value)):
                steps.append(last := _step_of(kind, text, last))
    if sum(len(step.subject) for step in steps) > _MOST_CHARACTERS:
        raise InputError(
            f"what is pressed and typed must be at most {_MOST_CHARACTERS:,} characters"
        )
    return steps


class Script:
    """Some steps on a board's timeline. Making one has each step checked by its part."""

    def __init__(self, steps: Sequence[Step], board: VirtualBoard) -> None:
        self._board = board
        self.pending = list(steps)
        """The steps whose time has not come."""
        self._by_frame: dict[int, list[tuple[Step, Action]]] = {}
        takers = {kind: part for part in board.parts for kind in part.steps}
        for step in steps:
            if step.frame:
                step.require_port(board.monitor.is_wired, "VGA, so there are no frames to count")
            action = takers[step.kind].prepare(step)
            self._by_frame.setdefault(step.frame, []).append((step, action))
        self._schedule()
        board.monitor.on_frame.append(lambda frame: self._schedule())

    @property
    def waits_for_frame(self) -> bool:
        return bool(self._by_frame)

    def _schedule(self) -> None:
        for step, action in self._by_frame.pop(self._board.monitor.frames, ()):
            self._board.after(step.at_ms, functools.partial(self.pending.remove, step))
            self._board.after(step.at_ms, action)
