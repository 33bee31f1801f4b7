"""Trains the weights of a linear player in the research game. Their file is the checkpoint."""

import statistics
import time
from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tilewright.blocks.features import FEATURES, SPREADS
from tilewright.blocks.rules import Rules
from tilewright.blocks.search.research import ResearchTotals, run_research
from tilewright.blocks.training import USUAL_GAMES
from tilewright.blocks.training.cross_entropy import Gaussian
from tilewright.blocks.weights import FORMAT, weights_from, write_weights
from tilewright.core.errors import InputError, require_int
from tilewright.core.generator import MAX_SEED, require_seed
from tilewright.core.pool import Pool

# `bench` counts its seeds up from 0, so it never meets these.
_LOWEST_SEED = 2**31
_FEWEST_PIECES, _MOST_PIECES = 2_000, 20_000_000
_RESEARCH = Rules.named("research")
_COUNTS = ("games", "generation", "pieces", "pieces_a_game")
_SPREADS = np.array(list(SPREADS.values()))
# The mean wanders with the noise. What is played is its average over some ten generations.
_AVERAGING_RATE = 0.15


@dataclass(frozen=True)
class Training:
    """All that a checkpoint holds."""

    seed: int
    size: tuple[int, int] = (_RESEARCH.width, _RESEARCH.height)
    games: int = USUAL_GAMES
    generation: int = 0
    pieces: int = 0
    pieces_a_game: int = 1
    belief: Gaussian = Gaussian(np.zeros(len(FEATURES)), np.eye(len(FEATURES)))  # noqa: RUF009
    weights: tuple[float, ...] = (0.0,) * len(FEATURES)


class Report(NamedTuple):
    """How the weights from before a generation did in its games, which were new to them."""

    mean_lines: float | None
    """The lines a game, or None if no game ended."""
    games: int
    seconds: float


def save_training(training: Training, path: Path) -> None:
    state: dict[str, object] = dict(zip(("width", "height"), training.size, strict=True))
    state |= {name: getattr(training, name) for name in ("seed", *_COUNTS)}
    state |= {name: array.tolist() for name, array in training.belief._asdict().items()}
    write_weights(path, training.weights, state)


def _belief_from(state: dict[str, Any]) -> Gaussian:
    try:
        belief = Gaussian(*(np.array(state[name], np.float64) for name in Gaussian._fields))
        np.linalg.cholesky(belief.covariance)
    except (TypeError, ValueError, OverflowError):
        raise InputError("its mean or covariance is damaged") from None
    shapes = [array.shape for array in belief if np.isfinite(array).all()]
    if shapes != [array.shape for array in Training.belief]:
        raise InputError("its mean or covariance is damaged")
    return belief


def load_training(path: Path) -> Training:
    with FORMAT.open(path) as document:
        if not isinstance(state := document.get("training"), dict):
            raise InputError("it has no training to resume")
        rules = Rules.named("research", width=state["width"], height=state["height"])
        counts = {name: require_int(name, state[name], 1, 2**62) for name in _COUNTS}
        return Training(
            require_seed(state["seed"]),
            (rules.width, rules.height),
            **counts,
            belief=_belief_from(state),
            weights=tuple(weights_from(document["weights"])),
        )


def _play_candidate(task: tuple[list[float], tuple[int, int], int, int]) -> ResearchTotals:
    weights, size, seed, pieces = task
    return run_research(weights, size, seed, most_pieces=pieces, most_losses=pieces)


def _lines_a_game(totals: ResearchTotals) -> float:
    return totals.lines / max(totals.losses, 0.5)


def _next_generation(training: Training, pool: Pool) -> tuple[Training, Report]:
    """Has each candidate play the same pieces, starting again whenever it loses."""
    start = time.perf_counter()
    chance = np.random.default_rng([training.seed, training.generation])
    points = training.belief.sample(chance)
    seed = int(chance.integers(_LOWEST_SEED, MAX_SEED))
    pieces = min(max(training.games * training.pieces_a_game, _FEWEST_PIECES), _MOST_PIECES)
    players = [list(training.weights), *(points / _SPREADS).tolist()]
    own, *runs = pool.map(
        _play_candidate, [(each, training.size, seed, pieces) for each in players]
    )

    belief = training.belief.after(points, list(map(_lines_a_game, runs)))
    average = np.array(training.weights)
    average += _AVERAGING_RATE * (belief.mean / _SPREADS - average)
    trained = replace(
        training,
        generation=training.generation + 1,
        pieces=training.pieces + pieces * len(players),
        pieces_a_game=round(statistics.median(pieces / max(run.losses, 0.5) for run in runs)),
        belief=belief,
        weights=tuple(average.tolist()),
    )
    mean_lines = _lines_a_game(own) if own.losses else None
    return trained, Report(mean_lines, own.losses, time.perf_counter() - start)


def train(training: Training, jobs: int) -> Generator[tuple[Training, Report], None, None]:
    """Trains a generation at a time, without end. `jobs` does not change the result."""
    # Compiled here once, and not by every worker.
    _play_candidate((list(training.weights), training.size, 0, 0))
    with Pool(jobs) as pool:
        while True:
            training, report = _next_generation(training, pool)
            yield training, report
