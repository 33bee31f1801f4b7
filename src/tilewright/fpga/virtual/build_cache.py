"""The last build of each project. Whatever is wrong with an entry, it is only a miss."""

import contextlib
import hashlib
import json
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
import zstandard

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, write_atomically
from tilewright.fpga.sim.program import Field, Program
from tilewright.fpga.virtual.notes import Notes
from tilewright.native.cache_folder import STALE_SECONDS, cache_folder
from tilewright.native.machine_code import machine_identity

_PACKAGE = Path(__file__).parents[2]
_BUILDERS = ("fpga", "native")


def _digest(files: Iterable[Path]) -> bytes:
    """Hashes the files and the code that builds, so the hash stands for a version too."""
    own = (path for name in _BUILDERS for path in (_PACKAGE / name).rglob("*.*"))
    digest = hashlib.sha256(machine_identity().encode())
    for path in (*sorted(each for each in own if each.suffix != ".pyc"), *files):
        with explaining_os_errors(path, "read"):
            digest.update(bytes(path) + hashlib.sha256(path.read_bytes()).digest())
    return digest.digest()


class BuildCache:
    def __init__(self, choices: str, files: Iterable[Path]) -> None:
        name = hashlib.sha256(ascii(choices).encode()).hexdigest()[:24]
        self._path, self._files = cache_folder() / "verilog" / name, list(files)
        self._digest = _digest(self._files)

    def load(self) -> tuple[Program, Notes] | None:
        """Returns the program and the notes that it was saved with, if they are still good."""
        try:
            if not (stored := self._path.read_bytes()).startswith(self._digest):
                return None
            head, _, body = zstandard.decompress(stored[len(self._digest) :]).partition(b"\n")
        except (OSError, zstandard.ZstdError):
            return None
        fields, notes, state_bytes = json.loads(head)
        for kind in ("watched", "settable"):
            fields[kind] = {name: Field(*field) for name, field in fields[kind].items()}
        state = np.frombuffer(body[:state_bytes], np.uint64)
        return Program(code=body[state_bytes:], state=state, **fields), msgspec.convert(
            notes, Notes
        )

    def save(self, program: Program, notes: Notes) -> None:
        fields = {
            name: each for name, each in vars(program).items() if name not in ("code", "state")
        }
        head = json.dumps([fields, msgspec.to_builtins(notes), program.state.nbytes]).encode()
        content = b"".join([head, b"\n", program.state.tobytes(), program.code])
        packed = zstandard.ZstdCompressor(write_checksum=True).compress(content)
        with contextlib.suppress(OSError, InputError):
            # A source that was saved during the build may or may not be in it.
            if _digest(self._files) == self._digest:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self._path, self._digest + packed)
            for other in self._path.parent.iterdir():
                if time.time() - other.stat().st_mtime > STALE_SECONDS:
                    other.unlink()
