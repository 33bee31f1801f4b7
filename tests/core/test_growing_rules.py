"""The games' rules with a field added, against the files that were written without it."""

import dataclasses
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tilewright import InputError, Limit, blocks, twenty48
from tilewright.app.play.autosave import Autosave
from tilewright.arena.games import Fixture, Outcome
from tilewright.arena.journal import Journal
from tilewright.blocks.storage import FILES
from tilewright.core.presets import fields_to_store, stored_rules
from tilewright.core.storage import Result, category_of

SAMPLES = Path(__file__).parents[1] / "samples"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Grown2048(twenty48.Rules):
    lives: int = 1


@dataclasses.dataclass(frozen=True, kw_only=True)
class GrownBlocks(blocks.Rules):
    lives: int = 1


GROWN = {"2048": Grown2048, "blocks": GrownBlocks}


@pytest.mark.parametrize("name", GROWN)
def test_old_games_keep_their_rules_and_their_bests(name):
    folder, categories = SAMPLES / "home-v1" / name, set()
    for path in [*folder.glob("current*.json"), *folder.glob("games/*")]:
        stored = json.loads(path.read_text())["rules"]
        rules = stored_rules(GROWN[name], stored)
        assert (rules.lives, fields_to_store(rules)) == (1, stored)
        categories |= {category_of(rules, was_helped=helped) for helped in (False, True)}
    assert categories >= set(json.loads((folder / "scores.json").read_text())["best"])


@pytest.mark.parametrize("kind", GROWN.values())
def test_a_new_field_in_use_is_stored_and_competes_apart(kind):
    rules = kind(lives=3)
    assert stored_rules(kind, fields_to_store(rules)) == rules
    assert category_of(rules, was_helped=False) != category_of(kind(), was_helped=False)


def test_a_missing_first_field_is_damage():
    fields = fields_to_store(Grown2048())
    del fields["spawn"]
    with pytest.raises(InputError, match="rules must have the fields"):
        stored_rules(Grown2048, fields)


def test_a_save_with_a_rule_from_a_later_release_is_left_alone():
    document = json.loads((SAMPLES / "blocks-game-lab-v1.json").read_text())
    document["rules"]["lives"] = 3
    FILES.folder.mkdir(parents=True)
    (save := FILES.folder / "current.json").write_text(text := json.dumps(document))
    warnings = []
    autosave = Autosave(FILES, warnings.append)
    autosave.changed(blocks.Game())
    autosave.close()
    assert save.read_text() == text
    assert "'lives' needs a newer Tilewright" in warnings[0]


def journal(path, rules):
    limit = Limit(nodes=10_000)
    games = [Fixture(name, 0, rules, limit, 100_000) for name in ("greedy", "random")]
    return Journal(path, "2048", games, [None, None])


def test_an_old_journal_resumes_unless_the_new_field_differs(tmp_path):
    old = Path(shutil.copy(SAMPLES / "bench-games-v1.jsonl", tmp_path))
    assert len(journal(old, Grown2048()).games) == 6
    begun = journal(new := tmp_path / "new", Grown2048(lives=3))
    begun.keep(SimpleNamespace(player="greedy", seed=0), Outcome(4, 4, 1, False, False, 1, 1, 1))
    for path, lives in ((old, 3), (new, 1)):
        with pytest.raises(InputError, match="other settings: lives"):
            journal(path, Grown2048(lives=lives))


def test_a_best_can_be_the_lowest_time():
    races = dataclasses.replace(
        FILES, result_of=lambda game: Result(game.ticks if game.over else 0, is_time=True)
    )
    bests = []
    for ticks, is_finished in [(5, False), (900, True), (950, True), (3, False), (800, True)]:
        game = blocks.Game()
        game.ticks, game.over = ticks, is_finished
        autosave = Autosave(races, pytest.fail)
        autosave.settle_result(game)
        autosave.close()
        reopened = Autosave(races, pytest.fail)
        bests.append(reopened.best_score(blocks.Game()))
        reopened.close()
    assert bests == [0, 900, 900, 900, 800]
