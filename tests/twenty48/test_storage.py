import os
import shutil
from pathlib import Path

import pytest

from tests.boards import random_game
from tilewright.core.storage import Storage
from tilewright.twenty48 import Game, Rules
from tilewright.twenty48.storage import FILES

FROZEN_SCORES = Path(__file__).parents[1] / "samples" / "scores-v1.json"


@pytest.fixture
def folder(home):
    (home / "2048").mkdir(parents=True)
    return home / "2048"


def test_the_frozen_scores_of_version_1_open(folder):
    shutil.copy(FROZEN_SCORES, folder / "scores.json")
    best = Storage(FILES, pytest.fail).bests()
    helped = Game(Rules.named("lab", spawn="closest"))
    helped.ai_used = True
    assert (best[FILES.category_of(Game())], best[FILES.category_of(helped)]) == (1234, 20480)


def test_two_windows_keep_a_save_each_and_share_their_scores(folder):
    games = [random_game(Rules(), 1), random_game(Rules.named("lab"), 2)]
    windows = [Storage(FILES, pytest.fail) for _ in games]
    for window, game in zip(windows, games, strict=True):
        window.save(game)
        window.note_result(game)
    assert [window.saved_game().seed for window in windows] == [1, 2]
    assert windows[0].bests() == {FILES.category_of(game): game.score for game in games}
    os.utime(folder / "current.json", (0, 0))
    for window in windows:
        window.close()
    reopened = [Storage(FILES, pytest.fail) for _ in games]
    assert [window.saved_game().seed for window in reopened] == [2, 1]


@pytest.mark.parametrize("name", ["current", "scores"])
def test_a_damaged_file_is_set_aside_with_a_message(folder, name):
    (folder / f"{name}.json").write_text('{"format": "tilewr')
    warnings = []
    storage = Storage(FILES, warnings.append)
    assert (storage.saved_game(), storage.bests()) == (None, {})
    storage.save(random_game(Rules(), 1))
    storage.note_result(random_game(Rules(), 1))
    (aside,) = folder.glob(f"{name}-damaged-*.json")
    assert aside.read_text() == '{"format": "tilewr'
    assert len(warnings) == 1
    assert aside.name in warnings[0]
