"""Where the lives of a chance network begin.

Whole games would spend nearly all their moves where nothing can go wrong. So most lives begin from
a pool of boards that earlier lives met, and the hard stretches are drawn most often. Half are
untidy: they begin with random moves, or with the large tiles out of order, and many from boards
that no good player would build.
"""

import numpy as np

from tilewright.native.intrinsics import (
    bit_length,
    lowest_bit,
    popcount,
    shift_right,
    without_lowest_bit,
)
from tilewright.native.jit import Record, inline, subroutine
from tilewright.twenty48.chance import moves
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.stretches import LARGE_RANK, MOST_LARGE, STRETCH, STRETCHES
from tilewright.twenty48.training.episodes import draw

# A stretch has so many pools, by the sum of its small tiles.
_PHASES = 16
_POOL = 512
_LOTS = 1 << 14
# By the board's height. A stretch's share of the lives is that of its number of large tiles.
_SHARES = {4: (0.02, 0.04, 0.06, 0.1, 0.22, 0.3, 0.22, 0.04), 3: (0.06, 0.16, 0.3, 0.36, 0.12)}
# Stretches from this one on are seldom reached, and those from twice that are left out.
_FIRST_RARE = {4: 64, 3: 16}
_RARE_SHARE = 0.3
# Games are lost around merges, so the first phase and the last two are drawn more often.
_MERGE_PHASES, _MERGE_SHARE = [0, -2, -1], 3
# The cells that dealt tiles take: a digit each, the last first. Tidy boards take one of the first
# two, which are blocks. The others fill an edge, as people do.
_PATHS = {
    4: (0x3654210, 0x3456210, 0x5673210, 0x6543210),
    3: (0x2159840, 0x2159840, 0x5673210, 0x6543210),
}
TIDY, SPOILED, SHUFFLED = range(3)
_SPOILED_SHARE, _SHUFFLED_SHARE = 0.42, 0.14
_MORE_SHUFFLING, _UPTURNED = 0.35, 0.12
# Of untidy lives, so many come from the pools of untidy ones, and the others from tidy boards.
_WILD = 0.4
# By how a life begins: so many are dealt afresh.
_DEALT = 0.25, 0.25, 0.5
_WANDERING = 0.35
_MORE_SPOILING, _MOST_SPOILING = 0.5, 100
_SMALL_TILES_DEALT = 4

START_FIELDS = [
    # By whether the life was untidy, and by stretch and phase.
    ("pool", "i8", (2, STRETCHES * _PHASES, _POOL)),
    ("pooled", "i8", (2, STRETCHES * _PHASES)),
    ("lots", "i8", _LOTS),
    ("paths", "i8", 4),
    ("draws", "i8"),
]


def fill_plan(worker: Record, rules: Rules) -> None:
    stretches, first_rare = np.arange(STRETCHES), _FIRST_RARE[rules.height]
    weights = np.select([stretches < first_rare, stretches < 2 * first_rare], [1, _RARE_SHARE])
    shares = np.zeros((STRETCHES, _PHASES))
    for count, share in enumerate(_SHARES[rules.height]):
        own = weights * (np.bitwise_count(stretches) == count)
        shares += (share * own / own.sum())[:, None]
    shares[:, _MERGE_PHASES] *= _MERGE_SHARE
    marks = (np.arange(_LOTS) + 0.5) / _LOTS * shares.sum()
    worker["lots"], worker["paths"] = np.searchsorted(shares.cumsum(), marks), _PATHS[rules.height]


@inline
def below(worker: Record, count: int) -> int:
    return shift_right(draw(worker), 32) * count >> 32


@inline
def happens(worker: Record, chance: float) -> bool:
    return shift_right(draw(worker), 32) < chance * 2.0**32


@inline
def small_sum(board: int) -> int:
    total = 0
    for cell in range(0, 64, 4):
        total += 1 << (board >> cell & 15) & STRETCH - 2
    return total


