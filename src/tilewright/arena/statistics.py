"""Means and 95% intervals, kept in constant memory and independent of the order of the samples."""

import math
from dataclasses import dataclass

_NORMAL_975 = 1.959964
# Student's t for 1 to 4 degrees of freedom. Past those, the series below is within 0.02%.
_FIRST_T_975 = (12.706205, 4.302653, 3.182446, 2.776445)


def t_quantile(degrees: int) -> float:
    """The 97.5th percentile of Student's t, by Fisher's series in 1 / degrees."""
    if degrees <= len(_FIRST_T_975):
        return _FIRST_T_975[degrees - 1]
    z = _NORMAL_975
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / degrees**power for power, term in enumerate(terms)))


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays sensible at 0% and 100%."""
    z2 = _NORMAL_975**2
    centre = (successes + z2 / 2) / (trials + z2)
    half = math.sqrt(z2 * (successes * (trials - successes) / trials + z2 / 4)) / (trials + z2)
    return max(0.0, centre - half), min(1.0, centre + half)


@dataclass(frozen=True)
class Tally:
    """Whole-number samples, summed exactly."""

    count: int = 0
    total: int = 0
    total_of_squares: int = 0

    def plus(self, sample: int) -> "Tally":
        return Tally(self.count + 1, self.total + sample, self.total_of_squares + sample * sample)

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def ci95(self) -> float | None:
        """Half the width of the mean's 95% interval. One sample has none."""
        n = self.count
        if n < 2:
            return None
        variance = (n * self.total_of_squares - self.total**2) / (n * (n - 1))
        return t_quantile(n - 1) * math.sqrt(variance / n)


@dataclass(frozen=True)
class Ratio:
    """One total over another, such as attack over pieces, from games that differ in length."""

    tops: Tally = Tally()
    bottoms: Tally = Tally()
    total_of_products: int = 0

    def plus(self, top: int, bottom: int) -> "Ratio":
        products = self.total_of_products + top * bottom
        return Ratio(self.tops.plus(top), self.bottoms.plus(bottom), products)

    @property
    def value(self) -> float | None:
        return self.tops.total / self.bottoms.total if self.bottoms.total else None

    @property
    def ci95(self) -> float | None:
        """Half the width of its 95% interval, from each game's distance to the ratio."""
        n, ratio = self.tops.count, self.value
        if n < 2 or ratio is None:
            return None
        squares = self.tops.total_of_squares - 2 * ratio * self.total_of_products
        squares += ratio**2 * self.bottoms.total_of_squares
        return t_quantile(n - 1) * math.sqrt(max(squares, 0) / (n * (n - 1))) / self.bottoms.mean
