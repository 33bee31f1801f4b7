"""A 7-segment display, as an eye sees it."""

import abc
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tilewright.gateware.lib.seven_segment import FONT, SEGMENTS

PERSISTENCE_MS = 16
_LIT_FROM = 0.4
_POINT = 1 << SEGMENTS - 1
_CHARACTERS = {pattern: character for character, pattern in reversed(FONT.items())}
_AS_LETTERS = str.maketrans("50", "SO")


class Display(abc.ABC):
    @abc.abstractmethod
    def brightness(self, now: int) -> NDArray[np.float64]:
        """From 0 to 1, for each segment of each digit, the leftmost digit first."""

    def text(self, now: int) -> str:
        """What it reads, with ? for a shape that is no character."""
        patterns = ((self.brightness(now) >= _LIT_FROM) @ (1 << np.arange(SEGMENTS))).tolist()
        text = "".join(
            _CHARACTERS.get(pattern & ~_POINT, "?") + ("." if pattern & _POINT else "")
            for pattern in patterns
        ).strip()
        is_word = any(character.isalpha() and character not in "AbCdEF" for character in text)
        return text.translate(_AS_LETTERS) if is_word else text


class SteadyDisplay(Display):
    """Each segment has a pin of its own, which is low when it is lit."""

    def __init__(self, read_pins: Callable[[], int], digits: int, segments: int) -> None:
        self._read_pins, self._digits, self._segments = read_pins, digits, segments

    def brightness(self, now: int) -> NDArray[np.float64]:
        starts = self._segments * np.arange(self._digits)[::-1, None]
        is_lit = ~self._read_pins() >> starts + np.arange(self._segments) & 1
        return np.pad(is_lit, [(0, 0), (0, SEGMENTS - self._segments)]).astype(np.float64)


class MultiplexedDisplay(Display):
    """A segment is as bright as the share of the last 16 ms for which it has been lit."""

    def __init__(self, clock_hz: int, digits: int) -> None:
        self._window = max(1, clock_hz * PERSISTENCE_MS // 1000)
        self._digits = digits
        # A row for each change of the pins: its cycle, the segments and the anodes.
        self._history = np.array([[-self._window, -1, -1]])

    def watch(
        self, cycles: NDArray[np.int64], segments_n: NDArray[np.int64], anodes_n: NDArray[np.int64]
    ) -> None:
        history = np.concatenate([self._history, np.stack([cycles, segments_n, anodes_n], axis=1)])
        faded = np.searchsorted(history[:, 0], cycles[-1] - self._window, side="right")
        self._history = history[max(0, faded - 1) :]

    def brightness(self, now: int) -> NDArray[np.float64]:
        cycles, segments_n, anodes_n = self._history.T
        spans = np.diff(np.maximum(cycles, now - self._window), append=now)
        segments = ~segments_n[:, None] >> np.arange(SEGMENTS) & 1
        digits = ~anodes_n[:, None] >> np.arange(self._digits)[::-1] & 1
        shares = (digits.T * spans) @ segments / self._window
        return np.asarray(np.minimum(1, shares * self._digits))
