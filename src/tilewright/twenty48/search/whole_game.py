"""A network's game at depth 1, wholly in compiled code. `autoplay` is its plain twin."""

from typing import NamedTuple

import numpy as np

from tilewright.core import compiled_generator as generator
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.search import bitboard, layout, learned, tree

# Below this sum of tiles, no two of 32768 can meet.
LARGEST_SUM = 2**16 - 4
OUTGROWN = -1


class Ending(NamedTuple):
    score: int
    max_tile: int
    moves: int
    is_over: bool
    nodes: int
    total_depth: int
    """The sum of the depths of all its moves' searches."""


@inline
def _best_move(model: Record, seen: int) -> int:
    afters, best, chosen = layout.successors(seen, model), tree.ILLEGAL, -1
    for move in range(4):
        if tree.is_legal(afters[move], seen, model):
            value = layout.evaluate(afters[move], model) + learned.future_score(model, afters[move])
            best, chosen = (value, move) if value > best else (best, chosen)
    return chosen


@kernel
def _play(
    model: Record, known_rank: int, state: Array, seed: int, tiles: int, goal: int, most_moves: int
) -> tuple[int, int, int, bool]:
    generator.start(state, seed)
    board = score = moves = total = 0
    for _ in range(tiles):
        board, rank = tree.with_dealt_tile(board, bitboard.zero_cells(board), state)
        total += 1 << rank
    while total < LARGEST_SUM:
        present = bitboard.ranks_present(board)
        move = -1 if present >= goal else _best_move(model, learned.downgraded(board, known_rank))
        if move < 0 or moves == most_moves:
            return score, present, moves, move < 0
        after = layout.successors(board, model)[move]
        score += int(layout.evaluate(after, model) - layout.evaluate(board, model))
        board, rank = tree.with_dealt_tile(after, tree.spawn_cells(after, model), state)
        total += 1 << rank
        moves += 1
    return 0, 0, OUTGROWN, False


def play_at_depth_one(
    model: Record, known_rank: int, rules: Rules, seed: int, most_moves: int
) -> Ending | None:
    """Plays a whole game. It returns None if the game outgrows four bits a cell."""
    state, goal = np.empty(4, np.int64), min(rules.stop_at or 2**16, 2**16)
    score, present, moves, is_over = _play(
        model, known_rank, state, seed, rules.start_tiles, goal, most_moves
    )
    max_tile = 1 << present.bit_length() >> 1
    return None if moves == OUTGROWN else Ending(score, max_tile, moves, is_over, 0, moves)
