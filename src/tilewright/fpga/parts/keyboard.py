"""A US keyboard on PS/2's two wires, with scan code set 2 and a clock of 12.5 kHz."""

import collections
import functools
from collections.abc import Generator, Iterator, Sequence
from typing import ClassVar

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import Action, Part, SignalKind, Step, StepKind
from tilewright.fpga.parts.lib.pins import Pins

_BREAK = 0xF0
_ROWS = {
    "`1234567890-=": "0E 16 1E 26 25 2E 36 3D 3E 46 45 4E 55",
    "qwertyuiop[]\\": "15 1D 24 2D 2C 35 3C 43 44 4D 54 5B 5D",
    "asdfghjkl;'": "1C 1B 23 2B 34 33 3B 42 4B 4C 52",
    "zxcvbnm,./": "1A 22 21 2A 32 31 3A 41 49 4A",
    tuple(f"f{number}" for number in range(1, 13)): "05 06 04 0C 03 0B 83 0A 01 09 78 07",
    tuple(f"[{key}]" for key in "0123456789"): "70 69 72 7A 6B 73 74 6C 75 7D",
    ("[.]", "[+]", "[-]", "[*]", "[/]"): "71 79 7B 7C E04A",
    ("escape", "backspace", "tab", "return", "space", "enter"): "76 66 0D 5A 29 E05A",
    ("caps lock", "numlock", "scroll lock", "left shift", "right shift"): "58 77 7E 12 59",
    ("left ctrl", "right ctrl", "left alt", "right alt"): "14 E014 11 E011",
    ("up", "right", "down", "left"): "E075 E074 E072 E06B",
    ("insert", "delete", "home", "end", "page up", "page down"): "E070 E071 E06C E069 E07D E07A",
}
MAKE_CODES = {
    key: bytes.fromhex(code)
    for keys, codes in _ROWS.items()
    for key, code in zip(keys, codes.split(), strict=True)
}
"""The code of each key, by the name that SDL gives it."""
_SHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
_NAMED = {" ": "space", "\n": "return", "\r": "return", "\t": "tab", "\b": "backspace"}
_ALIASES = {"enter": "return", "esc": "escape", "comma": ","}
_ALIASES |= {name: f"left {name}" for name in ("shift", "ctrl", "alt")}

_QUARTER_BIT_MS = 0.02
_BETWEEN_BYTES_MS = 1.0
_SHORTEST_PRESS_MS = 40
_SELF_TEST_MS = 500
# A delay of 500 ms, and then 10.9 a second.
_USUAL_TYPEMATIC = 0x2B
_ACKNOWLEDGE, _PASSED, _IDENTITY = b"\xfa", b"\xaa", b"\xab\x83"
_SET_LEDS, _ECHO, _CODE_SET, _IDENTIFY, _SET_TYPEMATIC = 0xED, 0xEE, 0xF0, 0xF2, 0xF3
_ENABLE, _DISABLE, _SET_DEFAULTS, _RESEND, _RESET = 0xF4, 0xF5, 0xF6, 0xFE, 0xFF


def _break_code(key: str) -> bytes:
    code = MAKE_CODES[key]
    return code[:-1] + bytes([_BREAK]) + code[-1:]


def _keys_for(character: str) -> tuple[str, ...]:
    """Returns the keys to hold together for a character, or none if the keyboard lacks it."""
    key = _NAMED.get(character) or _SHIFTED.get(character) or character.lower()
    if key not in MAKE_CODES:
        return ()
    return ("left shift", key) if character in _SHIFTED or character.isupper() else (key,)


def _frame_of(byte: int) -> list[int]:
    """Returns a start bit, the lowest bit first, odd parity and a stop bit."""
    return [0, *(byte >> place & 1 for place in range(8)), 1 - byte.bit_count() % 2, 1]


def _open_collector(pins: Pins, name: str, keyboard: int, from_design: int, driven: int) -> int:
    """Returns and watches the level of a wire that either side may pull low."""
    circuit = pins.circuit
    level = circuit.apply("&", keyboard, circuit.mux(driven, from_design, circuit.const(1, 1)))
    pins.watch(f"{name}_line", level)
    return level


