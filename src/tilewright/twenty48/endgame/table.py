"""Looks up boards in a finished table, a block at a time."""

import functools
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors
from tilewright.native.jit import Array
from tilewright.twenty48.endgame.gaps import first_gap, first_leap, first_lost_layer, first_reached
from tilewright.twenty48.endgame.prober import Prober
from tilewright.twenty48.endgame.solver import NO_LAYER, Layer
from tilewright.twenty48.endgame.table_file import DamageError, Header, StoredLayer, read_ending

# Some 130 kB each.
_BLOCKS_KEPT = 256


@functools.lru_cache(maxsize=_BLOCKS_KEPT)
def _block(layer: StoredLayer, index: int) -> tuple[Array, Array]:
    return layer.block(index)


class Table(Prober):
    """An open table. It holds no file open, so it may be copied, pickled and shared by threads."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path = Path(path).expanduser()
        with explaining_os_errors(path, "read"), path.open("rb") as file:
            self.header = Header.read(file, path)
            entries = read_ending(file, path, self.header)
            self.size = file.seek(0, 2)
        super().__init__(self.header.problem)
        self._entries = {entry.tile_sum: entry for entry in sorted(entries)}
        self._layers: dict[int, StoredLayer] = {}
        with explaining_os_errors(path, "read"):
            self._require_every_layer()

    def _first_gap(self) -> int | None:
        if self.header.is_complete:
            return first_gap(self.problem, self._entries, self.stored)
        if (leap := first_leap(self.problem, self._entries)) is not None:
            if first_reached(self.problem, [leap], self.stored) is not None:
                return leap
            # Release 0.2 filed boards under the wrong sums after a layer that no play reaches.
            self._entries = {at: entry for at, entry in self._entries.items() if at < leap}
        return first_lost_layer(self.problem, self._entries, self.stored)

    def _require_every_layer(self) -> None:
        if (gap := self._first_gap()) is not None:
            raise InputError(
                f"{self.path} lacks the boards of sum {gap}, so its values are wrong; "
                "remove it and build it again, with any table that was made from it"
            )

    def __reduce__(self) -> tuple[type["Table"], tuple[Path]]:
        return Table, (self.path,)

    @property
    def boards(self) -> int:
        return sum(entry.boards for entry in self._entries.values())

    @property
    def sums(self) -> list[int]:
        return list(self._entries)

    def boards_in(self, tile_sum: int) -> int:
        return self._entries[tile_sum].boards if tile_sum in self._entries else 0

    def stored(self, tile_sum: int) -> StoredLayer | None:
        if tile_sum in self._entries and tile_sum not in self._layers:
            with explaining_os_errors(self.path, "read"), self.path.open("rb") as file:
                file.seek(self._entries[tile_sum].offset)
                layer = StoredLayer(file, self.path, self.header)
            if layer.entry != self._entries[tile_sum]:
                raise DamageError(self.path)
            self._layers[tile_sum] = layer
        return self._layers.get(tile_sum)

    def layer(self, tile_sum: int) -> Layer:
        stored = self.stored(tile_sum)
        with explaining_os_errors(self.path, "read"):
            return NO_LAYER if stored is None else Layer(*stored.whole())

    def values_of(self, tile_sum: int, boards: Array) -> Array:
        values = np.full(len(boards), np.nan)
        if (stored := self.stored(tile_sum)) is not None:
            numbers = stored.numbering.numbers_of(tile_sum, boards)
            blocks = np.searchsorted(stored.first_numbers[1:], numbers, side="right")
            for index, asked in _groups(blocks):
                with explaining_os_errors(self.path, "read"):
                    values[asked] = Layer(*_block(stored, index)).values_of(numbers[asked])
        return values


def misnamed_error(table: Table) -> InputError:
    """Makes the error for a sound table that stands under the name of another."""
    return InputError(f"{table.path} holds another table, of {table.header}; move it or remove it")


def _groups(labels: Array) -> Iterator[tuple[int, Array]]:
    """Yields each label, with the places where it stands."""
    order = np.argsort(labels, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1):
        if len(places):
            yield int(labels[places[0]]), places
