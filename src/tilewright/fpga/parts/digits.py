"""Seven-segment digits, which are either multiplexed or steady."""

import itertools
from collections.abc import Container

import numpy as np

from tilewright.core.errors import InputError
from tilewright.core.segment_font import FONT, SEGMENTS, pattern_of
from tilewright.fpga.parts.lib.afterglow import Afterglow, Shares
from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import Part, SignalKind, require_signals
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.sim.simulation import Changes

_LIT_FROM = 0.4
_DARK_BELOW = 0.05
_POINT = 1 << SEGMENTS - 1
_CHARACTERS = {pattern: character for character, pattern in reversed(FONT.items())}
_CHARACTERS |= {pattern_of("abcf"): "7", pattern_of("abcfg"): "9", pattern_of("aef"): "r"}
_AS_LETTERS = str.maketrans("50", "SO")
_MOST_DIGITS = 16
_SEGMENT_NAMES = (*(f"segment {letter}" for letter in "abcdefg"), "the point")
_MULTIPLEXED = {
    "segments": SignalKind("output", "the display", range(7, 9), bit_names=_SEGMENT_NAMES),
    "anodes": SignalKind("output", "the display's anodes", range(1, _MOST_DIGITS + 1)),
}
_STEADY = {
    f"digit{number}": _MULTIPLEXED["segments"]._replace(noun=f"digit {number}")
    for number in range(_MOST_DIGITS)
}


def _as_word_or_number(text: str) -> str:
    is_word = any(character.isalpha() and character not in "AbCdEF" for character in text)
    return text.translate(_AS_LETTERS) if is_word else text


class Digits(Part):
    """The board's digits, as an eye sees them.

    Multiplexed digits share `segments`, and each has one of the `anodes`. Steady ones are `digit0`
    and so on. Digits are counted from the right, and segments run from a to g and then the point.
    """

    signals = _MULTIPLEXED | _STEADY

    @classmethod
    def check_signals(cls, names: Container[str]) -> None:
        require_signals(names, _MULTIPLEXED, _MULTIPLEXED)
        for lower, higher in itertools.pairwise(_STEADY):
            require_signals(names, [higher], [lower])
        if "segments" in names and "digit0" in names:
            raise InputError(
                "a board has either segments and anodes, or digit0 and so on, not both"
            )

    @classmethod
    def read_pins(cls, pins: Pins) -> None:
        for name in filter(pins.board.pins_of, cls.signals):
            pins.watch_light(name)

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._anodes = len(bench.description.pins_of("anodes"))
        self._steady = list(filter(bench.description.pins_of, reversed(_STEADY)))
        self._glow = Afterglow(bench.ticks_in(bench.settings.persistence_ms))

    def watch(self, changes: Changes) -> None:
        if self._anodes:
            levels = changes.of("anodes") << SEGMENTS | changes.of("segments")
            self._glow.watch(changes.times, levels)

    def brightness(self) -> Shares:
        """Returns a number from 0 to 1 for each segment of each digit, the leftmost digit first."""
        if self._anodes:
            shares, bits = self._glow.states(self.bench.now, SEGMENTS + self._anodes)
            segments, anodes = bits[:, :SEGMENTS], bits[:, : SEGMENTS - 1 : -1]
            return np.asarray(np.minimum(1, self._anodes * (anodes.T * shares) @ segments))
        patterns = [self.bench.simulation[name] if self.is_wired else 0 for name in self._steady]
        return (np.array(patterns, np.int64)[:, None] >> np.arange(SEGMENTS) & 1).astype(np.float64)

    @property
    def text(self) -> str:
        """What the digits read, dimmed ones too, with ? for a shape that is no character."""
        brightness = self.brightness()
        lit_from = np.maximum(_DARK_BELOW, _LIT_FROM * brightness.max(axis=1, keepdims=True))
        patterns = ((brightness >= lit_from) @ (1 << np.arange(SEGMENTS))).tolist()
        text = "".join(
            _CHARACTERS.get(pattern & ~_POINT, "?") + ("." if pattern & _POINT else "")
            for pattern in patterns
        ).strip()
        return " ".join(map(_as_word_or_number, text.split(" ")))

    def readings(self) -> dict[str, object]:
        return {"display": self.text}