class Keyboard(Part):
    """The keyboard, whose keys are named as in `MAKE_CODES`. It also answers a host's commands."""

    signals: ClassVar = {
        "ps2_clock": SignalKind("inout", "the keyboard's clock", has_polarity=False),
        "ps2_data": SignalKind("inout", "the keyboard's data", has_polarity=False),
    }
    steps: ClassVar = {"ps2": StepKind(can_be_held=True), "type": StepKind(is_text=True)}

    @classmethod
    def drive_pins(cls, pins: Pins) -> None:
        for name in cls.signals:
            keyboard = pins.add_input(name, init=1)
            pins.share(name, functools.partial(_open_collector, pins, name, keyboard))

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._wires = bench.simulation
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
            self.held[key] = self._free_from = start = max(self.bench.now, self._free_from)
            self.bench.at(start, lambda: self._make(key, start))

    def release(self, key: str, held_ms: float = _SHORTEST_PRESS_MS) -> None:
        """Lets a key go, but no sooner than `held_ms` after its press, by the board's time."""
        if key in self.held:
            earliest = self.held.pop(key) + self.bench.ticks_in(held_ms)
            self._free_from = max(self.bench.now, self._free_from, earliest)
            self.bench.at(self._free_from, lambda: self._break(key))

    def _hold(self, keys: Sequence[str], start_ms: float, held_ms: float) -> None:
        for key in keys:
            self.bench.after(start_ms, functools.partial(self.press, key))
        for key in reversed(keys):
            self.bench.after(start_ms + held_ms, functools.partial(self.release, key, 0))

    def _type(self, text: str) -> None:
        for number, character in enumerate(text):
            self._hold(_keys_for(character), 2 * _SHORTEST_PRESS_MS * number, _SHORTEST_PRESS_MS)

    def prepare(self, step: Step) -> Action:
        step.require_port(self.is_wired, "the PS/2 keyboard")
        if step.kind == "type":
            if lacking := [each for each in step.subject if not _keys_for(each)]:
                raise InputError(f"{step}: a US keyboard has no key for {quoted(lacking[0])}")
            return functools.partial(self._type, step.subject)
        name = step.subject.lower().replace("_", " ")
        if (key := _ALIASES.get(name, name)) not in MAKE_CODES:
            raise InputError(f"{step}: a key must be like a, 1, space, enter, esc, up, shift or f1")
        return lambda: self._hold([key], 0, step.held_ms or self.bench.settings.press_ms)

    def _later(self, wait_ms: float, action: Action) -> None:
        """Plans something that the keyboard does by itself, for which no script waits."""
        self.bench.at(self.bench.now + self.bench.ticks_in(wait_ms), action)

    def _make(self, key: str, start: int) -> None:
        self._repeating = key, start
        self._repeat(key, start, 250 * (1 + (self._typematic >> 5 & 3)))

    def _repeat(self, key: str, start: int, wait_ms: float) -> None:
        if self._repeating == (key, start):
            self._report(MAKE_CODES[key])
            period_ms = 4.17 * (8 + (self._typematic & 7)) * 2 ** (self._typematic >> 3 & 3)
            self._later(wait_ms, lambda: self._repeat(key, start, period_ms))

    def _break(self, key: str) -> None:
        if self._repeating and self._repeating[0] == key:
            self._repeating = None
        self._report(_break_code(key))

    def _report(self, code: bytes) -> None:
        if self._is_enabled:
            self._unsent += code
            self.poll()

    def _is_asked_to_listen(self) -> bool:
        return bool(self._wires["ps2_clock_line"] and not self._wires["ps2_data_line"])

    def _has_work(self) -> bool:
        return self._is_asked_to_listen() or bool(self._unsent and self._wires["ps2_clock_line"])

    def poll(self) -> None:
        """Starts any work. A host gives a keyboard 15 ms to notice a command."""
        if not self._is_busy and self._has_work():
            self._is_busy = True
            self._resume(self._work())

    def _resume(self, work: Iterator[float]) -> None:
        if (wait_ms := next(work, None)) is not None:
            self._later(wait_ms, lambda: self._resume(work))

    def _work(self) -> Iterator[float]:
        """Sends and listens until all is done. Like its helpers, it yields the times to wait."""
        while self._has_work():
            if self._is_asked_to_listen():
                yield from self._listen()
            elif (yield from self._clock_out(_frame_of(self._unsent[0]))):
                self._last_sent = self._unsent.popleft()
            yield _BETWEEN_BYTES_MS
        self._is_busy = False

    def _clock_out(self, bits: list[int]) -> Generator[float, None, list[int]]:
        """Returns the data line after each pulse, or nothing if the host interrupted."""
        seen: list[int] = []
        for bit in bits:
            self._wires["ps2_data"] = bit
            yield _QUARTER_BIT_MS
            if not self._wires["ps2_clock_line"]:
                seen = []
                break
            self._wires["ps2_clock"] = 0
            yield 2 * _QUARTER_BIT_MS
            self._wires["ps2_clock"] = 1
            seen.append(self._wires["ps2_data_line"])
            yield _QUARTER_BIT_MS
        self._wires["ps2_data"] = 1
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
            self._later(_SELF_TEST_MS, lambda: self._report(_PASSED))
        answers = {
            _ECHO: bytes([_ECHO]),
            _IDENTIFY: _ACKNOWLEDGE + _IDENTITY,
            _RESEND: bytes([self._last_sent]),
        }
        return answers.get(byte, _ACKNOWLEDGE if byte >= _SET_LEDS else bytes([_RESEND]))
