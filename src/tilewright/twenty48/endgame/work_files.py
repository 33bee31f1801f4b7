"""The files that a build appends its layers to. Only what reads back whole is gone on with."""

import os
from pathlib import Path
from typing import BinaryIO

from tilewright.core.errors import FileAccessError, InputError
from tilewright.core.files import hidden_beside
from tilewright.native.jit import Array
from tilewright.twenty48.endgame.solver import NO_LAYER, Layer, Solver
from tilewright.twenty48.endgame.table_file import (
    Header,
    StoredLayer,
    ending_content,
    layer_content,
    whole_layers,
)

KINDS = "listed", "valued"


def unfinished_files(path: Path) -> list[Path]:
    """Names the files that a build of `path` keeps until it is done."""
    return [hidden_beside(path, kind) for kind in KINDS]


def require_no_other_build(path: Path, header: Header) -> None:
    """Refuses a path that has another table's unfinished work."""
    for unfinished in filter(Path.exists, unfinished_files(path)):
        try:
            with unfinished.open("rb") as file:
                other = Header.read(file, unfinished)
        except FileAccessError:
            raise
        except InputError:
            continue
        if other != header:
            raise InputError(
                f"{path} is an unfinished table of {other.problem}; "
                "remove it, or choose another name"
            )


class LayerFile:
    """An unfinished file, open for more layers. It is cut back to those before any damage."""

    def __init__(self, file: BinaryIO, header: Header, solver: Solver) -> None:
        self._file, self._path, self._header, self._solver = file, Path(file.name), header, solver
        file.seek(0)
        is_ours = file.read(len(header.content)) == header.content
        self.layers = list(whole_layers(file, self._path, header, solver.map)) if is_ours else []
        if self.layers:
            file.truncate(self.layers[-1].end)
        else:
            self.clear()

    @property
    def boards(self) -> int:
        return sum(layer.entry.boards for layer in self.layers)

    @property
    def sums(self) -> list[int]:
        return [layer.entry.tile_sum for layer in self.layers]

    def read(self, tile_sum: int) -> Layer:
        """Reads one of the last two layers."""
        found = [each for each in self.layers[-2:] if each.entry.tile_sum == tile_sum]
        return Layer(*found[0].whole(self._solver.map)) if found else NO_LAYER

    def append(self, tile_sum: int, boards: Array, values: Array | None) -> None:
        if len(boards):
            content = layer_content(self._header, tile_sum, boards, values, self._solver.map)
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(content)
            self._file.seek(offset)
            self.layers.append(StoredLayer(self._file, self._path, self._header))

    def drop_last(self) -> None:
        self._file.truncate(self.layers.pop().entry.offset)

    def clear(self) -> None:
        self.layers = []
        self._file.truncate(0)
        self._file.write(self._header.content)

    def finish(self) -> None:
        entries = [layer.entry for layer in self.layers]
        self._file.write(ending_content(entries, self._file.seek(0, os.SEEK_END)))
        self._file.flush()
        os.fsync(self._file.fileno())
