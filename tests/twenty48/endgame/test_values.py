"""The builder's values, against a plain recursion and against published figures."""

import itertools
import random

import numpy as np
import pytest

from tests import reference
from tests.boards import random_game
from tests.twenty48.endgame.plain import PerfectPlay, frozen
from tilewright import InputError, Limit, ValueKind
from tilewright.twenty48 import Board, Rules, make_player
from tilewright.twenty48.endgame.formation import Formation
from tilewright.twenty48.endgame.named_formations import NAMED
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.tables import build_table, distil_table, estimate_table, verify_table

TINY = {"width": 2, "height": 2}
NARROW = {"width": 3, "height": 2}


@pytest.mark.parametrize(
    ("rules", "goal"),
    [
        (Rules(**TINY), None),
        (Rules(**TINY), 32),
        (Rules(**TINY, idle_moves=True), None),
        (Rules(**TINY, spawn="furthest"), 16),
        (Rules(**NARROW, stop_at=16), None),
        (Rules(**NARROW, spawn="closest"), 32),
        (Rules(width=2, height=3, movement="step"), 16),
        (Rules.named("lab", **NARROW, spawn="furthest", start_tiles=2), 16),
        (Rules(width=3, height=3, spawn="closest"), 8),
    ],
    ids=str,
)
def test_a_small_board_equals_the_plain_recursion(rules, goal):
    table, plain = build_table(rules, goal=goal), PerfectPlay(rules, goal)
    compared = 0
    for seed in range(10):
        for length in range(0, 16, 2):
            board = random_game(rules, seed, length).board
            if board.max_tile < (goal or 2**16):
                analysis = table.analyse(board)
                assert analysis == pytest.approx(plain.moves(frozen(board.rows)), abs=1e-4)
                compared += len(analysis)
    assert compared > 50
    assert (analysis.exact, analysis.kind) == (True, ValueKind.CHANCE if goal else ValueKind.POINTS)
    assert verify_table(table, boards=300).boards >= min(table.boards, 300)


@pytest.mark.parametrize("goal", [None, 16])
def test_the_value_of_a_new_game_equals_the_plain_recursion(goal):
    rules = Rules(**TINY)
    expected = PerfectPlay(rules, goal).opening()
    assert build_table(rules, goal=goal).opening_value() == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "goal", "value"),
    [
        ((3, 2), None, 480.2583),
        ((4, 2), None, 2641.8730),
        ((2, 4), 256, 0.869756),
        # Yamashita, Kaneko and Nakayashiki.
        ((3, 3), None, 5468.4868),
    ],
)
def test_known_values_of_whole_boards(size, goal, value):
    rules = Rules(width=size[0], height=size[1])
    table = build_table(rules, goal=goal)
    assert table.opening_value() == pytest.approx(value, abs=1e-6 if goal else 1e-4)
    expected = estimate_table(rules, goal=goal)
    assert 0.7 < expected.boards / table.boards < 3
    assert 0.6 < expected.disk_bytes / table.size < 3


@pytest.mark.parametrize("rows", [[[32, 16], [0, 2]], [[8, 8, 8], [8, 0, 8]], [[2, 0], [0, 0]]])
def test_a_board_that_no_game_reaches_is_still_exact(rows):
    rules = Rules(width=len(rows[0]), height=len(rows), stop_at=None if len(rows[0]) == 2 else 32)
    goal = rules.stop_at
    analysis = make_player("auto").analyse(Board.from_rows(rows), rules, Limit())
    assert analysis.exact
    assert analysis == pytest.approx(PerfectPlay(rules, goal).moves(frozen(rows)), abs=1e-4)


def placings_in(picture):
    placings = {}
    for each in picture.split("+"):
        marks = {(r, c): m for r, row in enumerate(each.split("/")) for c, m in enumerate(row)}
        large = frozenset(cell for cell, mark in marks.items() if mark == "L")
        counts = "G" if "G" in picture else ".F"
        for roaming in itertools.combinations(sorted(marks.keys() - large), each.count("F")):
            goal_cells = placings.setdefault(large.union(roaming), [])
            goal_cells += [cell for cell, mark in marks.items() if mark in counts]
    return placings


def dealt(large, chance, small=3):
    rows = [[0] * 4 for _ in range(4)]
    for order, (row, column) in enumerate(sorted(large)):
        rows[row][column] = 1024 << order
    for row, column in chance.sample(reference.candidates(rows, "random"), small):
        rows[row][column] = chance.choice([2, 4])
    return rows


@pytest.mark.parametrize(
    "picture",
    [
        "LLLL/LLLL/LL../....",
        "LLLL/LLLL/LLG./....",
        "LLLL/LLLL/L..L/....",
        "LLLL/LLLL/LLL./....+LLLL/LLLL/.LLL/....+LLLL/LLLL/LL../L...",
    ],
)
def test_a_formation_equals_the_plain_recursion(picture):
    table, placings = build_table(formation=picture, goal=16), placings_in(picture)
    plain, chance, seen = PerfectPlay(Rules(), 16, placings, last_sum=32), random.Random(0), []
    for large in [*placings] * 12:
        rows = dealt(large, chance)
        after = Board.from_rows(rows)
        seen.append(plain.after_move(frozen(rows)))
        assert table.value(after) == pytest.approx(seen[-1], abs=1e-5)
    assert any(0.01 < value < 0.99 for value in seen)
    assert verify_table(table, boards=300).largest_gap < 1e-5


class Unordered(PerfectPlay):
    """Numbers the large tiles anew after each move, or every order of them would be solved."""

    def after_move(self, rows):
        large = (1024 << n for n in itertools.count())
        plain = frozen([[tile if tile < 1024 else next(large) for tile in row] for row in rows])
        return super().after_move(rows) if plain == rows else self.after_move(plain)


