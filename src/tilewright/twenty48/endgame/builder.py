"""Builds a table: forward to list each layer's boards, and then backward to value them.

Both passes append layers to files of their own, which is all that resuming needs. The list is cut
back as it is used, so the disk never holds much more than the finished table.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, hidden_beside
from tilewright.core.outputs import Costly, check_outputs, sole_writer
from tilewright.native.jit import Array
from tilewright.twenty48.endgame.estimate import estimate, require_room
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.sequel import sequel_values
from tilewright.twenty48.endgame.solver import NO_LAYER, Layer, Solver
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.table_file import (
    Header,
    StoredLayer,
    ending_content,
    layer_content,
    whole_layers,
)

_FORMATION_BITS = 20
_WHOLE_BOARD_BITS = 24
_SCORE_FRACTION_BITS = 16
_LISTED, _VALUED = "listed", "valued"
_LISTING_SHARE = 0.4
"""Of the time."""


def unfinished_files(path: Path) -> list[Path]:
    """What a build of `path` keeps until it is done."""
    return [hidden_beside(path, kind) for kind in (_LISTED, _VALUED)]


class LayerFile:
    """An unfinished file, open for more layers. One that was begun for another table is emptied."""

    def __init__(self, file: BinaryIO, path: Path, header: Header) -> None:
        self._file, self._path, self._header = file, path, header
        start = header.content
        file.seek(0)
        is_ours = file.read(len(start)) == start
        self.layers = list(whole_layers(file, path, header)) if is_ours else []
        file.truncate(self.layers[-1].end if self.layers else 0)
        if not self.layers:
            file.write(start)

    @property
    def boards(self) -> int:
        return sum(layer.entry.boards for layer in self.layers)

    def read(self, tile_sum: int, solver: Solver) -> Layer:
        """One of the last two layers."""
        found = [each for each in self.layers[-2:] if each.entry.tile_sum == tile_sum]
        return Layer(*found[0].whole(solver.map)) if found else NO_LAYER

    def append(self, tile_sum: int, boards: Array, values: Array | None, solver: Solver) -> None:
        if len(boards):
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(layer_content(self._header, tile_sum, boards, values, solver.map))
            self._file.seek(offset)
            self.layers.append(StoredLayer(self._file, self._path, self._header))

    def drop_last(self) -> None:
        self._file.truncate(self.layers.pop().entry.offset)

    def finish(self) -> None:
        entries = [layer.entry for layer in self.layers]
        self._file.write(ending_content(entries, self._file.seek(0, os.SEEK_END)))
        self._file.flush()
        os.fsync(self._file.fileno())


@contextlib.contextmanager
def layer_file(path: Path, header: Header) -> Iterator[LayerFile]:
    with path.open("a+b") as file:
        yield LayerFile(file, path, header)


def _list_boards(problem: Problem, solver: Solver, listed: LayerFile) -> Iterator[None]:
    starts, done = problem.starts(), listed.layers[-1].entry.tile_sum if listed.layers else -2
    by_two, by_four = listed.read(done, solver).boards, listed.read(done - 2, solver).boards
    for tile_sum in range(done + 2, problem.last_sum + 1, 2):
        if len(by_two) or len(by_four) or tile_sum in starts:
            by_two, by_four = solver.successors(by_two, by_four, starts.get(tile_sum, ())), by_two
            listed.append(tile_sum, by_two, None, solver)
            yield


def _value_boards(
    problem: Problem, sequel: Table | None, solver: Solver, listed: LayerFile, valued: LayerFile
) -> Iterator[None]:
    lookups: dict[int, Array] = {}
    while listed.layers:
        tile_sum = listed.layers[-1].entry.tile_sum
        # A kill may have come after this layer was valued, and before it was dropped.
        if not valued.layers or tile_sum < valued.layers[-1].entry.tile_sum:
            lookups = {
                later: lookups[later]
                if later in lookups
                else solver.lookup(valued.read(later, solver))
                for later in (tile_sum + 2, tile_sum + 4)
            }
            boards = listed.read(tile_sum, solver).boards
            values = solver.values(boards, lookups[tile_sum + 2], lookups.pop(tile_sum + 4))
            if sequel is not None and tile_sum >= (problem.goal or 0):
                values += sequel_values(problem, sequel, tile_sum, boards)
            lookups[tile_sum] = solver.lookup(Layer(boards, values))
            valued.append(tile_sum, boards, values, solver)
        listed.drop_last()
        yield


def _header_for(problem: Problem) -> Header:
    if problem.goal is None:
        return Header(problem, _SCORE_FRACTION_BITS, True)
    return Header(problem, _FORMATION_BITS if problem.formation else _WHOLE_BOARD_BITS, True)


def _require_same_problem(path: Path, problem: Problem) -> None:
    """Another table's unfinished work is not thrown away unasked."""
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        try:
            other = Header.read(file, path).problem
        except InputError:
            return
        if other != problem:
            raise InputError(f"{path} is an unfinished table of {other}; choose another name")


def build(
    problem: Problem,
    path: Path,
    jobs: int,
    on_progress: Callable[[float], None] = lambda _share: None,
    *,
    waits: bool = False,
    sequel: Table | None = None,
) -> Table:
    """Goes on from where an earlier build of `path` stopped. A table that is there is kept.

    If another process is building it, this one `waits` or is refused. `sequel` is the whole table
    of the problem's own.
    """
    check_outputs(path, may_replace=Costly.TABLE)
    header, expected = _header_for(problem), estimate(problem, jobs)
    listed_path, valued_path = unfinished_files(path)
    with sole_writer(path, waits=waits), explaining_os_errors(path, "write"):
        if path.exists():
            if (table := Table(path)).header != header:
                raise InputError(f"{path} holds another table; remove it, or choose another name")
            return table
        _require_same_problem(listed_path, problem)
        written = sum(each.stat().st_size for each in (listed_path, valued_path) if each.exists())
        require_room(problem, expected, path.parent, written)
        if not listed_path.exists():
            valued_path.unlink(missing_ok=True)
        with (
            Solver(problem, jobs) as solver,
            layer_file(listed_path, header) as listed,
            layer_file(valued_path, header) as valued,
        ):
            if not valued.layers:
                for _ in _list_boards(problem, solver, listed):
                    on_progress(_LISTING_SHARE * min(listed.boards / expected.boards, 1))
            for _ in _value_boards(problem, sequel, solver, listed, valued):
                left = listed.boards / (valued.boards + listed.boards)
                on_progress(1 - (1 - _LISTING_SHARE) * left)
            valued.finish()
        valued_path.replace(path)
        listed_path.unlink()
    return Table(path)
