"""Players that are copied, sent to another process, or used by several threads."""

import copy
import gc
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from tests.boards import crowded_boards
from tilewright import Limit
from tilewright.twenty48 import Rules, make_player
from tilewright.twenty48.players import BUILT_IN
from tilewright.twenty48.players.perfect import Perfect

RULES, LIMIT = Rules(), Limit(depth=3, nodes=20_000)
BOARDS = list(crowded_boards(RULES, 20))
SMALL_BOARDS = list(crowded_boards(Rules(width=3, height=2), 20))
SPECS = [*BUILT_IN, "auto:eval=score", "beam:width=2,seed=9", "ntuple:margin=0,depth=2"]


def answers(player):
    boards = SMALL_BOARDS if isinstance(player, Perfect) else BOARDS
    return [player.analyse(board, RULES, LIMIT) for board in boards]


@pytest.mark.slow
@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))]
)
def test_a_copy_outlives_its_original_and_answers_as_it_did(spec, clone):
    player = make_player(spec, seed=3)
    expected, twin = answers(player), clone(player)
    del player
    gc.collect()
    assert answers(twin) == expected


def test_a_player_works_in_another_process():
    players = [make_player(spec) for spec in ("auto", "expectimax", "mcts")]
    expected = list(map(answers, players))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for player, (first, *_) in zip(players, expected, strict=True):
            assert pool.submit(player.analyse, BOARDS[0], RULES, LIMIT).result() == first


@pytest.mark.parametrize("name", BUILT_IN)
def test_threads_that_share_a_player_get_its_right_answers(name):
    expected, player = answers(make_player(name)), make_player(name)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answers, [player] * 8)) == [expected] * 8
