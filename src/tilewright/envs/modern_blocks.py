"""`tilewright/ModernBlocks-v0`: the game with hold, previews, spins, attack and garbage."""

from typing import Any

import gymnasium
import numpy as np

from tilewright.blocks.bot import WIDTH
from tilewright.blocks.bot.features import NO_PIECE, PIECES
from tilewright.blocks.bot.rewards import LONGEST_CHAIN
from tilewright.blocks.bot.workspace import workspace_under
from tilewright.blocks.field import Field, Placement
from tilewright.blocks.modes import Mode, describe, mode_of
from tilewright.blocks.movegen import placement_for
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import MAX_COMBO, Dealing, Rules, is_guideline
from tilewright.blocks.state import State
from tilewright.core.errors import InputError, one_of, quoted, require_number
from tilewright.envs import modern_step
from tilewright.envs.adapters import BatchEnv, BatchVectorEnv
from tilewright.envs.batch import Batch, Outputs
from tilewright.envs.blocks import rows_of
from tilewright.native.jit import Array

_ROWS_SHOWN = 24
_MOST_GARBAGE = 3
_COUNTS = {"combo": MAX_COMBO, "chain": LONGEST_CHAIN, "garbage": modern_step.MOST_WAITING}


def _settings(rules: Rules, garbage: float, reward: str) -> Array:
    if reward not in modern_step.REWARDS:
        raise InputError(f"reward must be {one_of(modern_step.REWARDS)}, not {quoted(reward)}")
    mean_attack = (1 + modern_step.LARGEST_ATTACK) / 2
    chance = require_number("garbage", garbage, 0, _MOST_GARBAGE) / mean_attack
    own = {
        "has_bag": rules.dealing is Dealing.BAG,
        "attack_chance": round(chance * modern_step.CHANCES),
        "reward": modern_step.REWARDS.index(reward),
    }
    names = modern_step.SETTINGS.names or ()
    values = tuple(own[name] if name in own else getattr(rules, name) for name in names)
    return np.array([values], modern_step.SETTINGS)


class _Batch(Batch):
    def __init__(
        self, count: int, rules: Rules | str = "versus", garbage: float = 0, reward: str = "attack"
    ) -> None:
        self._rules = rules = rules if isinstance(rules, Rules) else Rules.named(rules)
        if not is_guideline(rules) or mode_of(rules) is not Mode.MARATHON:
            raise InputError(
                f"rules must be such as versus or tetrio, on 10x20, not {describe(rules)}"
            )
        super().__init__(modern_step.GAME, count, (_ROWS_SHOWN, WIDTH), modern_step.ACTIONS)
        self._work, self._settings = workspace_under(rules), _settings(rules, garbage, reward)
        self.score_name, spaces = reward, gymnasium.spaces
        self.observation_space = spaces.Dict(
            {
                "field": spaces.Box(0, 1, self._shape, np.uint8),
                "queue": spaces.MultiDiscrete([PIECES] * (rules.previews + 1)),
                "held": spaces.Discrete(PIECES + 1),
                **{name: spaces.Box(0, most, (1,), np.int32) for name, most in _COUNTS.items()},
            }
        )

    def _advance(self, actions: Array, outputs: Outputs) -> bool:
        settings, games = self._settings[0], self._games
        return modern_step.step(self._work, settings, games, self._limits, actions, *outputs)

    def observations(self, cells: Array) -> dict[str, Any]:
        games, nodes = self._games, self._games["node"]
        return {
            "field": cells,
            "queue": games["queue"][:, : self._rules.previews + 1].copy(),
            "held": games["held"].copy(),
            **{name: np.minimum(nodes[name], most)[:, None] for name, most in _COUNTS.items()},
        }

    def observation(self, cells: Array) -> dict[str, Any]:
        return {name: values[0] for name, values in self.observations(cells).items()}

    def state(self, which: int) -> State:
        game, rules = self._games[which], self._rules
        node, height = game["node"], rules.height + rules.hidden_rows
        in_bag = tuple(piece for piece in Piece if game["bag"] >> piece & 1)
        return State(
            rules,
            Field(height, tuple(node["columns"][:WIDTH])),
            tuple(map(Piece, game["queue"][: rules.previews + 1])),
            None if game["held"] == NO_PIECE else Piece(game["held"]),
            bag=in_bag if rules.dealing is Dealing.BAG else None,
            combo=int(node["combo"]),
            back_to_back=bool(node["chain"]),
            chain=max(int(node["chain"]) - 1, 0),
            garbage_rows=int(node["undug"]),
        ).attacked(int(node["garbage"]))

    def placements(self, which: int) -> dict[int, Placement]:
        actions = np.flatnonzero(self._games["places"][which])
        holds = np.unravel_index(actions, modern_step.ACTION_SHAPE)[1]
        return {
            action: placement_for(modern_step.move_of(self._games, which, action), bool(uses_hold))
            for action, uses_hold in zip(actions.tolist(), holds, strict=True)
        }

    def text(self, which: int) -> str:
        state = self.state(which)
        held = "nothing" if state.held is None else state.held.name
        return "\n".join(
            [
                *reversed(rows_of(state.field.columns, _ROWS_SHOWN)),
                f"Queue {''.join(piece.name for piece in state.queue)}, holding {held}, "
                f"garbage {state.garbage}, {self.score_name} {self._games['score'][which]:,}\n",
            ]
        )

    def picture(self, which: int) -> Array:
        from tilewright.render.frames import field_frame

        state = self.state(which)
        return field_frame(rows_of(state.field.columns, _ROWS_SHOWN), state.queue[0])


class Env(BatchEnv):
    batch_kind = _Batch
    _batch: _Batch

    def state(self) -> State:
        """Gives the position, for our players and for looking ahead."""
        self._require_begun("state")
        return self._batch.state(0)

    def placements(self) -> dict[int, Placement]:
        """Gives the placement that each legal action stands for."""
        self._require_begun("placements")
        return self._batch.placements(0)


class VectorEnv(BatchVectorEnv):
    batch_kind = _Batch
