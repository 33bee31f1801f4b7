"""A chance network and its search, as the manual describes them."""

import math

from tests import reference
from tilewright.twenty48 import Rules

MASSES = [0, 1, 2, 4, 7, 13, 24, 45, 85, 160, 166, 172, 178, 184, 190, 196]
SYMBOLS = {
    "small": lambda rank: min(rank, 9),
    "middle": lambda rank: min(rank, 1) if rank < 5 else min(rank - 3, 6),
    "large": lambda rank: min(rank, 1) if rank < 7 else min(rank - 5, 9),
    "all": lambda rank: rank,
}
TERMS = {
    "sum": lambda rank: 2**rank // 2 if rank < 9 else 0,
    "census": lambda rank: [0, 1, 1, 1, 8, 32, 96, 288, 864][rank] if rank < 9 else 0,
}


def stretch_of(rows):
    return sum(tile // 512 for row in rows for tile in row) % 128


def kind_of(stretch):
    digits = f"{stretch:b}"
    return 8 * digits.count("1") + len(digits) - len(digits.rstrip("1"))


def standard(rows):
    """Gives the ranks, turned so that their centre of mass lies toward the top left."""
    ranks = [[max(tile, 1).bit_length() - 1 for tile in row] for row in rows]
    cells = [(y, x, MASSES[rank]) for y, row in enumerate(ranks) for x, rank in enumerate(row)]
    across = sum((2 * x - 3) * mass for _, x, mass in cells)
    down = sum((2 * y - len(ranks) + 1) * mass for y, _, mass in cells)
    ranks = [row[::-1] for row in ranks] if across > 0 else ranks
    ranks = ranks[::-1] if down > 0 else ranks
    is_transposed = abs(across) > abs(down) and len(ranks) == 4
    return [rank for row in (zip(*ranks, strict=True) if is_transposed else ranks) for rank in row]


def by_network(network, rows):
    ranks, stretch = standard(rows), stretch_of(rows)
    counted = {rank for rank in ranks if rank >= 9}
    counted |= {9 + bit for bit in range(7) if (stretch | stretch + 1) >> bit & 1}
    ranks = [rank if rank < 9 else 9 + sorted(counted).index(rank) for rank in ranks]
    count_stage = min(max(stretch.bit_count() - (3 if len(rows) == 4 else 0), 0), 3)
    stages = {"": (0, 1), "count": (count_stage, 4), "kind": (kind_of(stretch), 64)}
    start = total = 0
    for feature in network.header.network.features:
        what, _, staging = feature.partition("/")
        name, _, cells = what.partition(":")
        if cells:
            base, index = SYMBOLS[name](15) + 1, 0
            for cell in cells:
                index = base * index + SYMBOLS[name](ranks[int(cell, 16)])
            size = base ** len(cells)
        else:
            index, size = sum(map(TERMS[name], ranks)), 16 * TERMS[name](8) + 1
        stage, stage_count = stages[staging]
        total += int(network.weights[start + stage * size + index])
        start += math.ceil(stage_count * size / 16) * 16
    return 1 / (1 + math.exp(-total / 2048))


def at_sight(network, after, home):
    chance, stretch = by_network(network, after), stretch_of(after)
    return chance if stretch == home else min(chance / network.worths.par[kind_of(stretch)], 1)


def after_new_tile(after, value):
    cells = reference.candidates(after, Rules().spawn)
    outcomes = [(cell, *tile) for cell in cells for tile in ((2, 0.9), (4, 0.1))]
    return sum(odds * value(reference.placed(after, c, t)) for c, t, odds in outcomes) / len(cells)


def expectimax(network, rows, depth, home=None):
    home = stretch_of(rows) if home is None else home

    def best(position):
        return max(expectimax(network, position, depth - 1, home).values(), default=0)

    return {
        move: at_sight(network, after, home) if depth == 1 else after_new_tile(after, best)
        for move, (after, _) in reference.legal_results(rows, Rules()).items()
    }
