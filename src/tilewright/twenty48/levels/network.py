"""A level's network, which gives an afterstate's chance of every goal and its further score.

Each feature indexes a row of weights, with a lane for each of those figures. Their sums are
log-odds.
"""

import functools
import math

import numpy as np

from tilewright.native import simd
from tilewright.native.intrinsics import bit_length, prefetch
from tilewright.native.jit import Array, Record, inline
from tilewright.twenty48.chance.orientation import survey
from tilewright.twenty48.levels.ladder import GOALS
from tilewright.twenty48.network.features import CELLS, FEATURE_GROUP
from tilewright.twenty48.network.shape import RANKS
from tilewright.twenty48.network.weights_file import ROW

SCORE_LANE = len(GOALS)
"""This lane has the further score, as a share of the level's `score_scale`."""
SURVIVAL_LANE = SCORE_LANE + 1
"""This one has the chance of outliving a horizon, which ends at any move once in `HORIZON`."""
HORIZON = 400
LANES = SURVIVAL_LANE + 1
FEATURES = 32

# A stage is the boards with one highest tile. The first has the lower ones too.
_FIRST_TOP, _STAGES = GOALS[0].bit_length() - 2, len(GOALS)
# Tuples that see every rank, with weights for each stage.
_EXACT = "0123 4567 89ab cdef 048c 159d 26ae 37bf 0145 1256 2367 4589 569a 67ab 89cd 9ade abef"
# Wider ones, which the stages share. They tell apart only the largest ranks, or the smallest.
_LARGE = "012456 123567 012345 012367 014589"
_SMALL = "45689a 5679ab 89acde 9abdef 2367ab 4589cd 569ade 67abef 12569a"
_SYMBOLS = 8

NETWORK_FIELDS = [
    # By stage, cell and rank: what that adds to each feature's index.
    ("terms", "i4", (_STAGES, CELLS, RANKS, FEATURES)),
    ("starts", "i4", (_STAGES, FEATURES)),
    ("log_odds_a_unit", "f4"),
]


def _tuple_terms(cells: str, symbols: Array) -> Array:
    terms = np.zeros((CELLS, RANKS), int)
    for digit, cell in enumerate(cells):
        terms[int(cell, 16)] = symbols * (symbols.max() + 1) ** digit
    return terms


def _terms_in(stage: int) -> list[Array]:
    ranks = np.arange(RANKS).clip(max=(top := _FIRST_TOP + stage))
    large = (ranks - top + _SYMBOLS - 1).clip(min=1) * (ranks > 0)
    return [
        *(_tuple_terms(cells, ranks) for cells in _EXACT.split()),
        *(_tuple_terms(cells, large) for cells in _LARGE.split()),
        *(_tuple_terms(cells, ranks.clip(max=_SYMBOLS - 1)) for cells in _SMALL.split()),
        # The sum of the tiles, in sixteens, which tells how far the game has come.
        np.tile(1 << ranks >> 4, (CELLS, 1)),
    ]


@functools.cache
def layout() -> tuple[Array, Array, int]:
    """Gives the `terms` and the `starts`, and the number of rows of weights."""
    terms = np.array([_terms_in(stage) for stage in range(_STAGES)]).transpose(0, 2, 3, 1)
    sizes = terms.max(axis=2).sum(axis=1) + 1
    is_staged = np.arange(FEATURES) < len(_EXACT.split())
    rooms = np.where(is_staged, sizes.sum(axis=0), sizes.max(axis=0))
    starts = rooms.cumsum() - rooms + is_staged * (sizes.cumsum(axis=0) - sizes)
    return terms, starts, int(rooms.sum() + -rooms.sum() % ROW)


@inline
def locate(model: Record, weights: Array, after: int, places: Array) -> int:
    """Writes down where an afterstate's weights are, and gives the number of goals that it has."""
    board, _, present = survey(model, after)
    made = min(max(bit_length(present) - 1 - _FIRST_TOP, 0), len(GOALS))
    stage = min(made, _STAGES - 1)
    for first in range(0, FEATURES, FEATURE_GROUP):
        lanes = simd.load16(model.starts, FEATURES * stage + first)
        for cell in range(CELLS):
            row = RANKS * (CELLS * stage + cell) + (board >> 4 * cell & 15)
            lanes = lanes + simd.load16(model.terms, FEATURES * row + first)
        simd.store(places, first, lanes)
    for feature in range(FEATURES):
        prefetch(np.int64(weights.ctypes.data) + weights.strides[0] * places[feature])
    return made


@inline
def estimate(model: Record, weights: Array, places: Array, made: int, figures: Array) -> None:
    width = weights.shape[1]
    totals = simd.load8(weights, width * places[0])
    for feature in range(1, FEATURES):
        totals = totals + simd.load8(weights, width * places[feature])
    for lane in range(LANES):
        log_odds = model.log_odds_a_unit * np.float32(simd.lane(totals, lane))
        figures[lane] = 1 if lane < made else 1 / (1 + math.exp(-log_odds))
