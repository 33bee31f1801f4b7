"""`tilewright/2048-v0`."""

from dataclasses import replace

import gymnasium
import numpy as np

from tilewright.envs import batch
from tilewright.envs.adapters import BatchEnv, BatchVectorEnv
from tilewright.envs.batch import Batch, Outputs
from tilewright.native.intrinsics import unsigned
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.render.text import board_text
from tilewright.twenty48.board import Board
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.search import bitboard, layout, tree, wideboard
from tilewright.twenty48.search.heuristic import Weights
from tilewright.twenty48.search.layout import Packed
from tilewright.twenty48.search.model import Evaluation, build_model

_GAME = np.dtype([*batch.COMMON_FIELDS, ("board", "i8", layout.MOST_WORDS)])
# A game would need some 2^39 moves to pass this.
_TOP_RANK = 40
_EMPTY_WIDE_BOARD = (0,) * layout.MOST_WORDS
_BAD_ACTION, _FITS, _NEEDS_WIDE = range(3)


@inline
def _restarted(empty: Packed, model: Record, game: Record, tiles: int) -> Packed:
    batch.begin_episode(game)
    board = empty
    for _ in range(tiles):
        board = tree.with_dealt_tile(board, layout.empty_cells(board, model), game.generator)[0]
    return board


@inline
def _observe(board: Packed, model: Record, cells: Array) -> int:
    """Writes the board's ranks to `cells`, and returns the highest."""
    top = 0
    for row in range(layout.height(board, model)):
        for column in range(layout.width(board, model)):
            rank = layout.rank_at(board, layout.cell_at(board, row, column))
            cells[unsigned(row), unsigned(column)] = rank
            top = max(top, rank)
    return top


@kernel
def _step(
    empty: Packed,
    models: Array,
    games: Array,
    limits: Array,
    start_tiles: int,
    goal_rank: int,
    actions: Array,
    cells: Array,
    masks: Array,
    rewards: Array,
    flags: Array,
    scores: Array,
) -> int:
    if not batch.are_actions(actions, 4):
        return _BAD_ACTION
    model, highest = models[0], 0
    for which in range(len(games)):
        game, gain, is_illegal = games[which], 0.0, False
        board = layout.load(empty, game.board, 0)
        if game.must_reset:
            board = _restarted(empty, model, game, start_tiles)
        else:
            game.steps += 1
            after = layout.successors(board, model)[unsigned(actions[which])]
            is_illegal = not tree.is_legal(after, board, model)
            if not is_illegal:
                gain = layout.evaluate(after, model) - layout.evaluate(board, model)
                spots = tree.spawn_cells(after, model)
                board = tree.with_dealt_tile(after, spots, game.generator)[0]
        layout.store(board, game.board, 0)
        top = _observe(board, model, cells[which])
        afters, has_move = layout.successors(board, model), False
        for move in range(4):
            is_open = tree.is_legal(afters[move], board, model) & (top < goal_rank)
            masks[which, move] = is_open
            has_move |= is_open
        game.score += int(gain)
        rewards[which], scores[which], highest = gain, game.score, max(highest, top)
        batch.finish_step(game, limits, flags, which, not has_move, is_illegal)
    return _NEEDS_WIDE if highest >= bitboard.TOP_RANK else _FITS


class _Batch(Batch):
    """Games of 2048. On 4x4 they are bitboards until one has a 32768, which may outgrow that."""

    score_name = "score"

    def __init__(self, count: int, rules: Rules | str = "classic", size: object = None) -> None:
        rules = rules if isinstance(rules, Rules) else Rules.named(rules)
        rules = rules if size is None else replace(rules, **batch.size_of(size))
        super().__init__(_GAME, count, (rules.height, rules.width), 4)
        self._rules = rules
        self._goal_rank = (rules.stop_at or 2 << _TOP_RANK).bit_length() - 1
        top = min(rules.width * rules.height + 1, _TOP_RANK)
        self.observation_space = gymnasium.spaces.Box(0, top, self._shape, np.uint8)
        self._use_layout(is_bitboard=self._shape == (4, 4))

    def _use_layout(self, *, is_bitboard: bool) -> None:
        exponents = tuple(range(1 + (bitboard.TOP_RANK if is_bitboard else _TOP_RANK)))
        endless = replace(self._rules, stop_at=None)
        model = build_model(endless, Evaluation.SCORE, Weights(), exponents, is_bitboard)
        # Numba takes 8 microseconds to tell the type of a record, and far less for its array.
        self._models = model.base
        self._is_bitboard, self._empty = is_bitboard, 0 if is_bitboard else _EMPTY_WIDE_BOARD

    def set_boards(self, cells: Array) -> None:
        self._use_layout(is_bitboard=self._shape == (4, 4) and cells.max() < bitboard.TOP_RANK)
        for game, ranks in zip(self._games, map(np.ndarray.tobytes, cells), strict=True):
            wide = wideboard.encode(ranks, self._rules.width)
            game["board"] = bitboard.encode(ranks) if self._is_bitboard else wide

    def _advance(self, actions: Array, outputs: Outputs) -> bool:
        rules = self._limits, self._rules.start_tiles, self._goal_rank
        status = _step(self._empty, self._models, self._games, *rules, actions, *outputs)
        if status == _BAD_ACTION:
            return False
        if self._shape == (4, 4) and self._is_bitboard != (status == _FITS):
            self.set_boards(outputs.cells)
        return True

    def observations(self, cells: Array) -> Array:
        return cells

    def observation(self, cells: Array) -> Array:
        return cells[0]

    def _board(self, which: int) -> Board:
        words, (height, width) = self._games["board"][which].tolist(), self._shape
        if self._is_bitboard:
            return Board(4, 4, tuple(words[0] >> cell & 15 for cell in range(0, 64, 4)))
        ranks = (word >> 8 * column & 255 for word in words[:height] for column in range(width))
        return Board(width, height, tuple(ranks))

    def text(self, which: int) -> str:
        return f"{board_text(self._board(which))}\nScore {self._games['score'][which]:,}\n"

    def picture(self, which: int) -> Array:
        from tilewright.render.frames import board_frame

        return board_frame(self._board(which))


class Env(BatchEnv):
    batch_kind = _Batch


class VectorEnv(BatchVectorEnv):
    batch_kind = _Batch
