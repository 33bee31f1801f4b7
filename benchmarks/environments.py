"""Steps a second of the Gymnasium environments, on one core, as `gymnasium.make` gives them.

Every action is a random legal move, resets are included, and the time of choosing is left out: the
actions are recorded in a first run, and the same seed then makes them legal again.
"""

import statistics
import time

import gymnasium
import numpy as np

import tilewright.envs  # noqa: F401

RUNS = 5


def play_alone(env, choose, steps):
    info = env.reset(seed=0)[1]
    for step in range(steps):
        _, _, terminated, truncated, info = env.step(choose(step, info))
        if terminated or truncated:
            info = env.reset()[1]


def play_together(env, choose, steps):
    info = env.reset(seed=0)[1]
    for step in range(steps):
        info = env.step(choose(step, info))[4]


def steps_a_second(name, count, steps, **settings):
    if count == 1:
        env, play = gymnasium.make(name, **settings), play_alone
    else:
        env, play = gymnasium.make_vec(name, count, **settings), play_together
    chance, actions, rates = np.random.default_rng(0), [], []

    def choose(_step, info):
        mask = info["action_mask"]
        actions.append((mask * (1 + chance.random(mask.shape))).argmax(axis=-1))
        return actions[-1]

    play(env, choose, steps)
    for _ in range(RUNS):
        start = time.perf_counter()
        play(env, lambda step, _info: actions[step], steps)
        rates.append(count * steps / (time.perf_counter() - start))
    return statistics.median(rates)


def main() -> None:
    for name, settings in (
        ("tilewright/2048-v0", {}),
        ("tilewright/2048-v0", {"size": 5}),
        ("tilewright/Blocks-v0", {}),
        ("tilewright/ModernBlocks-v0", {}),
        ("tilewright/ModernBlocks-v0", {"rules": "tetrio", "garbage": 0.3}),
    ):
        alone = steps_a_second(name, 1, 50_000, **settings)
        together = steps_a_second(name, 1024, 1000, **settings)
        print(f"{name} {settings or ''!s:12} alone {alone:9,.0f}   1,024 at once {together:11,.0f}")


if __name__ == "__main__":
    main()
