"""From a real board, of any scale and turned any way, to a problem's values for its moves."""

import abc
import functools
import math
from collections.abc import Iterator

import numpy as np

from tilewright.core.errors import InputError, quoted
from tilewright.core.player import Analysis, ValueKind
from tilewright.native.jit import Array
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.words import LARGE, SYMMETRIES, places_under, small_sum
from tilewright.twenty48.rules import FOUR_ONE_IN, Move

Ranks = tuple[int, ...]


def large_exponent(board: Board, count: int, goal: int) -> int | None:
    """Gives the lowest of the `count` largest tiles, if they can be a formation's large ones.

    They must all differ, from each other and from the rest, and none may be below the goal.
    """
    *large, rest = sorted(board.exponents, reverse=True)[: count + 1]
    is_distinct = len({*large, rest}) == count + 1
    return large[-1] if is_distinct and 1 << large[-1] >= goal >= 1 << rest else None


class Prober(abc.ABC):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._known_turns = functools.lru_cache(maxsize=1024)(self._turns_that_fit)

    @abc.abstractmethod
    def values_of(self, tile_sum: int, boards: Array) -> Array:
        """Looks up stored words of one layer. A word that has no value gets NaN."""

    def _turns_that_fit(self, width: int, height: int, is_large: tuple[bool, ...]) -> list[Ranks]:
        """Lists the ways to turn a board to fit, each as the cell that goes to each place."""
        problem, rules, turns = self.problem, self.problem.rules, []
        for symmetry in SYMMETRIES:
            size = (height, width) if symmetry & 4 else (width, height)
            if size == (rules.width, rules.height):
                places = places_under(symmetry, width, height)
                cells = tuple(sorted(range(len(places)), key=places.__getitem__))
                if problem.goal_cells(tuple(LARGE * is_large[cell] for cell in cells)) is not None:
                    turns.append(cells)
        return turns[:1] if problem.formation is None else turns

    def _views(self, board: Board, lowest_large: int) -> Iterator[Ranks]:
        """Yields the board in the problem's terms, in each way that it can be turned to fit."""
        ranks = board.exponents
        is_large = tuple([each >= lowest_large for each in ranks])
        for cells in self._known_turns(board.width, board.height, is_large):
            yield tuple([LARGE if is_large[cell] else ranks[cell] for cell in cells])

    def _lowest_large(self, board: Board) -> int | None:
        """Gives the exponent from which tiles are large, or None if the board does not fit."""
        problem, rules = self.problem, self.problem.rules
        if sorted((board.width, board.height)) != [rules.height, rules.width]:
            return None
        if problem.formation is None or problem.goal is None:
            return LARGE if board.max_tile < 1 << LARGE - 1 else None
        lowest = large_exponent(board, problem.large_count, problem.goal)
        # A goal that is to be one more large tile must differ from them all.
        return None if problem.sequel and lowest and 1 << lowest == problem.goal else lowest

    def _value_of_view(self, view: Ranks) -> float:
        problem = self.problem
        if problem.is_final(view):
            return 0 if problem.goal is None else 1
        if (layer := small_sum(view)) > problem.last_sum:
            return math.nan
        return float(self.values_of(layer, np.array([problem.stored_word(view)]))[0])

    def _best_value(self, after: Board, lowest_large: int) -> float | None:
        values = map(self._value_of_view, self._views(after, lowest_large))
        return max((value for value in values if not math.isnan(value)), default=None)

    def value(self, after: Board) -> float | None:
        """Looks up a board that a move has left, before its new tile. None means unknown."""
        _require_board(after)
        lowest_large = self._lowest_large(after)
        return None if lowest_large is None else self._best_value(after, lowest_large)

    def opening_value(self) -> float | None:
        """Gives the value of a new game, or of a formation's best start before its new tile."""
        problem, rules = self.problem, self.problem.rules
        if problem.formation is not None:
            layers = problem.starts().items()
            known = [self.values_of(tile_sum, np.array([*words])) for tile_sum, words in layers]
            best = float(np.fmax.reduce(np.concatenate([[np.nan], *known])))
            return None if math.isnan(best) else best
        total = weights = 0.0
        for ranks in problem.with_new_tiles(frozenset(), rules.start_tiles):
            values = self.analyse(Board(rules.width, rules.height, ranks)).values()
            is_won = problem.goal is not None and problem.has_ended(ranks)
            weight = (FOUR_ONE_IN - 1) ** ranks.count(1)
            total, weights = total + weight * max(values, default=is_won), weights + weight
        return total / weights

    def _is_over(self, board: Board, lowest_large: int) -> bool:
        problem = self.problem
        if problem.formation is None:
            return board.max_tile >= (problem.end_tile or math.inf)
        return any(map(problem.has_ended, self._views(board, lowest_large)))

    def analyse(self, board: Board) -> Analysis[Move]:
        """Gives the exact values of the known moves. A score includes the move's own points."""
        _require_board(board)
        problem, values = self.problem, {}
        lowest_large = self._lowest_large(board)
        if lowest_large is not None and not self._is_over(board, lowest_large):
            for move in board.legal_moves(problem.rules):
                after, gain = _slid(board, move, problem, lowest_large)
                if (value := self._best_value(after, LARGE)) is not None:
                    values[move] = value + gain if problem.goal is None else value
        kind = ValueKind.POINTS if problem.goal is None else ValueKind.CHANCE
        return Analysis(values, kind=kind, exact=True)


def _slid(board: Board, move: Move, problem: Problem, lowest_large: int) -> tuple[Board, int]:
    """Makes a move, with the large tiles raised so that an equal goal does not pass for one."""
    lifted = tuple(each + LARGE if each >= lowest_large else each for each in board.exponents)
    return Board(board.width, board.height, lifted).slide(move, problem.rules)


def _require_board(board: object) -> None:
    if not isinstance(board, Board):
        raise InputError(f"a table looks up a Board, not {quoted(board)}")
