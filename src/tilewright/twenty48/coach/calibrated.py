"""Estimates chances on classic 4x4, from searches with `hybrid`'s network.

That network's value mixes the risk of the next few moves with that of the next thousand, and with
its liking for a block. A small model, fitted to `hybrid`'s own games from all sorts of boards,
takes them apart. It answers for this stretch and the next; later ones count at their usual risk.
"""

import functools
import math
from pathlib import Path

import numpy as np

from tilewright.core.files import JsonFormat
from tilewright.native.jit import Array
from tilewright.twenty48.board import Board, chance_to_move_again
from tilewright.twenty48.coach.chances import Chance
from tilewright.twenty48.coach.forecast import MOST_POINTS, further_score
from tilewright.twenty48.network.method import SURE_SURVIVAL
from tilewright.twenty48.players.hybrid import Hybrid
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.search.ranks import squeezed
from tilewright.twenty48.stretches import HYBRID_RISKS, STRETCH, chance_from
from tilewright.twenty48.training.formations import lies_in_a_block

MODEL_PATH = Path(__file__).with_name("model.json")
FORMAT = JsonFormat("tilewright-2048-chance-model", version=1, most_bytes=1 << 20)
Layers = list[tuple[Array, Array]]

_RULES = Rules()
_DEPTH = 5
_SHORT_DEPTH = 4
# A board that is worth this much is out of immediate danger.
_OUT_OF_DANGER = 0.25 * SURE_SURVIVAL
_LOWEST_LARGE = 7
_STRETCHES_SEEN = 2
_FURTHEST = 4096
# Twice the root mean square errors that benchmarks/chances.py measures, over sqrt(p (1 - p)).
_UNCERTAINTY = 0.35
_GAP_UNCERTAINTY = 0.075
# Likewise over p (1 - p). It is the larger on a board that could go either way.
_OPEN_UNCERTAINTY = 2.0
_SMALL_SPREAD = 8
_LEAST_RISK = 1e-5


def _log_odds(chance: Array) -> Array:
    chance = np.clip(chance, 1e-3, 1 - 1e-3)
    return np.log(chance / (1 - chance))


def board_features(player: Hybrid, board: Board) -> tuple[list[Move], Array]:
    """The legal moves, and a row for each. No table has a part in them."""
    position = player.position(board, _RULES)
    moves, at_sight = position.moves, position.values[position.moves] / SURE_SURVIVAL
    safe = player.capped_values(position, _SHORT_DEPTH, _OUT_OF_DANGER)
    searched = player.searched_values(position, _DEPTH) / SURE_SURVIVAL
    rows = []
    for move in moves:
        after = board.slide(move, _RULES)[0]
        cells, word = after.exponents, bitboard.encode(squeezed(after, bitboard.TOP_RANK))
        large = sum(exponent >= _LOWEST_LARGE for exponent in cells)
        rows.append((lies_in_a_block(word), large / 4, cells.count(0) / 4, len(set(cells)) / 4))
    values = at_sight, searched, safe, _log_odds(searched) / 3, _log_odds(safe) / 3
    return moves, np.column_stack([*values, np.full(len(moves), searched.max()), rows])


def goal_features(tile_sum: int, goal: int) -> tuple[list[float], float]:
    """Also the chance of the stretches that the model does not answer for."""
    stretch, last = tile_sum // STRETCH, goal // STRETCH - 1
    to_go = max(min(goal - tile_sum, _FURTHEST), -_FURTHEST)
    later = chance_from(stretch + _STRETCHES_SEEN, goal, HYBRID_RISKS)
    risks = [HYBRID_RISKS.of(stretch + n) * (stretch + n <= last) for n in range(_STRETCHES_SEEN)]
    features = [math.asinh(to_go / 16) / 3, tile_sum % STRETCH / STRETCH]
    features += [*(_log_odds(np.array(risks)) / 3), min(stretch.bit_count(), 8) / 4]
    return [*features, min(goal.bit_length(), 16) / 8], later


def near_chances(layers: Layers, features: Array) -> Array:
    """A perceptron, with tanh between its layers and the logistic function after the last."""
    for weights, biases in layers[:-1]:
        features = np.tanh(features @ weights + biases)
    weights, biases = layers[-1]
    return 1 / (1 + np.exp(-(features @ weights + biases)[:, 0]))


@functools.cache
def _shipped_layers() -> Layers:
    with FORMAT.open(MODEL_PATH) as document:
        return [(np.array(weights), np.array(biases)) for weights, biases in document["layers"]]


def _near_and_later(player: Hybrid, board: Board, goal: int) -> tuple[list[Move], Array, float]:
    (moves, rows), (more, later) = (
        board_features(player, board),
        goal_features(board.tile_sum, goal),
    )
    near = near_chances(_shipped_layers(), np.column_stack([rows, [more] * len(moves)]))
    most = [chance_to_move_again(board.slide(move, _RULES)[0], _RULES) for move in moves]
    return moves, np.minimum(np.clip(near, _LEAST_RISK, 1 - _LEAST_RISK), most), later


def further_scores(player: Hybrid, board: Board) -> dict[Move, float]:
    far_goal = 1 << (board.tile_sum + _FURTHEST).bit_length()
    moves, near, _ = _near_and_later(player, board, far_goal)
    scores = {}
    for move, chance in zip(moves, near.tolist(), strict=True):
        after, gain = board.slide(move, _RULES)
        scores[move] = min(gain, MOST_POINTS) + further_score(after, chance, _STRETCHES_SEEN)
    return scores


def calibrated_chances(player: Hybrid, board: Board, goal: int) -> dict[Move, Chance]:
    moves, near, later = _near_and_later(player, board, goal)
    # A risk or a chance that is small is known to within a factor.
    spread = np.minimum(np.sqrt(near * (1 - near)), _SMALL_SPREAD * np.minimum(near, 1 - near))
    near_errors = np.maximum(_UNCERTAINTY * spread, _OPEN_UNCERTAINTY * near * (1 - near))
    # The usual risks are measured to about a quarter of themselves.
    errors = np.hypot(near_errors * later, near * min(later, 1 - later) / 4)
    gap_errors = _GAP_UNCERTAINTY * later * np.hypot(spread, spread[near.argmax()])
    errors = np.maximum(errors, _LEAST_RISK)
    found = zip((near * later).tolist(), errors.tolist(), gap_errors.tolist(), strict=True)
    return {move: Chance(*each) for move, each in zip(moves, found, strict=True)}
