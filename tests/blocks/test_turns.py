import itertools

import pytest

from tests.blocks import reference
from tests.blocks.staging import MODERN, field_of, play, staged
from tilewright.blocks import Input, Piece, Placement, Rules, Spin
from tilewright.blocks.motion import Falling, Motion
from tilewright.blocks.pieces import turn_shifts

EVERYWHERE = set(itertools.product(range(10), range(20)))


def placement_of(name, rotation, cells):
    return Placement(Piece[name], rotation, *map(min, zip(*cells, strict=True)))


@pytest.mark.parametrize("turn", [Input.CLOCKWISE, Input.ANTICLOCKWISE])
@pytest.mark.parametrize("before", range(4))
@pytest.mark.parametrize("name", reference.NAMES)
def test_every_kick(name, before, turn):
    after = (before + (1 if turn is Input.CLOCKWISE else -1)) % 4
    cells = reference.cells_of(name, before, 5, 9)
    tries = [
        reference.cells_of(name, after, 5 + x, 9 + y)
        for x, y in reference.kicks(name, before, after)
    ]
    piece, _, column, row, *_ = start = placement_of(name, before, cells)
    assert set(start.cells) == cells
    # Some of the T's kicks can never be taken, so the table is compared too.
    shifted = [(column + x, row + y) for x, y in turn_shifts(piece, before, after)]
    assert [set(Placement(piece, after, *at).cells) for at in shifted[: len(tries)]] == tries

    for opening in [*tries, frozenset()]:
        room = cells | opening
        motion = Motion(field_of(EVERYWHERE - room), piece, MODERN, 1)
        turned = motion.steered(Falling(before, column, row, row), turn)
        first_to_fit = next((each for each in tries if each <= room), None)
        assert (turned and set(Placement(piece, *turned[:3]).cells)) == first_to_fit
        assert turned is None or turned.kick == tries.index(first_to_fit)


@pytest.mark.parametrize("before", range(4))
@pytest.mark.parametrize("name", "IJLSTZ")
def test_every_kick_of_a_half_turn(name, before):
    out_of_north = (0, 0), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)
    out_of_east = (0, 0), (1, 0), (1, 2), (1, 1), (0, 2), (0, 1)
    mirrored = [(-x, -y) for x, y in out_of_north], [(-x, y) for x, y in out_of_east]
    kicks = [out_of_north, out_of_east, *mirrored][before]
    cells = reference.cells_of(name, before, 5, 9)
    # The reference turns an I about a cell. Two quarter turns in the open bring it back to its box.
    unkicked = (reference.kicks(name, each % 4, (each + 1) % 4)[0] for each in (before, before + 1))
    left, up = map(sum, zip((5, 9), *unkicked, strict=True))
    tries = [reference.cells_of(name, (before + 2) % 4, left + x, up + y) for x, y in kicks]
    piece, _, column, row, *_ = placement_of(name, before, cells)
    for opening in [*tries, frozenset()]:
        motion = Motion(field_of(EVERYWHERE - cells - opening), piece, MODERN, 1)
        turned = motion.steered(Falling(before, column, row, row), Input.HALF_TURN)
        first_to_fit = next((each for each in tries if each <= cells | opening), None)
        assert (turned and set(Placement(piece, *turned[:3]).cells)) == first_to_fit


def test_lab_turns_one_way_and_never_kicks():
    game = staged("", "I", Rules.named("lab"))
    assert not game.press(Input.CLOCKWISE)
    assert not game.press(Input.HALF_TURN)
    play(game, "ALLLLL")
    assert game.piece.cells == [(0, 18), (0, 19), (0, 20), (0, 21)]
    assert not game.press(Input.ANTICLOCKWISE)


# The T is where it stands before the turn.
@pytest.mark.parametrize(
    ("picture", "letters", "spin", "lines", "points"),
    [
        ("..#T...... ##.TT####. ###T#####.", "CX", Spin.FULL, 0, 400),
        ("..#T...... ##.TT####. ###T######", "CX", Spin.FULL, 1, 800),
        ("..#T...... ##.TT##### ###T######", "CX", Spin.FULL, 2, 1200),
        ("..#T...... ##.TT##### ###T######", "C" + "." * 30, Spin.FULL, 2, 1200),
        ("##T....... #TTT...... #.######## #..####### #.########", "CX", Spin.FULL, 3, 1600),
        (".T........ TTT....... .########.", "CX", Spin.MINI, 0, 100),
        (".T........ TTT....... .#########", "CX", Spin.MINI, 1, 200),
        (".#........ TTT....... #T........ #..####### #.########", "AX", Spin.MINI, 2, 400),
        # One front corner is open, but the fifth kick makes it a full one.
        ("##T....... #TTT...... #.######## #..####### #..#######", "CX", Spin.FULL, 2, 1200),
        # Two corners; no turn; a fall after the turn.
        ("...T...... ##.TT##### ###T######", "CX", Spin.NONE, 2, 300),
        ("..#....... ##TTT##### ###T######", "X", Spin.NONE, 2, 300),
        (".T........ TTT....... .......... .#########", "CLX", Spin.NONE, 1, 100),
    ],
)
def test_t_spins(picture, letters, spin, lines, points):
    rows = picture.split()[::-1]
    cells = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "T"}
    game = staged(picture.replace("T", "."), "T")
    placements = (placement_of("T", rotation, cells) for rotation in range(4))
    (start,) = (each for each in placements if set(each.cells) == cells)
    game._falling = Falling(*start[1:4], start.row)
    lock = play(game, letters).last_lock
    assert (lock.clear.spin, game.lines, lock.points) == (spin, lines, points)
