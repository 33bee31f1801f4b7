"""A batch of games as Gymnasium's two kinds of environment."""

import numbers
import operator
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.core.generator import MAX_SEED
from tilewright.envs.batch import ILLEGAL, TERMINATED, TRUNCATED, Batch, Outputs
from tilewright.native.jit import Array

_RENDER_MODES = ["ansi", "rgb_array"]
_METADATA = {"render_modes": _RENDER_MODES, "render_fps": 8}
_RUNS_ON = -1
_USUAL_ILLEGAL_MOVES = 100
_SYNC_ADVICE = 'give make_vec vectorization_mode="sync" and vector_kwargs={"autoreset_mode": ...}'


def _checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in _RENDER_MODES:
        raise InputError(f"render_mode must be {one_of(_RENDER_MODES)}, not {quoted(mode)}")
    return mode


def _require_next_step(mode: AutoresetMode | str) -> None:
    if mode not in (AutoresetMode.NEXT_STEP, AutoresetMode.NEXT_STEP.value):
        raise InputError(
            f"autoreset_mode must be NEXT_STEP, not {quoted(mode)}; for another, {_SYNC_ADVICE}"
        )


def _game_seed(seed: int | None, has_begun: bool, chance: np.random.Generator) -> int:
    if seed is None:
        return _RUNS_ON if has_begun else int(chance.integers(MAX_SEED + 1))
    # Gymnasium's seeds have any size, and a game's has 32 bits.
    return seed if 0 <= seed <= MAX_SEED else int(np.random.SeedSequence(seed).generate_state(1)[0])


def _legal_actions(batch: Batch) -> Array:
    if batch.masks is None:
        raise ResetNeeded("call reset before action_masks")
    return batch.masks.astype(bool)


def _frame(batch: Batch, which: int, mode: str) -> Any:
    return batch.text(which) if mode == "ansi" else batch.picture(which)


class BatchEnv(gymnasium.Env[Any, Any]):
    metadata: dict[str, Any] = _METADATA
    batch_kind: Callable[..., Batch]

    def __init__(
        self,
        *,
        render_mode: str | None = None,
        max_illegal_moves: int = _USUAL_ILLEGAL_MOVES,
        **game: Any,
    ) -> None:
        if "autoreset_mode" in game:
            raise InputError(f"a single environment has no autoreset_mode: {_SYNC_ADVICE}")
        self.render_mode = _checked_mode(render_mode)
        self._batch = batch = self.batch_kind(1, **game)
        batch.set_limits(max_illegal_moves, None)
        self.observation_space = batch.observation_space
        self.action_space = gymnasium.spaces.Discrete(batch.actions)
        self._action = np.zeros(1, np.int64)
        self._has_begun = False
        self._ending: Outputs | None = None

    def _info(self, outputs: Outputs, is_illegal: bool) -> dict[str, Any]:
        info = {"action_mask": outputs.masks[0], "illegal_move": is_illegal}
        return info | {self._batch.score_name: outputs.scores.item()}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        outputs = self._batch.reset([_game_seed(seed, self._has_begun, self.np_random)])
        self._has_begun, self._ending = True, None
        return self._batch.observation(outputs.cells), self._info(outputs, False)

    def _require_begun(self, call: str) -> None:
        if not self._has_begun:
            raise ResetNeeded(f"call reset before {call}")

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._require_begun("step")
        if self._ending is not None:
            outputs = Outputs(*(each.copy() for each in self._ending))
            outputs.rewards[0] = 0
        else:
            try:
                self._action[0] = operator.index(action)
            except (TypeError, OverflowError):
                raise InputError(f"an action is a whole number, not {quoted(action)}") from None
            outputs = self._batch.step(self._action)
        (terminated,), (truncated,), (is_illegal,) = outputs.flags.tolist()
        if terminated or truncated:
            self._ending = Outputs(*(each.copy() for each in outputs))
        observation, info = self._batch.observation(outputs.cells), self._info(outputs, is_illegal)
        return observation, outputs.rewards.item(), terminated, truncated, info

    def action_masks(self) -> Array:
        """Tells which actions are legal now, as sb3-contrib's `MaskablePPO` asks for it."""
        return _legal_actions(self._batch).reshape(-1)

    def render(self) -> Any:
        return self.render_mode and _frame(self._batch, 0, self.render_mode)


class BatchVectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    metadata: dict[str, Any] = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    batch_kind: Callable[..., Batch]

    def __init__(
        self,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        max_illegal_moves: int = _USUAL_ILLEGAL_MOVES,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **game: Any,
    ) -> None:
        _require_next_step(autoreset_mode)
        self.render_mode = _checked_mode(render_mode)
        self._batch = batch = self.batch_kind(num_envs, **game)
        batch.set_limits(max_illegal_moves, max_episode_steps)
        self.num_envs = batch.count
        self.single_observation_space = batch.observation_space
        self.single_action_space = gymnasium.spaces.Discrete(batch.actions)
        self.observation_space = batch_space(self.single_observation_space, batch.count)
        self.action_space = batch_space(self.single_action_space, batch.count)
        self._has_begun = False

    def _info(self, outputs: Outputs) -> dict[str, Any]:
        info = {"action_mask": outputs.masks, "illegal_move": outputs.flags[ILLEGAL]}
        info[self._batch.score_name] = outputs.scores
        # Gymnasium's way to say that every game has each of them.
        present = np.ones((len(info), self.num_envs), bool)
        return info | {f"_{name}": row for name, row in zip(info, present, strict=True)}

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise InputError("reset_mask is for autoreset_mode DISABLED, and games here reset")
        seed = int(seed) if isinstance(seed, numbers.Integral) else seed
        if seed is None or isinstance(seed, int):
            super().reset(seed=seed)
            seed = [None if seed is None else seed + which for which in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise InputError(f"give one seed or {self.num_envs}, not {len(seed)}")
        outputs = self._batch.reset([_game_seed(s, self._has_begun, self.np_random) for s in seed])
        self._has_begun = True
        return self._batch.observations(outputs.cells), self._info(outputs)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        if not self._has_begun:
            raise ResetNeeded("call reset before step")
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"actions must be {self.num_envs} whole numbers, "
                f"not {actions.dtype} in the shape {actions.shape}"
            )
        outputs = self._batch.step(np.require(actions, np.int64, ("C", "W")))
        observations, flags = self._batch.observations(outputs.cells), outputs.flags
        return (
            observations,
            outputs.rewards,
            flags[TERMINATED],
            flags[TRUNCATED],
            self._info(outputs),
        )

    def action_masks(self) -> Array:
        """Tells which actions are legal now, with a row for each game."""
        return _legal_actions(self._batch)

    def render(self) -> Any:
        mode = self.render_mode
        return mode and tuple(_frame(self._batch, which, mode) for which in range(self.num_envs))
