"""Where users' files live, and how they are written and read without loss."""

import contextlib
import json
import os
import platform
import re
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from tilewright.core.errors import FileAccessError, InputError, quoted
from tilewright.core.text import decode

_LONGEST_NAME_BYTES = 200
_DRAFT_SUFFIX = "tilewright-draft"
_DRAFT_ENDING = rf"(?P<machine>[0-9a-f]{{8}})-(?P<pid>[0-9]{{1,9}})\.{_DRAFT_SUFFIX}"
# Access denied, and a sharing violation.
_WINDOWS_FILE_IN_USE = (5, 32)
_SECONDS_FOR_A_READER = 10


def home() -> Path:
    if chosen := os.environ.get("TILEWRIGHT_HOME"):
        return Path(chosen).expanduser()
    # Imported here because it adds a twentieth of a second to every command's start.
    import platformdirs

    return platformdirs.user_data_path("tilewright", appauthor=False)


@contextlib.contextmanager
def explaining_os_errors(path: Path, action: str) -> Iterator[None]:
    """Turns the system's refusal to `action` a file into an error for the user."""
    try:
        yield
    except OSError as error:
        raise FileAccessError(f"cannot {action} {path}: {error.strerror or error}") from error


def check_writable(path: Path) -> None:
    """Refuses now, rather than after an hour's work, a path that cannot be written."""
    with explaining_os_errors(path, "write"):
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"cannot write {path}: permission denied")


def hidden_beside(path: Path, suffix: str) -> Path:
    """Names a hidden file that serves `path`. A long name is shortened, to leave room."""
    name = os.fsencode(path.name)
    stem = path.name if len(name) <= _LONGEST_NAME_BYTES else f"{zlib.crc32(name):08x}"
    return path.with_name(f".{stem}.{suffix}")


def _this_machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _drafts_in(folder: Path, start: str) -> list[re.Match[str]]:
    """Finds the drafts whose names begin with the pattern `start`."""
    with contextlib.suppress(OSError):
        names = os.listdir(folder)  # noqa: PTH208
        return list(filter(None, map(re.compile(start + _DRAFT_ENDING).fullmatch, names)))
    return []


def remove_drafts(path: Path) -> None:
    """Clears every draft of `path`, whoever left it. No other process may be writing it."""
    for draft in _drafts_in(path.parent, re.escape(hidden_beside(path, "").name)):
        with contextlib.suppress(OSError):
            path.with_name(draft.string).unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    """Clears a folder of drafts whose writers are dead. Another machine's may be alive."""
    for draft in _drafts_in(folder, r"\..*\."):
        # Imported here, because there is seldom a draft.
        import psutil

        if draft["machine"] == _this_machine() and not psutil.pid_exists(int(draft["pid"])):
            with contextlib.suppress(OSError):
                (folder / draft.string).unlink()


def _replace(draft: Path, target: Path) -> None:
    """Renames the draft, waiting a while on Windows if a reader has the target open."""
    deadline = time.monotonic() + _SECONDS_FOR_A_READER
    while True:
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            is_in_use = getattr(error, "winerror", None) in _WINDOWS_FILE_IN_USE
            if not is_in_use or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Opens a draft that then replaces `path`, so a crash leaves the old or the new, whole."""
    with explaining_os_errors(path, "write"):
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        _remove_abandoned_drafts(target.parent)
        draft = hidden_beside(target, f"{_this_machine()}-{os.getpid()}.{_DRAFT_SUFFIX}")
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """Makes a name of `stem` and the time, which no file has yet."""
    stamped = f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}"
    path, copy = folder / f"{stamped}{suffix}", 1
    while path.exists():
        copy += 1
        path = folder / f"{stamped}_{copy}{suffix}"
    return path


def set_aside(path: Path) -> Path:
    """Moves a damaged file to a name of its own, so that nothing overwrites it."""
    with explaining_os_errors(path, "move"):
        return path.rename(unused_path(path.parent, f"{path.stem}-damaged", path.suffix))


def version_of(path: Path) -> object:
    """Gives a value that changes whenever the file does."""
    with explaining_os_errors(path, "read"):
        status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def require_size(name: Path | str, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"{name} is larger than the limit of {most_bytes >> 20} MB")


def read_limited_bytes(path: Path, most_bytes: int) -> bytes:
    with explaining_os_errors(path, "read"), path.open("rb") as file:
        require_size(path, path.stat().st_size, most_bytes)
        # A pipe or a device does not tell its size.
        require_size(path, len(content := file.read(most_bytes + 1)), most_bytes)
    return content


def read_limited_text(path: Path, most_bytes: int) -> str:
    return decode(read_limited_bytes(path, most_bytes))


@contextlib.contextmanager
def prefixing_errors(path: Path | str) -> Iterator[None]:
    """Gives the file's name to complaints about its fields."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}: the field {error} is missing") from None
    except FileAccessError as error:
        raise FileAccessError(f"{path}: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@dataclass(frozen=True)
class JsonFormat:
    """One kind of JSON file: an object with this `format`, and a `version` up to this one."""

    name: str
    version: int
    most_bytes: int = 16 << 20

    @property
    def head(self) -> dict[str, object]:
        """The fields with which a new file begins."""
        return {"format": self.name, "version": self.version}

    def parse(self, text: str | bytes, path: Path | str) -> dict[str, Any]:
        try:
            document = json.loads(text)
        except RecursionError:
            raise InputError(f"{path} is nested too deeply to be a {self.name} file") from None
        except ValueError as error:
            raise InputError(f"{path} is not valid JSON: {error}") from None
        if not isinstance(document, dict) or document.get("format") != self.name:
            raise InputError(f"{path} is not a {self.name} file")
        found = document.get("version")
        if type(found) is not int or found < 1:
            raise InputError(f"{path} has no valid version: {quoted(found)}")
        if found > self.version:
            raise FileAccessError(
                f"{path} has format version {found}, and needs a newer Tilewright"
            )
        return document

    @contextlib.contextmanager
    def open(self, path: Path) -> Iterator[dict[str, Any]]:
        """Reads a file, and puts its name before any complaint from within the block."""
        document = self.parse(read_limited_bytes(path, self.most_bytes), path)
        with prefixing_errors(path):
            yield document

    def write(self, path: Path, **fields: object) -> None:
        write_atomically(path, json.dumps(self.head | fields, indent=1).encode())
