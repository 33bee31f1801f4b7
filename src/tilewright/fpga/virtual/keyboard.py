"""A PS/2 keyboard at its two wires, with a clock of 12.5 kHz."""

import collections
from collections.abc import Generator, Iterator

from tilewright.fpga.virtual.scan_codes import MAKE_CODES, break_code
from tilewright.fpga.virtual.timeline import Timeline

_QUARTER_BIT_MS = 0.02
_BETWEEN_BYTES_MS = 1.0
_SHORTEST_PRESS_MS = 40
_SELF_TEST_MS = 500
# A delay of 500 ms, and then 10.9 a second.
_USUAL_TYPEMATIC = 0x2B
_ACKNOWLEDGE, _PASSED, _IDENTITY = b"\xfa", b"\xaa", b"\xab\x83"
_SET_LEDS, _ECHO, _CODE_SET, _IDENTIFY, _SET_TYPEMATIC = 0xED, 0xEE, 0xF0, 0xF2, 0xF3
_ENABLE, _DISABLE, _SET_DEFAULTS, _RESEND, _RESET = 0xF4, 0xF5, 0xF6, 0xFE, 0xFF


def _frame_of(byte: int) -> list[int]:
    """A start bit, the lowest bit first, odd parity and a stop bit."""
    return [0, *(byte >> place & 1 for place in range(8)), 1 - byte.bit_count() % 2, 1]


class Keyboard:
    """Keys are named as in `MAKE_CODES`. It does nothing until `poll` finds work for it."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._pins = timeline, timeline.simulation
        self.held: dict[str, int] = {}
        """The tick at which each key went down."""
        self._free_from = 0
        self._unsent: collections.deque[int] = collections.deque()
        self._last_sent = _PASSED[0]
        self._repeating: tuple[str, int] | None = None
        self._typematic, self._is_enabled = _USUAL_TYPEMATIC, True
        self._command: int | None = None
        self._is_busy = False

    def press(self, key: str) -> None:
        if key not in self.held:
            self.held[key] = self._free_from = start = max(self._timeline.now, self._free_from)
            self._timeline.at(start, lambda: self._make(key, start))

    def release(self, key: str, held_ms: float = _SHORTEST_PRESS_MS) -> None:
        """No sooner than `held_ms` after its press, by the board's time."""
        if key in self.held:
            earliest = self.held.pop(key) + self._timeline.ticks_in(held_ms)
            self._free_from = max(self._timeline.now, self._free_from, earliest)
            self._timeline.at(self._free_from, lambda: self._break(key))

    def _make(self, key: str, start: int) -> None:
        self._repeating = key, start
        self._repeat(key, start, 250 * (1 + (self._typematic >> 5 & 3)))

    def _repeat(self, key: str, start: int, wait_ms: float) -> None:
        if self._repeating == (key, start):
            self._report(MAKE_CODES[key])
            period_ms = 4.17 * (8 + (self._typematic & 7)) * 2 ** (self._typematic >> 3 & 3)
            later = self._timeline.now + self._timeline.ticks_in(wait_ms)
            self._timeline.at(later, lambda: self._repeat(key, start, period_ms))

    def _break(self, key: str) -> None:
        if self._repeating and self._repeating[0] == key:
            self._repeating = None
        self._report(break_code(key))

    def _report(self, code: bytes) -> None:
        if self._is_enabled:
            self._unsent += code
            self.poll()

    def _is_asked_to_listen(self) -> bool:
        return bool(self._pins["ps2_clock_line"] and not self._pins["ps2_data_line"])

    def _has_work(self) -> bool:
        return self._is_asked_to_listen() or bool(self._unsent and self._pins["ps2_clock_line"])

    def poll(self) -> None:
        """A host gives it 15 ms to notice a command."""
        if not self._is_busy and self._has_work():
            self._is_busy = True
            self._resume(self._work())

    def _resume(self, work: Iterator[float]) -> None:
        if (wait_ms := next(work, None)) is not None:
            later = self._timeline.now + self._timeline.ticks_in(wait_ms)
            self._timeline.at(later, lambda: self._resume(work))

    def _work(self) -> Iterator[float]:
        """Like the next three, it yields the milliseconds to wait."""
        while self._has_work():
            if self._is_asked_to_listen():
                yield from self._listen()
            elif (yield from self._clock_out(_frame_of(self._unsent[0]))):
                self._last_sent = self._unsent.popleft()
            yield _BETWEEN_BYTES_MS
        self._is_busy = False

    def _clock_out(self, bits: list[int]) -> Generator[float, None, list[int]]:
        """The data line after each pulse. Nothing, if the host held the clock low to interrupt."""
        seen: list[int] = []
        for bit in bits:
            self._pins["ps2_data"] = bit
            yield _QUARTER_BIT_MS
            if not self._pins["ps2_clock_line"]:
                seen = []
                break
            self._pins["ps2_clock"] = 0
            yield 2 * _QUARTER_BIT_MS
            self._pins["ps2_clock"] = 1
            seen.append(self._pins["ps2_data_line"])
            yield _QUARTER_BIT_MS
        self._pins["ps2_data"] = 1
        return seen

    def _listen(self) -> Iterator[float]:
        if bits := (yield from self._clock_out([1] * 10 + [0])):
            byte = sum(bit << place for place, bit in enumerate(bits[:8]))
            is_whole = bits[:10] == _frame_of(byte)[1:]
            self._unsent = collections.deque(self._answer(byte) if is_whole else [_RESEND])

    def _answer(self, byte: int) -> bytes:
        command, self._command = self._command, None
        if command is not None and byte < _SET_LEDS:
            if command == _SET_TYPEMATIC:
                self._typematic = byte
            return _ACKNOWLEDGE + (b"\x02" if (command, byte) == (_CODE_SET, 0) else b"")
        if byte in (_SET_LEDS, _CODE_SET, _SET_TYPEMATIC):
            self._command = byte
        if byte in (_DISABLE, _SET_DEFAULTS, _RESET):
            self._typematic = _USUAL_TYPEMATIC
        if byte in (_ENABLE, _DISABLE, _RESET):
            self._is_enabled = byte != _DISABLE
        if byte == _RESET:
            later = self._timeline.now + self._timeline.ticks_in(_SELF_TEST_MS)
            self._timeline.at(later, lambda: self._report(_PASSED))
        answers = {
            _ECHO: bytes([_ECHO]),
            _IDENTIFY: _ACKNOWLEDGE + _IDENTITY,
            _RESEND: bytes([self._last_sent]),
        }
        return answers.get(byte, _ACKNOWLEDGE if byte >= _SET_LEDS else bytes([_RESEND]))
