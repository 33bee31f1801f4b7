import functools
import random
import statistics

import pytest

from tilewright.arena.statistics import Ratio, Tally, t_quantile, wilson_interval


@pytest.mark.parametrize(
    ("degrees", "tabled"),
    [(1, 12.706), (4, 2.776), (5, 2.571), (9, 2.262), (30, 2.042), (100, 1.984), (10**6, 1.960)],
)
def test_t_matches_the_standard_table(degrees, tabled):
    assert t_quantile(degrees) == pytest.approx(tabled, abs=0.001)


def test_a_tally_matches_the_standard_library():
    samples = random.Random(1).sample(range(10**6), 10)
    tally = functools.reduce(Tally.plus, samples, Tally())
    assert tally.mean == statistics.mean(samples)
    assert tally.ci95 == pytest.approx(2.262 * statistics.stdev(samples) / 10**0.5, rel=1e-3)
    assert Tally().plus(5).ci95 is None


@pytest.mark.parametrize("successes", [0, 1, 50, 81, 100])
def test_wilsons_bounds_solve_the_score_test(successes):
    for bound in wilson_interval(successes, 100):
        error = 1.959964 * (bound * (1 - bound) / 100) ** 0.5
        assert abs(successes / 100 - bound) == pytest.approx(error, abs=1e-7)
    assert wilson_interval(successes, 100)[1] - wilson_interval(successes, 100)[0] > 0.03


def test_the_interval_of_a_ratio_covers_the_truth_for_games_of_unequal_length():
    chance, covered = random.Random(1), 0
    for _ in range(1000):
        ratio = Ratio()
        for pieces in (chance.randint(5, 60) for _ in range(20)):
            ratio = ratio.plus(sum(chance.random() < 0.3 for _ in range(pieces)), pieces)
        covered += abs(ratio.value - 0.3) <= ratio.ci95
    assert 925 < covered < 970
    assert (Ratio().value, Ratio().plus(1, 2).value, Ratio().plus(1, 2).ci95) == (None, 0.5, None)
