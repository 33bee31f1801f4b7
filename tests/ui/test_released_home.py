"""A whole home folder, as the windows of the first release wrote it, with keys.ini edited."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.ui.driver import driven
from tilewright import blocks, twenty48
from tilewright.ui.blocks.window import game_window as blocks_window
from tilewright.ui.twenty48.window import game_window as twenty48_window

FROZEN = Path(__file__).parents[1] / "samples" / "home-v1"
GAMES = {"2048": (twenty48, twenty48_window), "blocks": (blocks, blocks_window)}
BESTS = [
    ("2048", twenty48.Rules(), 264, 232),
    ("2048", twenty48.Rules(width=3, height=3), 204, 0),
    ("2048", twenty48.Rules.named("lab"), 32, 0),
    ("2048", twenty48.Rules.named("lab", spawn="closest"), 112, 0),
    ("2048", twenty48.Rules(width=5, height=2, spawn="furthest", stop_at=16), 0, 68),
    ("blocks", blocks.Rules(), 1132, 0),
    ("blocks", blocks.Rules.named("lab"), 500, 400),
    ("blocks", blocks.Rules(width=6, height=12, start_level=5), 0, 7596),
]


@pytest.fixture(autouse=True)
def released_home(home):
    shutil.copytree(FROZEN, home)
    os.utime(home / "2048" / "current-2.json", (0, 0))


def contents(folder):
    files = (path for path in folder.rglob("*.*") if path.suffix != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize(("name", "count"), [("2048", 7), ("blocks", 5)])
def test_every_game_replays_to_what_its_file_says(name, count):
    paths = [*FROZEN.glob(f"{name}/current*.json"), *FROZEN.glob(f"{name}/games/*")]
    assert len(paths) == count
    for path in paths:
        game, stored = GAMES[name][0].read_record(path), json.loads(path.read_text())
        for field in ("seed", "score", "ai_used"):
            assert getattr(game, field) == stored[field]
        assert {field: getattr(game.rules, field) for field in stored["rules"]} == stored["rules"]


@pytest.mark.parametrize(("name", "seed"), [("2048", 6), ("blocks", 5)])
def test_the_window_resumes_its_game_and_finds_every_best(home, name, seed):
    package, game_window = GAMES[name]
    with driven(game_window) as window:
        stored = json.loads((FROZEN / name / "current.json").read_text())
        assert (window.game.seed, window.game.score) == (seed, stored["score"])
        for _, rules, *bests in (row for row in BESTS if row[0] == name):
            for is_helped, best in enumerate(bests):
                game = package.Game(rules)
                game.ai_used = bool(is_helped)
                assert window.session.autosave.best_score(game) == best
        assert window.warnings == []
    # Blocks saves as it closes, in the present version of its format.
    now, before, save = contents(home), contents(FROZEN), Path("blocks", "current.json")
    assert json.loads(now.pop(save))["inputs"] == json.loads(before.pop(save))["inputs"]
    assert now == before


def test_a_second_window_resumes_the_second_save():
    with driven(twenty48_window), driven(twenty48_window) as second:
        assert (second.game.seed, second.game.move_count, second.warnings) == (7, 12, [])


def test_the_keys_are_the_players_own():
    with driven(blocks_window) as window:
        window.press("p", "space", "c")
        assert window.game.may_hold
        window.press("tab")
        assert not window.game.may_hold
