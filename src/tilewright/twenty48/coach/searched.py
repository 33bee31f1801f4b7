"""Chances on classic 4x4 and 4x3: the default player's own figure, and the stretches after it."""

import functools
import math
import zlib
from typing import NamedTuple

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, ValueKind
from tilewright.twenty48.board import Board
from tilewright.twenty48.chance.engine import ChanceEngine, Rollouts
from tilewright.twenty48.coach.chances import Chance, Effort, shape_of
from tilewright.twenty48.coach.corrections import MOST_THREADS, Corrector, Estimate, Plan
from tilewright.twenty48.coach.fitted import BY_SEARCH, IN_FORMATION, fitted_for, spread_of
from tilewright.twenty48.coach.forecast import MOST_POINTS, further_score
from tilewright.twenty48.coach.goals import standing
from tilewright.twenty48.network import shipped_chances_for
from tilewright.twenty48.network.chance_file import load_chance_network
from tilewright.twenty48.players.auto import has_chance_network
from tilewright.twenty48.players.best_chance import GLANCE_BUDGET, HINT_BUDGET, REVIEW_BUDGET
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search.bitboard import TOP_RANK
from tilewright.twenty48.search.ranks import squeezed
from tilewright.twenty48.stretches import LARGE_RANK, STRETCH, chance_from, stretch_of

_BUDGETS = {Effort.GLANCE: GLANCE_BUDGET, Effort.REVIEW: REVIEW_BUDGET, Effort.HINT: HINT_BUDGET}
_PLANS = {
    Effort.REVIEW: Plan(3.0, 80, 8, 2, 1_000_000, 0.03),
    Effort.HINT: Plan(6.0, 400, 16, 5, 30_000_000, 0.02),
}
# A chance that is nearer than this to 0 or 1 gains too little from rollouts.
_LEAST_TO_ROLL_OUT = 0.02
# However many rollouts agree, so much of the chance's spread is left as an error.
_LEAST_DOUBT = 0.05
_TILES_TO_SURVIVE = 4
# Where a table has less than this, the way out may well be to break its formation.
_LEAST_IN_FORMATION = 0.6
_LOWEST_SHAPING_RANK = 7
# Within this much of the goal's sum, a search may see the goal made.
_NEAR_GOAL = 64
# The later stretches' risks are measured to about this share of themselves.
_LATER_ERROR = 0.25
_LEAST_UNCERTAINTY = 1e-5


class Correction(NamedTuple):
    """What is to be made of the search's figures, for all the moves that leave one shape."""

    source: str
    """The name of the calibration that suits them."""
    odds_factor: float = 1.0
    doubt: float = 1.0
    """What the calibration's error is multiplied by."""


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


class SearchedChances:
    """Estimates chances on one size of board. It serves one thread.

    `limit` bounds each search that is more than a glance, and rollouts take `jobs` threads.
    """

    def __init__(
        self, width: int, height: int, limit: Limit, jobs: int, *, has_tables: bool
    ) -> None:
        path = shipped_chances_for(width, height)
        assert path is not None
        network, threads = load_chance_network(path), min(jobs, MOST_THREADS)
        engines = [ChanceEngine(network, has_tables=has_tables) for _ in range(threads)]
        self.engine, self._corrector = engines[0], Corrector(engines)
        self._fitted, self._limit = fitted_for(width, height), limit
        # A hint asks twice: for its move, and for its chances.
        self._recent_findings = functools.lru_cache(maxsize=1)(self._findings)

    def later(self, stretch: int, target: int) -> float:
        """Gives the chance of large tiles that add up to `target`, once this stretch is passed."""
        return chance_from(stretch + 1, target, self._fitted.risks) if target >> LARGE_RANK else 1.0

    def _correction(
        self, board: Board, after: Board, goal: int, lives: float, said: float, effort: Effort
    ) -> Correction:
        """Rolls an afterstate out, if that can tell more than the search has `said`."""
        if said >= _LEAST_IN_FORMATION and self.engine.keeps_a_formation(after):
            return Correction(IN_FORMATION)
        fit, plan = self._fitted.calibrations[BY_SEARCH], _PLANS.get(effort)
        chance = fit.chance_from(said)
        if plan is None or not _LEAST_TO_ROLL_OUT < chance < 1 - _LEAST_TO_ROLL_OUT:
            return Correction(BY_SEARCH)
        later = functools.partial(self.engine.share_of_par, stretch_of(board))

        def roll_out(engine: ChanceEngine, seeds: range) -> Rollouts:
            played = engine.rollouts(after, goal, later, plan.budget, plan.most_moves, seeds)
            return Rollouts(played.outcomes / lives, played.luck / lives, played.nodes)

        prior = Estimate(chance, fit.error / 2 * spread_of(chance))
        first_seed = zlib.crc32(repr(board.exponents).encode())
        found, error = self._corrector.estimate(roll_out, prior, plan, first_seed)
        doubt = math.hypot(error / spread_of(found), _LEAST_DOUBT)
        return Correction(effort.name.lower(), _odds(found) / _odds(said), doubt)

    def _findings(self, board: Board, goal: int, effort: Effort) -> Findings:
        limit = Limit() if effort is Effort.GLANCE else self._limit
        searched = self.engine.weigh(board, _BUDGETS[effort], limit, goal)
        corrections: dict[tuple[int, ...], Correction] = {}
        by_move = {}
        for move in sorted(searched, key=searched.__getitem__, reverse=True):
            after = board.slide(move, Rules())[0]
            # The search may see the goal made before the game is lost.
            lives = max(self.engine.survival(after, _TILES_TO_SURVIVE), searched[move])
            said = searched[move] / lives if lives else 0.0
            shape = shape_of(after, _LOWEST_SHAPING_RANK)
            if shape not in corrections:
                corrections[shape] = self._correction(board, after, goal, lives, said, effort)
            odds = said * corrections[shape].odds_factor
            # The inner brackets keep rounding from taking a sure chance above 1.
            by_move[move] = Finding(lives, odds / (odds + (1 - said)), corrections[shape], shape)
        return Findings(dict(sorted(by_move.items())), searched.depth, searched.nodes)

    def findings(self, board: Board, goal: int, effort: Effort) -> Findings:
        """Finds each move's chance of getting through, or of making a `goal` that is near."""
        # A stage's 512 frees no cell, so to make it is far likelier than to arrive well after it.
        reach = STRETCH if goal <= min(STRETCH, board.max_tile) else _NEAR_GOAL
        is_near = goal and standing(board, goal) + goal <= board.tile_sum + reach
        return self._recent_findings(board, goal if is_near else 0, effort)

    def _calibrated(self, finding: Finding) -> Chance:
        fit = self._fitted.calibrations[finding.correction.source]
        through = fit.chance_from(finding.chance)
        through, spread = finding.survival * through, finding.survival * spread_of(through)
        return Chance(
            through, fit.error * finding.correction.doubt * spread, fit.gap_error * spread
        )

    def chances(self, board: Board, goal: int, effort: Effort) -> dict[Move, Chance]:
        later = self.later(stretch_of(board), standing(board, goal) + goal)
        found = self.findings(board, goal, effort).by_move
        near = {move: self._calibrated(each) for move, each in found.items()}
        best, later_error = max(near, key=near.__getitem__), _LATER_ERROR * min(later, 1 - later)

        def of_goal(move: Move) -> Chance:
            is_alike = found[move].shape == found[best].shape
            through, error, gap_error = near[move].behind(near[best], is_alike=is_alike)
            error = max(math.hypot(later * error, through * later_error), _LEAST_UNCERTAINTY)
            return Chance(later * through, error, later * gap_error)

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
