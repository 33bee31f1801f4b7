import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import tilewright.envs  # noqa: F401
from tests import reference
from tests.boards import RULE_SETS
from tilewright import InputError, blocks
from tilewright.blocks.players import make_player
from tilewright.blocks.research import ResearchGame
from tilewright.twenty48 import Game, Move, Rules
from tilewright.twenty48.notation import read_boards

TWENTY48, BLOCKS = IDS = "tilewright/2048-v0", "tilewright/Blocks-v0"
pytestmark = pytest.mark.filterwarnings("error")


def faces(exponents):
    return ((1 << exponents.astype(int)) & ~1).tolist()


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize("settings", [{}, {"size": (5, 6)}])
def test_gymnasiums_checker_passes(name, settings):
    check_env(gymnasium.make(name, **settings).unwrapped)


@pytest.mark.parametrize("rules", [*RULE_SETS, Rules(stop_at=32)])
def test_2048_is_the_game_of_the_same_seed(rules):
    env, game, chance = gymnasium.make(TWENTY48, rules=rules), Game(rules, 0), random.Random(1)
    observation, info = env.reset(seed=0)
    for _ in range(400):
        legal = game.board.legal_moves(rules)
        assert faces(observation) == game.board.rows
        assert np.flatnonzero(info["action_mask"]).tolist() == legal
        move, score = Move(chance.randrange(4)), game.score
        observation, reward, terminated, truncated, info = env.step(move)
        if move in legal:
            game.play(move)
        assert (reward, info["score"]) == (game.score - score, game.score)
        assert (terminated, truncated) == (game.over, False)
        assert info["illegal_move"] == (move not in legal)
        if terminated:
            break


def test_tiles_past_32768_are_exact():
    env = gymnasium.make(TWENTY48)
    env.reset(seed=0)
    cells = np.array([[[14, 14, 15, 16], [0] * 4, [0] * 4, [0] * 4]], np.uint8)
    for top in (0, 16):
        cells[0, 0, 3] = top
        env.unwrapped._batch.set_boards(cells)
        rewards = [env.step(Move.LEFT)[1] for _ in range(2)]
        assert rewards[0] == 32768
        assert 65536 <= rewards[1] <= 65536 + 8
    observation, reward = env.step(Move.LEFT)[:2]
    assert (observation[0, 0], reward >= 131072) == (17, True)
    env.reset(seed=3)
    assert faces(env.reset(seed=3)[0]) == Game(seed=3).board.rows


def test_new_tiles_are_a_tenth_fours_and_fall_evenly():
    envs = gymnasium.make_vec(TWENTY48, 4000)
    before, info = envs.reset(seed=0)
    assert np.count_nonzero(before) == 2 * 4000
    opening = before[before > 0]
    values, places = [], []
    for _ in range(4):
        actions = info["action_mask"].argmax(axis=1)
        after, _, _, _, info = envs.step(actions)
        for old, action, new in zip(before[:1500], actions, after, strict=False):
            moved = np.array(reference.slide(faces(old), action, Rules())[0]).ravel()
            (cell,) = np.flatnonzero(moved != np.ravel(faces(new)))
            empty = np.flatnonzero(moved == 0).tolist()
            values.append(new.flat[cell])
            places.append((empty.index(cell) + random.Random(len(places)).random()) / len(empty))
        before = after
    for tiles in (opening, np.array(values)):
        assert set(tiles) == {1, 2}
        assert abs(np.mean(tiles == 2) - 0.1) < 4 * (0.09 / len(tiles)) ** 0.5
    counts = np.histogram(places, 10, (0, 1))[0]
    # Chi-squared with nine degrees of freedom passes 33.7 once in 10,000 times.
    assert ((counts - counts.mean()) ** 2 / counts.mean()).sum() < 33.7


def test_the_seven_pieces_come_evenly():
    counts = np.bincount(gymnasium.make_vec(BLOCKS, 7000).reset(seed=0)[0]["piece"])
    assert len(counts) == 7
    assert ((counts - 1000) ** 2 / 1000).sum() < 27.9


@pytest.mark.parametrize("size", [(10, 10), (4, 6), (6, 5), (16, 24)])
def test_blocks_is_the_research_game_of_the_same_seed(size):
    rules = blocks.Rules.named("research", width=size[0], height=size[1])
    env, game, player = gymnasium.make(BLOCKS, size=size), ResearchGame(rules, 0), make_player()
    observation, info = env.reset(seed=0)
    while not game.over and game.pieces < 300:
        legal = {p.rotation * size[0] + p.column: p for p in game.position.placements}
        assert np.flatnonzero(info["action_mask"]).tolist() == sorted(legal)
        assert observation["piece"] == game.position.piece
        best, lines = player.analyse(game.position, rules).best, game.lines
        game.place(best)
        observation, reward, terminated, _, info = env.step(best.rotation * size[0] + best.column)
        assert observation["field"].tolist() == [[c != "." for c in row] for row in game.rows[::-1]]
        assert (reward, info["lines"], terminated) == (game.lines - lines, game.lines, game.over)
    assert game.lines


