import collections
import copy

import pytest

from tests.blocks import reference
from tests.blocks.staging import LAB, MODERN, dealt, filled_in, mixed_steps, play, stage, staged
from tilewright import IllegalMoveError, InputError
from tilewright.blocks import Game, Input, Piece, Placement, Rules
from tilewright.blocks.game import log_of
from tilewright.blocks.record import replay

VARIANTS = [
    MODERN,
    LAB,
    Rules(start_level=19),
    Rules(width=4, height=8),
    Rules.named("lab", width=16, height=24, start_level=14),
]
FOUR_ROWS = " ".join([".#########"] * 4)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rules", VARIANTS, ids=range(len(VARIANTS)))
def test_cells_are_kept_and_a_piece_never_overlaps_or_locks_in_mid_air(rules, seed):
    game = Game(rules, seed)
    for step in mixed_steps(game, seed):
        field, pieces = game.field, game.pieces
        game.follow([step])
        if game.pieces == pieces:
            assert game.field == field
        else:
            locked, filled = game.last_lock.placement.cells, filled_in(game.field)
            assert any(field.is_filled(x, y - 1) for x, y in locked)
            assert filled == reference.cleared(filled_in(field) | set(locked), rules.width)[0]
            assert len(filled) == 4 * game.pieces - rules.width * game.lines
            rows = enumerate(game.rows)
            assert filled == {(x, y) for y, row in rows for x, c in enumerate(row) if c != "."}
        for x, y in [] if game.over else game.piece.cells:
            assert y < game.field.height
            assert not game.field.is_filled(x, y)
    twin = replay(Game(rules, seed), log_of(game))
    for name in ("rows", "score", "ticks", "piece", "next", "held", "over"):
        assert getattr(twin, name) == getattr(game, name)


def test_lab_equals_the_reference_after_every_step():
    lines = losses = 0
    for seed in range(20):
        game, plain = Game(LAB, seed), reference.LabGame(seed)
        for step in mixed_steps(game, seed, 60):
            game.follow([step])
            plain.step(step)
            assert (game.over, game.score, game.lines) == (plain.over, plain.score, plain.lines)
            assert game.over or set(game.piece.cells) == plain.cells
            assert game.next[0].name == plain.next
        assert filled_in(game.field) == plain.filled
        lines, losses = max(lines, game.lines), losses + game.over
    assert (lines > 10, losses > 0) == (True, True)


def test_a_bag_holds_each_piece_once():
    pieces = dealt(MODERN, 5, 700)
    bags = [tuple(pieces[start : start + 7]) for start in range(0, 700, 7)]
    assert {frozenset(bag) for bag in bags} == {frozenset(Piece)}
    assert len(set(bags)) > 90


def test_lab_deals_evenly_and_independently():
    pieces = dealt(LAB, 5, 2 * 49 * 200)
    pairs = collections.Counter(zip(pieces[::2], pieces[1::2], strict=True))
    assert len(pairs) == 49
    # Chi-squared with 48 degrees of freedom passes 84 once in a thousand times.
    assert sum((count - 200) ** 2 / 200 for count in pairs.values()) < 84


@pytest.mark.parametrize("level", [1, 2, 5, 10, 13, 15])
def test_modern_gravity_follows_the_curve(level):
    game = Game(Rules(start_level=level), 1)
    top = game.piece.row
    while top - game.piece.row < 15:
        game.tick()
    assert 0 <= game.ticks - 15 * 60 * (0.8 - 0.007 * (level - 1)) ** (level - 1) < 1.02


@pytest.mark.parametrize(("level", "ticks"), [(1, 15), (2, 14), (14, 2), (20, 2)])
def test_lab_gravity_locks_and_down_never_does(level, ticks):
    game = play(Game(Rules.named("lab", start_level=level), 1), "_DDD" + "." * (ticks - 1))
    assert (game.pieces, game.score, game.piece.row) == (0, 0, 0)
    assert play(game, ".").pieces == 1


