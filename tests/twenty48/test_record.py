import json
from pathlib import Path

import pytest

from tests.boards import RULE_SETS, random_game
from tilewright import InputError
from tilewright.twenty48 import Rules, read_record, write_record

FROZEN = Path(__file__).parents[1] / "samples" / "game-v1.json"


def facts(game):
    return vars(game) | {"_generator": game._generator.state}


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("moves", [0, 150])
def test_a_record_brings_back_the_whole_game(tmp_path, rules, moves):
    game = random_game(rules, 11, moves)
    game.ai_used = bool(moves)
    write_record(game, tmp_path / "game.json")
    assert facts(read_record(tmp_path / "game.json")) == facts(game)


def test_the_frozen_sample_of_version_1_opens():
    game = read_record(FROZEN)
    assert game.rules == Rules.named("lab", width=5, height=3, spawn="closest")
    assert (game.seed, game.move_count, game.undo_used, game.ai_used) == (7, 29, True, False)
    assert game.board.rows == json.loads(FROZEN.read_text())["board"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_that_an_editor_saved_again_opens(tmp_path, encoding):
    (tmp_path / "game").write_text(FROZEN.read_text(), encoding, newline="\r\n")
    assert read_record(tmp_path / "game").move_count == 29


@pytest.mark.parametrize("field", json.loads(FROZEN.read_text()))
@pytest.mark.parametrize("junk", [None, -1, "x", [[]], {"a": 1}, ...], ids=repr)
def test_any_damaged_field_is_an_input_error(tmp_path, field, junk):
    document = json.loads(FROZEN.read_text()) | {field: junk}
    if junk is ...:
        del document[field]
    (tmp_path / "game").write_text(json.dumps(document))
    with pytest.raises(InputError):
        read_record(tmp_path / "game")


def test_a_forged_tile_is_named(tmp_path):
    document = json.loads(FROZEN.read_text())
    document["spawns"][4][2] = 2048
    (tmp_path / "game").write_text(json.dumps(document))
    with pytest.raises(InputError, match="move 5: the seed gives"):
        read_record(tmp_path / "game")
