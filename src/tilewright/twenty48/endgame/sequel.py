"""Ends a formation on the values of the next one, in which its goal is one more large tile."""

import numpy as np

from tilewright.native.jit import Array
from tilewright.twenty48.endgame.formation import CELLS, SIDE
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.words import LARGE, SYMMETRIES, places_under


def _ranks_at(boards: Array, cell: int) -> Array:
    return boards >> 4 * cell & 15


def _turned(boards: Array, places: tuple[int, ...]) -> Array:
    return np.bitwise_or.reduce(
        [_ranks_at(boards, cell) << 4 * places[cell] for cell in range(CELLS)]
    )


def sequel_values(problem: Problem, sequel: Table, tile_sum: int, boards: Array) -> Array:
    """Values a layer's boards that have made the goal. One that `sequel` lacks gets 0."""
    assert problem.goal is not None
    values, known = np.zeros(len(boards)), {each.large for each in sequel.problem.placings}
    for large, goal_cells in problem.placings:
        is_placed = np.logical_and.reduce([_ranks_at(boards, cell) == LARGE for cell in large])
        for cell in goal_cells:
            made = np.flatnonzero(is_placed & (1 << _ranks_at(boards, cell) == problem.goal))
            for symmetry in SYMMETRIES:
                places = places_under(symmetry, SIDE, SIDE)
                if {places[each] for each in (*large, cell)} in known:
                    words = _turned(boards[made] | np.int64(LARGE) << 4 * cell, places)
                    found = sequel.values_of(tile_sum - problem.goal, words)
                    values[made] = np.fmax(values[made], found)
    return values
