"""Chances on classic 4x4 and 4x3: the default player's own figure, and the stretches after it."""

import functools
import math
import zlib
from typing import NamedTuple

import numpy as np

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, ValueKind
from tilewright.native.jit import Array
from tilewright.twenty48.board import Board
from tilewright.twenty48.chance.engine import ChanceEngine
from tilewright.twenty48.coach.chances import Chance, Effort
from tilewright.twenty48.coach.fitted import BY_SEARCH, IN_FORMATION, fitted_for, spread_of
from tilewright.twenty48.coach.forecast import MOST_POINTS, further_score
from tilewright.twenty48.network import shipped_chances_for
from tilewright.twenty48.network.chance_file import load_chance_network
from tilewright.twenty48.players.auto import has_chance_network
from tilewright.twenty48.players.best_chance import GLANCE_BUDGET, HINT_BUDGET, REVIEW_BUDGET
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search.bitboard import TOP_RANK
from tilewright.twenty48.search.ranks import squeezed
from tilewright.twenty48.stretches import LARGE_RANK, chance_from


class _Work(NamedTuple):
    budget: float
    rollouts: int
    moves_a_rollout: int


_WORK = {
    Effort.GLANCE: _Work(GLANCE_BUDGET, 0, 0),
    Effort.REVIEW: _Work(REVIEW_BUDGET, 10, 80),
    Effort.HINT: _Work(HINT_BUDGET, 32, 300),
}
_ROLLOUT_BUDGET = 3.0
# A chance that is nearer than this to 0 or 1 gains too little from rollouts.
_LEAST_TO_ROLL_OUT = 0.02
_SHARE_OF_DISAGREEMENT, _LEAST_DOUBT = 0.3, 0.08
_TILES_TO_SURVIVE = 4
# Where a table has less than this, the way out may well be to break its formation.
_LEAST_IN_FORMATION = 0.6
# Moves that leave the tiles from this rank up in the same cells share most of their error.
_LOWEST_SHAPING_RANK = 7
# Within this much of the goal's sum, a search may see the goal made.
_NEAR_GOAL = 64
# The later stretches' risks are measured to about this share of themselves.
_LATER_ERROR = 0.25
_LEAST_UNCERTAINTY = 1e-5
# Even moves that leave different shapes share all but about so much of their errors.
_UNSHARED = 0.5


class Correction(NamedTuple):
    """What is to be made of the search's figures, for all the moves that leave one shape."""

    source: str
    """The name of the calibration that suits them."""
    odds_factor: float = 1.0
    doubt: float = 1.0
    """The share of a search's error that is left."""


class Finding(NamedTuple):
    """What has been found of a move, before it is calibrated."""

    survival: float
    """The exact chance of living through the next few tiles, which nothing need correct."""
    chance: float
    """The chance of getting through, if it does."""
    correction: Correction
    shape: tuple[int, ...]
    """Where the move leaves the larger tiles."""


class Findings(NamedTuple):
    by_move: dict[Move, Finding]
    depth: int
    nodes: int


def stretch_of(board: Board) -> int:
    return sum(1 << exponent >> LARGE_RANK for exponent in board.exponents)


def is_searched(board: Board, rules: Rules) -> bool:
    """Tells whether a chance network can value a board.

    It sees a tile above 32768 by closing a gap below it, which must not be among the small tiles.
    """
    if not has_chance_network(board, rules):
        return False
    ranks = zip(board.exponents, squeezed(board, TOP_RANK), strict=True)
    return all(rank == exponent or rank >= LARGE_RANK for exponent, rank in ranks)


def _odds(chance: float) -> float:
    return chance / (1 - chance)


def _without_luck(outcomes: Array, luck: Array) -> tuple[float, float]:
    """Gives the mean outcome and its variance, with as much of the luck taken out as helps.

    Luck that matters only beyond the goal would add noise.
    """
    count, (_, (shared, own)) = len(outcomes), np.cov(outcomes, luck)
    share = min(max(shared / own, 0), 1) if own else 0
    results = outcomes - share * luck
    # The second term stands for a rare outcome that so few rollouts did not meet.
    return float(results.mean()), float(
        results.var(ddof=1) / count + (1 - share) / (count + 2) ** 2
    )


