"""Plays a board's speaker. A board in slow motion keeps its pitch, and leaves gaps."""

import collections
import functools

import numpy as np
import pygame

from tilewright.fpga.parts.speaker import SAMPLE_HZ, Samples
from tilewright.ui.audio import open_audio

_BUFFER = 512
# Each piece must outlast the time between two frames of the window.
_FEWEST_SAMPLES, _MOST_SAMPLES = SAMPLE_HZ // 20, SAMPLE_HZ // 4
_VOLUME = 0.3


class Loudspeaker:
    def __init__(self, waiting: collections.deque[Samples]) -> None:
        self._waiting = waiting

    @functools.cached_property
    def _channel(self) -> pygame.Channel | None:
        return pygame.Channel(0) if open_audio(SAMPLE_HZ, _BUFFER) else None

    def play(self) -> None:
        # A copy, since the board's thread adds to the queue.
        count = sum(map(len, list(self._waiting)))
        if count < _FEWEST_SAMPLES or not (channel := self._channel) or channel.get_queue():
            return
        # The first piece is longer, so that the next is ready before it ends.
        if channel.get_busy() or count >= 2 * _FEWEST_SAMPLES:
            samples = np.concatenate([self._waiting.popleft() for _ in range(len(self._waiting))])
            quieter = (_VOLUME * samples[-_MOST_SAMPLES:]).astype(np.int16)
            channel.queue(pygame.Sound(buffer=quieter.tobytes()))

    def close(self) -> None:
        if vars(self).get("_channel"):
            pygame.mixer.quit()
