"""Keeps compiled kernels between runs.

Numba's own cache misses edits in other modules, wants to write beside the sources, and shares an
index file that two processes can corrupt. This one has a file for each kernel and signature, in a
folder named after the sources. It is the only file that uses Numba's private interfaces.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import compiler, serialize

from tilewright.native.notice import announce_compile

_PACKAGE = Path(__file__).parent.parent
_FRONT_ENDS = {"arena", "cli", "gateware", "link", "render", "tuning", "ui", "virtual"}
_STALE_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = 32


def source_digest(package: Path) -> str:
    """A name for everything that compiled code can depend on."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in _FRONT_ENDS:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@functools.cache
def _folder() -> Path:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        root = Path(chosen).expanduser() / "tilewright"
    elif home := os.environ.get("TILEWRIGHT_HOME"):
        root = Path(home).expanduser() / "cache"
    else:
        root = platformdirs.user_cache_path("tilewright", appauthor=False)
    return root / f"kernels-{source_digest(_PACKAGE)}"


def _remove_stale_siblings(folder: Path) -> None:
    for other in folder.parent.glob("kernels-*"):
        if other != folder and time.time() - other.stat().st_mtime > _STALE_SECONDS:
            shutil.rmtree(other, ignore_errors=True)


class KernelCache:
    """Takes the place of a Numba dispatcher's cache. A file that fails it is only a miss."""

    def __init__(self, dispatcher: Any) -> None:
        self._name = f"{dispatcher.py_func.__module__}.{dispatcher.py_func.__qualname__}"
        dispatcher._cache = self

    @property
    def cache_path(self) -> str:
        return str(_folder())

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode())
        return _folder() / f"{self._name}-{variant.hexdigest()[:16]}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            stored = b""
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(payload).digest():
            announce_compile()
            return None
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        path = self._path(signature, result.codegen)
        draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
        payload = serialize.dumps(result._reduce())
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
            draft.replace(path)
            _remove_stale_siblings(path.parent)
