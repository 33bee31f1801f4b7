"""Cuts a table down to the boards that good play meets. Their values stay those of the whole."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tilewright.core.errors import InputError, require_number
from tilewright.core.files import explaining_os_errors, replacing
from tilewright.core.outputs import Costly, check_outputs, sole_writer
from tilewright.twenty48.endgame import USUAL_RAREST
from tilewright.twenty48.endgame.solver import NO_LAYER, Layer, Solver
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.table_file import (
    DamageError,
    Header,
    LayerEntry,
    ending_content,
    layer_content,
)
from tilewright.twenty48.endgame.work_files import require_no_other_build

_VALUE_BITS = 14
# How often a move other than the best is made. A player enters a formation with whatever tiles the
# merges left, so the first layers take in far more.
_SLIP = 0.002
_OPENING_SLIP = 0.1
_OPENING_SUM = 32


def _require_replaceable(path: Path, header: Header) -> None:
    """Refuses to replace anything but a distilled copy of the same table."""
    with explaining_os_errors(path, "read"):
        require_no_other_build(path, header)
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                if (other := Header.read(file, path)) != header:
                    raise InputError(f"{path} holds another table, of {other}; choose another name")


def _write_distilled(
    table: Table, path: Path, header: Header, rarest: float, on_progress: Callable[[float], None]
) -> None:
    problem, starts = table.problem, table.problem.starts()
    by_two = by_four = NO_LAYER
    # Play can pass over a layer that has no boards, so the table's own sums are not enough.
    entries, sums = [], range(0, max(table.sums, default=0) + 1, 2)
    with Solver(problem, 1) as solver, replacing(path) as file:
        file.write(header.content)
        for done, tile_sum in enumerate(sums, 1):
            first = list(starts.get(tile_sum, ()))
            boards = solver.successors(by_two.boards, by_four.boards, first)
            values = table.values_of(tile_sum, boards)
            if np.isnan(values).any():
                raise DamageError(table.path)
            slip = _OPENING_SLIP if tile_sum <= _OPENING_SUM else _SLIP
            visits = solver.visits(Layer(boards, values), by_two, by_four, slip)
            visits[np.searchsorted(boards, first)] += 1 / sum(map(len, starts.values()))
            kept = visits >= rarest
            by_two, by_four = Layer(boards[kept], visits[kept]), by_two
            if kept.any():
                entries.append(LayerEntry(tile_sum, int(kept.sum()), file.tell()))
                file.write(layer_content(header, tile_sum, boards[kept], values[kept], solver.map))
            on_progress(done / len(sums))
        file.write(ending_content(entries, file.tell()))


def distil_table(
    table: Table,
    path: str | os.PathLike[str],
    *,
    rarest: float = USUAL_RAREST,
    on_progress: Callable[[float], None] = lambda _share: None,
) -> Table:
    """Keeps the boards that are met at least `rarest` times a game."""
    header, path = Header(table.problem, _VALUE_BITS, False), Path(path).expanduser()
    require_number("rarest", rarest, 1e-30, 1)
    if table.problem.formation is None or not table.header.is_complete:
        raise InputError(f"{table.path} is not a formation's whole table")
    check_outputs(path, inputs=[table.path], may_replace=Costly.TABLE)
    with sole_writer(path):
        _require_replaceable(path, header)
        _write_distilled(table, path, header, rarest, on_progress)
    return Table(path)
