"""An n-tuple network and its training as plainly as they can be put, on lists of face values."""

import collections
import math

import numpy as np

from tests import reference
from tilewright.twenty48 import Move

UNITS = 256


def views(rows):
    grid = np.array(rows)
    return [np.rot90(each, turns).ravel() for each in (grid, grid.T) for turns in range(4)]


def index_of(ranks):
    """As docs/reference/files.md says."""
    ranks, half = list(ranks), len(ranks) // 2
    for low in range(half):
        a, b = ranks[low], ranks[low + len(ranks) - half]
        ranks[low], ranks[low + len(ranks) - half] = a % 4 + 4 * (b % 4), a // 4 + 4 * (b // 4)
    return sum(rank << 4 * place for place, rank in enumerate(ranks))


def slots(network, rows):
    distinct = sum({tile for row in rows for tile in row})
    start = sum(distinct >= stage for stage in network.stages) * network.stage_size
    found = []
    for cells in network.tuples:
        for view in views(rows):
            ranks = [max(int(view[int(cell, 16)]).bit_length() - 1, 0) for cell in cells]
            found.append(start + index_of(ranks))
        start += 16 ** len(cells)
    return found


def future_score(tables, rows):
    total = sum(int(tables.weights[slot]) for slot in slots(tables.header.network, rows))
    return max(int(total * tables.unit + tables.offset), 0)


def expectimax(tables, rows, rules, depth, margin=math.inf, is_root=True):
    results = reference.legal_results(rows, rules)
    at_sight = {move: gain + future_score(tables, after) for move, (after, gain) in results.items()}
    if depth == 1:
        return at_sight
    values = {}
    for move, (after, gain) in results.items():
        is_behind = at_sight[move] < max(at_sight.values()) - margin
        if is_behind and not is_root:
            continue
        cells, values[move] = reference.candidates(after, rules.spawn), gain
        for cell in cells:
            for tile, odds in ((2, 0.9), (4, 0.1)):
                position = reference.placed(after, cell, tile)
                replies = expectimax(tables, position, rules, depth - 1, margin, False)
                values[move] += odds / len(cells) * max(replies.values(), default=0)
    return values


def fits_a_block(rows):
    outside = [3, *range(7, 16)]
    return any(view[outside].max() < 512 for view in views(rows))


def game_of_training(network, method, rules, first_weight, draws):
    """The weights after one game, and its score. `draws` gives the trainer's random words."""
    weights = collections.defaultdict(lambda: first_weight)
    net, gross = collections.defaultdict(np.float32), collections.defaultdict(np.float32)
    steps, score, discount = [], 0, 1 - 1 / method.survival if method.survival else 1

    def value(rows):
        return sum(weights[slot] for slot in slots(network, rows))

    def reward(rows, gain):
        if not method.survival:
            return UNITS * gain
        wage = 1_000_000 * UNITS // method.survival
        return wage * 3 // 4 if method.block and not fits_a_block(rows) else wage

    def appeal(rows, gain):
        corner = max(1, rows[0][0], rows[0][3], rows[3][0], rows[3][3])
        return reward(rows, gain) + UNITS * 2 * corner * method.corner + value(rows)

    def with_tile(rows, spawn):
        cells, draw = reference.candidates(rows, spawn), next(draws)
        cell = cells[(draw >> 32) * len(cells) >> 32]
        return reference.placed(rows, cell, 4 if draw % 2**32 * 10 < 2**32 else 2)

    def learn(due):
        target = float(steps[-1][2])
        for _, earned, estimate in steps[:due:-1]:
            target = earned + discount * (estimate + method.trace_decay * (target - estimate))
        error = np.float32(target - value(steps[due][0]))
        change = np.float32(method.alpha / network.features) * error
        for slot in slots(network, steps[due][0]):
            if not method.coherence:
                weights[slot] += int(change)
                continue
            prior = np.float32(1e-3)
            weights[slot] += int(change * (abs(net[slot]) + prior) / (gross[slot] + prior))
            net[slot] += error
            gross[slot] += abs(error)

    rows = [[0] * 4] * 4
    for _ in range(rules.start_tiles):
        rows = with_tile(rows, "random")
    while results := reference.legal_results(rows, rules):
        # The trainer takes the last of equal moves, and leaves a board turned after up or down.
        order = [move for move in (Move.DOWN, Move.UP, Move.RIGHT, Move.LEFT) if move in results]
        move = max(order, key=lambda move: appeal(*results[move]))
        after, gain = results[move]
        after = np.array(after).T.tolist() if move in (Move.UP, Move.DOWN) else after
        steps.append((after, reward(after, gain), value(after)))
        score += gain
        if len(steps) > method.horizon:
            learn(len(steps) - 1 - method.horizon)
        rows = with_tile(after, rules.spawn)
    lived = len(steps)
    steps.append((None, 0, 0))
    for due in range(max(0, lived - method.horizon), lived):
        learn(due)
    return weights, score