class SearchedChances:
    """Estimates chances on one size of board. It serves one thread.

    `limit` bounds each search that is more than a glance.
    """

    def __init__(self, width: int, height: int, limit: Limit, *, has_tables: bool) -> None:
        path = shipped_chances_for(width, height)
        assert path is not None
        self.engine = ChanceEngine(load_chance_network(path), has_tables=has_tables)
        self._fitted, self._limit = fitted_for(width, height), limit
        # A hint asks twice: for its move, and for its chances.
        self._recent_findings = functools.lru_cache(maxsize=1)(self._findings)

    def later(self, stretch: int, goal: int) -> float:
        """Gives the chance of the goal for a player who gets through this stretch."""
        return chance_from(stretch + 1, goal, self._fitted.risks) if goal >> LARGE_RANK else 1.0

    def _correction(
        self, board: Board, after: Board, goal: int, lives: float, said: float, effort: Effort
    ) -> Correction:
        """Rolls an afterstate out, if that can tell more than the search has `said`."""
        work = _WORK[effort]
        if said >= _LEAST_IN_FORMATION and self.engine.keeps_a_formation(after):
            return Correction(IN_FORMATION)
        if not work.rollouts or not _LEAST_TO_ROLL_OUT < said < 1 - _LEAST_TO_ROLL_OUT:
            return Correction(BY_SEARCH)
        first = zlib.crc32(repr(board.exponents).encode())
        outcomes, luck = self.engine.rollouts(
            after,
            goal,
            functools.partial(self.engine.share_of_par, stretch_of(board)),
            _ROLLOUT_BUDGET,
            work.moves_a_rollout,
            range(first, first + work.rollouts),
        )
        mean, noise = _without_luck(outcomes / lives, luck / lives)
        # The search's figure and the rollouts' are weighted by their precision.
        weight = 1 / (1 + noise / spread_of(said) ** 2)
        found = min(max(said + weight * (mean - said), said / 8), 1 - (1 - said) / 8)
        # Where the two disagree, the rollouts' weak player is the less to be trusted too.
        error = math.hypot(math.sqrt(weight * noise), _SHARE_OF_DISAGREEMENT * (found - said))
        doubt = math.hypot(error / spread_of(found), _LEAST_DOUBT)
        return Correction(effort.name.lower(), _odds(found) / _odds(said), doubt)

    def _findings(self, board: Board, goal: int, effort: Effort) -> Findings:
        limit = Limit() if effort is Effort.GLANCE else self._limit
        searched = self.engine.weigh(board, _WORK[effort].budget, limit, goal)
        corrections: dict[tuple[int, ...], Correction] = {}
        by_move = {}
        for move in sorted(searched, key=searched.__getitem__, reverse=True):
            after = board.slide(move, Rules())[0]
            # The search may see the goal made before the game is lost.
            lives = max(self.engine.survival(after, _TILES_TO_SURVIVE), searched[move])
            said = searched[move] / lives if lives else 0.0
            shape = tuple(rank * (rank >= _LOWEST_SHAPING_RANK) for rank in after.exponents)
            if shape not in corrections:
                corrections[shape] = self._correction(board, after, goal, lives, said, effort)
            odds = said * corrections[shape].odds_factor
            by_move[move] = Finding(lives, odds / (odds + 1 - said), corrections[shape], shape)
        return Findings(dict(sorted(by_move.items())), searched.depth, searched.nodes)

    def findings(self, board: Board, goal: int, effort: Effort) -> Findings:
        """Finds each move's chance of getting through, or of making a `goal` that is near."""
        is_near = board.max_tile < goal <= board.tile_sum + _NEAR_GOAL
        return self._recent_findings(board, goal * is_near, effort)

    def _calibrated(self, finding: Finding) -> Chance:
        fit = self._fitted.calibrations[finding.correction.source]
        through = fit.chance_from(finding.chance)
        through, spread = finding.survival * through, finding.survival * spread_of(through)
        return Chance(
            through, fit.error * finding.correction.doubt * spread, fit.gap_error * spread
        )

    def chances(self, board: Board, goal: int, effort: Effort) -> dict[Move, Chance]:
        later, found = (
            self.later(stretch_of(board), goal),
            self.findings(board, goal, effort).by_move,
        )
        near = {move: self._calibrated(each) for move, each in found.items()}
        best, later_error = max(near, key=near.__getitem__), _LATER_ERROR * min(later, 1 - later)

        def of_goal(move: Move) -> Chance:
            (through, error, gap_error), top = near[move], near[best]
            gap_errors = gap_error, top.gap_uncertainty
            if found[move].shape != found[best].shape:
                gap_errors = _UNSHARED * error, _UNSHARED * top.uncertainty
            error = max(math.hypot(later * error, through * later_error), _LEAST_UNCERTAINTY)
            return Chance(later * through, error, later * math.hypot(*gap_errors))

        return {move: of_goal(move) for move in near}

    def analysis(self, board: Board, effort: Effort) -> Analysis[Move]:
        """Gives each move's calibrated chance of getting through."""
        by_move, depth, nodes = self.findings(board, 0, effort)
        chances = {move: self._calibrated(each).value for move, each in by_move.items()}
        return Analysis(chances, depth, nodes)

    def in_points(self, board: Board, through: Analysis[Move]) -> Analysis[Move]:
        """Turns the chances of getting through into a forecast of the further score."""
        if_through, points = further_score(board, stretch_of(board) + 1, self._fitted.risks), {}
        for move, chance in through.items():
            gain = min(board.slide(move, Rules())[1], MOST_POINTS)
            points[move] = gain + chance * max(if_through - gain, 0)
        return Analysis(points, through.depth, through.nodes, kind=ValueKind.POINTS)
