"""The coaches' Python API. Its examples in the manual are run by test_docs.py."""

import io
import pickle
from pathlib import Path

import pytest

from tests.boards import SAMPLE
from tilewright import Cancellation, InputError, Limit, TilewrightError, blocks, formats, twenty48
from tilewright.blocks import coach as blocks_coach
from tilewright.twenty48 import coach

SAMPLES = Path(__file__).parent / "samples"
RECORDS = [(coach, "lost-endgame.json"), (blocks_coach, "blocks-game-lab-v1.json")]


@pytest.mark.parametrize(("module", "name"), RECORDS)
def test_a_review_reports_progress_survives_pickling_and_stores_nothing(module, name, home):
    (game,), shares = formats.read_games(SAMPLES / name), []
    review = module.review(game, limit=Limit(depth=1), on_progress=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] <= shares[-1] <= 1
    assert pickle.loads(pickle.dumps(review)).verdicts == review.verdicts
    assert not list(home.glob("**/*.json"))


@pytest.mark.parametrize(("module", "name"), RECORDS)
def test_a_cancelled_review_gives_no_verdicts(module, name):
    (game,), stop = formats.read_games(SAMPLES / name), Cancellation()
    with pytest.raises(TilewrightError, match="cancelled"):
        module.review(game, limit=Limit(1, cancellation=stop), on_progress=lambda _: stop.cancel())


def test_a_game_is_advised_on_under_its_own_rules():
    game = twenty48.Game(twenty48.Rules.named("lab", width=2, height=2), 1)
    assert coach.advise(game).rules == game.rules
    assert coach.advise(game.board).rules == twenty48.Rules()


def test_a_state_and_its_game_get_the_same_advice_where_gravity_is_slow():
    game = blocks.Game(seed=3)
    game.follow([blocks.Input.HARD_DROP] * 3)
    plans = [blocks_coach.advise(each, limit=Limit(depth=2)).plan for each in (game, game.state)]
    assert plans[0] == plans[1] != ()
    lab = blocks_coach.advise(game.state, blocks.Rules.named("lab"), limit=Limit(depth=1))
    assert lab.state.rules == blocks.Rules.named("lab")
    assert lab.state.field.columns == game.field.columns


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: coach.advise(SAMPLE.rows), "position must be a Board or a Game of 2048"),
        (lambda: coach.advise(SAMPLE, "lab"), "rules must be Rules of 2048, not 'lab'"),
        (lambda: coach.advise(SAMPLE, limit=3), "limit must be a Limit, not 3"),
        (lambda: coach.advise(SAMPLE, tables="mine"), "tables must be a list"),
        (lambda: coach.advise(SAMPLE, jobs=0), "jobs must be"),
        (lambda: coach.advise(SAMPLE, player="greedy", weights="w"), "not used by greedy"),
        (lambda: coach.review(blocks.Game()), "not a tilewright.blocks.game.Game"),
        (lambda: blocks_coach.review(twenty48.Game()), "game must be a Game of Blocks"),
        (lambda: blocks_coach.advise(formats.read_position(text="")), "no piece is known"),
        (lambda: blocks_coach.advise(blocks.Game(), seed=-1), "seed must be"),
        (lambda: next(formats.read_games()), "either a file or text"),
        (lambda: next(formats.read_games(io.StringIO())), 'opened with "rb"'),
        (lambda: next(formats.read_games("missing.json")), "cannot read missing.json"),
        (lambda: next(formats.read_boards(text="2", size="4x4")), "a width and a height"),
        (lambda: next(formats.read_boards(text="2 3 / 4 4")), "row 1"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
