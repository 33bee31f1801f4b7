"""Lays wires on a board. Where the board lacks a part for one, it gets that part."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tilewright.core.errors import InputError, nearest, one_of, quoted
from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.parts import SIGNALS
from tilewright.fpga.pinout import (
    HIGHEST_HZ,
    LOWEST_HZ,
    PLACES,
    Board,
    Port,
    PortBit,
    Signal,
    Wiring,
)

PLAIN = Board(
    name="plain", title="Plain board", device="", oscillators={}, signals={}, button_places=()
)
"""The board that has only what wires give it."""
MOST_IN_A_ROW = {"buttons": 12, "switches": 32, "leds": 32}
SEGMENT_ORDER = "abcdefgp"
SPARE_KEYS = (*PLACES[:-1], *"wasd", *"1234567890")

_ROWS = {"button": "buttons", "switch": "switches", "led": "leds"}
_VGA = ("red", "green", "blue", "hsync", "vsync", "blank")
_SIGNALS = {part: f"vga_{part}" for part in _VGA} | {
    name: name
    for name in ("anodes", "uart_rx", "uart_tx", "ps2_clock", "ps2_data", "speaker", "segments")
}
_OTHERS = ("clock", "rgb", "bgr", "digit0", "0", "1", "none")
_RATE = re.compile(r"(\d{1,9}(?:\.\d{0,9})?)\s*([km]?)hz")
# The bits of red, green and blue, where a word does not divide by three.
_UNEVEN_COLOURS = {8: (3, 3, 2), 16: (5, 6, 5)}
# A part has all of these signals or none.
_TOGETHER = (tuple(f"vga_{part}" for part in _VGA[:-1]), ("ps2_clock", "ps2_data"))


class Rewired(NamedTuple):
    board: Board
    wiring: Wiring
    switches_up: int
    """A bit for each switch that starts up."""


def bits_of(wire: Wire, ports: Mapping[str, Port]) -> list[PortBit]:
    """Finds a wire's bits, the lowest first."""
    name = wire.port if wire.port in ports else {n.lower(): n for n in ports}.get(wire.port.lower())
    if name is None:
        raise InputError(f"the top has no port {quoted(wire.port)}{nearest(wire.port, ports)}")
    indices = ports[name].indices
    if not set(ends := wire.span or (indices[-1], indices[0])) <= set(indices):
        raise InputError(f"{name} is declared [{indices[-1]}:{indices[0]}]")
    high, low = map(indices.index, ends)
    step = 1 if high >= low else -1
    return [PortBit(name, bit) for bit in range(low, high + step, step)]


def hertz_in(text: str) -> int:
    match = _RATE.fullmatch(text.lower())
    hz = round(float(match[1]) * {"": 1, "k": 1e3, "m": 1e6}[match[2]]) if match else 0
    if not LOWEST_HZ <= hz <= HIGHEST_HZ:
        raise InputError(f"a clock must have a rate from 1kHz to 1000MHz, not {quoted(text)}")
    return hz


