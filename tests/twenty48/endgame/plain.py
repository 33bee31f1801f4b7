"""Perfect play by plain recursion, on tuples of face values."""

import functools
import itertools

from tests import reference

ODDS = {2: 0.9, 4: 0.1}


def frozen(rows):
    return tuple(map(tuple, rows))


class PerfectPlay:
    """For the score, or for the chance of `goal`.

    In a formation, `placings` maps each set of cells that the large tiles may hold to the cells
    where the goal then counts. Past `last_sum` of small tiles, a board is lost.
    """

    def __init__(self, rules, goal=None, placings=None, last_sum=None):
        self.rules, self.goal, self.placings, self.last_sum = rules, goal, placings, last_sum
        self.after_move = functools.cache(self.after_move)
        self.moves = functools.cache(self.moves)

    def goal_cells(self, rows):
        cells = reference.cells_of(rows)
        if self.placings is None:
            return cells
        return self.placings.get(frozenset((r, c) for r, c in cells if rows[r][c] >= 1024))

    def after_move(self, rows):
        if any(rows[r][c] == self.goal for r, c in self.goal_cells(rows)):
            return 1
        if reference.is_won(rows, self.rules):
            return 0
        if self.placings and sum(t for row in rows for t in row if t < 1024) > self.last_sum:
            return 0
        cells = reference.candidates(rows, self.rules.spawn)
        return sum(
            odds / len(cells) * self.best(reference.placed(rows, cell, tile))
            for cell in cells
            for tile, odds in ODDS.items()
        )

    def moves(self, rows):
        results = reference.legal_results([list(row) for row in rows], self.rules)
        return {
            move: self.after_move(frozen(after)) + (0 if self.goal else gain)
            for move, (after, gain) in results.items()
            if self.goal_cells(after) is not None
        }

    def best(self, rows):
        return max(self.moves(frozen(rows)).values(), default=0)

    def opening(self):
        empty = [[0] * self.rules.width] * self.rules.height
        pairs = list(itertools.combinations(reference.cells_of(empty), 2))
        return sum(
            ODDS[x] * ODDS[y] * self.best(reference.placed(reference.placed(empty, a, x), b, y))
            for a, b in pairs
            for x, y in itertools.product(ODDS, ODDS)
        ) / len(pairs)
