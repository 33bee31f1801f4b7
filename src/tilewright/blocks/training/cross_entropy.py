"""The cross-entropy method, with a full covariance that learns slowly, as in CMA-ES."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

POPULATION = 48
_ELITE = 12
# Scores are noisy. A covariance that followed each generation would soon collapse.
_COVARIANCE_RATE = 0.04
_RANK_WEIGHTS = np.log(_ELITE + 0.5) - np.log(np.arange(1, _ELITE + 1))


class Gaussian(NamedTuple):
    """A normal distribution over where the best point is."""

    mean: Numbers
    covariance: Numbers

    def sample(self, chance: np.random.Generator) -> Numbers:
        """Draws a population in mirrored pairs, so that its mean is exactly the mean."""
        noise = chance.standard_normal((POPULATION // 2, len(self.mean)))
        steps = noise @ np.linalg.cholesky(self.covariance).T
        return np.concatenate([self.mean + steps, self.mean - steps])

    def after(self, points: Numbers, scores: Sequence[float]) -> "Gaussian":
        steps = points[np.argsort(scores, kind="stable")[::-1][:_ELITE]] - self.mean
        shares = _RANK_WEIGHTS / _RANK_WEIGHTS.sum()
        change = (steps.T * shares) @ steps - self.covariance
        return Gaussian(self.mean + shares @ steps, self.covariance + _COVARIANCE_RATE * change)
