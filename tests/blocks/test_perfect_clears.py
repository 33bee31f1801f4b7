import random
from dataclasses import replace

import pytest

from tests.blocks.staging import MODERN, staged
from tilewright import InputError, Limit
from tilewright.blocks import Game, Piece, Rules, State
from tilewright.blocks.coach import Reason, advise, review
from tilewright.blocks.coach.advice import planned, with_unseen_piece
from tilewright.blocks.fumen import read_fumen
from tilewright.blocks.game import practice_at
from tilewright.blocks.perfect import chance_of_perfect_clear, perfect_clears
from tilewright.blocks.perfect.patterns import Pattern
from tilewright.blocks.reach import choices_in
from tilewright.blocks.start import pieces_in

OPENER = "v115@9gD8DeF8CeG8BeH8CeC8JeAgH"
TETRIO = Rules.named("tetrio")


def state_in(fumen, rules=MODERN, queue=""):
    return replace(read_fumen(fumen).start, queue=pieces_in("queue", queue)).state_under(rules)


# From knewjade's solution-finder.
@pytest.mark.parametrize(
    ("fumen", "pattern", "rules", "solved", "queues"),
    [
        ("v115@9gB8EeF8DeG8CeF8DeC8JeAgH", "I,*p4", MODERN, 711, 840),
        (OPENER, "*p4", MODERN, 514, 840),
        ("m115@EhC8HeD8DeF8EeC8JeAgH", "*p7", MODERN, 4374, 5040),
        ("v115@GhA8DeA8CeB8DeF8DeF8JeAgH", "*!", MODERN, 5028, 5040),
        ("v115@GhA8DeA8CeB8DeF8DeF8JeAgH", "*!", TETRIO, 5040, 5040),
    ],
)
def test_the_published_chances(fumen, pattern, rules, solved, queues):
    shares = []
    chance = chance_of_perfect_clear(
        state_in(fumen, rules), pattern, lines=4, jobs=2, on_progress=shares.append
    )
    assert (chance.solved, chance.queues, shares[-1]) == (solved, queues, 1)
    assert len(set(chance.failures())) == queues - solved


def plainly_clears(state, lines, pieces):
    """Tries every placement."""
    if not lines or not pieces:
        return not lines
    for each in state.placements():
        if max(y for _, y in each.cells) < lines and each.piece is not UNSEEN:
            after = state.locked(each)
            if plainly_clears(after, lines - after.last_clear.lines, pieces - 1):
                return True
    return False


UNSEEN = Piece.O


@pytest.mark.parametrize("rules", [MODERN, TETRIO, Rules(can_hold=False), Rules.named("lab")])
def test_it_equals_a_plain_search_and_its_solutions_can_be_played(rules):
    chance, outcomes = random.Random(1), set()
    for _ in range(25):
        queue = "".join(chance.choices("IJLSTZ", k=chance.choice([3, 4])))
        state = state_in(OPENER, rules, queue)
        solutions = [*perfect_clears(state, lines=4)]
        assert bool(solutions) == plainly_clears(with_unseen_piece(state), 4, 3)
        outcomes.add(bool(solutions))
        for solution in solutions:
            ahead = with_unseen_piece(state)
            for placement in solution:
                assert placement in ahead.placements()
                ahead = ahead.locked(placement)
            assert planned(state, solution)[-1].clear.is_perfect
    assert outcomes == {False, True}


@pytest.mark.parametrize(
    ("text", "count"),
    {"*p2": 42, "t, *": 7, "[IJL]p2": 6, "[^T]!": 720, "[IO],[IO]": 4, "TI;IT;TI": 2}.items(),
)
def test_a_pattern_has_its_queues(text, count):
    assert len((pattern := Pattern(text)).queues(pattern.length)) == count


@pytest.mark.parametrize("text", ["", "TX", "[IJ]p3", "T;TI", "*p0", "*" * 12, None])
def test_a_wrong_pattern_is_refused(text):
    with pytest.raises(InputError):
        Pattern(text).queues(12)


def test_a_hint_plans_a_clear_and_a_review_names_the_miss():
    start = replace(read_fumen(OPENER).start, queue=pieces_in("queue", "SZJTLO"))
    state = start.state_under(MODERN)
    start = replace(start, queue=next(q for q in bags() if solves(replace(state, queue=q))))
    game, limit = practice_at(start, MODERN), Limit(nodes=500)
    assert advise(game, limit=limit).plan[-1].clear.is_perfect
    plans = choices_in(game)[1]
    game.follow(plans[max(plans, key=lambda each: each.row)])
    assert review(game, limit=limit).verdicts[0].reason is Reason.MISSES_PERFECT_CLEAR


def bags():
    chance = random.Random(0)
    while True:
        yield tuple(chance.sample([*Piece], 6))


def solves(state):
    return any(perfect_clears(state, lines=4))


def test_a_field_that_no_pieces_can_fill_has_none():
    assert [*perfect_clears(staged("#.........", "I").state)] == []
    with pytest.raises(InputError, match="State"):
        next(perfect_clears(Game(MODERN)))
    assert chance_of_perfect_clear(State.opening(MODERN), "*p2").solved == 0
