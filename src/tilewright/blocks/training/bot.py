"""Trains the bot's network by value iteration: it learns what its own search finds."""

import collections
import contextlib
import functools
import math
import time
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tilewright.blocks.bot import Aim
from tilewright.blocks.bot.network import PARAMETERS, dequantised, layers_of, quantised
from tilewright.blocks.bot.network_file import (
    BOT_FORMAT,
    open_network,
    read_tensor,
    shipped_network,
    specialty_of,
)
from tilewright.blocks.rules import Rules, is_guideline
from tilewright.blocks.training import USUAL_ALPHA, USUAL_BEAM
from tilewright.blocks.training.gradient import add_gradient, random_views
from tilewright.blocks.training.selfplay import LESSON_PIECES, Lesson, Results, play_lesson
from tilewright.core.errors import InputError, require_int, require_member, require_number
from tilewright.core.generator import require_seed
from tilewright.core.presets import stored_rules
from tilewright.native.jit import Array

_WIDEST_BEAM = 1000

# Each is an aim, whether it is a duel, and whether pieces fall at once; and how often it is played.
_CURRICULUM = {
    (Aim.ATTACK, True, False): 6,
    (Aim.ATTACK, False, False): 6,
    (Aim.ATTACK, False, True): 3,
    (Aim.SCORE, False, False): 1,
    (Aim.SCORE, False, True): 2,
    (Aim.SPEED, False, False): 2,
    (Aim.SPEED, False, True): 1,
    (Aim.SURVIVAL, True, False): 1,
    (Aim.SURVIVAL, False, True): 1,
}
# The same for a network with a specialty, whose lessons all have its aim.
_FOR_ONE_AIM = {(True, False): 4, (False, False): 11, (False, True): 1}
_GENERATIONS_REMEMBERED = 16
_BATCH, _BATCHES = 1024, 96
# Adam's, by Kingma and Ba.
_MOMENTUM, _SQUARES_MOMENTUM, _EPSILON = 0.9, 0.999, 1e-3
_WEIGHT_DECAY = 0.02
# The weights wander with the noise. What is played is their running average.
_AVERAGING_RATE = 0.01
_ARRAYS = ("weights", "average", "slopes", "squares")
_COUNTS = ("generation", "samples")
_STORED_NUMBERS = ("seed", "beam", "alpha", *_COUNTS)


@dataclass(frozen=True)
class Training:
    """All that a checkpoint holds. `average` is the network that plays."""

    rules: Rules
    seed: int
    weights: Array
    average: Array
    slopes: Array
    squares: Array
    """`slopes` and `squares` are Adam's running means of the gradient and of its square."""
    beam: int = USUAL_BEAM
    alpha: float = USUAL_ALPHA
    generation: int = 0
    samples: int = 0
    aim: Aim = Aim.ATTACK
    """Stacking, or else the aim that its reports measure."""

    def __post_init__(self) -> None:
        if not is_guideline(self.rules):
            raise InputError("the bot cannot be trained under its rules")
        require_seed(self.seed)
        object.__setattr__(self, "aim", require_member("aim", self.aim, Aim))
        require_int("beam", self.beam, 1, _WIDEST_BEAM)
        require_number("alpha", self.alpha, 1e-6, 0.1)
        for name in _COUNTS:
            require_int(name, getattr(self, name), 0, 2**62)


class Report(NamedTuple):
    """How a generation went."""

    attack_per_piece: float
    """The attack with no opponent, of the network as it was before this generation."""
    losses: int
    """The games lost in all of the generation's lessons."""
    error: float
    """The root mean square of the network's error, in lines."""
    seconds: float


def new_training(seed: int, rules: Rules | None = None, aim: Aim = Aim.ATTACK) -> Training:
    """Starts from nothing, or for a specialty from the network that has every aim."""
    rules = rules or Rules.named("versus")
    chance, weights = np.random.default_rng(seed), np.zeros(PARAMETERS, np.float32)
    inputs, outputs, _ = layers_of(weights)
    inputs[:] = chance.normal(0.003, 0.01, inputs.shape)
    outputs[:] = chance.normal(0, 0.3, outputs.shape[1])
    if specialty_of(rules, aim):
        weights = dequantised(shipped_network())
    slopes, squares = np.zeros((2, PARAMETERS), np.float32)
    return Training(rules, seed, weights, weights.copy(), slopes, squares, aim=aim)


def _write(training: Training, path: Path, arrays: Iterable[str]) -> None:
    numbers = {name: getattr(training, name) for name in (*_STORED_NUMBERS, "aim")}
    tensors = {name: getattr(training, name) for name in arrays}
    BOT_FORMAT.write(path, training.rules, numbers, quantised(training.average)._asdict() | tensors)


