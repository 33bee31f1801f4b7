from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from tilewright import InputError
from tilewright.blocks import Rules
from tilewright.blocks.bot import Aim
from tilewright.blocks.bot.network import PARAMETERS, layers_of
from tilewright.blocks.bot.network_file import open_network, shipped_network
from tilewright.blocks.training import bot
from tilewright.blocks.training.gradient import add_gradient, random_views
from tilewright.blocks.training.selfplay import LESSON_PIECES, Lesson, play_lesson

SAMPLES = Path(__file__).parents[2] / "samples"
VERSUS = Rules.named("versus")


@pytest.mark.slow
def test_the_gradient_is_the_slope_of_the_error():
    results = play_lesson(shipped_network(), VERSUS, 1, Lesson(Aim.ATTACK, True, False, 0))
    assert results.attack > 0.4 * LESSON_PIECES
    chance, samples = np.random.default_rng(0), results.samples[::20].copy()
    weights, direction = chance.normal(0, 0.1, (2, PARAMETERS)).astype(np.float32)
    views, gradient = random_views(chance, len(samples)), np.zeros_like(weights)
    add_gradient(layers_of(weights), layers_of(gradient), samples, views)
    above, below = (
        add_gradient(layers_of(weights + step * direction), layers_of(weights * 0), samples, views)
        for step in (0.002, -0.002)
    )
    assert (above - below) / 0.004 == pytest.approx(2 * gradient @ direction, rel=0.05)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_frozen_networks_were_trained_under_versus(version):
    with open_network(SAMPLES / f"blocks-bot-v{version}.safetensors") as file:
        assert Rules(**file.fields["rules"]) == VERSUS


def test_a_checkpoint_keeps_its_rules_and_its_state(tmp_path):
    training = replace(bot.new_training(3), rules=Rules(messiness=5), beam=2, samples=7)
    bot.save_training(training, path := tmp_path / "bot")
    again = bot.load_training(path)
    assert (again.rules, again.seed, again.beam, again.samples) == (training.rules, 3, 2, 7)
    assert np.array_equal(load_file(path)["weights"], training.weights)
    assert np.array_equal(again.average, training.average)
    bot.write_packed(training, packed := tmp_path / "packed")
    assert [bot.is_earlier_pack(each, training) for each in (packed, path)] == [True, False]
    assert not bot.is_earlier_pack(packed, replace(training, samples=6))
    with pytest.raises(InputError, match="packed for play"):
        bot.load_training(packed)
