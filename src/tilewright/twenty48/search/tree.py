"""The game as a compiled search sees it: legal moves, new tiles, and what a leaf is worth."""

import numpy as np

from tilewright.core import compiled_generator as generator
from tilewright.core.meter import METER_FIELDS
from tilewright.native.intrinsics import (
    lowest_bit,
    popcount,
    scramble,
    shift_right,
    without_lowest_bit,
)
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.twenty48.rules import FOUR_ONE_IN
from tilewright.twenty48.search import layout, learned, spawns
from tilewright.twenty48.search.layout import Packed

ILLEGAL = float("-inf")
"""Stands for the value of a move that is not allowed."""

FOUR_CHANCE = 1 / FOUR_ONE_IN
TWO_CHANCE = 1 - FOUR_CHANCE

SEARCH = np.dtype(
    [
        *METER_FIELDS,
        # Every living position is worth more than `lost` and less than `won`.
        ("lost", "f8"),
        ("won", "f8"),
        # Values are reported as their distance from this.
        ("origin", "f8"),
        ("per_move", "f8", 4),
    ],
    align=True,
)
"""The state of one thread's search: a meter, and the scale of values for this root."""


@inline
def spawn_cells(board: Packed, model: Record) -> int:
    """Gives the cells where the next tile can appear."""
    empty = layout.empty_cells(board, model)
    return spawns.by_distance(board, model, empty) if model.distance_sign else empty


@inline
def may_idle(position: Packed, model: Record) -> bool:
    return model.idle_moves != 0 and layout.empty_cells(position, model) != 0


@inline
def is_won(board: Packed, model: Record) -> bool:
    return model.goal_rank != 0 and layout.holds(board, model.goal_rank)


@inline
def bounded(value: float, search: Record) -> float:
    """Holds an evaluation above a loss, and at most at a win."""
    bound: float = min(max(value, search.lost + 1), search.won)
    return bound


@inline
def leaf_value(board: Packed, model: Record, search: Record) -> float:
    return bounded(layout.evaluate(board, model), search)


@inline
def won_value(search: Record, moves_to_spare: int) -> float:
    """Values a win, the sooner the higher, so that a sure one is not put off for ever."""
    value: float = search.won + moves_to_spare * (search.won - search.lost) / 1024
    return value


@inline
def dead_value(position: Packed, model: Record, search: Record) -> float:
    """Values a position with no move. Under the plain score it keeps its points."""
    value: float = layout.evaluate(position, model) if model.plain_score else search.lost
    return value


@inline
def first_draw(root: Packed, seed: int) -> int:
    """Starts a player's own stream. It depends on the position, so a search needs no memory."""
    return scramble(scramble(layout.digest(root)) ^ seed)


@inline
def next_draw(draw: int) -> int:
    """Steps a stream of random words, in which each is made from the last."""
    return scramble(draw ^ 0x2545_F491_4F6C_DD1D)


@inline
def drawn_rank(draw: int) -> int:
    return 2 if (draw & 0xFFFF_FFFF) * FOUR_ONE_IN >> 32 == 0 else 1


@inline
def drawn_cell(draw: int, cells: int) -> int:
    for _ in range(shift_right(draw, 32) * popcount(cells) >> 32):
        cells = without_lowest_bit(cells)
    return lowest_bit(cells)


@inline
def with_tile_in(board: Packed, cells: int, draw: int) -> Packed:
    cell = layout.nth_cell(board, cells, shift_right(draw, 32) * popcount(cells) >> 32)
    return layout.place(board, cell, drawn_rank(draw))


@inline
def with_drawn_tile(board: Packed, model: Record, draw: int) -> Packed:
    return layout.place(board, drawn_cell(draw, spawn_cells(board, model)), drawn_rank(draw))


@inline
def with_dealt_tile(board: Packed, cells: int, state: Array) -> tuple[Packed, int]:
    """Adds the tile that a `Game` with this generator would draw, and also returns its rank."""
    cell = layout.nth_cell(board, cells, generator.pick(state, popcount(cells)))
    rank = 1 + (generator.pick(state, FOUR_ONE_IN) == 0)
    return layout.place(board, cell, rank), rank


@inline
def is_legal(after: Packed, position: Packed, model: Record) -> bool:
    return not layout.same(after, position) or may_idle(position, model)


@kernel
def begin_search(
    root: Packed, model: Record, search: Record, values: Array, top_rank: int, interval: int
) -> None:
    """Resets `search`, sets its scale, and values each move by its evaluation alone."""
    search.nodes = search.next_check = search.next_signal_check = search.stopped = 0
    search.check_interval = interval
    here = layout.evaluate(root, model)
    best = here if model.plain_score else ILLEGAL
    afters = layout.successors(root, model)
    for move in range(4):
        values[move] = ILLEGAL
        if is_legal(afters[move], root, model):
            values[move] = layout.evaluate(afters[move], model) + learned.future_score(
                model, afters[move]
            )
            if not model.plain_score:
                best = max(best, here if is_won(afters[move], model) else values[move])
    search.lost = best - model.stake[top_rank]
    search.won = model.ceiling + model.stake[top_rank]
    search.origin = here if model.plain_score else search.lost
    for move in range(4):
        if values[move] != ILLEGAL:
            values[move] = bounded(values[move], search)
