import copy
import random
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import tilewright.envs  # noqa: F401
from tilewright import InputError, Limit
from tilewright.blocks import Game, Rules, Spin, make_player
from tilewright.blocks.position import position_of
from tilewright.blocks.stack import GARBAGE_SEED_MASK
from tilewright.core.generator import Generator

NAME = "tilewright/ModernBlocks-v0"
pytestmark = pytest.mark.filterwarnings("error")


def best_spins(placements):
    ordered = sorted(placements, key=lambda each: [*Spin].index(each.spin))
    return set({each._replace(spin=None): each for each in ordered}.values())


@pytest.mark.parametrize("settings", [{}, {"rules": "tetrio", "garbage": 1}])
def test_gymnasiums_checker_passes(settings):
    check_env(gymnasium.make(NAME, **settings).unwrapped)


@pytest.mark.parametrize(
    "rules",
    [
        *map(Rules.named, ("versus", "tetrio", "tetrio-s1")),
        Rules(previews=1, dealing="uniform", most_rising=2),
        Rules.named("tetrio", most_rising=2, messiness=20),
    ],
)
def test_it_is_the_plain_game_of_the_same_seed(rules):
    env = gymnasium.make(NAME, rules=rules, garbage=0.6).unwrapped
    bot, chance, attack, risen, ends = make_player("bot"), random.Random(1), 0, 0, 0
    for seed in range(4):
        observation, _ = env.reset(seed=seed)
        game, digger = Game(rules, seed), Generator(seed ^ GARBAGE_SEED_MASK)
        state, dealer = game.state, game._dealer
        for piece in range(200):
            placements = env.placements()
            assert set(placements.values()) == best_spins(state.placements())
            assert np.flatnonzero(env.action_masks()).tolist() == [*placements]
            assert observation["queue"].tolist() == [*state.queue]
            assert observation["held"] == (7 if state.held is None else state.held)
            assert observation["field"][::-1].T.tolist() == [
                [column >> y & 1 for y in range(24)] for column in state.field.columns
            ]
            assert position_of(env.state(), ()) == position_of(state, ())
            position = position_of(state, placements.values())
            values = bot.analyse(position, rules, Limit(nodes=300))
            action = max(placements, key=lambda each: values[placements[each]])
            action = chance.choice([*placements]) if piece > 150 else action
            observation, reward, terminated, _, _ = env.step(action)
            state = state.advance(placements[action], digger).dealt(dealer)
            assert reward == state.last_clear.attack
            attack, risen = attack + reward, risen + len(state.last_clear.holes)
            state = state.attacked(observation["garbage"].item() - state.garbage)
            assert terminated == (not replace(state, has_held=True).placements())
            if terminated:
                ends += 1
                break
    assert min(attack, risen) > 25
    assert ends > 0


def test_an_action_names_its_depth_hold_rotation_and_column():
    env, chance, tucks = gymnasium.make(NAME).unwrapped, random.Random(2), 0
    env.reset(seed=2)
    while placements := env.placements():
        for action, each in placements.items():
            depth, *named = np.unravel_index(action, (12, 2, 4, 10))
            assert named == [each.uses_hold, each.rotation, each.column]
            assert not depth or placements[action - 80].row > each.row
            tucks += depth
        env.step(chance.choice([*placements]))
    assert tucks


@pytest.mark.parametrize(("reward", "total"), [("lines", 0), ("pieces", 3)])
def test_an_illegal_action_changes_and_earns_nothing(reward, total):
    env = gymnasium.make(NAME, reward=reward)
    env.reset(seed=0)
    for _ in range(3):
        before, *_ = env.step(0)
    after, earned, _, _, info = env.step(959)
    assert data_equivalence(before, after)
    assert (earned, info["illegal_move"], info[reward]) == (0, True, total)


def test_a_vector_equals_single_games_and_so_does_its_copy():
    settings = {"rules": "tetrio", "garbage": 1, "reward": "lines"}
    ours, plain = (gymnasium.make_vec(NAME, 3, mode, **settings) for mode in (None, "sync"))
    seen, chance = ours.reset(seed=5), np.random.default_rng(0)
    assert data_equivalence(seen[0], plain.reset(seed=5)[0])
    twin = copy.deepcopy(ours)
    for _ in range(100):
        actions = (ours.action_masks() * (1 + chance.random((3, 960)))).argmax(axis=1)
        seen = ours.step(actions)[:4]
        assert data_equivalence(seen, plain.step(actions)[:4])
        assert data_equivalence(seen, twin.step(actions)[:4])


def test_garbage_is_the_rows_that_come_for_each_piece():
    envs = gymnasium.make_vec(NAME, 4000, garbage=0.5)
    envs.reset(seed=0)
    assert envs.step(np.zeros(4000, int))[0]["garbage"].mean() == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"rules": "lab"}, "versus or tetrio"), ({"garbage": 9}, "garbage"), ({"reward": 1}, "lines")],
)
def test_wrong_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make(NAME, **settings)


def test_there_is_no_state_before_a_reset():
    with pytest.raises(ResetNeeded):
        gymnasium.make(NAME).unwrapped.state()