class _Rewirer:
    def __init__(self, board: Board, ports: Mapping[str, Port], wiring: Wiring) -> None:
        self._board, self._ports = board, ports
        self.oscillators, self.signals = dict(board.oscillators), dict(board.signals)
        self.places = list(board.button_places)
        self.pins, self.pulled = dict(wiring.pins), dict(wiring.pulled)
        self.switches_up = 0
        self._replaced: set[str] = set()

    def lift(self, bits: set[PortBit]) -> None:
        self.pins = {pin: bit for pin, bit in self.pins.items() if bit not in bits}

    def _new_pin(self, bit: PortBit) -> str:
        self.pins[pin := f"{bit.port}.{bit.bit}"] = bit
        return pin

    def _check_direction(self, bits: Sequence[PortBit], needed: str) -> None:
        direction = self._ports[bits[0].port].direction
        if direction != needed and "inout" not in (direction, needed):
            raise InputError(f"that part needs an {needed}, and {bits[0].port} is an {direction}")

    def _set_polarity(self, name: str, pin: str, is_low: bool | None) -> None:
        signal = self.signals[name]
        if is_low is not None:
            opposite = [each for each in signal.opposite_pins if each != pin]
            opposite += [pin] * (is_low != signal.is_active_low)
            self.signals[name] = signal._replace(opposite_pins=tuple(opposite))

    def _add_to_row(self, name: str, bit: PortBit, place: str | None) -> int:
        """Returns the number of a free contact or LED, which is added if the board has none."""
        # Most of Altera's boards filter their buttons.
        is_debounced = name == "buttons" and self._board.vendor == "altera"
        signal = self.signals.get(name, Signal((), is_debounced=is_debounced))
        free = [at for at, pin in enumerate(signal.pins) if pin not in self.pins]
        if name == "buttons":
            free = [at for at in free if self.places[at] == place or place is None]
        if free:
            self.pins[signal.pins[free[0]]] = bit
            return free[0]
        if len(signal.pins) >= MOST_IN_A_ROW[name]:
            raise InputError(f"a board has room for only {MOST_IN_A_ROW[name]} {name}")
        indices = self._ports[bit.port].indices
        label = f"{bit.port}{indices[bit.bit] if len(indices) > 1 else ''}"
        pins, labels = (*signal.pins, self._new_pin(bit)), (*signal.labels, label)
        self.signals[name] = signal._replace(pins=pins, labels=labels)
        if name == "buttons":
            keys = filter(None, (place, *SPARE_KEYS))
            self.places.append(next(key for key in keys if key not in self.places))
        return len(signal.pins)

    def _lay_in_row(
        self, name: str, bits: list[PortBit], first: int | None, words: list[str], low: bool | None
    ) -> None:
        self._check_direction(bits, SIGNALS[name].direction)
        known = {"buttons": (*SPARE_KEYS, "reset"), "switches": ("up",), "leds": ()}[name]
        _refuse_others(words, known)
        for number, bit in enumerate(bits):
            if first is None:
                at = self._add_to_row(name, bit, next(iter(words[::-1][number:]), None))
            elif (at := first + number) < len(pins := self.signals[name].pins):
                self.pins[pins[at]] = bit
            else:
                raise InputError(f"the board has only {len(pins)} {name}")
            self._set_polarity(name, self.signals[name].pins[at], low)
            self.switches_up |= (name == "switches" and bool(words)) << at

    def _own_signal(self, name: str) -> Signal:
        """Gives a signal as wires have made it so far. The first of them replaces the board's."""
        if name not in self._replaced:
            self._replaced.add(name)
            for pin in self.signals.get(name, Signal(())).pins:
                self.pins.pop(pin, None)
            self.signals[name] = Signal(())
        return self.signals[name]

    def _lay_signal(self, name: str, bits: Sequence[PortBit], is_low: bool | None) -> None:
        kind = SIGNALS[name]
        self._check_direction(bits, kind.direction)
        if is_low and not kind.has_polarity:
            raise InputError(f"{kind.noun} cannot be active low")
        pins = (*self._own_signal(name).pins, *map(self._new_pin, bits))
        if len(pins) > kind.widths[-1]:
            raise InputError(f"{kind.noun} can have at most {kind.widths[-1]} of a design's bits")
        self.signals[name] = Signal(pins, bool(is_low))

    def _lay_segments(self, name: str, bits: list[PortBit], words: list[str], low: bool) -> None:
        self._check_direction(bits, "output")
        order = words[0] if words else SEGMENT_ORDER[: len(bits)][::-1]
        if words[1:] or len(set(order) & set(SEGMENT_ORDER)) != len(bits) != 0:
            raise InputError(
                f"its {len(bits)} bits need a letter each, the highest first, as in {name}:gfedcba"
            )
        pins = list(self._own_signal(name).pins or [f"{name}.{each}" for each in SEGMENT_ORDER])
        self.signals[name] = self.signals[name]._replace(pins=tuple(pins))
        for letter, bit in zip(reversed(order), bits, strict=False):
            self.pins[pin := pins[SEGMENT_ORDER.find(letter)]] = bit
            self._set_polarity(name, pin, low)

    def _lay_colours(self, order: str, bits: list[PortBit]) -> None:
        if len(bits) % 3 and len(bits) not in _UNEVEN_COLOURS:
            raise InputError("give each colour its bits, as in rgb[7:5]=red")
        widths = _UNEVEN_COLOURS.get(len(bits), [len(bits) // 3] * 3)
        for at in sorted(range(3), key=lambda at: order.index("rgb"[at]), reverse=True):
            self._lay_signal(f"vga_{_VGA[at]}", bits[: widths[at]], None)
            bits = bits[widths[at] :]

    def _lay_clock(self, bits: list[PortBit], words: list[str]) -> None:
        self._check_direction(bits, "input")
        if not words and not self.oscillators:
            raise InputError("a clock needs its rate, as in clock:50MHz")
        hz = hertz_in(":".join(words)) if words else next(iter(self.oscillators.values()))
        self.oscillators |= {self._new_pin(bit): hz for bit in bits}

    def lay(self, wire: Wire) -> None:
        bits, part = bits_of(wire, self._ports), wire.part.lower()
        options = [word.lower() for word in wire.options]
        low = "low" in options if {"low", "high"} & {*options} else None
        words = [
            word.replace("center", "centre") for word in options if word not in ("low", "high")
        ]
        labels = {
            label.lower(): (name, at)
            for name in MOST_IN_A_ROW
            for at, label in enumerate(self._board.signals.get(name, Signal(())).labels)
        }
        if part in labels or part in _ROWS:
            name, first = labels.get(part) or (_ROWS[part], None)
            return self._lay_in_row(name, bits, first, words, low)
        if part == "clock":
            return self._lay_clock(bits, words)
        if part == "segments" or (part.startswith("digit") and part in SIGNALS):
            return self._lay_segments(part, bits, words, bool(low))
        if part not in (*_SIGNALS, *_OTHERS):
            known = [*_ROWS, *_SIGNALS, *_OTHERS]
            raise InputError(f"the part must be {one_of(known)}, or a label on the board")
        _refuse_others(words, ())
        if part in _SIGNALS:
            self._lay_signal(_SIGNALS[part], bits, low)
        elif part in ("rgb", "bgr"):
            self._lay_colours(part, bits)
        elif part != "none":
            self._check_direction(bits, "input")
            self.pulled |= dict.fromkeys(bits, int(part))
        return None

    def complete(self) -> None:
        """Adds the signals that a part needs beside those that have wires, with no port on them."""
        signals = self.signals
        steady = [int(name[5:]) for name in self._replaced if name.startswith("digit")]
        if steady and "segments" in self._replaced:
            raise InputError("--wire: a board has either segments or digit0 and so on, not both")
        if "segments" in self._replaced and "anodes" not in signals:
            signals["digit0"], steady = signals.pop("segments"), [0]
        for name in list(signals):
            is_rival = name in ("segments", "anodes") if steady else name.startswith("digit")
            if is_rival and (steady or "segments" in self._replaced):
                del signals[name]
        wanted = [f"digit{number}" for number in range(max(steady, default=0))]
        wanted += ["segments"] * ("anodes" in signals)
        for name in (*wanted, *(n for each in _TOGETHER if signals.keys() & each for n in each)):
            width = len(SEGMENT_ORDER) if name in wanted else 1
            signals.setdefault(name, Signal(tuple(f"{name}.{bit}" for bit in range(width))))


def _refuse_others(words: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [word for word in words if word not in known]:
        choices = one_of([*known, "low", "high"])
        raise InputError(f"an option there must be {choices}, not {quoted(unknown[0])}")


def latest(wires: Sequence[Wire], ports: Mapping[str, Port]) -> list[Wire]:
    """Leaves out of each wire the bits that a later one takes."""
    kept: list[Wire] = []
    taken: set[PortBit] = set()
    for wire in reversed(wires):
        try:
            bits = bits_of(wire, ports)
        except InputError as error:
            raise InputError(f"--wire {wire}: {error}") from None
        indices = ports[bits[0].port].indices
        left = [(indices[each.bit],) * 2 for each in reversed(bits) if each not in taken]
        rest = (wire._replace(span=span) for span in left if wire.part in _ROWS)
        kept += [wire] if len(left) == len(bits) else rest
        taken.update(bits)
    return kept[::-1]


def rewire(
    board: Board, ports: Mapping[str, Port], wiring: Wiring, wires: Sequence[Wire]
) -> Rewired:
    """Lays wires, no two of which share a bit, over what a pin file has connected."""
    rewirer = _Rewirer(board, ports, wiring)
    rewirer.lift({bit for wire in wires for bit in bits_of(wire, ports)})
    # Those that name a button or its key choose first.
    for wire in sorted(wires, key=lambda w: w.part in _ROWS and {*w.options} <= {"low", "high"}):
        try:
            rewirer.lay(wire)
        except InputError as error:
            raise InputError(f"--wire {wire}: {error}") from None
    rewirer.complete()
    used = {pin: hz for pin, hz in rewirer.oscillators.items() if pin in rewirer.pins}
    own = {pin: hz for pin, hz in used.items() if pin not in board.oscillators}
    board = dataclasses.replace(
        board,
        # A design with no clock still needs a measure of time.
        oscillators=own | rewirer.oscillators or {"none": 1_000_000},
        signals=rewirer.signals,
        button_places=tuple(rewirer.places),
    )
    return Rewired(
        board, Wiring(rewirer.pins, wiring.warnings, rewirer.pulled), rewirer.switches_up
    )