def save_training(training: Training, path: Path) -> None:
    _write(training, path, _ARRAYS)


def write_packed(training: Training, path: Path) -> None:
    """Writes the network without the trainer's state."""
    _write(training, path, ())


def is_earlier_pack(path: Path, training: Training) -> bool:
    """Tells whether a file is a packed copy of this same training, as it is now or was before."""
    with contextlib.suppress(InputError, TypeError), open_network(path) as file:
        old = file.fields["training"]
        is_earlier = old["seed"] == training.seed and old["samples"] <= training.samples
        return is_earlier and _ARRAYS[0] not in file.names
    return False


def load_training(path: Path) -> Training:
    with open_network(path) as file:
        if _ARRAYS[0] not in file.names or not isinstance(numbers := file.fields["training"], dict):
            raise InputError("it is packed for play, and has no training to resume")
        state = {name: numbers[name] for name in _STORED_NUMBERS}
        model = np.empty(PARAMETERS, np.float32)
        state |= {name: read_tensor(file, name, model) for name in _ARRAYS}
        state["aim"] = numbers.get("aim", Aim.ATTACK)
        return Training(stored_rules(Rules, file.fields["rules"]), **state)


def _learn(
    training: Training, samples: Array, chance: np.random.Generator
) -> tuple[Training, float]:
    weights, average, slopes, squares = (getattr(training, name).copy() for name in _ARRAYS)
    gradient, error = np.zeros_like(weights), 0.0
    for step in range(training.generation * _BATCHES + 1, (training.generation + 1) * _BATCHES + 1):
        gradient[:] = 0
        batch = samples[chance.integers(len(samples), size=_BATCH)]
        views = random_views(chance, _BATCH)
        error += add_gradient(layers_of(weights), layers_of(gradient), batch, views)
        # The least term keeps a rare pattern's means from sinking to numbers that are slow to use.
        slopes += (1 - _MOMENTUM) * (gradient - slopes) + 1e-20
        squares += (1 - _SQUARES_MOMENTUM) * (gradient * gradient - squares) + 1e-20
        spreads = np.sqrt(squares / (1 - _SQUARES_MOMENTUM**step)) + _EPSILON * _BATCH
        weights -= training.alpha * (slopes / spreads + _WEIGHT_DECAY * weights)
        average += _AVERAGING_RATE * (weights - average)
    learned = replace(training, weights=weights, average=average, slopes=slopes, squares=squares)
    return learned, math.sqrt(error / (_BATCH * _BATCHES))


def _lessons(training: Training, chance: np.random.Generator) -> list[Lesson]:
    own = {(training.aim, *kind): count for kind, count in _FOR_ONE_AIM.items()}
    is_special = specialty_of(training.rules, training.aim)
    kinds = collections.Counter(own if is_special else _CURRICULUM).elements()
    return [Lesson(*kind, seed=int(chance.integers(2**62))) for kind in kinds]


def _attack_alone(aim: Aim, lessons: list[Lesson], results: list[Results]) -> float:
    pairs = zip(lessons, results, strict=True)
    alone = [result.attack for lesson, result in pairs if lesson[:3] == (aim, False, False)]
    return sum(alone) / (LESSON_PIECES * len(alone))


def train(training: Training, jobs: int) -> Generator[tuple[Training, Report], None, None]:
    """Trains a generation at a time, without end. `jobs` does not change the result."""
    remembered: collections.deque[Array] = collections.deque(maxlen=_GENERATIONS_REMEMBERED)
    threads = ThreadPoolExecutor(jobs)
    try:
        while True:
            start = time.perf_counter()
            chance = np.random.default_rng([training.seed, training.generation])
            play = functools.partial(
                play_lesson, quantised(training.average), training.rules, training.beam
            )
            lessons = _lessons(training, chance)
            # Compiling is left to this thread, where Ctrl-C can end it.
            first = [] if remembered else [play(lessons[0])]
            results = [*first, *threads.map(play, lessons[len(first) :])]
            remembered.append(np.concatenate([result.samples for result in results]))
            training, error = _learn(training, np.concatenate(remembered), chance)
            samples = training.samples + len(remembered[-1])
            training = replace(training, generation=training.generation + 1, samples=samples)
            attack = _attack_alone(training.aim, lessons, results)
            losses = sum(each.losses for each in results)
            yield training, Report(attack, losses, error, time.perf_counter() - start)
    finally:
        threads.shutdown(cancel_futures=True)
