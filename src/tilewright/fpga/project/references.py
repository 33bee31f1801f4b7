"""The headers and memory images that a design's sources name."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tilewright.core.errors import InputError, quoted
from tilewright.core.files import read_limited_bytes
from tilewright.fpga.project.folder import Folder, shared_ending
from tilewright.fpga.project.project_files import Listing
from tilewright.fpga.verilog.sources import Found
from tilewright.fpga.verilog.text import MOST_BYTES, is_absolute, parts_of


class References:
    """Finds each file, and remembers the answers, so that a cached build can be checked.

    An image's name may be made of parameters, so it is known only once the design is elaborated.
    """

    def __init__(self, folder: Folder, listing: Listing) -> None:
        self._folder, self._listed = folder, set(listing.files)
        project = [path.parent for path in listing.project_files[:1]]
        self._bases = [*project, *listing.search_paths, folder.root]
        self._answers: dict[tuple[str, tuple[Path, ...]], tuple[Found, str]] = {}

    def find(self, name: str, sources: Sequence[Path]) -> Found:
        """Looks for a header or a memory image, first beside the `sources` that name it."""
        if (question := (name, tuple(sources))) not in self._answers:
            found = self._search(name, [*(path.parent for path in sources), *self._bases])
            content = read_limited_bytes(found.path, MOST_BYTES) if found.path else b""
            self._answers[question] = found, hashlib.sha256(content).hexdigest()
        return self._answers[question][0]

    def _search(self, name: str, bases: Sequence[Path]) -> Found:
        if (choice := self._folder.find(name, bases, self._listed)) is None:
            return Found(None, [])
        parts, shown = parts_of(name), self._folder.shown
        warnings = choice.warnings(quoted(parts[-1]), shown, "write the path of the right one")
        is_vouched_for = choice.best in self._listed or choice.best.parent in bases
        names_a_folder = set(parts[:-1]) - {".."} and not (is_absolute(name) and is_vouched_for)
        if names_a_folder and shared_ending(choice.best, name) == 1 and not warnings:
            wanted = quoted("/".join(parts[-2:]))
            warnings = [f"cannot find {wanted}, so {shown(choice.best)} is taken"]
        return Found(choice.best, warnings)

    @property
    def paths(self) -> list[Path]:
        """The files that have been found so far."""
        return [found.path for found, _ in list(self._answers.values()) if found.path]

    def record(self) -> list[Any]:
        """Lists each question with its answer, in a form that JSON keeps."""
        return [
            [name, list(map(str, sources)), str(found.path), found.warnings, digest]
            for (name, sources), (found, digest) in self._answers.items()
        ]

    def agrees_with(self, record: list[Any]) -> bool:
        """Tells whether each name in an earlier record still leads to the same file and content."""
        try:
            for name, sources, *_ in record:
                self.find(name, list(map(Path, sources)))
        except InputError:
            return False
        return set(map(repr, record)) <= set(map(repr, self.record()))
