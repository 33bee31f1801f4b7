"""The far end of a board's serial line: 8N1 at the true baud, whatever the design makes of it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

FRAME_BITS = 10
_SLOWEST_GUESS = 10_000
_WEIGHTS = 1 << np.arange(8)


def edges_of(message: bytes, cycles_a_bit: float) -> Iterator[tuple[int, int]]:
    """Each change of level, and its cycle counted from the first start bit."""
    level = 1
    for number, byte in enumerate(message):
        for place in range(FRAME_BITS):
            if (bit := (0x200 | byte << 1) >> place & 1) != level:
                level = bit
                yield round((FRAME_BITS * number + place) * cycles_a_bit), level


class SerialListener:
    """Samples a pin in the middle of each bit, and counts the frames that have no stop bit."""

    def __init__(self, cycles_a_bit: float) -> None:
        self._middles = ((np.arange(FRAME_BITS) + 0.5) * cycles_a_bit).astype(np.int64)
        # Every edge since the last byte. They alternate, and the last one leads to `_level`.
        self._edges = np.zeros(0, np.int64)
        self._level = 1
        self.last_edge = 0
        self.broken_frames = 0
        self.shortest_bit = cycles_a_bit * _SLOWEST_GUESS
        """From which the true baud can be told."""

    def watch(self, cycles: NDArray[np.int64], levels: NDArray[np.int64]) -> None:
        edges = cycles[np.diff(levels, prepend=self._level) != 0]
        if len(edges):
            self._edges = np.concatenate([self._edges, edges])
            # Until the design has first set it, the line may be low for a moment.
            if len(spans := np.diff(self._edges[2 * (self._edges[0] == 0) :])):
                self.shortest_bit = min(self.shortest_bit, max(1, int(spans.min())))
            self._level, self.last_edge = int(levels[-1]), int(edges[-1])

    def take(self, now: int) -> bytes:
        """The bytes whose stop bit has been sampled by the cycle `now`."""
        if (len(self._edges) + self._level) % 2 == 0:
            # The line was still low after the last frame.
            self._edges = self._edges[1:]
        falls = self._edges[::2]
        if not len(falls):
            return b""
        times = falls[:, None] + self._middles
        bits = 1 - np.searchsorted(self._edges, times, side="right") % 2
        is_glitch = bits[:, 0] == 1
        ends = np.where(is_glitch, times[:, 0], times[:, -1])
        following = np.searchsorted(falls, ends, side="right").tolist()
        complete = int(np.searchsorted(times[:, -1], now, side="right"))
        starts, at = [], 0
        while at < complete:
            starts.append(at)
            at = following[at]
        frames = bits[starts][~is_glitch[starts]]
        self._edges = self._edges[2 * at :]
        self.broken_frames += int((frames[:, -1] == 0).sum())
        return bytes((frames[frames[:, -1] == 1, 1:-1] @ _WEIGHTS).tolist())