@inline
def pool_of(stretch: int, board: int) -> int:
    return _PHASES * stretch + min(small_sum(board) * _PHASES // STRETCH, _PHASES - 1)


@inline
def keep(worker: Record, is_untidy: int, pool: int, board: int) -> None:
    worker.pool[is_untidy, pool, worker.pooled[is_untidy, pool] % _POOL] = board
    worker.pooled[is_untidy, pool] += 1


@inline
def _wandering_cell(model: Record, worker: Record, board: int, cell: int) -> int:
    """Draws an empty cell, which nine times in ten is beside this one."""
    empty = moves.empty_cells(model, board)
    beside = bitboard.neighbours(1 << cell) & empty
    cells = beside if beside and happens(worker, 0.9) else empty
    return bitboard.nth_cell(cells, below(worker, popcount(cells)))


@subroutine
def _dealt(model: Record, worker: Record, pool: int, is_untidy: int) -> int:
    """Lays out a pool's larger tiles in order, along a usual path or a wandering one."""
    tiles, board, count = pool * (STRETCH // _PHASES), 0, 0
    wanders = is_untidy and happens(worker, _WANDERING)
    path = worker.paths[below(worker, 2) + 2 * is_untidy]
    cell = 4 * below(worker, 2) + 16 * happens(worker, 0.2)
    for rank in range(bitboard.TOP_RANK, 0, -1):
        if tiles >> rank & 1 and popcount(moves.empty_cells(model, board)) > 1:
            if not wanders and count < MOST_LARGE - (rank < LARGE_RANK):
                cell = 4 * (path >> 4 * count & 15)
            elif count:
                cell = _wandering_cell(model, worker, board, cell)
            board |= rank << cell
            count += 1
    for _ in range(min(_SMALL_TILES_DEALT, popcount(moves.empty_cells(model, board)) - 1)):
        cell = _wandering_cell(model, worker, board, cell)
        board |= 1 + below(worker, 3) << cell
    return board


@subroutine
def _spoiled(model: Record, worker: Record, board: int) -> int:
    """Makes a few random moves, or at times many, and stops short of a loss."""
    count = 1
    while count < _MOST_SPOILING and happens(worker, _MORE_SPOILING):
        count += 1 + count // 2
    for _ in range(count):
        position = moves.with_new_tile(model, board, draw(worker))
        afters, first = moves.afterstates(model, position), below(worker, 4)
        for turn in range(4):
            if afters[first + turn & 3] != position:
                board = afters[first + turn & 3]
                break
    return board


@subroutine
def _shuffled(worker: Record, board: int) -> int:
    """Reverses one run or more of the tiles from 256 up, taken in reading order.

    At times it swaps the first two rows instead, as a block that slid to the far edge has them.
    """
    if happens(worker, _UPTURNED):
        change = (board ^ board >> 16) & 0xFFFF
        return board ^ change ^ change << 16
    large = bitboard.cells_from(board, LARGE_RANK - 1)
    count = popcount(large)
    while count > 1:
        first = below(worker, count - 1)
        last = first + 1 + below(worker, min(count - 1 - first, 3))
        run = large & (2 << bitboard.nth_cell(large, last)) - (1 << bitboard.nth_cell(large, first))
        while without_lowest_bit(run):
            low, high = lowest_bit(run), bit_length(run) - 1
            change = (board >> low ^ board >> high) & 15
            board, run = board ^ change << low ^ change << high, run ^ 1 << low ^ 1 << high
        if not happens(worker, _MORE_SHUFFLING):
            break
    return board


@subroutine
def drawn_start(model: Record, worker: Record) -> tuple[int, int]:
    """Gives an afterstate to begin from, and whether it is `TIDY`, `SPOILED` or `SHUFFLED`."""
    pool, lot = worker.lots[below(worker, _LOTS)], below(worker, _LOTS) / _LOTS
    origin = SPOILED if lot < _SPOILED_SHARE else SHUFFLED
    origin = origin if lot < _SPOILED_SHARE + _SHUFFLED_SHARE else TIDY
    is_wild = int(origin != TIDY and happens(worker, _WILD))
    pooled = min(worker.pooled[is_wild, pool], _POOL)
    if not pooled or happens(worker, _DEALT[origin]):
        board = _dealt(model, worker, pool, is_wild)
    else:
        board = worker.pool[is_wild, pool, below(worker, pooled)]
    if origin == SPOILED:
        return _spoiled(model, worker, board), SPOILED
    return _shuffled(worker, board) if origin == SHUFFLED else board, origin
