"""A Python caller gets what the commands print."""

import json
from pathlib import Path

import pytest

from tests.boards import SAMPLE
from tilewright import Limit, formats
from tilewright.app.options import Options
from tilewright.app.series import Bench
from tilewright.blocks import coach as blocks_coach
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.fumen import fumen_of_diagram
from tilewright.twenty48 import coach

SAMPLES = Path(__file__).parents[1] / "samples"


def test_a_hint_in_2048(tilewright):
    (shown,) = tilewright("hint", json.dumps(SAMPLE.rows), "--goal", 4096, "--json").objects
    advice = coach.advise(SAMPLE, goal=4096)
    assert advice.best.name.lower() == shown["best"]
    chances = {move.name.lower(): each.value for move, each in advice.chances.by_move.items()}
    assert chances == shown["chances"]


@pytest.mark.parametrize("name", ["blocks-game-lab-v1.json", "blocks-game-versus-v3.json"])
def test_a_hint_on_a_fumen_that_names_its_rules(tilewright, name):
    (game,) = formats.read_games(SAMPLES / name)
    fumen = fumen_of_diagram(diagram_of(type(game)(game.rules, game.seed)))
    (shown,) = tilewright("hint", fumen, "--depth", 2, "--json").objects
    advice = blocks_coach.advise(formats.read_position(text=fumen), limit=Limit(depth=2))
    values = sorted(advice.analysis.values(), reverse=True)
    assert values == [each["value"] for each in shown["placements"]] != []


@pytest.mark.slow
def test_a_review_of_2048(tilewright):
    (shown,) = tilewright("review", SAMPLES / "lost-endgame.json", "--json").objects
    review = coach.review(*formats.read_games(SAMPLES / "lost-endgame.json"))
    assert review.accuracy == shown["accuracy"] < 1
    mistakes = [(each["move"], each["cost"]) for each in shown["mistakes"]]
    assert [(each.turn + 1, each.cost) for each in review.mistakes] == mistakes != []


def test_a_bench_plays_the_games_that_the_command_once_stored():
    bench = Bench(Options(players=["greedy"], games=3, jobs=1))
    with bench.playing(pytest.fail) as rounds:
        list(rounds)
    (standing,) = bench.standings
    games = map(json.loads, (SAMPLES / "bench-games-v1.jsonl").read_text("utf-8").splitlines()[1:])
    assert standing.scores.total == sum(
        each["score"] for each in games if each["player"] == "greedy"
    )