@pytest.mark.parametrize("name", IDS)
def test_illegal_moves_change_nothing_and_end_by_truncation(name):
    env = gymnasium.make(name, max_illegal_moves=5)
    first, info = env.reset(seed=1)
    while info["action_mask"].all():
        first, _, _, _, info = env.step(0)
    for count in range(1, 6):
        observation, *outcome, info = env.step(info["action_mask"].argmin())
        assert data_equivalence(observation, first)
        assert (outcome, info["illegal_move"]) == ([0, False, count == 5], True)


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize("settings", [{"max_illegal_moves": 3}, {"max_episode_steps": 7}])
def test_the_native_vector_equals_gymnasiums_own(name, settings):
    native, plain = (
        gymnasium.make_vec(name, 5, mode, size=4, **settings)
        for mode in ("vector_entry_point", "sync")
    )
    assert type(gymnasium.make_vec(name, 2)) is type(native)
    assert native.observation_space == plain.observation_space
    assert data_equivalence(native.reset(seed=0), plain.reset(seed=0), exact=True)
    native.action_space.seed(0)
    endings = 0
    for _ in range(400):
        actions = native.action_space.sample()
        step = native.step(actions)
        assert data_equivalence(step, plain.step(actions), exact=True)
        endings += (step[2] | step[3]).sum()
    assert endings > 10
    assert data_equivalence(native.reset(), plain.reset(), exact=True)


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize("seed", [0, 2**70])
def test_a_seed_fixes_every_episode_also_in_a_copy(name, seed):
    def openings(env):
        return [env.reset()[0] for _ in range(20)]

    first, second, other = (gymnasium.make(name) for _ in range(3))
    for env, each in ((first, seed), (second, seed), (other, 1)):
        env.reset(seed=each)
    copies = copy.deepcopy(first), pickle.loads(pickle.dumps(first))
    expected = openings(first)
    assert all(data_equivalence(openings(env), expected) for env in (second, *copies))
    assert not data_equivalence(openings(other), expected)


@pytest.mark.parametrize("name", IDS)
def test_action_masks_say_which_actions_would_be_illegal(name):
    native, plain = (
        gymnasium.make_vec(name, 5, mode, size=4) for mode in ("vector_entry_point", "sync")
    )
    for env in (native, plain.envs[0].unwrapped):
        with pytest.raises(ResetNeeded):
            env.action_masks()
    native.reset(seed=0)
    plain.reset(seed=0)
    native.action_space.seed(0)
    endings = refusals = 0
    for _ in range(300):
        masks, actions = native.action_masks(), native.action_space.sample()
        assert masks.dtype == bool
        assert data_equivalence(masks, np.stack(plain.call("action_masks")), exact=True)
        _, _, terminated, _, info = native.step(actions)
        plain.step(actions)
        is_running = masks.any(axis=1)
        assert (info["illegal_move"] == is_running & ~masks[range(5), actions]).all()
        endings, refusals = endings + terminated.sum(), refusals + info["illegal_move"].sum()
        info["action_mask"][:] = 0
    assert min(endings, refusals) > 0


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize("mode", AutoresetMode)
def test_an_autoreset_mode_works_or_the_error_says_how(name, mode):
    for spelling in (mode, mode.value):
        if mode is AutoresetMode.NEXT_STEP:
            envs = gymnasium.make_vec(name, 2, autoreset_mode=spelling)
            assert envs.metadata["autoreset_mode"] is mode
        else:
            with pytest.raises(InputError, match="vector_kwargs"):
                gymnasium.make_vec(name, 2, autoreset_mode=spelling)
    with pytest.raises(InputError, match="vector_kwargs"):
        gymnasium.make_vec(name, 2, "sync", autoreset_mode=mode)
    envs = gymnasium.make_vec(name, 2, "sync", vector_kwargs={"autoreset_mode": mode})
    assert envs.metadata["autoreset_mode"] is mode
    assert gymnasium.make_vec(name, 2).metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP


def test_rendering():
    env = gymnasium.make(TWENTY48, render_mode="ansi", size="3x5")
    observation, _ = env.reset(seed=2)
    assert [board.rows for board in read_boards(env.render().splitlines())] == [faces(observation)]
    envs = gymnasium.make_vec(BLOCKS, 2, render_mode="rgb_array")
    envs.reset(seed=0)
    before = envs.render()
    envs.step(np.zeros(2, int))
    assert before[0].shape == (448, 352, 3)
    assert not np.array_equal(before[0], envs.render()[0])


@pytest.mark.parametrize("name", IDS)
def test_bad_input(name):
    env, envs = gymnasium.make(name).unwrapped, gymnasium.make_vec(name, 2)
    env.reset()
    envs.reset()
    for action in (-1, 40, 1.0, "up", 2**80):
        with pytest.raises(InputError, match="an action"):
            env.step(action)
    for actions in ([0], [0, 99], [0.0, 1.0]):
        with pytest.raises(InputError, match=r"actions? must be"):
            envs.step(actions)
    for settings in ({"size": 99}, {"size": "big"}, {"rules": "modern"}, {"max_illegal_moves": 0}):
        with pytest.raises(InputError):
            gymnasium.make(name, **settings)


def test_a_step_after_the_end_earns_nothing_and_changes_nothing():
    env = gymnasium.make(TWENTY48, rules=Rules(stop_at=8)).unwrapped
    _, info = env.reset(seed=0)
    terminated = False
    while not terminated:
        last, reward, terminated, _, info = env.step(info["action_mask"].argmax())
    assert reward >= 8
    observation, reward, terminated, _, later = env.step(0)
    assert (observation.tolist(), reward, terminated) == (last.tolist(), 0, True)
    assert later["score"] == info["score"]


def test_each_game_of_a_batch_is_shown_with_its_own_score():
    envs = gymnasium.make_vec(TWENTY48, 3, render_mode="ansi")
    envs.reset(seed=0)
    for step in range(30):
        scores = envs.step(np.full(3, step % 4))[-1]["score"].tolist()
    assert len(set(scores)) > 1
    assert [text.splitlines()[-1] for text in envs.render()] == [f"Score {n}" for n in scores]
