"""LEDs and 7-segment digits, as an eye sees them."""

import abc
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tilewright.core.segment_font import FONT, SEGMENTS, pattern_of

Shares = NDArray[np.float64]

_LIT_FROM = 0.4
_DARK_BELOW = 0.05
# Pins that change faster are judged by their latest changes.
_MOST_CHANGES = 2048
_POINT = 1 << SEGMENTS - 1
_CHARACTERS = {pattern: character for character, pattern in reversed(FONT.items())}
_CHARACTERS |= {pattern_of("abcf"): "7", pattern_of("abcfg"): "9", pattern_of("aef"): "r"}
_AS_LETTERS = str.maketrans("50", "SO")


def _as_word_or_number(text: str) -> str:
    is_word = any(character.isalpha() and character not in "AbCdEF" for character in text)
    return text.translate(_AS_LETTERS) if is_word else text


class Afterglow:
    """What some pins have done in the last `window` ticks."""

    def __init__(self, window: int) -> None:
        self._window = window
        # The tick and the levels of each change. One assignment replaces both, for other threads.
        self._history = np.array([-window]), np.array([0])

    def watch(self, times: NDArray[np.int64], levels: NDArray[np.int64]) -> None:
        old_times, old_levels = self._history
        if (levels != old_levels[-1]).any():
            rows = np.flatnonzero(np.diff(levels, prepend=old_levels[-1]))[-_MOST_CHANGES:]
            times = np.concatenate([old_times, times[rows]])
            levels = np.concatenate([old_levels, levels[rows]])
            faded = int(np.searchsorted(times, times[-1] - self._window, side="right"))
            first = max(0, faded - 1, len(times) - _MOST_CHANGES)
            self._history = times[first:], levels[first:]

    def states(self, now: int, width: int) -> tuple[Shares, NDArray[np.int64]]:
        """The share of the time that each state had, and a row of its bits."""
        times, levels = self._history
        now = max(now, int(times[-1]))
        spans = np.diff(np.maximum(times, now - self._window), append=now)
        return spans / max(1, spans.sum()), levels[:, None] >> np.arange(width) & 1

    def brightness(self, now: int, width: int) -> Shares:
        """From 0 to 1 for each pin, the lowest first."""
        shares, bits = self.states(now, width)
        return shares @ bits


class Display(abc.ABC):
    @abc.abstractmethod
    def brightness(self, now: int) -> Shares:
        """From 0 to 1, for each segment of each digit, the leftmost digit first."""

    def text(self, now: int) -> str:
        """What it reads, with ? for a shape that is no character. A dimmed digit counts too."""
        brightness = self.brightness(now)
        lit_from = np.maximum(_DARK_BELOW, _LIT_FROM * brightness.max(axis=1, keepdims=True))
        patterns = ((brightness >= lit_from) @ (1 << np.arange(SEGMENTS))).tolist()
        text = "".join(
            _CHARACTERS.get(pattern & ~_POINT, "?") + ("." if pattern & _POINT else "")
            for pattern in patterns
        ).strip()
        return " ".join(map(_as_word_or_number, text.split(" ")))


class SteadyDisplay(Display):
    """Each segment has a pin of its own. `read_digit` counts from the right."""

    def __init__(self, read_digit: Callable[[int], int], digits: int) -> None:
        self._read_digit, self._digits = read_digit, digits

    def brightness(self, now: int) -> Shares:
        patterns = np.array([self._read_digit(n) for n in reversed(range(self._digits))], np.int64)
        return (patterns[:, None] >> np.arange(SEGMENTS) & 1).astype(np.float64)


class MultiplexedDisplay(Display):
    """A segment is as bright as the share of the last `window` ticks for which it has been lit."""

    def __init__(self, window: int, digits: int) -> None:
        self._glow, self._digits = Afterglow(window), digits

    def watch(
        self, times: NDArray[np.int64], segments: NDArray[np.int64], anodes: NDArray[np.int64]
    ) -> None:
        self._glow.watch(times, anodes << SEGMENTS | segments)

    def brightness(self, now: int) -> Shares:
        shares, bits = self._glow.states(now, SEGMENTS + self._digits)
        segments, anodes = bits[:, :SEGMENTS], bits[:, : SEGMENTS - 1 : -1]
        return np.asarray(np.minimum(1, self._digits * (anodes.T * shares) @ segments))
