"""A board's sound as a WAV file."""

import contextlib
import wave
from collections.abc import Iterator
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, replacing
from tilewright.fpga.parts.speaker import SAMPLE_HZ, Samples, Speaker


@contextlib.contextmanager
def recording_sound(speaker: Speaker, path: Path) -> Iterator[None]:
    if not speaker.is_wired:
        raise InputError("--wav needs a port on a speaker; say which, as in --wire buzzer=speaker")
    with replacing(path) as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, SAMPLE_HZ, 0, "NONE", ""))

        def write(samples: Samples) -> None:
            with explaining_os_errors(path, "write"):
                sound.writeframesraw(samples.tobytes())

        speaker.on_samples.append(write)
        try:
            yield
        finally:
            speaker.on_samples.remove(write)
