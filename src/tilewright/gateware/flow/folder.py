"""Writes generated files among a user's own, and overwrites nothing that the user wrote."""

import contextlib
import hashlib
from collections.abc import Mapping
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, write_atomically

_CHECKSUMS = "generated.sha256"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _make_executable(path: Path) -> None:
    """Lets whoever may read a file run it. A memory stick may refuse, and that does no harm."""
    with contextlib.suppress(OSError):
        mode = path.stat().st_mode
        path.chmod(mode | (mode & 0o444) >> 2)


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """Writes the files, and returns those that stay because only the user has changed them."""
    contents = {
        name: text if isinstance(text, bytes) else f"{text.rstrip()}\n".encode()
        for name, text in files.items()
    }
    with explaining_os_errors(folder, "write to"):
        folder.mkdir(parents=True, exist_ok=True)
        record = folder / _CHECKSUMS
        ours = record.read_text("utf-8", "replace").splitlines() if record.exists() else []
        edited, outdated = [], []
        for name, content in contents.items():
            path = folder / name
            if not path.exists():
                outdated.append(name)
            elif (found := path.read_bytes()) == content:
                continue
            elif f"{_digest(found)}  {name}" in ours:
                outdated.append(name)
            elif f"{_digest(content)}  {name}" in ours:
                edited.append(path)
            else:
                raise InputError(f"{path} has your own work in it: move it, or build elsewhere")
        for name in outdated:
            write_atomically(folder / name, contents[name])
        for name in contents:
            if name.endswith(".sh"):
                _make_executable(folder / name)
        lines = (f"{_digest(content)}  {name}\n" for name, content in contents.items())
        write_atomically(record, "".join(lines).encode())
    return edited
