import json
import shutil
from pathlib import Path

import pytest

from tests.blocks.staging import LAB, MODERN, mixed_game, play
from tilewright import InputError
from tilewright.blocks import Game, Piece, make_player, read_record, write_record
from tilewright.blocks.game import in_flight, log_of
from tilewright.blocks.storage import FILES
from tilewright.blocks.weights import read_weights
from tilewright.core.storage import Storage

SAMPLES = Path(__file__).parents[1] / "samples"
GAME = SAMPLES / "blocks-game-modern-v1.json"
WEIGHTS = SAMPLES / "blocks-weights-v1.json"


def facts(game):
    moving = None if game.over else in_flight(game)[1]
    generators = {name: vars(game)[name].state for name in ("_dealer", "_digger")}
    return vars(game) | generators | {"_motion": moving}


def changed(tmp_path, sample, **fields):
    document = json.loads(sample.read_text()) | fields
    path = tmp_path / "changed.json"
    path.write_text(json.dumps({name: each for name, each in document.items() if each is not ...}))
    return path


@pytest.mark.parametrize("rules", [MODERN, LAB])
@pytest.mark.parametrize("ending", ["", "L...", "X" * 40])
def test_a_record_brings_back_the_whole_game(tmp_path, rules, ending):
    game = play(mixed_game(rules, 1, 12), ending)
    game.ai_used = bool(ending)
    write_record(game, tmp_path / "game.json")
    assert facts(read_record(tmp_path / "game.json")) == facts(game)


def test_the_log_has_only_inputs_that_did_something():
    assert log_of(play(Game(LAB, 1), "..LLLLLLLC.HH...")) == "2LLL1H3"


def test_the_frozen_games_and_scores_open(home):
    modern, lab = read_record(GAME), read_record(SAMPLES / "blocks-game-lab-v1.json")
    assert (modern.rules, modern.score, modern.lines, modern.held) == (MODERN, 2506, 11, Piece.S)
    assert (lab.rules, lab.score, lab.lines, lab.held) == (LAB, 1300, 11, Piece.L)
    FILES.folder.mkdir(parents=True)
    shutil.copy(SAMPLES / "blocks-scores-v1.json", FILES.folder / "scores.json")
    best = Storage(FILES, pytest.fail).bests()
    assert best == {FILES.category_of(game): game.score for game in (modern, lab)}


@pytest.mark.parametrize("field", json.loads(GAME.read_text()))
@pytest.mark.parametrize("junk", [None, -1, "x", [[]], {"a": 1}, ...], ids=repr)
def test_any_damaged_field_is_an_input_error(tmp_path, field, junk):
    with pytest.raises(InputError):
        read_record(changed(tmp_path, GAME, **{field: junk}))


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ("LL?", "character 3 of inputs"),
        ("9" * 5000, "limit of 5,000,000 ticks"),
        ("3000000L3000000", "limit of 5,000,000 ticks"),
        ("X" * 99, "the game is over before character"),
        ("X", "do not lead to its score"),
    ],
    ids=range(5),
)
def test_bad_inputs_are_named(tmp_path, inputs, cause):
    with pytest.raises(InputError, match=cause):
        read_record(changed(tmp_path, GAME, inputs=inputs))


def test_the_frozen_weights_are_a_player():
    expected = list(json.loads(WEIGHTS.read_text())["weights"].values())
    for spec in (str(WEIGHTS), f"tuned:weights={WEIGHTS},depth=2"):
        assert make_player(spec).weights == expected


def test_weights_written_by_hand_need_only_some_features(tmp_path):
    path = changed(tmp_path, WEIGHTS, weights={"holes": -4, "landing_height": -1}, training=...)
    assert read_weights(path)[:6] == [-1, 0, 0, 0, -4, 0]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (..., "'weights' is missing"),
        ([1, 2], "a number for each feature"),
        ({"hole": 1}, "not 'hole'"),
        ({"holes": "many"}, "holes must be"),
        ({"holes": float("nan")}, "holes must be"),
        ({"holes": 0}, "all 0"),
        ({"holes": -1e5, "wells": -1}, "wells would be lost in rounding"),
    ],
)
def test_bad_weights_are_named(tmp_path, weights, cause):
    with pytest.raises(InputError, match=cause):
        read_weights(changed(tmp_path, WEIGHTS, weights=weights, training=...))
