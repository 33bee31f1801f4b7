"""The training of a chance network, and its files."""

import json
import statistics
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file

from tilewright import InputError, Limit
from tilewright.twenty48 import Board, Game, Rules, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.coach.fitted import fitted_for
from tilewright.twenty48.network import SHIPPED_CHANCES
from tilewright.twenty48.network.chance_file import (
    CHANCE_FORMAT,
    load_chance_network,
    read_chance_header,
)
from tilewright.twenty48.training.chance_trainer import (
    ChanceTrainer,
    load_chance_learner,
    new_chance_learner,
)
from tilewright.twenty48.training.recipe import Recipe
from tilewright.twenty48.training.session import open_session

SAMPLES = Path(__file__).parents[2] / "samples"
TRAINED, PACKED = (SAMPLES / f"chances{kind}-v1.safetensors" for kind in ("", "-packed"))
BOARD = Board.from_rows([[256, 64, 4, 2], [128, 16, 8, 0], [32, 2, 0, 0]])


def finished(learner, games):
    trainer = ChanceTrainer(learner, 1, games)
    trainer.run(600)
    return trainer


@pytest.mark.parametrize("path", [TRAINED, PACKED])
def test_the_frozen_samples_play_as_they_did(path):
    values = make_player(weights=path).analyse(BOARD, Rules(), Limit(depth=1))
    assert list(values.values()) == pytest.approx([0.2699, 0.2855], abs=1e-4)


def test_the_frozen_checkpoint_resumes_whole(tmp_path):
    learner = load_chance_learner(TRAINED, read_chance_header(TRAINED))
    ChanceTrainer(learner, 1, None).save(tmp_path / "again")
    before, after = load_file(TRAINED), load_file(tmp_path / "again")
    assert before.keys() == after.keys()
    assert all(np.array_equal(before[name], after[name]) for name in before)


def test_a_packed_file_resumes_with_the_weights_that_it_plays_by(tmp_path):
    ChanceTrainer(load_chance_learner(PACKED, read_chance_header(PACKED)), 1, None).save(
        tmp_path / "w"
    )
    assert np.array_equal(*(load_chance_network(each).weights for each in (PACKED, tmp_path / "w")))


@pytest.mark.slow
def test_with_search_it_plays_better_and_learns_higher_chances():
    header, found = read_chance_header(TRAINED), []
    for search in False, True:
        training = replace(header.training, method=replace(header.training.method, search=search))
        trainer = finished(load_chance_learner(TRAINED, replace(header, training=training)), 100)
        found.append((trainer.progress.mean_score, trainer.learner.weights[..., 0].sum()))
    assert (found[1][0] > 1.2 * found[0][0], found[1][1] > found[0][1]) == (True, True)


def test_it_learns_and_one_job_repeats():
    header = read_chance_header(TRAINED)
    first, twin = (finished(new_chance_learner(header), 300) for _ in range(2))
    assert np.array_equal(first.learner.weights, twin.learner.weights)
    scores = [score for _, score in first.mean_scores]
    assert (first.progress.games, scores[-1] > 1.5 * scores[0]) == (300, True)


def test_its_games_score_what_the_same_network_scores_as_a_player():
    header = read_chance_header(TRAINED)
    frozen = replace(header.training, method=replace(header.training.method, alpha=1e-6))
    said = finished(load_chance_learner(TRAINED, replace(header, training=frozen)), 400).progress
    player, scores = make_player(weights=TRAINED), []
    for seed in range(60):
        game = Game(Rules(height=3), seed)
        list(autoplay(game, player, Limit(depth=1), 10_000))
        scores.append(game.score)
    error = statistics.stdev(scores) / len(scores) ** 0.5
    assert said.mean_score == pytest.approx(statistics.mean(scores), abs=3 * error)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed 1, not 2"),
        ({"survival": 512}, "--survival is not for a chance network"),
        ({"late_starts": 1}, "--late-starts is not for"),
        ({"size": (4, 4)}, "was trained for classic 4x3"),
        ({"spawn": "closest"}, "was trained for classic 4x3"),
        ({"tables": True}, "the shipped tables are not for"),
    ],
)
def test_a_recipe_that_contradicts_the_file_leaves_it_alone(tmp_path, change, message):
    (path := tmp_path / "w").write_bytes(TRAINED.read_bytes())
    with (
        pytest.raises(InputError, match=message),
        open_session(path, Recipe(**change), resume=True),
    ):
        pass
    assert path.read_bytes() == TRAINED.read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda fields, _: fields["network"]["features"].pop(), "16, 32, 48 or 64 features"),
        (lambda fields, _: fields["network"].update(features=["0123"] * 16), "not a feature"),
        (lambda fields, _: fields["network"].update(features=["all:01234567"] * 16), "fewer than"),
        (lambda fields, _: fields["network"].update(tables=3), "list of tables is damaged"),
        (lambda fields, _: fields["training"].update(method=1), "is damaged"),
        (lambda _, tensors: tensors.update(par=0 * tensors["par"]), "are not chances"),
        (lambda _, tensors: tensors.update(rows=tensors["rows"] + 10**7), "does not have"),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(tmp_path, change, message):
    with safe_open(TRAINED, "numpy") as file:
        fields, tensors = json.loads(file.metadata()["tilewright"]), load_file(TRAINED)
    change(fields, tensors)
    rest = fields["training"], tensors
    CHANCE_FORMAT.write(tmp_path / "w", Rules(height=3), *rest, network=fields["network"])
    with pytest.raises(InputError, match=message):
        load_chance_network(tmp_path / "w")


@pytest.mark.parametrize("size", SHIPPED_CHANCES)
def test_the_coachs_figures_were_fitted_to_the_shipped_network(size):
    assert fitted_for(*size).checksum == load_chance_network(SHIPPED_CHANCES[size]).checksum
