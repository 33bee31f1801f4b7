import statistics

import pytest
from typer.testing import CliRunner

from tilewright import Limit
from tilewright.cli.commands import app
from tilewright.twenty48 import Game, Rules, make_player

PLAYERS = ["random", "beam:width=2"]
OPTIONS = ["--player", PLAYERS[0], "--player", PLAYERS[1], "--games", 10, "--seed", 20]


def played_by_hand(spec):
    for seed in range(20, 30):
        game, player = Game(Rules(), seed), make_player(spec, seed=seed)
        while not game.over and game.move_count < 150:
            game.play(player.analyse(game.board, game.rules, Limit(nodes=300)).best)
        yield game


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_figures_are_those_of_the_seeds_games(tilewright, jobs):
    run = tilewright(
        "bench", *OPTIONS, "--nodes", 300, "--max-moves", 150, "--jobs", jobs, "--json"
    )
    games = [list(played_by_hand(spec)) for spec in PLAYERS]
    for spec, result, played in zip(PLAYERS, run.objects, games, strict=True):
        scores = [game.score for game in played]
        assert (result["player"], result["games"]) == (spec, 10)
        assert result["mean_score"] == statistics.mean(scores)
        assert result["ci95"] == pytest.approx(2.262 * statistics.stdev(scores) / 10**0.5, rel=1e-3)
        assert result["reach"]["128"] == sum(game.board.max_tile >= 128 for game in played) / 10
        assert result["reach"]["2048"] == 0
        assert result["capped"] == sum(not game.over for game in played)
        assert result["moves_per_second"] > 0
    leads = [second.score - first.score for first, second in zip(*games, strict=True)]
    paired = run.objects[1]["paired_difference"]
    assert paired["mean"] == statistics.mean(leads)
    assert paired["ci95"] == pytest.approx(2.262 * statistics.stdev(leads) / 10**0.5, rel=1e-3)


@pytest.mark.slow
def test_tables_and_a_plot(tilewright, tmp_path):
    run = tilewright("bench", *OPTIONS, "--max-moves", 200, "--plot", tmp_path / "plot.svg")
    assert "seeds 20 to 29" in run.out
    assert "better" in run.out
    assert "beam:width=2: 10 of 10 games were capped" in run.out
    assert "beam:width=2" in (tmp_path / "plot.svg").read_text()


def test_ctrl_c_reports_the_finished_games(tilewright):
    run = tilewright("bench", "--player", "tests.own_players:Tires", "--jobs", 2, "--json")
    assert (run.code, run.objects[0]["games"]) == (130, 3)
    assert "Stopped after 3 of 100 games" in run.err


@pytest.mark.parametrize(
    ("words", "games"),
    [("", 6), ("--jobs 1 --json", 6), ("--games 30", 30), ("--depth 1", 100), ("blocks", 100)],
)
def test_only_a_bare_bench_of_2048_is_cut_short(monkeypatch, words, games):
    asked = []
    monkeypatch.setattr("tilewright.app.series.warm_up", lambda *_: None)
    monkeypatch.setattr("tilewright.app.series.rounds", lambda *a: asked.append(len(a[3])) or [])
    assert CliRunner().invoke(app, ["bench", "--jobs", "1", *words.split()]).exit_code == 0
    assert asked == [games]


@pytest.mark.parametrize(
    ("other", "limit"),
    [("beam:nodes=9", "each player's own limit"), ("random", "depth 1 a move unless a player")],
)
def test_the_title_names_no_limit_that_did_not_hold(tilewright, other, limit):
    players = "--player", "beam:depth=2", "--player", other
    run = tilewright("bench", *players, "--depth", 1, "--games", 1, "--max-moves", 2, "--jobs", 1)
    assert f"random spawns, {limit}" in run.out
