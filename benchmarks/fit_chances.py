"""Fits the model that turns searches on classic 4x4 into chances.

From boards of all styles, a move is made and the default player plays on for a while. If it is
neither lost nor has made the goal by then, the model's own answer for where it stands ends the
playout. So the fit is repeated until it agrees with itself.
"""

import argparse
import itertools
import json
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from boards import RULES, boards_of_a_game, player_for, playout

from tilewright.core.files import write_atomically
from tilewright.twenty48.coach import calibrated
from tilewright.twenty48.coach.calibrated import board_features, goal_features, near_chances
from tilewright.twenty48.stretches import HYBRID_RISKS, STRETCH, chance_from

FIRST_SEED = 1_000_000
BOARDS_A_GAME, MOVES = 6, 200
# The moves of a playout at which its position is an example too.
ALSO_AT = 3, 10, 25, 60, 120, MOVES
GOAL_FACTORS = 2, 4, 16
HIDDEN = 24, 12
ROUNDS, STEPS, BATCH, RATE, DECAY = 8, 3000, 512, 0.004, 5e-6


def example(board, move=None):
    """With no move, that of the search."""
    moves, rows = board_features(player_for("hybrid"), board)
    row = rows[rows[:, 1].argmax() if move is None else moves.index(move)]
    return {"sum": board.tile_sum, "tile": board.max_tile, "features": row.round(5).tolist()}


def playouts_of_a_game(seed):
    chance, found = random.Random(-seed), []
    for board in boards_of_a_game(seed, BOARDS_A_GAME)[1]:
        move = chance.choice(board.legal_moves(RULES))
        seen = list(playout(board, move, chance.getrandbits(32), lambda g: g.move_count == MOVES))
        is_lost = not seen[-1].legal_moves(RULES)
        later = [example(seen[n]) for n in ALSO_AT if n < len(seen) - is_lost]
        examples = [example(board, move), *later]
        found.append({"examples": examples, "tile": seen[-1].max_tile, "lost": is_lost})
    return found


def gather(log, minutes, jobs):
    done = len(log.read_text().splitlines()) if log.exists() else 0
    deadline, seed = time.monotonic() + 60 * minutes, FIRST_SEED + done
    with ProcessPoolExecutor(jobs) as pool, log.open("a") as file:
        while time.monotonic() < deadline:
            for found in pool.map(playouts_of_a_game, range(seed, seed := seed + 36)):
                print(json.dumps(found), file=file, flush=True)


def inputs(each, goal):
    more, later = goal_features(each["sum"], goal)
    return [*each["features"], *more], later


def data_from(log):
    """For each example and goal: its inputs, and how its playout ended.

    That is the last inputs, their usual chance, the factor between the two scales of chance, and
    the outcome or NaN.
    """
    rows = []
    for line in log.read_text().splitlines():
        for game in json.loads(line):
            last = game["examples"][-1]
            for each in game["examples"][: None if game["lost"] else -1]:
                for goal in (factor * each["tile"] for factor in GOAL_FACTORS):
                    outcome = 1 if game["tile"] >= goal else 0 if game["lost"] else np.nan
                    (now, later), (then, later_then) = inputs(each, goal), inputs(last, goal)
                    if later > 0.05:
                        usual = chance_from(last["sum"] // STRETCH, goal, HYBRID_RISKS) / later_then
                        rows.append((now, then, usual, later_then / later, outcome / later))
    return map(np.array, zip(*rows, strict=True))


def gradients(layers, features, targets):
    """Of the cross entropy."""
    outputs = [features]
    for weights, biases in layers[:-1]:
        outputs.append(np.tanh(outputs[-1] @ weights + biases))
    error, found = (near_chances(layers, features) - targets)[:, None] / len(targets), []
    for (weights, _), before in zip(layers[::-1], outputs[::-1], strict=True):
        found[:0] = [before.T @ error + DECAY * weights, error.sum(axis=0)]
        error = error @ weights.T * (1 - before**2)
    return found


def fit(now, then, usual, ratio, outcomes):
    """By Adam."""
    generator, sizes = np.random.default_rng(0), (now.shape[1], *HIDDEN, 1)
    layers = [
        (generator.normal(0, before**-0.5, (before, after)), np.zeros(after))
        for before, after in itertools.pairwise(sizes)
    ]
    parameters = [each for layer in layers for each in layer]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    for done in range(ROUNDS):
        ends = near_chances(layers, then) if done else usual
        targets = np.where(np.isnan(outcomes), ends * ratio, outcomes)
        for _ in range(STEPS):
            batch = generator.integers(len(now), size=BATCH)
            slopes = gradients(layers, now[batch], targets[batch])
            for each, mean, square, slope in zip(parameters, means, squares, slopes, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope**2 - square)
                each -= RATE * (1 - done / ROUNDS) ** 2 * mean / (np.sqrt(square) + 1e-8)
    return layers


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="keeps the playouts, and is added to")
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    gather(options.log, options.minutes, options.jobs)
    layers = fit(*data_from(options.log))
    document = calibrated.FORMAT.head
    document["layers"] = [[each.round(5).tolist() for each in layer] for layer in layers]
    write_atomically(calibrated.MODEL_PATH, json.dumps(document).encode() + b"\n")


if __name__ == "__main__":
    main()
