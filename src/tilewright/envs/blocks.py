"""`tilewright/Blocks-v0`: the research game. `blocks/research.py` is its plain twin."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np

from tilewright.blocks.field import MAX_WIDTH
from tilewright.blocks.modes import describe
from tilewright.blocks.pieces import BOX_SIDE, FIRST_ALIKE, ROTATIONS, SHAPES, Piece
from tilewright.blocks.rules import Rules, preset_of
from tilewright.core import compiled_generator as generator
from tilewright.core.errors import InputError
from tilewright.envs import batch
from tilewright.envs.adapters import BatchEnv, BatchVectorEnv
from tilewright.envs.batch import Batch, Outputs
from tilewright.native.intrinsics import lowest_bit, popcount
from tilewright.native.jit import Array, Record, inline, kernel

_PIECES = len(Piece)
_GAME = np.dtype(
    [
        *batch.COMMON_FIELDS,
        ("piece", "i8"),
        ("columns", "i8", MAX_WIDTH),
        ("heights", "i8", MAX_WIDTH),
    ]
)
# By piece and rotation. One that covers the same cells as an earlier one has no columns.
_WIDTHS = np.array(
    [
        [len(shape.columns) * (alike[turn] == turn) for turn, shape in enumerate(shapes)]
        for shapes, alike in zip(SHAPES, FIRST_ALIKE, strict=True)
    ]
)
_HEIGHTS = np.array([[shape.height for shape in shapes] for shapes in SHAPES])
_COLUMNS = np.array([[(*each.columns, 0, 0, 0)[:BOX_SIDE] for each in shapes] for shapes in SHAPES])
_NO_ROOM = -1


@inline
def _landing_row(game: Record, rotation: int, column: int, width: int, height: int) -> int:
    span, row = _WIDTHS[game.piece, rotation], 0
    if span == 0 or column + span > width:
        return _NO_ROOM
    for x in range(span):
        row = max(row, game.heights[column + x] - lowest_bit(_COLUMNS[game.piece, rotation, x]))
    return row if row + _HEIGHTS[game.piece, rotation] <= height else _NO_ROOM


@inline
def _lock(game: Record, rotation: int, column: int, row: int, width: int) -> int:
    """Locks the piece, and returns how many rows that clears."""
    for x in range(_WIDTHS[game.piece, rotation]):
        game.columns[column + x] |= _COLUMNS[game.piece, rotation, x] << row
    full = -1
    for x in range(width):
        full &= game.columns[x]
    lines = popcount(full)
    while full:
        below = (1 << lowest_bit(full)) - 1
        full = full >> 1 & ~below
        for x in range(width):
            game.columns[x] = game.columns[x] & below | game.columns[x] >> 1 & ~below
    return lines


@inline
def _observe(game: Record, cells: Array) -> None:
    height, width = cells.shape
    for x in range(width):
        game.heights[x] = 0
        for y in range(height):
            cells[height - 1 - y, x] = is_filled = game.columns[x] >> y & 1
            game.heights[x] = max(game.heights[x], (y + 1) * is_filled)


@kernel
def _step(
    games: Array,
    limits: Array,
    actions: Array,
    cells: Array,
    masks: Array,
    rewards: Array,
    flags: Array,
    scores: Array,
) -> bool:
    _, height, width = cells.shape
    if not batch.are_actions(actions, ROTATIONS * width):
        return False
    for which in range(len(games)):
        game, lines, is_illegal = games[which], 0, False
        if game.must_reset:
            batch.begin_episode(game)
            for x in range(width):
                game.columns[x] = 0
        else:
            game.steps += 1
            rotation, column = divmod(actions[which], width)
            row = _landing_row(game, rotation, column, width, height)
            is_illegal = row == _NO_ROOM
            lines = 0 if is_illegal else _lock(game, rotation, column, row, width)
        if not is_illegal:
            game.piece = generator.pick(game.generator, _PIECES)
        _observe(game, cells[which])
        has_move = False
        for rotation in range(ROTATIONS):
            for column in range(width):
                fits = _landing_row(game, rotation, column, width, height) != _NO_ROOM
                masks[which, rotation * width + column] = fits
                has_move |= fits
        game.score += lines
        rewards[which], scores[which] = lines, game.score
        batch.finish_step(game, limits, flags, which, not has_move, is_illegal)
    return True


def rows_of(columns: Sequence[int], height: int) -> list[str]:
    return ["".join(".#"[column >> y & 1] for column in columns) for y in range(height)]


class _Batch(Batch):
    score_name = "lines"

    def __init__(self, count: int, rules: Rules | str = "research", size: object = None) -> None:
        rules = rules if isinstance(rules, Rules) else Rules.named(rules)
        rules = rules if size is None else replace(rules, **batch.size_of(size))
        if preset_of(rules) != "research":
            raise InputError(
                f"actions are placements, so rules must be research, not {describe(rules)}"
            )
        super().__init__(_GAME, count, (rules.height, rules.width), ROTATIONS * rules.width)
        spaces = gymnasium.spaces
        field, piece = spaces.Box(0, 1, self._shape, np.uint8), spaces.Discrete(_PIECES)
        self.observation_space = spaces.Dict({"field": field, "piece": piece})

    def _advance(self, actions: Array, outputs: Outputs) -> bool:
        return _step(self._games, self._limits, actions, *outputs)

    def observations(self, cells: Array) -> dict[str, Any]:
        return {"field": cells, "piece": self._games["piece"].copy()}

    def observation(self, cells: Array) -> dict[str, Any]:
        return {"field": cells[0], "piece": self._games["piece"][0]}

    def _position(self, which: int) -> tuple[list[str], Piece]:
        """Gives the rows, bottom first, and the piece to place."""
        game, (height, width) = self._games[which], self._shape
        columns = game["columns"][:width].tolist()
        return rows_of(columns, height), Piece(game["piece"])

    def text(self, which: int) -> str:
        rows, piece = self._position(which)
        return "\n".join(
            [*reversed(rows), f"Piece {piece.name}, lines {self._games['score'][which]:,}\n"]
        )

    def picture(self, which: int) -> Array:
        from tilewright.render.frames import field_frame

        return field_frame(*self._position(which))


class Env(BatchEnv):
    batch_kind = _Batch


class VectorEnv(BatchVectorEnv):
    batch_kind = _Batch
