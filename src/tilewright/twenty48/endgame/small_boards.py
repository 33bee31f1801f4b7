"""Exact values on any board of up to nine cells, from a table that is built on first use."""

import functools
import threading

import numpy as np

from tilewright.core.errors import FileAccessError
from tilewright.core.machine import available_cores
from tilewright.native.jit import Array
from tilewright.native.notice import Wait, announce
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame.builder import build, open_built
from tilewright.twenty48.endgame.estimate import estimate
from tilewright.twenty48.endgame.library import usual_path
from tilewright.twenty48.endgame.prober import Prober
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.solver import NO_LAYER, Layer, Solver
from tilewright.twenty48.endgame.table import Table

# Fewer boards than this are solved sooner than a notice is read.
_NOTICED_BOARDS = 1_000_000


def highest_tile(board: Board) -> int:
    """Gives the highest tile that this size allows. Each doubling from 4 needs a cell."""
    return 2 << len(board.exponents)


def is_within_reach(board: Board) -> bool:
    """Tells whether a game can reach this sum. The most is every tile from the highest to 4."""
    return board.tile_sum <= 2 * highest_tile(board) - 4


def _table_for(problem: Problem) -> Table | None:
    """Opens or builds the table. It returns None if there is none and none can be written."""
    try:
        path = usual_path(problem)
        if not path.exists():
            jobs = available_cores()
            if (expected := estimate(problem, jobs)).boards >= _NOTICED_BOARDS:
                detail = f"The table {problem.name} takes about {expected.duration} to build."
                announce(Wait("Solving this board, once...", detail))
            return build(problem, path, jobs, waits=True)
    except FileAccessError as error:
        announce(Wait("Solving this board...", f"Its table is not kept: {error}."))
        return None
    return open_built(problem, path)


class SmallBoards(Prober):
    """A small board's values. Boards that no game reaches are not stored, but solved at need."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._table = _table_for(problem)
        self._beyond: dict[int, Layer] = {}
        self._lock = threading.Lock()

    def _stored(self, tile_sum: int, boards: Array) -> Array:
        if self._table is None:
            return np.full(len(boards), np.nan)
        return self._table.values_of(tile_sum, boards)

    def values_of(self, tile_sum: int, boards: Array) -> Array:
        values = self._stored(tile_sum, boards)
        if (missing := np.isnan(values)).any():
            with self._lock:
                if np.isnan(self._beyond.get(tile_sum, NO_LAYER).values_of(boards[missing])).any():
                    self._beyond = self._solve_from(tile_sum, np.unique(boards[missing]))
                values[missing] = self._beyond[tile_sum].values_of(boards[missing])
        return values

    def _solve_from(self, tile_sum: int, boards: Array) -> dict[int, Layer]:
        """Solves these boards, going forward only as far as boards that the table has."""
        layers = {tile_sum: Layer(boards, np.full(len(boards), np.nan))}
        by_two, by_four = boards, NO_LAYER.boards
        with Solver(self.problem, available_cores()) as solver:
            while len(by_two) or len(by_four):
                tile_sum, boards = tile_sum + 2, solver.successors(by_two, by_four)
                layers[tile_sum] = layer = Layer(boards, self._stored(tile_sum, boards))
                by_two, by_four = boards[np.isnan(layer.values)], by_two
            after_two = after_four = solver.lookup(NO_LAYER)
            for layer in reversed(layers.values()):
                is_open = np.isnan(layer.values)
                layer.values[is_open] = solver.values(layer.boards[is_open], after_two, after_four)
                after_two, after_four = solver.lookup(layer), after_two
        return layers


_opened = functools.lru_cache(maxsize=8)(SmallBoards)
_opening = threading.Lock()


def small_boards(problem: Problem) -> SmallBoards:
    """Gives a problem's values, which the players of one process share."""
    with _opening:
        return _opened(problem)
