"""Blocks on sets of cells, written as plainly as possible. Columns and rows count from 0, upward.

The engine has kick tables and boxes. This has the other statement of the Super Rotation System:
a piece turns about one of its cells, and each rotation has a list of offsets.
"""

import itertools

from tilewright.core.generator import Generator

NAMES = "IJLOSTZ"
AROUND_PIVOT = {
    "I": [(-1, 0), (0, 0), (1, 0), (2, 0)],
    "J": [(-1, 1), (-1, 0), (0, 0), (1, 0)],
    "L": [(1, 1), (-1, 0), (0, 0), (1, 0)],
    "O": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "S": [(-1, 0), (0, 0), (0, 1), (1, 1)],
    "T": [(0, 1), (-1, 0), (0, 0), (1, 0)],
    "Z": [(-1, 1), (0, 1), (0, 0), (1, 0)],
}
USUAL_OFFSETS = [
    [(0, 0)] * 5,
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0)] * 5,
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
]
OFFSETS = dict.fromkeys("JLSTZ", USUAL_OFFSETS) | {
    "I": [
        [(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
        [(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
        [(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
        [(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
    ],
    "O": [[(0, 0)], [(0, -1)], [(-1, -1)], [(-1, 0)]],
}


def cells_of(name, rotation, x, y):
    cells = AROUND_PIVOT[name]
    for _ in range(rotation):
        cells = [(up, -right) for right, up in cells]
    return frozenset((x + right, y + up) for right, up in cells)


def kicks(name, before, after):
    pairs = zip(OFFSETS[name][before], OFFSETS[name][after], strict=True)
    return [(old[0] - new[0], old[1] - new[1]) for old, new in pairs]


def cleared(filled, width):
    """What is left, and the rows that were full."""
    full = {y for _, y in filled if all((x, y) in filled for x in range(width))}
    return {(x, y - sum(row < y for row in full)) for x, y in filled if y not in full}, full


class LabGame:
    def __init__(self, seed):
        self.generator = Generator(seed)
        self.filled, self.held, self.may_hold, self.over = set(), None, True, False
        self.score = self.lines = 0
        self.next = NAMES[self.generator.pick(7)]
        self.spawn(self.take())

    def take(self):
        name, self.next = self.next, NAMES[self.generator.pick(7)]
        return name

    def spawn(self, name):
        self.name, self.rotation, self.x, self.y, self.waited = name, 0, 4, 20, 0
        self.over = not self.move(0, 0)

    @property
    def cells(self):
        return cells_of(self.name, self.rotation, self.x, self.y)

    def move(self, right, up, turns=0):
        place = (self.rotation + turns) % 4, self.x + right, self.y + up
        cells = cells_of(self.name, *place)
        fits = all(0 <= x < 10 and 0 <= y < 22 for x, y in cells) and not cells & self.filled
        if fits:
            self.rotation, self.x, self.y = place
        return fits

    def lock(self):
        self.filled, full = cleared(self.filled | self.cells, 10)
        self.score += [0, 100, 300, 500, 800][len(full)] * (1 + self.lines // 10)
        self.lines += len(full)
        self.may_hold = True
        self.spawn(self.take())

    def step(self, letter):
        if letter is None:
            self.waited += 1
            if self.waited >= max(2, 15 - self.lines // 10):
                self.waited = 0
                if not self.move(0, -1):
                    self.lock()
        elif letter in "LRD":
            self.move(*{"L": (-1, 0), "R": (1, 0), "D": (0, -1)}[letter])
        elif letter == "A":
            self.move(*kicks(self.name, self.rotation, (self.rotation - 1) % 4)[0], -1)
        elif letter == "X":
            while self.move(0, -1):
                pass
            self.lock()
        elif letter == "H" and self.may_hold:
            incoming, self.held, self.may_hold = self.held or self.take(), self.name, False
            self.spawn(incoming)


def drops(filled, name, width, ceiling):
    """Each set of cells that the piece covers when dropped from above, unless it sticks out."""
    found = set()
    for rotation, x in itertools.product(range(4), range(width)):
        y = ceiling + 4
        while all(up >= 0 and (at, up) not in filled for at, up in cells_of(name, rotation, x, y)):
            y -= 1
        cells = cells_of(name, rotation, x, y + 1)
        if all(0 <= at < width and up < ceiling for at, up in cells):
            found.add(cells)
    return found


def placing_features(filled, cells, width):
    rows, full = [y for _, y in cells], cleared(filled | cells, width)[1]
    landing = (min(rows) + max(rows)) / 2
    return {
        "landing_height": landing,
        "landing_height_squared": landing**2,
        "eroded_cells": len(full) * sum(y in full for y in rows),
    }


def flush_places(name, heights):
    """How many ways the piece can stand with no gap under it."""
    undersides = set()
    for rotation in range(4):
        cells = cells_of(name, rotation, 0, 0)
        lowest = [min(y for x, y in cells if x == at) for at in sorted({x for x, _ in cells})]
        undersides.add(tuple(y - lowest[0] for y in lowest))
    return sum(
        tuple(height - heights[x] for height in heights[x : x + len(underside)]) == underside
        for underside in undersides
        for x in range(len(heights))
    )


def field_features(filled, width, height):
    def solid(x, y):
        return not 0 <= x < width or y < 0 or (x, y) in filled

    def run_below(x, y):
        return 0 if solid(x, y - 1) else 1 + run_below(x, y - 1)

    everywhere = list(itertools.product(range(width), range(height)))
    heights = [max((y + 1 for at, y in filled if at == x), default=0) for x in range(width)]
    steps = [right - left for left, right in itertools.pairwise(heights)]
    holes = [(x, y) for x, y in everywhere if not solid(x, y) and y < heights[x]]
    covers = [(x, y) for x, y in filled if any(at == x and row < y for at, row in holes)]
    cover_rows, walled = {y for _, y in covers}, [*heights, 99]
    places = {name: flush_places(name, heights) for name in "OSZJL"}
    return {
        "row_transitions": sum(
            solid(x - 1, y) != solid(x, y) for x in range(width + 1) for y in range(height)
        ),
        "column_transitions": sum(
            solid(x, y - 1) != solid(x, y) for x in range(width) for y in range(height + 1)
        ),
        "holes": len(holes),
        "wells": sum(
            1 + run_below(x, y)
            for x, y in everywhere
            if solid(x - 1, y) and solid(x + 1, y) and not solid(x, y)
        ),
        "hole_depth": len(covers),
        "rows_with_holes": len({y for _, y in holes}),
        "diversity": len({step for step in steps if abs(step) <= 2}),
        "highest_column": max(heights),
        "heights_squared": sum(each**2 for each in heights),
        "edge_heights": heights[0] + heights[-1],
        "bumpiness": sum(map(abs, steps)),
        "steep_steps": sum(abs(step) > 2 for step in steps),
        "deep_wells": sum(
            min(walled[x - 1], walled[x + 1]) - walled[x] > 2 for x in range(1, width)
        )
        + (heights[1] - heights[0] > 2),
        "no_place_for_o": not places["O"],
        "no_place_for_s_or_z": (not places["S"]) + (not places["Z"]),
        "no_place_for_j_or_l": (not places["J"]) + (not places["L"]),
        "places_for_s_or_z": min(places["S"], 3) + min(places["Z"], 3),
        "columns_with_holes": len({x for x, _ in holes}),
        "highest_hole": max((y + 1 for _, y in holes), default=0),
        "rows_over_holes": len(cover_rows),
        "gaps_over_holes": sum(not solid(x, y) for x, y in everywhere if y in cover_rows),
    }
