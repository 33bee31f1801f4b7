"""What a command must make sure of before it writes to a path that the user named."""

import contextlib
import enum
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.files import (
    check_writable,
    explaining_os_errors,
    hidden_beside,
    home,
    remove_drafts,
)

TABLE_MAGIC = b"TILEWRIGHT-TABLE"
"""The first bytes of an endgame table."""

_HEAD_BYTES = 1 << 20
_FORMAT = re.compile(rb'"format"\s*:\s*"tilewright-([\w-]+)"')
_SIGN_OF_A_PERSON = re.compile(rb'"ai_used"\s*:\s*false|"undo_used"\s*:\s*true')
# Only a person's record of Blocks has them. They come after its rival's.
_PRESSED_KEYS = re.compile(rb'"keys"\s*:\s*"')


class Costly(enum.StrEnum):
    """The kinds of file that take hours to make again, or that cannot be made again."""

    NETWORK = "a network"
    BLOCKS_WEIGHTS = "weights for Blocks"
    TABLE = "an endgame table"
    BENCHMARK = "the games of a benchmark"
    NOTEBOOK = "a notebook"
    OWN_GAME = "a game that a person played"
    FOLLOWED_GAMES = "games that were followed"


_KIND_OF_FORMAT = {
    b"blocks-weights": Costly.BLOCKS_WEIGHTS,
    b"bench-games": Costly.BENCHMARK,
    b"2048-notebook": Costly.NOTEBOOK,
    b"2048-followed": Costly.FOLLOWED_GAMES,
}


def _is_own_game(path: Path, format_name: str, text: bytes) -> bool:
    """Tells whether a person played it. A hint looks like an AI, so the window's all count."""
    saved_games = home() / format_name.removesuffix("-game")
    return bool(
        _SIGN_OF_A_PERSON.search(text.partition(b'"rival"')[0])
        or _PRESSED_KEYS.search(text)
        or path.resolve().is_relative_to(saved_games.resolve())
    )


def _costly_kind(path: Path) -> Costly | None:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(TABLE_MAGIC):
        return Costly.TABLE
    # Safetensors: the length of a JSON object, in eight bytes, and then the object.
    if head[4:9] == b"\0\0\0\0{":
        return Costly.NETWORK
    # With its zero bytes gone, ASCII reads the same in UTF-16 as in UTF-8.
    if not (named := _FORMAT.search(text := head.replace(b"\0", b""))):
        return None
    if named[1].endswith(b"-game") and _is_own_game(path, named[1].decode(), text):
        return Costly.OWN_GAME
    return _KIND_OF_FORMAT.get(named[1])


def holds(path: Path, kind: Costly) -> bool:
    with explaining_os_errors(path, "read"):
        return path.is_file() and _costly_kind(path) is kind


def _is_one_file(output: Path, other: Path) -> bool:
    if output.exists():
        return output.is_file() and other.exists() and output.samefile(other)
    return os.path.realpath(output) == os.path.realpath(other)


def check_outputs(
    *outputs: Path | None, inputs: Iterable[Path | None] = (), may_replace: Costly | None = None
) -> None:
    """Refuses an output that cannot be written, or that would destroy something.

    That is one of `inputs` or another output, under any name, or a costly file of a kind other
    than `may_replace`. None stands for an option that was not given.
    """
    paths, sources = list(filter(None, outputs)), list(filter(None, inputs))
    for path in paths:
        check_writable(path)
        with explaining_os_errors(path, "write"):
            for source in sources:
                if _is_one_file(path, source):
                    raise InputError(f"cannot write {path}: it is the input {source}")
            if path.is_file() and (kind := _costly_kind(path)) not in (None, may_replace):
                raise InputError(f"cannot write {path}: it holds {kind}; choose another name")
    for first, second in itertools.combinations(paths, 2):
        if _is_one_file(first, second):
            raise InputError(f"two outputs must be different files, not {first} and {second}")


@contextlib.contextmanager
def sole_writer(path: Path, *, waits: bool = False) -> Iterator[None]:
    """Refuses `path`, or `waits`, if another is writing it. A killed process lets go.

    The lock is on a hidden file beside it, since `path` itself is replaced as it is written.
    """
    # Imported here because it adds a tenth of a second to every command's start.
    from filelock import FileLock, Timeout

    with contextlib.ExitStack() as held:
        with explaining_os_errors(path, "write"):
            # A pipe or a device holds nothing that two writers could lose.
            if path.is_file() or not path.exists():
                target = Path(os.path.realpath(path))
                if not target.parent.is_dir():
                    raise InputError(f"cannot write {path}: there is no folder {target.parent}")
                marker = hidden_beside(target, "lock")
                try:
                    lock = FileLock(marker, timeout=-1 if waits else 0, thread_local=False)
                    held.enter_context(lock)
                except Timeout:
                    raise InputError(f"cannot write {path}: another run is writing it") from None
                held.callback(_remove_marker, marker)
                remove_drafts(target)
        yield


def _remove_marker(marker: Path) -> None:
    """Removes the lock's file while it is held. On Windows the library has to do that."""
    with contextlib.suppress(OSError):
        marker.unlink()
