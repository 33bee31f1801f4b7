"""The persistence of vision, by which a light that flickers looks dim."""

import numpy as np
from numpy.typing import NDArray

Shares = NDArray[np.float64]

# Pins that change faster are judged by their latest changes.
_MOST_CHANGES = 2048


class Afterglow:
    """Remembers what some pins have done in the last `window` ticks."""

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
        """Returns the share of the time that each state had, and a row of its bits."""
        times, levels = self._history
        now = max(now, int(times[-1]))
        spans = np.diff(np.maximum(times, now - self._window), append=now)
        return spans / max(1, spans.sum()), levels[:, None] >> np.arange(width) & 1
