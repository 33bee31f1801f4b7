"""The tables and the JSON of `bench` and `versus`, from games whose results are made up."""

import pytest

from tilewright import Limit
from tilewright.app.views.standings import bench_fields, twenty48_fields, versus_fields
from tilewright.arena.games import Contest, Outcome, Standing
from tilewright.render.standings import bench_text

CONTEST = Contest(play_fixture=pytest.fail, usual_limit=Limit(), own_fields=twenty48_fields)


def outcome(score=0, tile=64, moves=100, counts=None):
    return Outcome(score, tile, moves, tile >= 2048, False, 0.5, 7 * moves, 3 * moves, counts or {})


def standing_of(name, outcomes, first_players=None):
    standing = Standing(name)
    for own, first in zip(outcomes, first_players or outcomes, strict=True):
        standing = standing.after(own, first)
    return standing


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [(20, "better"), (19, "no clear difference"), (-19, "no clear difference"), (-20, "worse")],
)
def test_a_player_is_called_better_or_worse_only_beyond_the_interval(lead, verdict):
    """The leads have a standard error of 7.07, and with five games t is 2.776: that is 19.6."""
    first = [outcome(1000 * n) for n in range(1, 6)]
    second = [outcome(each.score + lead + 10 * (n - 2)) for n, each in enumerate(first)]
    text = bench_text(CONTEST, [standing_of("a", first), standing_of("b", second, first)], "")
    assert f"b {lead:+} +/- 20 {verdict} Intervals" in " ".join(text.split())


def test_each_figure_of_a_bench_is_what_its_name_says():
    standing = standing_of("a", [outcome(10, 2048, 300), outcome(30, 512, 100)])
    (fields,) = bench_fields(CONTEST, [standing], 5)
    assert fields == {
        "player": "a",
        "games": 2,
        "seed": 5,
        "mean_score": 20,
        "ci95": pytest.approx(127.06, abs=0.01),
        "reach": {str(2**n): 1 if n <= 9 else 0.5 for n in range(1, 12)},
        "wins": 1,
        "capped": 0,
        "mean_moves": 200,
        "mean_depth": 3,
        "mean_nodes": 7,
        "moves_per_second": 400,
        "paired_difference": None,
    }


def test_each_figure_of_a_series_of_duels_is_what_its_name_says():
    counts = {"attack": 30, "pieces": 60, "microseconds": 120_000}
    counts |= {"opponent_attack": 10, "opponent_pieces": 50, "opponent_microseconds": 500_000}
    winners = [{"wins": 1}] * 5 + [{"opponent_wins": 1}] * 3 + [{}] * 2
    duels = standing_of("a", [outcome(counts=counts | each) for each in winners])
    sides = list(versus_fields(["a", "b"], duels, 0))
    expected = {
        "wins": [5, 3],
        "losses": [3, 5],
        "draws": [2, 2],
        "win_rate": [0.5, 0.3],
        "attack_per_piece": [0.5, 0.2],
        "mean_pieces": [60, 50],
        "ms_per_piece": [2, 10],
    }
    assert {name: [side[name] for side in sides] for name in expected} == expected
    assert sides[1]["win_interval"] == pytest.approx((0.108, 0.603), abs=0.001)
