"""Corrects a search's figure by rollouts, of which it plays more for as long as they disagree."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from tilewright.native.jit import Array
from tilewright.twenty48.chance.engine import ChanceEngine, Rollouts
from tilewright.twenty48.coach.fitted import spread_of

# Threads beyond these would have too little of a round to do.
MOST_THREADS = 4
# A few rollouts may all have missed a rare outcome. So their variance is blended with a usual one,
# which is that of this many times the chance's spread, and counts as so many rollouts.
_USUAL_DEVIATION, _USUAL_WEIGHT = 0.6, 6


class Plan(NamedTuple):
    """How to roll an afterstate out. The work is bounded by nodes, so that a result repeats."""

    budget: float
    most_moves: int
    rollouts_a_round: int
    most_rounds: int
    most_nodes: int
    wanted_error: float


class Estimate(NamedTuple):
    chance: float
    error: float
    """Its standard error."""


def _without_luck(outcomes: Array, luck: Array) -> Array:
    """Takes out as much of the luck as helps. What matters only beyond the goal would add noise."""
    _, (shared, own) = np.cov(outcomes, luck)
    return outcomes - (min(max(shared / own, 0), 1) if own else 0) * luck


def combined(prior: Estimate, results: Array) -> Estimate:
    """Weights the search's figure and the rollouts' mean by their precision."""
    count, mean = len(results), float(results.mean())
    usual = (_USUAL_DEVIATION * spread_of(min(max((prior.chance + mean) / 2, 0.01), 0.99))) ** 2
    noise = (count * float(results.var()) + _USUAL_WEIGHT * usual) / (count - 1 + _USUAL_WEIGHT)
    # The search's errors have a long tail, so a gap that noise cannot explain is put down to it.
    doubt = max(prior.error**2, (mean - prior.chance) ** 2 - noise / count)
    weight = doubt / (doubt + noise / count)
    chance = prior.chance + weight * (mean - prior.chance)
    chance = min(max(chance, prior.chance / 8), 1 - (1 - prior.chance) / 8)
    return Estimate(chance, math.sqrt(weight * noise / count))


class Corrector:
    """Shares each round of rollouts among its engines, with a thread for each."""

    def __init__(self, engines: list[ChanceEngine]) -> None:
        self._engines = engines

    def estimate(
        self,
        roll_out: Callable[[ChanceEngine, range], Rollouts],
        prior: Estimate,
        plan: Plan,
        first_seed: int,
    ) -> Estimate:
        found, parts, count = prior, list[Rollouts](), len(self._engines)
        with ThreadPoolExecutor(count) as threads:
            for number in range(plan.most_rounds):
                start = first_seed + number * plan.rollouts_a_round
                bounds = [start + n * plan.rollouts_a_round // count for n in range(count + 1)]
                parts += threads.map(roll_out, self._engines, map(range, bounds, bounds[1:]))
                outcomes, luck, nodes = zip(*parts, strict=True)
                found = combined(prior, _without_luck(*map(np.concatenate, (outcomes, luck))))
                if found.error <= plan.wanted_error or sum(nodes) >= plan.most_nodes:
                    break
        return found
