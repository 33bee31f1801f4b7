"""Builds a table: forward to list each layer's boards, and then backward to value them.

Both passes append layers to files of their own, which is all that resuming needs. The list is cut
back as it is used, so the disk never holds much more than the finished table. Layers that either
file has lost are listed again.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from tilewright.core.files import explaining_os_errors
from tilewright.core.outputs import Costly, check_outputs, sole_writer
from tilewright.native.jit import Array
from tilewright.twenty48.endgame.estimate import estimate, require_room
from tilewright.twenty48.endgame.gaps import first_gap
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.sequel import sequel_values
from tilewright.twenty48.endgame.solver import Layer, Solver
from tilewright.twenty48.endgame.table import Table, misnamed_error
from tilewright.twenty48.endgame.table_file import Header
from tilewright.twenty48.endgame.work_files import (
    LayerFile,
    require_no_other_build,
    unfinished_files,
)

_FORMATION_BITS = 20
_WHOLE_BOARD_BITS = 24
_SCORE_FRACTION_BITS = 16
_LISTING_TIME_SHARE = 0.4


def _list_boards(
    problem: Problem, solver: Solver, listed: LayerFile, valued: LayerFile
) -> Iterator[None]:
    """Lists the layers between the last that is listed and the last that is valued."""
    starts, done = problem.starts(), max(listed.sums, default=-2)
    by_two, by_four = listed.read(done).boards, listed.read(done - 2).boards
    for tile_sum in range(done + 2, min(valued.sums, default=problem.last_sum + 1), 2):
        if len(by_two) or len(by_four) or tile_sum in starts:
            by_two, by_four = solver.successors(by_two, by_four, starts.get(tile_sum, ())), by_two
            listed.append(tile_sum, by_two, None)
            yield


def _list_every_layer(
    problem: Problem, solver: Solver, listed: LayerFile, valued: LayerFile
) -> Iterator[None]:
    """Lists the layers. It begins anew if earlier work has a gap, or is out of order."""
    if listed.sums == sorted({*listed.sums}) and valued.sums == sorted({*valued.sums})[::-1]:
        yield from _list_boards(problem, solver, listed, valued)
        layers = {each.entry.tile_sum: each for each in (*listed.layers, *valued.layers)}
        if first_gap(problem, layers, layers.get) is None:
            return
    valued.clear()
    listed.clear()
    yield from _list_boards(problem, solver, listed, valued)


def _value_boards(
    problem: Problem, sequel: Table | None, solver: Solver, listed: LayerFile, valued: LayerFile
) -> Iterator[None]:
    lookups: dict[int, Array] = {}
    while listed.layers:
        tile_sum = listed.layers[-1].entry.tile_sum
        # A kill may have come after this layer was valued, and before it was dropped.
        if not valued.layers or tile_sum < valued.layers[-1].entry.tile_sum:
            lookups = {
                later: lookups[later] if later in lookups else solver.lookup(valued.read(later))
                for later in (tile_sum + 2, tile_sum + 4)
            }
            boards = listed.read(tile_sum).boards
            values = solver.values(boards, lookups[tile_sum + 2], lookups.pop(tile_sum + 4))
            if sequel is not None and tile_sum >= (problem.goal or 0):
                values += sequel_values(problem, sequel, tile_sum, boards)
            lookups[tile_sum] = solver.lookup(Layer(boards, values))
            valued.append(tile_sum, boards, values)
        listed.drop_last()
        yield


def _header_for(problem: Problem) -> Header:
    if problem.goal is None:
        return Header(problem, _SCORE_FRACTION_BITS, True)
    return Header(problem, _FORMATION_BITS if problem.formation else _WHOLE_BOARD_BITS, True)


def open_built(problem: Problem, path: Path) -> Table:
    """Opens the table that `build` made at `path`, and checks it by its header."""
    if (table := Table(path)).header != _header_for(problem):
        raise misnamed_error(table)
    return table


def build(
    problem: Problem,
    path: Path,
    jobs: int,
    on_progress: Callable[[float], None] = lambda _share: None,
    *,
    waits: bool = False,
    sequel: Table | None = None,
) -> Table:
    """Builds a table, going on from any earlier build of `path`. A finished one is kept.

    If another process is building it, this one `waits` or is refused. `sequel` is the whole table
    of the problem's own.
    """
    check_outputs(path, may_replace=Costly.TABLE)
    header, expected = _header_for(problem), estimate(problem, jobs)
    listed_path, valued_path = unfinished_files(path)
    with sole_writer(path, waits=waits), explaining_os_errors(path, "write"):
        if path.exists():
            return open_built(problem, path)
        require_no_other_build(path, header)
        written = sum(each.stat().st_size for each in (listed_path, valued_path) if each.exists())
        require_room(problem, expected, path.parent, written)
        with (
            Solver(problem, jobs) as solver,
            listed_path.open("a+b") as listed_file,
            valued_path.open("a+b") as valued_file,
        ):
            listed = LayerFile(listed_file, header, solver)
            valued = LayerFile(valued_file, header, solver)
            for _ in _list_every_layer(problem, solver, listed, valued):
                on_progress(_LISTING_TIME_SHARE * min(listed.boards / expected.boards, 1))
            for _ in _value_boards(problem, sequel, solver, listed, valued):
                left = listed.boards / (valued.boards + listed.boards)
                on_progress(1 - (1 - _LISTING_TIME_SHARE) * left)
            valued.finish()
        valued_path.replace(path)
        listed_path.unlink()
    return Table(path)