def test_a_piece_locks_after_half_a_second_and_at_most_fifteen_resets():
    game = play(staged("", "T"), "_" + "".join("." * 29 + "LR"[n % 2] for n in range(15)))
    assert play(game, "." * 20 + "R" + "." * 9).pieces == 0
    assert play(game, ".").pieces == 1


def test_a_piece_that_leaves_a_ledge_with_no_resets_left_falls_before_it_locks():
    game = play(staged("#####..... " * 3, "O"), "_" + "LR" * 8 + "." * 29 + "R" + "." * 50)
    assert (game.pieces, game.piece.row) == (0, 3)
    # A new lowest row gives the resets back.
    assert play(game, "_" + "." * 29 + "R" + "." * 29).pieces == 0
    assert play(game, ".").last_lock.placement.row == 0


def test_turning_for_ever_does_not_keep_a_piece_alive():
    for name in reference.NAMES:
        assert play(staged("", name, Rules(start_level=10)), "_" + "C." * 400).pieces


def test_full_rows_that_are_not_neighbours():
    game = play(staged(".######### .JJ....... .######### .L........", "I"), "ALLLLX")
    assert game.rows[:3] == ("IL........", "IJJ.......", "..........")
    assert game.last_lock.points == 300


def test_scoring_of_streaks_and_levels():
    game, earned = Game(MODERN, 1), []
    for rows in (4, 4, 0, 4, 1, 4, 3):
        play(stage(game, ".######### " * rows, "I"), "ALLLLX")
        earned.append(game.last_lock.points)
    # Lines score at the level that they were made in, and the third four is the tenth line.
    assert earned == [800, 1200 + 50, 0, 1200, 2 * (100 + 50), 2 * (800 + 100), 2 * (500 + 150)]
    assert (game.lines, game.level) == (20, 3)


def test_lab_has_no_bonuses():
    game = Game(LAB, 1)
    for _ in range(2):
        play(stage(game, FOUR_ROWS, "I"), "ALLLLDX")
    assert game.score == 1600


def test_drop_points():
    assert play(staged("", "O"), "DDDX").score == 3 + 2 * 17


@pytest.mark.parametrize("rules", [MODERN, LAB])
def test_hold_works_once_a_piece(rules):
    game = Game(rules, 3)
    first, second = game.piece, game.next[0]
    assert play(game, "ALD").press(Input.HOLD)
    assert (game.held, game.piece.piece, game.press(Input.HOLD)) == (first.piece, second, False)
    assert play(game, "XH").piece == first


def test_the_two_ends():
    locked_out = play(staged("...####... " * 20, "I"), "X")
    blocked_out = play(staged("...####... " * 22, "I"), "")
    assert (locked_out.over, blocked_out.over) == (True, True)
    assert not play(staged("####...... " * 19, "O"), "LLLLX").over
    before = log_of(locked_out)
    assert (log_of(play(locked_out, "L..HX")), locked_out.piece) == (before, None)


@pytest.mark.parametrize(("column", "row"), [(-1, 1), (9, 1), (4, -1), (0, 0)])
def test_a_field_refuses_a_placement_that_does_not_fit(column, row):
    with pytest.raises(IllegalMoveError):
        staged("#.........", "O").field.place(Placement(Piece.O, 0, column, row))


def test_a_copy_is_independent():
    game = Game(MODERN, 2)
    twin = copy.copy(game)
    play(game, "X" * 8)
    assert (twin.pieces, log_of(twin)) == (0, "")
    assert play(twin, "X" * 8).next == game.next


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Rules.named("classic"), "tetrio, tetrio-s1, lab or research"),
        (lambda: Rules(width=3), "width must be"),
        (lambda: Rules(dealing="fair"), "dealing must be"),
        (lambda: Game(Rules.named("research")), "has no keys"),
        (lambda: Game(seed=-1), "seed must be"),
        (lambda: Game().press("left"), "must be an Input"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
