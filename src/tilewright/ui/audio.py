"""The computer's audio device."""

import contextlib
import os
from collections.abc import Iterator

import pygame

_STANDARD_ERROR = 2


@contextlib.contextmanager
def _without_complaints() -> Iterator[None]:
    """Mutes standard error, where ALSA writes a page when it finds no device."""
    kept = os.dup(_STANDARD_ERROR)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(kept, _STANDARD_ERROR)
        os.close(kept)


def open_audio(rate: int, buffer: int) -> bool:
    """Opens it for one channel of 16 bits, and returns whether there is one."""
    with contextlib.suppress(pygame.error, NotImplementedError, OSError), _without_complaints():
        pygame.mixer.init(rate, -16, 1, buffer, allowedchanges=0)
    return bool(pygame.mixer and pygame.mixer.get_init())
