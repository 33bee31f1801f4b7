"""Brings a `Board` into the search over chances, and that search's values back out."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilewright.core.limit import Limit
from tilewright.core.meter import impose
from tilewright.core.player import Analysis
from tilewright.native.jit import Array, Record
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.board import MOVES, Board, points_in
from tilewright.twenty48.chance import moves, replies, search
from tilewright.twenty48.chance.evaluation import build_model
from tilewright.twenty48.chance.replies import LONGEST_LINE
from tilewright.twenty48.chance.rollouts import roll_out
from tilewright.twenty48.chance.survival import survival
from tilewright.twenty48.chance.whole_game import play_game
from tilewright.twenty48.endgame.book import Book, shipped_book
from tilewright.twenty48.network.chance_file import PlayingNetwork
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search.bitboard import TOP_RANK
from tilewright.twenty48.search.ranks import squeezed
from tilewright.twenty48.search.whole_game import OUTGROWN, Ending
from tilewright.twenty48.stretches import LARGE_RANK, STRETCHES, kind_of

# Nodes between looks at the clock.
_CHECK_INTERVAL = 512
_FEWEST_IN_FORMATION = 5
_TRANSPOSED_MOVES = Move.LEFT, Move.DOWN, Move.RIGHT, Move.UP


class Rollouts(NamedTuple):
    outcomes: Array
    luck: Array
    nodes: int


@functools.lru_cache(maxsize=4)
def _model_and_book(network: PlayingNetwork, has_tables: bool) -> tuple[Record, Book]:
    book = shipped_book() if has_tables and network.header.training.method.tables else Book(())
    model = build_model(network.header.network, network.worths, book)
    model["weights"] = network.weights.ctypes.data
    return model, book


class ChanceEngine:
    """Finds each move's chance of getting through its stretch. It serves one thread at a time."""

    def __init__(self, network: PlayingNetwork, *, has_tables: bool = True) -> None:
        self.network = network
        self._model, self._book = _model_and_book(network, has_tables)
        self._work = aligned_zeros(replies.WORKSPACE.itemsize).view(replies.WORKSPACE)[0]
        self._work["check_interval"] = _CHECK_INTERVAL
        self._operands: tuple[Record, Record, Array, Record]
        self._operands = self._model, self._book.index, self._book.slots, self._work
        self._root_chances = self._work["frames"][0]["chance"][: len(MOVES)]

    def _enter(self, board: Board, limit: Limit, goal: int, moves_ahead: int) -> int:
        """Sets up a selective search, and gives the board's word."""
        ranks, work = squeezed(board, TOP_RANK), self._work
        self._book.read_ahead(sum(1 << rank for rank in ranks if rank), moves_ahead)
        impose(work, limit)
        work["nodes"] = work["next_check"] = work["next_signal_check"] = work["stopped"] = 0
        replies.make_selective(work)
        work["goal_rank"] = goal.bit_length() - 1 if 0 < goal <= 1 << TOP_RANK else 0
        work["standing"] = sum(1 << rank for rank in ranks if 1 << rank >= goal)
        return moves.encode(ranks, board.width, board.height)

    def _analysis(self, board: Board, depth: int) -> Analysis[Move]:
        order = _TRANSPOSED_MOVES if board.height > board.width else MOVES
        found = sorted(zip(order, self._root_chances.tolist(), strict=True))
        # Sixteen different tiles do not fit in the ranks. Nor can they move.
        has_moves = len({*board.exponents, 0}) <= len(board.exponents) or board.legal_moves(Rules())
        chances = {move: chance for move, chance in found if chance >= 0 and has_moves}
        return Analysis(chances, depth, int(self._work["nodes"]))

    def choose(self, board: Board, budget: float, limit: Limit) -> Analysis[Move]:
        """Searches only as far as the choice needs, so a poor move's chance may be a rough one."""
        root = self._enter(board, limit, 0, LONGEST_LINE)
        search.search_to_choose(*self._operands, root, float(budget))
        return self._analysis(board, int(self._work["deepest"]))

    def weigh(self, board: Board, budget: float, limit: Limit, goal: int = 0) -> Analysis[Move]:
        """Searches all the moves alike. To make one more `goal` tile counts as getting through."""
        root = self._enter(board, limit, goal, LONGEST_LINE)
        self._work["depth"] = min(limit.depth or LONGEST_LINE, LONGEST_LINE)
        return self._analysis(board, search.search_every_move(*self._operands, root, float(budget)))

    def weigh_to_depth(
        self, board: Board, limit: Limit, cutoff: float, margin: float
    ) -> Analysis[Move]:
        """Searches to the limit's depth every line that `cutoff` and `margin` do not end."""
        depth, work = limit.depth or LONGEST_LINE, self._work
        root = self._enter(board, limit, 0, depth)
        work["is_selective"], work["margin"], work["depth"] = 0, margin, depth
        budget = -math.log2(cutoff) if cutoff else math.inf
        return self._analysis(board, search.search_every_move(*self._operands, root, budget))

    def play(
        self, rules: Rules, seed: int, budget: float, most_moves: int
    ) -> tuple[Board, Ending] | None:
        """Plays a whole game on a board four wide, or gives None if it outgrows the ranks."""
        cells = rules.width * rules.height
        self._book.read_whole()
        self._enter(Board(rules.width, rules.height, (0,) * cells), Limit(), 0, 0)
        word, fours, count, depths, is_over = play_game(
            *self._operands,
            np.empty(4, np.int64),
            seed,
            rules.start_tiles,
            float(budget),
            most_moves,
        )
        if count == OUTGROWN:
            return None
        board = Board(rules.width, rules.height, tuple(word >> 4 * n & 15 for n in range(cells)))
        score, nodes = points_in(board.exponents) - 4 * fours, int(self._work["nodes"])
        return board, Ending(score, board.max_tile, count, is_over, nodes, depths)

    def keeps_a_formation(self, after: Board) -> bool:
        if sum(exponent >= LARGE_RANK - 1 for exponent in after.exponents) < _FEWEST_IN_FORMATION:
            return False
        word = moves.encode(squeezed(after, TOP_RANK), after.width, after.height)
        return replies.keeps_a_formation(self._model, self._book.index, self._book.slots, word)

    def survival(self, after: Board, tiles: int) -> float:
        if after.exponents.count(0) > tiles:
            return 1.0
        word = moves.encode(squeezed(after, TOP_RANK), after.width, after.height)
        return survival(self._model, word, tiles)

    def share_of_par(self, home: int, stretch: int) -> float:
        """Gives what it is worth to get through a stretch, to a player who is still in `home`."""
        is_next = (stretch - home) % STRETCHES == 1
        return 1 / float(self.network.worths.par[kind_of(stretch)]) if is_next else 1.0

    def rollouts(
        self,
        after: Board,
        goal: int,
        later: Callable[[int], float],
        budget: float,
        most_moves: int,
        seeds: range,
    ) -> Rollouts:
        """Rolls an afterstate out, once for each seed.

        The afterstate has not made the goal. `later` gives the chance of the goal for
        a player who gets through a stretch.
        """
        start = self._enter(after, Limit(), goal, most_moves + LONGEST_LINE)
        rest = np.array([*map(later, range(STRETCHES))]), float(budget), most_moves
        outcomes, luck = np.array([roll_out(*self._operands, start, *rest, s) for s in seeds]).T
        return Rollouts(outcomes, luck, int(self._work["nodes"]))
