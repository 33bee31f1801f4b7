"""Short tones, made when the window opens. With no audio device there is silence."""

import array
import math

import pygame

from tilewright.app.background import in_background
from tilewright.ui.audio import open_audio

_RATE = 22_050
_BUFFER = 256
_LOUDEST = 12_000
_ATTACK_SECONDS = 0.002
_A4 = 440
# Each is its notes in semitones from A4, the seconds of each, and its loudness.
TUNES = {
    "step": ((10,), 0.015, 0.25),
    "turn": ((15,), 0.025, 0.3),
    "hold": ((3, 8), 0.03, 0.4),
    "lock": ((-17,), 0.06, 0.8),
    "clear": ((3, 10), 0.06, 0.7),
    "feat": ((3, 7, 10, 15), 0.055, 0.9),
    "perfect": ((3, 7, 10, 15, 19, 22), 0.06, 1.0),
    "garbage": ((-22, -24), 0.07, 1.0),
    "count": ((0,), 0.09, 0.6),
    "go": ((12,), 0.2, 0.7),
    "won": ((3, 10, 7, 15), 0.12, 0.9),
    "lost": ((-2, -5, -9, -14), 0.12, 0.9),
}


def samples_of(name: str) -> "array.array[int]":
    """Returns a tune's samples. Each note dies away, so that none ends in a click."""
    notes, seconds, loudness = TUNES[name]
    samples, count = array.array("h"), round(seconds * _RATE)
    for note in notes:
        step = math.tau * _A4 * 2 ** (note / 12) / _RATE
        for n in range(count):
            envelope = min(n / (_ATTACK_SECONDS * _RATE), (1 - n / count) ** 2)
            wave = math.sin(step * n) + 0.3 * math.sin(3 * step * n)
            samples.append(round(_LOUDEST * loudness * envelope * wave))
    return samples


def _make_sounds() -> dict[str, pygame.Sound]:
    return {name: pygame.Sound(buffer=samples_of(name)) for name in TUNES}


class Sounds:
    """The audio device, if there is one."""

    def __init__(self) -> None:
        self._sounds = in_background(_make_sounds) if open_audio(_RATE, _BUFFER) else None

    def play(self, name: str, volume: float) -> None:
        if self._sounds is not None and self._sounds.done():
            sound = self._sounds.result()[name]
            sound.stop()
            sound.set_volume(volume)
            sound.play()

    def close(self) -> None:
        if self._sounds is not None:
            self._sounds.result()
            self._sounds = None
            pygame.mixer.quit()
