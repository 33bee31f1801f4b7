"""Keeps compiled kernels between runs.

Numba's own cache misses edits in other modules, wants to write beside the sources, and shares an
index file that two processes can corrupt. This one has a file for each kernel and signature, in a
folder named after the sources that the kernel's module imports. So an edit to one game leaves the
other's kernels as they are. It uses Numba's private interfaces, as `jit.py` does.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import numba
from numba.core import compiler, serialize

from tilewright.native.cache_folder import STALE_SECONDS, cache_folder
from tilewright.native.notice import Wait, announce

_COMPILING = Wait("Compiling the search, once...", "Each player takes some seconds.")
_SOURCES = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from (tilewright[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# A draft lives for milliseconds, and to remove one too soon costs only a miss.
_ABANDONED_SECONDS = 60
_CHECKSUM_BYTES = 32


def _file_of(module: str, root: Path) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next(filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py")), None)


@functools.cache
def _read(path: Path, root: Path) -> tuple[bytes, set[Path]]:
    """Gives a file's digest, and the files of ours that it imports."""
    source, imported = path.read_bytes(), set()
    for module, names in _OWN_IMPORT.findall(source.decode()):
        for name in re.findall(r"(\w+)(?: as \w+)?", names):
            # Modules are in lower case. The test spares a look at the disk for each class.
            submodule = _file_of(f"{module}.{name}", root) if name.islower() else None
            imported.add(submodule or _file_of(module, root))
    return hashlib.sha256(source).digest(), {each for each in imported if each is not None}


def sources_of(path: Path, root: Path = _SOURCES) -> set[Path]:
    """Finds a module's file, and all of ours that it imports, directly or not."""
    found, waiting = {path}, [path]
    while waiting:
        new = _read(waiting.pop(), root)[1] - found
        found |= new
        waiting += new
    return found


@functools.cache
def _source_digest(path: Path) -> str:
    """Hashes everything that a module's compiled code can depend on."""
    digests = sorted(_read(each, _SOURCES)[0] for each in sources_of(path))
    versions = f"{numba.__version__} {sys.version}".encode()
    return hashlib.sha256(b"".join([versions, *digests])).hexdigest()[:16]


def _remove_leftovers(folder: Path) -> None:
    """Clears the drafts of writers that were killed, and the kernels of old sources."""
    for draft in folder.parent.glob("kernels-*/*.tmp"):
        if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
            draft.unlink()
    for other in folder.parent.glob("kernels-*"):
        if other != folder and time.time() - other.stat().st_mtime > STALE_SECONDS:
            shutil.rmtree(other, ignore_errors=True)


class KernelCache:
    """Takes the place of a Numba dispatcher's cache. A file that fails it is only a miss."""

    def __init__(self, dispatcher: Any) -> None:
        self._name = f"{dispatcher.py_func.__module__}.{dispatcher.py_func.__qualname__}"
        self._source = Path(dispatcher.py_func.__code__.co_filename)
        dispatcher._cache = self

    @property
    def _folder(self) -> Path:
        return cache_folder() / f"kernels-{_source_digest(self._source)}"

    @property
    def cache_path(self) -> str:
        return str(self._folder)

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode())
        return self._folder / f"{self._name}-{variant.hexdigest()[:16]}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            stored = b""
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(payload).digest():
            announce(_COMPILING)
            return None
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        path = self._path(signature, result.codegen)
        draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
        payload = serialize.dumps(result._reduce())
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(hashlib.sha256(payload).digest() + payload)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
            _remove_leftovers(path.parent)
