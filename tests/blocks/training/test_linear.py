import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from tilewright import InputError
from tilewright.blocks.players import linear
from tilewright.blocks.training.cross_entropy import Gaussian
from tilewright.blocks.training.linear import Training, load_training, train
from tilewright.blocks.training.session import open_linear_session
from tilewright.core.training import Observer

FROZEN = Path(__file__).parents[2] / "samples" / "blocks-weights-v1.json"


def test_the_method_finds_the_peak_of_a_noisy_bowl():
    chance, peak = np.random.default_rng(1), np.array([3.0, -2.0, 5.0])
    belief = Gaussian(np.zeros(3), np.eye(3))
    for _ in range(60):
        points = belief.sample(chance)
        scores = chance.normal(-((points - peak) ** 2).sum(axis=1), 0.1)
        belief = belief.after(points, list(scores))
    assert belief.mean == pytest.approx(peak, abs=0.2)


@pytest.mark.slow
def test_training_learns_to_clear_lines():
    reports = [each for _, each in itertools.islice(train(Training(0, (10, 6), 5), 1), 20)]
    assert reports[0].mean_lines < 1 < 30 < reports[-1].mean_lines
    _, (_, second) = itertools.islice(train(Training(1), 1), 2)
    assert (second.mean_lines, second.games) == (None, 0)


def test_a_session_saves_each_generation_and_holds_its_file(tmp_path):
    path, saved = tmp_path / "weights.json", []

    class Watcher(Observer):
        def saved(self):
            saved.append(load_training(path).generation)

    with open_linear_session(path, size=(6, 6), seed=3) as session:
        session.train(observer=Watcher(), steps=2)
        with pytest.raises(InputError, match="another run"), open_linear_session(path, resume=True):
            pass
    with open_linear_session(path, resume=True) as session:
        session.train(0, Watcher())
    assert (saved, load_training(path).size) == ([1, 2, 3], (6, 6))
    with (
        pytest.raises(InputError, match="seed 3, not 4"),
        open_linear_session(path, resume=True, seed=4),
    ):
        pass


def test_the_frozen_checkpoint_and_the_shipped_weights_can_be_resumed():
    for path in (FROZEN, Path(linear.__file__).with_name("tuned.json")):
        state = json.loads(path.read_text())["training"]
        training = load_training(path)
        assert training.size == (state["width"], state["height"])
        assert training.belief.covariance.tolist() == state["covariance"]
    assert next(train(load_training(FROZEN), 1))[0].generation == 7


@pytest.mark.parametrize("field", json.loads(FROZEN.read_text())["training"])
@pytest.mark.parametrize("junk", [None, -1, "x", [[]], [[1.0]], {"a": 1}], ids=repr)
def test_a_damaged_checkpoint_is_an_input_error(tmp_path, field, junk):
    document = json.loads(FROZEN.read_text())
    document["training"][field] = junk
    (tmp_path / "weights.json").write_text(json.dumps(document))
    with pytest.raises(InputError):
        load_training(tmp_path / "weights.json")
