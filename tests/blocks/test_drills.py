import copy
import itertools

import pytest

from tests.blocks.staging import LAB, MODERN, play
from tilewright import InputError
from tilewright.blocks import Piece, Placement, Rules, choices_in
from tilewright.blocks.drills import Drill, Opener, tasks_of
from tilewright.blocks.fumen.codec import Page, encode

# Bottom first. Its lowest row is full, so that it clears on the way.
SHAPE = ("IIIILLLJJJ", "OO....LJ..", "OO........")
FUMEN, GREY = encode([Page(SHAPE)]), encode([Page(("GGGGGG....",) * 2)])


def follows_hints(task):
    game = copy.copy(task.game)
    while task.verdict(game) is None:
        game.follow(choices_in(game, pause=0)[1][task.hint(game)])
    return game


@pytest.mark.parametrize("rules", [MODERN, Rules.named("tetrio")])
@pytest.mark.parametrize("drill", [*Drill, *map(Opener.in_fumen, (FUMEN, GREY))])
def test_every_task_is_solved_by_its_hints_and_not_by_dropping(drill, rules):
    tasks = [*itertools.islice(tasks_of(drill, rules, 1), 3)]
    assert len({(task.game.rows, task.game.next) for task in tasks}) == 3
    for task in tasks:
        game = follows_hints(task)
        assert (task.verdict(game), 0 < game.pieces <= task.most_pieces) == (True, True)
        assert task.verdict(play(copy.copy(task.game), "X" * task.most_pieces)) is False


def test_an_opener_is_the_coloured_cells_or_the_pieces_that_are_laid():
    assert Opener.in_fumen(FUMEN).rows[:3] == SHAPE
    laid = Page(("GGGGGG....",), Placement(Piece.I, 0, 6, 0)), Page((), Placement(Piece.O, 0, 0, 0))
    opener = Opener.in_fumen(f"https://fumen.zui.jp/?{encode(laid)}")
    assert opener.rows[:3] == ("GGGGGGIIII", "OO........", "OO........")
    task = next(tasks_of(opener, MODERN, 0))
    assert task.game.rows[0] == "GGGGGG...."
    assert "O" not in "".join(task.outline(follows_hints(task)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TIO", "not a fumen"),
        (encode([Page(())]), "1 to 21 pieces, not 0"),
        (encode([Page(("TTT.......",))]), "not whole pieces"),
        (encode([Page(("TTTT......",))]), "no order"),
    ],
)
def test_what_cannot_be_built_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        next(tasks_of(Opener.in_fumen(text), MODERN, 0))


def test_other_rules_have_no_drills():
    with pytest.raises(InputError, match="not lab"):
        next(tasks_of(Drill.T_SPIN, LAB, 0))
