"""Finds a layer that is missing from a table, whose boards would otherwise all count as lost."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.solver import NO_LAYER, Solver
from tilewright.twenty48.endgame.table_file import StoredLayer


def _leads_on(solver: Solver, layer: StoredLayer, new_tile: int) -> bool:
    """Tells whether play goes on from any board of the layer, after this new tile."""
    for index in range(len(layer.first_numbers)):
        boards = layer.numbering.boards_of(layer.entry.tile_sum, layer.block(index)[0])
        sources = (boards, NO_LAYER.boards) if new_tile == 2 else (NO_LAYER.boards, boards)
        if len(solver.successors(*sources)):
            return True
    return False


def first_gap(
    problem: Problem, sums: Collection[int], layer_of: Callable[[int], StoredLayer | None]
) -> int | None:
    """Finds the lowest sum that play reaches, and that is not among the `sums` of the layers."""
    missing = [each for each in range(0, problem.last_sum + 1, 2) if each not in sums]
    return first_reached(problem, missing, layer_of)


def first_reached(
    problem: Problem, sums: Sequence[int], layer_of: Callable[[int], StoredLayer | None]
) -> int | None:
    """Finds the first of `sums` that has a start, or that play reaches from earlier layers."""
    if not sums:
        return None
    starts = problem.starts()
    with Solver(problem, 1) as solver:
        for tile_sum in sums:
            if tile_sum in starts:
                return tile_sum
            for new_tile in 2, 4:
                if (layer := layer_of(tile_sum - new_tile)) and _leads_on(solver, layer, new_tile):
                    return tile_sum
    return None


def first_leap(problem: Problem, sums: Iterable[int]) -> int | None:
    """Finds the first of two empty layers in a row among the `sums`, with no start after them.

    Distilling may empty a layer. But play cannot pass over two, since a new tile is 2 or 4.
    """
    for before, after in itertools.pairwise(sorted(sums)):
        if after - before > 4 and after not in problem.starts():
            return before + 2
    return None


def first_lost_layer(
    problem: Problem, sums: Iterable[int], layer_of: Callable[[int], StoredLayer | None]
) -> int | None:
    """Finds the first lone empty layer across which a new 4 does not lead to every board."""
    for before, after in itertools.pairwise(sorted(sums)):
        if after - before == 4 and after not in problem.starts():
            earlier, later = layer_of(before), layer_of(after)
            assert earlier is not None
            assert later is not None
            with Solver(problem, 1) as solver:
                reached = solver.successors(NO_LAYER.boards, earlier.whole()[0])
            if not np.isin(later.whole()[0], reached).all():
                return before + 2
    return None