@pytest.mark.parametrize(
    ("picture", "goal"),
    [
        ("LLLL/LLLL/FFF./....", 16),
        ("LLLL/LLLL/FGGF/F...", 16),
        ("LLLL/LLLL/LGGF/F...+LLLL/LLLL/FGGL/F...", 16),
        ("FFFF/FFFF/FFFF/F...", 8),
    ],
)
def test_large_tiles_that_move_freely_equal_the_plain_recursion(picture, goal, tmp_path):
    table, placings = build_table(formation=picture, goal=goal), placings_in(picture)
    plain, chance, seen = Unordered(Rules(), goal, placings, goal + 16), random.Random(0), []
    for large in chance.choices(sorted(placings, key=sorted), k=20):
        rows = reference.placed(dealt(large, chance, 0), chance.choice(placings[large]), 2)
        if sum(tile >= 1024 for row in rows for tile in row) == len(large):
            true, found = plain.moves(frozen(rows)), table.analyse(Board.from_rows(rows))
            assert sorted(found.values()) == pytest.approx(sorted(true.values()), abs=1e-5)
            seen += true.values()
    assert any(0.01 < value < 0.99 for value in seen)
    for each in table, distil_table(table, tmp_path / "part"):
        assert verify_table(each, boards=300).largest_gap < 1e-3


def test_a_table_with_free_tiles_has_no_sequel():
    free = build_table(formation="LLLL/LLLL/LLF.", goal=8)
    with pytest.raises(InputError, match="move freely"):
        build_table(formation="LLLL/LLLL/LLG.", goal=8, then=free.path)


@pytest.mark.parametrize("name", [name for name in NAMED if name[0] in "4f"])
def test_an_experts_name_counts_the_free_cells(name):
    digits = name.rstrip("ft").removeprefix("free")
    free = int(digits) if name.startswith("free") else sum(map(int, digits))
    problem = Problem.of(Rules(), Formation.parse(name.upper()), 64)
    assert problem.free_cells == free - name.count("f") * (name[0] == "4")
    assert Formation.parse(problem.formation.picture) == problem.formation


@pytest.mark.parametrize("then", ["LLLL/LLLL/LLL./....", "LLL./LLL./LLL./LL.."])
def test_a_formation_goes_on_in_its_sequel(then, tmp_path):
    picture, sequel = "LLLL/LLLL/LLG./....", build_table(formation=then, goal=16)

    class Chained(PerfectPlay):
        def after_move(self, rows):
            if rows[2][2] != 16:
                return super().after_move(rows)
            if sum(tile for row in rows for tile in row if tile < 1024) > 32:
                return 0
            return sequel.value(Board.from_rows(reference.placed(rows, (2, 2), 512))) or 0

    table, placings = (
        build_table(formation=picture, goal=16, then=sequel.path),
        placings_in(picture),
    )
    plain, chance, seen = Chained(Rules(), 16, placings, last_sum=32), random.Random(0), []
    for large in [*placings] * 12:
        rows = dealt(large, chance)
        seen.append(plain.after_move(frozen(rows)))
        assert table.value(Board.from_rows(rows)) == pytest.approx(seen[-1], abs=1e-5)
    assert any(0.01 < value < 0.99 for value in seen)
    for each in table, distil_table(table, tmp_path / "part"):
        assert verify_table(each, boards=300).largest_gap < 1e-3


def test_one_table_serves_every_scale_and_symmetry():
    table = build_table(formation="LLLL/LLLL/LL../....", goal=16)
    large = np.array([[10, 9, 8, 7], [3, 4, 5, 6], [2, 1, 0, 0], [0, 0, 0, 0]])
    small = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 2, 0], [2, 4, 2, 2]])
    answers = [
        sorted(table.analyse(Board.from_rows(np.rot90(each, turns).tolist())).values())
        for scale in (8, 512, 2**40)
        for grid in [np.where(large > 0, scale << large, small)]
        for each in (grid, grid.T)
        for turns in range(4)
    ]
    assert answers == [answers[0]] * 24
    assert answers[0][-1] > 0


def test_large_tiles_that_could_merge_are_no_formation():
    table = build_table(formation="LLLL/LLLL/LL../....", goal=16)
    rows = [[2**14, 2**13, 4096, 2048], [128, 256, 512, 1024], [64, 32, 2, 0], [2, 4, 2, 2]]
    assert table.analyse(Board.from_rows(rows))
    rows[2][1] = 64
    assert table.analyse(Board.from_rows(rows)) == {}


def test_a_goal_that_is_made_already_is_not_promised_again():
    table = build_table(formation="LLLL/LLLL/LL..", goal=16)
    rows = [[2**14, 2**13, 4096, 2048], [128, 256, 512, 1024], [64, 32, 16, 0], [2, 4, 2, 2]]
    assert table.analyse(Board.from_rows(rows)) == {}


def test_a_distilled_table_keeps_the_values_of_the_boards_that_it_keeps(tmp_path):
    whole = build_table(formation="LLLL/LLLL", goal=32)
    part = distil_table(whole, tmp_path / "part.table", rarest=1e-4)
    assert part.boards < whole.boards / 3
    for tile_sum in part.sums:
        boards, values = part.layer(tile_sum)
        assert values == pytest.approx(whole.values_of(tile_sum, boards), abs=1e-4)
    assert part.opening_value() == pytest.approx(whole.opening_value(), abs=1e-4)
    assert verify_table(part, boards=300).boards >= 300
