"""Games that step together in compiled code. A single environment is a batch of one."""

import abc
import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from tilewright.core import compiled_generator as generator
from tilewright.core.errors import InputError, quoted, require_int
from tilewright.native.jit import Array, Record, inline

MOST_GAMES = 1 << 24
_ENDLESS = 2**62

COMMON_FIELDS = [
    ("generator", "i8", 4),
    # What it starts from at its next reset. Below 0, the generator runs on.
    ("seed", "i8"),
    ("must_reset", "i8"),
    ("steps", "i8"),
    ("illegal_moves", "i8"),
    ("score", "i8"),
]
# The rows of `Outputs.flags`.
TERMINATED, TRUNCATED, ILLEGAL = range(3)


class Outputs(NamedTuple):
    """What a step gives. The arrays are new each time, so that a caller may keep them."""

    cells: Array
    masks: Array
    rewards: Array
    flags: Array
    scores: Array


@inline
def begin_episode(game: Record) -> None:
    if game.seed >= 0:
        generator.start(game.generator, game.seed)
    game.seed = -1
    game.must_reset = game.steps = game.illegal_moves = game.score = 0


@inline
def finish_step(
    game: Record, limits: Array, flags: Array, which: int, is_over: bool, is_illegal: bool
) -> None:
    game.illegal_moves = game.illegal_moves + 1 if is_illegal else 0
    is_cut = game.illegal_moves >= limits[0] or game.steps >= limits[1]
    flags[TERMINATED, which], flags[TRUNCATED, which] = is_over, is_cut
    flags[ILLEGAL, which] = is_illegal
    game.must_reset = is_over or is_cut


@inline
def are_actions(actions: Array, count: int) -> bool:
    is_valid = True
    for which in range(len(actions)):
        is_valid &= (actions[which] >= 0) & (actions[which] < count)
    return is_valid


def size_of(size: object) -> dict[str, Any]:
    """Gives the fields of the rules that a `size` argument sets."""
    sides = size.lower().split("x") if isinstance(size, str) else size
    sides = [sides] if isinstance(sides, numbers.Integral) else sides
    if not isinstance(sides, Sequence) or len(sides) not in (1, 2):
        raise InputError(f"size must be like (4, 4), 4 or '4x4', not {quoted(size)}")
    sides = [int(s) if isinstance(s, str) and s.strip().isdecimal() else s for s in sides]
    return {"width": sides[0], "height": sides[-1]}


class Batch(abc.ABC):
    """Games that step together. One that has ended restarts at its next step, on any action."""

    score_name: str
    observation_space: gymnasium.Space[Any]

    def __init__(
        self, kind: np.dtype[np.void], count: int, shape: tuple[int, int], actions: int
    ) -> None:
        self.count, self.actions = require_int("num_envs", count, 1, MOST_GAMES), actions
        self._shape = shape
        self._games = np.zeros(count, kind)
        self._limits = np.full(2, _ENDLESS)
        self.masks: Array | None = None
        """The legal actions after the last step, in a copy that no caller can have changed."""

    def set_limits(self, illegal_moves: int, steps: int | None) -> None:
        self._limits[0] = require_int("max_illegal_moves", illegal_moves, 1, _ENDLESS)
        if steps is not None and steps != -1:
            self._limits[1] = require_int("max_episode_steps", steps, 1, _ENDLESS)

    def reset(self, seeds: Sequence[int]) -> Outputs:
        self._games["seed"], self._games["must_reset"] = seeds, 1
        return self.step(np.zeros(self.count, np.int64))

    def step(self, actions: Array) -> Outputs:
        count = self.count
        outputs = Outputs(
            np.empty((count, *self._shape), np.uint8),
            np.empty((count, self.actions), np.int8),
            np.empty(count),
            np.empty((3, count), bool),
            np.empty(count, np.int64),
        )
        if not self._advance(actions, outputs):
            raise InputError(f"an action must be from 0 to {self.actions - 1}")
        self.masks = outputs.masks.copy()
        return outputs

    @abc.abstractmethod
    def _advance(self, actions: Array, outputs: Outputs) -> bool:
        """Steps every game. If an action is out of range, it changes nothing and returns False."""

    @abc.abstractmethod
    def observations(self, cells: Array) -> Any: ...

    @abc.abstractmethod
    def observation(self, cells: Array) -> Any:
        """Gives the observation of the first game alone."""

    @abc.abstractmethod
    def text(self, which: int) -> str: ...

    @abc.abstractmethod
    def picture(self, which: int) -> Array: ...
