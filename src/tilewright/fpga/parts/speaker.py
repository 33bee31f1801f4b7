"""A buzzer, or an amplifier behind a filter, on one pin. So square waves and PWM both sound."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import Part, SignalKind
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.sim.simulation import Changes

SAMPLE_HZ = 48_000
Samples = NDArray[np.int16]

_FULL_SWING = 24_000
# A steady level makes no sound, so the mean of this many samples is taken away.
_SAMPLES_TO_SETTLE = SAMPLE_HZ // 20
# The pin is averaged over shorter times first, or a PWM's carrier would alias into a whistle.
_STEPS_A_SAMPLE = 4
_FILTER = np.sinc(np.arange(-32, 33) / 6) * np.hanning(65)
_SAMPLES_FOR_A_TONE = SAMPLE_HZ // 10
_QUIETEST_TONE = _FULL_SWING / 200


class Speaker(Part):
    """The sound of one pin, as 48,000 samples a second."""

    signals: ClassVar = {"speaker": SignalKind("output", "the speaker", has_polarity=False)}

    @classmethod
    def drive_pins(cls, pins: Pins) -> None:
        # An amplifier's pin may be driven only low, and left to a resistor otherwise.
        pins.drive("speaker", pins.circuit.const(1, 1))

    @classmethod
    def read_pins(cls, pins: Pins) -> None:
        pins.watch("speaker", pins.read("speaker"))

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.on_samples: list[Callable[[Samples], None]] = []
        self._edges, self._level = [np.zeros(2, np.int64)], 0
        """The times of the pin's rises and falls in turn, beginning with a rise."""
        self._samples_made = 0
        self._steps = self._filtered = np.zeros(0)
        self._recent: Samples = np.zeros(_SAMPLES_FOR_A_TONE, np.int16)

    def watch(self, changes: Changes) -> None:
        levels = changes.of("speaker").astype(np.bool_)
        self._edges.append(changes.times[np.diff(levels, prepend=bool(self._level))])
        self._level = int(levels[-1])

    def _mean_levels(self, count: int) -> NDArray[np.float64]:
        """Averages the pin over each step of the next `count` samples."""
        edges = np.concatenate(self._edges)
        step = self.bench.tick_hz / SAMPLE_HZ / _STEPS_A_SAMPLE
        borders = (
            self._samples_made * _STEPS_A_SAMPLE + np.arange(count * _STEPS_A_SAMPLE + 1)
        ) * step
        passed = np.searchsorted(edges, np.floor(borders).astype(np.int64), side="right")
        # The time high in whole pulses, and in the one that a border may cut.
        pulses = np.cumsum(edges[1::2] - edges[: len(edges) // 2 * 2 : 2])
        areas = pulses[passed // 2 - 1] + passed % 2 * (borders - edges[passed - 1])
        self._edges = [edges[passed[-1] // 2 * 2 - 2 :]]
        return np.asarray(np.diff(areas) / step)

    def poll(self) -> None:
        if (count := self.bench.now * SAMPLE_HZ // self.bench.tick_hz - self._samples_made) < 1:
            return
        steps = self._mean_levels(count)
        if not self._samples_made:
            self._steps = np.full(len(_FILTER) - 1, steps[0])
            self._filtered = np.full(_SAMPLES_TO_SETTLE, steps[0])
        self._samples_made += count
        self._steps = np.append(self._steps[1 - len(_FILTER) :], steps)
        filtered = np.convolve(self._steps, _FILTER / _FILTER.sum(), "valid")[::_STEPS_A_SAMPLE]
        self._filtered = np.append(self._filtered[-_SAMPLES_TO_SETTLE:], filtered)
        sums = np.cumsum(self._filtered)
        means = (sums[_SAMPLES_TO_SETTLE:] - sums[:count]) / _SAMPLES_TO_SETTLE
        samples = np.rint(_FULL_SWING * (filtered - means)).astype(np.int16)
        self._recent = np.append(self._recent, samples)[-_SAMPLES_FOR_A_TONE:]
        for play in self.on_samples:
            play(samples)

    @property
    def tone_hz(self) -> float | None:
        """The strongest frequency of the last tenth of a second, to 1 Hz, unless that was quiet."""
        window = np.hanning(len(self._recent))
        strengths = np.abs(np.fft.rfft(self._recent * window, SAMPLE_HZ)) / window.sum()
        strengths[: SAMPLE_HZ // _SAMPLES_TO_SETTLE] = 0
        return float(strengths.argmax()) if strengths.max() >= _QUIETEST_TONE else None

    def readings(self) -> dict[str, object]:
        return {"tone_hz": self.tone_hz} if self.is_wired else {}
