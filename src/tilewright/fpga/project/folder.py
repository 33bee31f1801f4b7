"""The files that a design may read, found by the names that another machine knew them by."""

import contextlib
import functools
import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.fpga.project.copies import SPARE_COPY_WORDS, Choice, Standing, choose
from tilewright.fpga.verilog.text import is_absolute, parts_of, read_text

MOST_FILES = 20_000

_LONGEST_NAME = 4096
_HEADER_SUFFIXES = (".v", ".sv", ".vh", ".svh", ".h", ".inc")
_TOOLS_FOLDERS = re.compile(
    r"\..*|.*\.(runs|cache|sim|hw|ip_user_files|sdk)|(incremental_)?db|simulation|greybox_tmp"
    r"|isim|netgen|xst|_ngo|example_design|planahead_run_\d+|__macosx|node_modules|site-packages"
    r"|packagecache|shadercache",
    re.IGNORECASE,
)


class OutsideError(InputError):
    """A design asks for a file that it may not read."""


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))


def shared_ending(path: Path, name: str) -> int:
    """Counts the last parts in which a path and a name agree, in any case."""
    backwards = ([part.lower() for part in reversed(each)] for each in (path.parts, parts_of(name)))
    return _shared_start(*backwards)


def distance(first: Path, second: Path) -> int:
    """Counts the steps from one folder to the other."""
    return len(first.parts) + len(second.parts) - 2 * _shared_start(first.parts, second.parts)


def _child_in_any_case(folder: Path, name: str) -> Path:
    """Finds an entry in any case, as Windows does, and spells it as its folder does."""
    if name == "..":
        return folder.parent
    is_spelt_so = os.path.lexists(folder / name) and not os.path.lexists(folder / name.swapcase())
    if not is_spelt_so:
        with contextlib.suppress(OSError):
            alike = sorted(
                each.name for each in folder.iterdir() if each.name.lower() == name.lower()
            )
            name = name if name in alike or not alike else alike[0]
    return folder / name


def as_written(name: str, bases: Sequence[Path]) -> list[Path]:
    """Gives the path that the name leads to from each base, whether or not anything is there."""
    parts = parts_of(name)
    if "\0" in name or len(name) > _LONGEST_NAME:
        return []
    if is_absolute(name):
        # Only a drive counts: a design must not make Windows call on a server.
        bases = [Path(f"{parts.pop(0)}/" if name.strip()[1:2] == ":" else "/").absolute()]
    return list(dict.fromkeys(functools.reduce(_child_in_any_case, parts, base) for base in bases))


class Folder:
    """An index of the files under `root`. It gives only those that lie under one of `readable`."""

    def __init__(self, root: Path, readable: Sequence[Path]) -> None:
        self.root, self._readable = root, readable
        self._files: list[Path] = []
        """Every file, but for those in the folders where tools keep their work."""
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        count = 0
        for parent, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if not _TOOLS_FOLDERS.fullmatch(name))
            if (count := count + len(names) + len(folders)) > MOST_FILES:
                raise InputError(
                    f"{root} holds more than {MOST_FILES:,} files; name one project's folder"
                )
            if self._covers(base := Path(parent)):
                self._files += (base / name for name in sorted(names) if not name.startswith("."))
        for path in self._files:
            self._by_name[path.name.lower()].append(path)

    def _covers(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._readable))

    def may_read(self, path: Path) -> bool:
        return self._covers(Path(os.path.realpath(path)))

    def checked(self, path: Path) -> Path:
        """Returns the path if the design may read it, and otherwise says how to allow that."""
        if self.may_read(path):
            return path
        target = Path(os.path.realpath(path))
        what = f"{self.shown(path)} is a link to {target}, which" if self._covers(path) else target
        above = next(
            (each for each in self.root.parents if target.is_relative_to(each)), target.parent
        )
        raise OutsideError(
            f"{what} is outside {self._readable[0]}. A design may read only under the folder "
            f"that you named, or under --root; to allow this file, add --root {above}"
        )

    def ending_in(self, *suffixes: str) -> list[Path]:
        found = (path for path in self._files if path.name.lower().endswith(suffixes))
        return [self.checked(path) for path in found if path.is_file()]

    def readable_files(self) -> list[Path]:
        return [path for path in self._files if path.is_file() and self.may_read(path)]

    def shown(self, path: Path) -> str:
        return os.path.relpath(path, self.root) if path.anchor == self.root.anchor else str(path)

    def is_spare_copy(self, path: Path) -> bool:
        return bool(SPARE_COPY_WORDS.search(self.shown(path)))

    def find(
        self, name: str, bases: Sequence[Path], listed: Collection[Path] = ()
    ) -> Choice | None:
        """Finds the file that a name means, from one of the `bases` or among its namesakes."""
        if not (parts := parts_of(name)):
            return None
        # Unlike Path.is_file, this takes a name that is too long for one that is not there.
        written = list(filter(os.path.isfile, as_written(name, bases)))
        exact = list(filter(self.may_read, written))
        own = [path for path in listed if path.name.lower() == parts[-1].lower()]
        if written and not exact and not own:
            self.checked(written[0])
        # Every tool takes the header that lies beside the file that includes it.
        is_a_header = parts[-1].lower().endswith(_HEADER_SUFFIXES)

        def standing(path: Path) -> Standing:
            ending = shared_ending(path, name)
            is_certain = path in exact and (len(parts) > 1 or path in own or is_a_header)
            is_vouched_for = path in exact or path in own
            rank = (
                not is_certain,
                not is_vouched_for and self.is_spare_copy(Path(*path.parts[:-ending])),
                -ending,
                path not in own,
                [*exact, path].index(path),
                distance(path.parent, bases[0]),
            )
            return Standing(rank, (is_certain, ending, is_vouched_for))

        namesakes = filter(Path.is_file, self._by_name.get(parts[-1].lower(), ()))
        if not (copies := {path: standing(path) for path in (*exact, *own, *namesakes)}):
            return None
        choice = choose(copies, lambda path: read_text(self.checked(path)))
        self.checked(choice.best)
        return choice
