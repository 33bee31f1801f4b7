"""The rules and searches as plainly as they can be put, on lists of face values.

Nothing here calls the code that it checks.
"""

import itertools
import math

import numpy as np

from tilewright.twenty48 import Move
from tilewright.twenty48.search.heuristic import Weights


class Xoshiro:
    def __init__(self, seed):
        self.s = [seed, 0x9E3779B9, 0x243F6A88, 0xB7E15162]
        for _ in range(16):
            output = self.next()
            self.s[0] ^= output

    def next(self):
        def rotate(word, by):
            return (word << by) % 2**32 + (word >> 32 - by)

        s = self.s
        result = (rotate((s[0] + s[3]) % 2**32, 7) + s[0]) % 2**32
        shifted = (s[1] << 9) % 2**32
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= shifted
        s[3] = rotate(s[3], 11)
        return result

    def pick(self, n):
        while True:
            number = self.next() % 2 ** math.ceil(math.log2(n))
            if number < n:
                return number


def move_row_left(row, movement):
    row, gained, waiting = list(row), 0, None
    for index, tile in enumerate(row):
        if tile and waiting is not None and row[waiting] == tile:
            row[waiting], row[index], waiting = 0, 2 * tile, None
            gained += 2 * tile
        elif tile:
            waiting = index
    if movement == "slide":
        return sorted(row, key=lambda tile: tile == 0), gained
    if 0 in row:
        row.remove(0)
        row.append(0)
    return row, gained


def slide(rows, move, rules):
    turns = {Move.LEFT: 0, Move.UP: 1, Move.RIGHT: 2, Move.DOWN: 3}[move]
    turned = np.rot90(np.array(rows, object), turns).tolist()
    moved, gains = zip(*(move_row_left(row, rules.movement) for row in turned), strict=True)
    return np.rot90(np.array(moved, object), -turns).tolist(), sum(gains)


def cells_of(rows):
    return list(itertools.product(range(len(rows)), range(len(rows[0]))))


def is_won(rows, rules):
    return rules.stop_at is not None and max(map(max, rows)) >= rules.stop_at


def legal_results(rows, rules):
    if is_won(rows, rules):
        return {}
    may_idle = rules.idle_moves and any(0 in row for row in rows)
    results = {move: slide(rows, move, rules) for move in Move}
    return {move: result for move, result in results.items() if may_idle or result[0] != rows}


def candidates(rows, spawn):
    empty = [(r, c) for r, c in cells_of(rows) if not rows[r][c]]
    tiles = [(r, c, rows[r][c].bit_length() - 1) for r, c in cells_of(rows) if rows[r][c]]
    distances = [sum(w * (abs(r - y) + abs(c - x)) for y, x, w in tiles) for r, c in empty]
    if spawn == "random" or not empty:
        return empty
    wanted = min(distances) if spawn == "closest" else max(distances)
    return [cell for cell, distance in zip(empty, distances, strict=True) if distance == wanted]


def placed(rows, cell, tile):
    rows = [list(row) for row in rows]
    rows[cell[0]][cell[1]] = tile
    return rows


def spawned(rows, spawn, generator):
    cells = candidates(rows, spawn)
    cell = cells[generator.pick(len(cells))]
    return placed(rows, cell, 4 if generator.pick(10) == 0 else 2)


def heuristic(rows):
    w = Weights()

    def line_value(line, is_inner):
        ranks = [max(tile.bit_length() - 1, 0) for tile in line]
        value = 0
        for index, rank in enumerate(ranks):
            mass = (w.corner_mass, w.side_mass, w.centre_mass)[
                is_inner + (0 < index < len(line) - 1)
            ]
            value += round(-mass * (rank / 8) ** w.mass_power) if rank else round(w.empty)
        roughness = 0
        for a, b in itertools.pairwise(filter(None, ranks)):
            value += round(w.pair * (a / 8) ** w.pair_power) * (a == b)
            roughness += abs((a / 8) ** w.roughness_power - (b / 8) ** w.roughness_power)
        levels = [(rank / 8) ** w.disorder_power for rank in ranks]
        steps = [b - a for a, b in itertools.pairwise(levels)]
        disorder = min(sum(max(step, 0) for step in steps), sum(max(-step, 0) for step in steps))
        if is_inner:
            return value - int(w.inner_disorder * disorder + w.inner_roughness * roughness)
        return value - int(w.edge_disorder * disorder + w.edge_roughness * roughness)

    return sum(
        line_value(line, 0 < index < len(lines) - 1)
        for lines in (rows, list(zip(*rows, strict=True)))
        for index, line in enumerate(lines)
    )


class Exhaustive:
    """Values as the players report them, for games that cannot be won within the depth."""

    def __init__(self, rows, rules, by_score):
        self.rows, self.rules, self.by_score = rows, rules, by_score
        results = legal_results(rows, rules).values()
        w, top = Weights(), max(map(max, rows)).bit_length() - 1
        stake = round(max(w.loss, w.loss * (top / 8) ** w.loss_power))
        self.lost = 0 if by_score else max(heuristic(after) for after, _ in results) - stake

    def leaf(self, rows, points):
        return points if self.by_score else max(heuristic(rows) - self.lost, 1)

    def expectimax(self, depth, cutoff=0.0):
        def chance(rows, points, depth, likelihood):
            if depth == 0 or likelihood < cutoff:
                return self.leaf(rows, points)
            cells, total = candidates(rows, self.rules.spawn), 0
            for cell, (tile, odds) in itertools.product(cells, ((2, 0.9), (4, 0.1))):
                odds /= len(cells)
                values = decide(placed(rows, cell, tile), points, depth, likelihood * odds)
                total += odds * max(values.values(), default=points if self.by_score else 0)
            return total

        def decide(rows, points, depth, likelihood):
            return {
                move: chance(after, points + gained, depth - 1, likelihood)
                for move, (after, gained) in legal_results(rows, self.rules).items()
            }

        return decide(self.rows, 0, depth, 1.0)

    def minimax(self, depth):
        def worst(rows, points, depth):
            if depth == 0:
                return self.leaf(rows, points)
            return min(
                max(decide(placed(rows, cell, tile), points, depth).values(), default=-math.inf)
                for cell, tile in itertools.product(candidates(rows, self.rules.spawn), (2, 4))
            )

        def decide(rows, points, depth):
            return {
                move: worst(after, points + gained, depth - 1)
                for move, (after, gained) in legal_results(rows, self.rules).items()
            }

        return decide(self.rows, 0, depth)
