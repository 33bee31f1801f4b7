import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from tests.twenty48.training import plain
from tilewright import InputError
from tilewright.native.intrinsics import scramble, wrapping_product
from tilewright.native.jit import kernel
from tilewright.twenty48 import Board, Rules
from tilewright.twenty48.network.method import Method, Training
from tilewright.twenty48.network.shape import Network, stages_from, tuples_from
from tilewright.twenty48.network.weights_file import Header, read_header
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.training import formations
from tilewright.twenty48.training.learner import load_learner, new_learner
from tilewright.twenty48.training.trainer import Trainer

SMALL = Network(tuples_from("2x4"))


def trained(games, network=SMALL, jobs=1, seed=1, **training):
    header = Header(network, Rules(), Training(seed=seed, **training))
    trainer = Trainer(new_learner(header), jobs, games)
    trainer.run(600)
    return trainer


@kernel
def word(count):
    return scramble(wrapping_product(count, 0x2545_F491_4F6C_DD1D))


@pytest.mark.parametrize(
    "method",
    [
        Method(alpha=0.1, trace_decay=0, coherence=False, restarts=False, corner=False),
        Method(alpha=0.5, trace_decay=0.9, coherence=False, restarts=False),
        Method(restarts=False),
        Method(restarts=False, survival=50, block=True),
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("rules", "network"),
    [
        (Rules(), Network(("01245", "0af", "7"))),
        (Rules.named("lab", spawn="closest"), Network(("0123", "02468a"), (64,))),
    ],
)
def test_a_game_teaches_what_the_plain_algorithm_teaches(method, rules, network):
    header = Header(network, rules, Training(seed=5, method=method, optimism=300))
    trainer = Trainer(new_learner(header), 1, 1)
    first_draw = int(trainer._workers[0]["draws"]) + 1
    draws = (word(count) % 2**64 for count in itertools.count(first_draw))
    trainer.run(600)
    weights, score = plain.game_of_training(network, method, rules, header.initial_weight, draws)
    expected = np.full(network.size, header.initial_weight)
    expected[list(weights)] = list(weights.values())
    assert (trainer.progress.games, trainer.progress.score) == (1, score)
    assert np.array_equal(trainer.learner.weights, expected)


@pytest.mark.parametrize("jobs", [1, 3])
def test_it_learns(jobs):
    trainer = trained(1500, jobs=jobs)
    scores = [score for _, score in trainer.mean_scores]
    assert trainer.progress.games == 1500
    # Random play scores about 1,100.
    assert scores[-1] > 12_000
    assert scores[-1] > 1.5 * scores[0]


def test_restarts_add_moves_but_no_games():
    with_them, without = trained(50), trained(50, method=Method(restarts=False))
    assert sum(without.snapshot().header.training.lives_by_top_rank) == 50
    assert sum(with_them.snapshot().header.training.lives_by_top_rank) > 100
    assert with_them.progress.games == 50


def test_a_block_is_told_as_the_plain_rule_tells_it():
    chance, fits = random.Random(0), kernel(lambda board: formations.fits_a_block(board))
    boards = [[chance.choice([0, 1, 8, 8, 8, 8, 9, 14]) for _ in range(16)] for _ in range(3000)]
    expected = [plain.fits_a_block(Board(4, 4, tuple(ranks)).rows) for ranks in boards]
    assert [fits(bitboard.encode(bytes(ranks))) for ranks in boards] == expected
    assert sum(expected) > 100


def test_late_starts_are_played_by_the_tables_and_are_not_games():
    def lives(**method):
        progress = trained(20, method=Method(survival=1000, restarts=False, **method)).progress
        assert progress.games == 20
        return progress.moves

    assert lives() < lives(late_starts=20) < lives(late_starts=20, tables=True)


def test_one_job_repeats_however_the_run_is_cut():
    cut = Trainer(new_learner(Header(SMALL, Rules(), Training(seed=1))), 1, 300)
    while not cut.is_finished:
        cut.run(1e-9)
    assert np.array_equal(cut.learner.weights, trained(300).learner.weights)
    assert not np.array_equal(cut.learner.weights, trained(300, seed=2).learner.weights)


def test_a_checkpoint_holds_everything(tmp_path):
    saved, path = trained(200, optimism=1000).snapshot(), tmp_path / "w"
    saved.save(path)
    loaded = load_learner(path, read_header(path))
    assert (loaded.header, loaded.curve) == (saved.header, saved.curve)
    assert np.array_equal(loaded.weights, saved.weights)
    assert np.array_equal(loaded.coherence, saved.coherence)


def test_a_new_stage_starts_from_the_one_before(tmp_path):
    saved, path = trained(100).snapshot(), tmp_path / "w"
    saved.save(path)
    loaded = load_learner(path, replace(saved.header, network=replace(SMALL, stages=(512,))))
    assert np.array_equal(loaded.weights, np.tile(saved.weights, 2))
    loaded.save(path)
    with pytest.raises(InputError, match="not taken away"):
        load_learner(path, saved.header)


def test_a_network_beyond_the_memory_is_refused():
    network = Network(("01234567",) * 32, tuple(range(64, 1024, 64)))
    with pytest.raises(InputError, match=r"needs [\d,.]+ GB of memory"):
        new_learner(Header(network, Rules(), Training(seed=0)))


def test_networks_as_people_type_them():
    assert tuples_from(" 4X6 ") == ("012345", "456789", "012456", "45689a")
    assert tuples_from("3210; 89AB cdef") == ("0123", "89ab", "cdef")
    assert stages_from("16384, 16384 + 8192") == (16384, 24576)


@pytest.mark.parametrize("text", ["", "9x9", "0012", "012345678", "0," * 33])
def test_bad_tuples(text):
    with pytest.raises(InputError):
        Network(tuples_from(text))
