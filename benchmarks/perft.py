"""Counts the sequences of moves, by which move generators are compared."""

from collections.abc import Sequence

import numpy as np

from tilewright.blocks.movegen import (
    DISTINCT,
    MOVEGEN,
    cells_at,
    cleared,
    find_locks,
    list_moves,
    move_parts,
    set_field,
    set_rules,
)
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules
from tilewright.native.jit import Array, kernel, subroutine
from tilewright.native.simd import SIXTEEN, Lanes, load16, popcount, repeat16, total


@subroutine
def _sequences(gens: Array, columns: Lanes, queue: Array, ply: int) -> int:
    gen = gens[ply]
    set_field(gen, columns)
    if ply + 1 == len(queue):
        find_locks(gen, queue[ply])
        locks = repeat16(0)
        for rotation in range(DISTINCT[queue[ply]]):
            locks += popcount(load16(gen.locks, SIXTEEN * rotation))
        return int(total(locks))
    count = 0
    for move in gen.moves[: list_moves(gen, queue[ply], False, 0)]:
        piece, rotation, column, row, _ = move_parts(move)
        after = cleared(gen, columns | cells_at(piece, rotation, column, row))[0]
        count += _sequences(gens, after, queue, ply + 1)
    return count


@kernel
def _perft(gens: Array, queue: Array) -> int:
    return _sequences(gens, load16(gens[0].walls, 0), queue, 0)


def perft(rules: Rules, queue: Sequence[Piece]) -> int:
    """Counts the ways for these pieces to lock on an empty field, with no hold and no spins."""
    gens = np.zeros(len(queue), MOVEGEN)
    for gen in gens:
        set_rules(gen, rules)
    gens["has_spins"] = False
    return _perft(gens, np.array(queue, np.int64))
