"""The memory of a search, as one record."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from tilewright.blocks.features import FEATURES, PUBLISHED_COUNT
from tilewright.blocks.field import MAX_WIDTH
from tilewright.blocks.pieces import BOX_SIDE, FIRST_ALIKE, ROTATIONS, SHAPES, Piece
from tilewright.blocks.search import MAX_DEPTH
from tilewright.core.limit import Limit
from tilewright.core.meter import METER_FIELDS, impose
from tilewright.native.jit import Array, Record
from tilewright.native.memory import aligned_record
from tilewright.native.simd import SIXTEEN

UNKNOWN = -1
"""Stands for a piece that is not shown, or a hold that is empty or forbidden."""
ROWS = 31
"""The bits of a lane that a column may use."""
# The largest weight is about this, so that no value overflows a lane.
_WEIGHT_BITS = 14
_NODES_BETWEEN_CHECKS = 2048

TURN = np.dtype(
    [
        # Loaded from `SIXTEEN - column`, lane x holds what the piece at x adds to that column.
        ("columns", "i4", 2 * SIXTEEN),
        ("bottoms", "i4", BOX_SIDE),
        ("width", "i4"),
        ("height", "i4"),
        ("padding", "i4", 10),
    ]
)
BATCH = np.dtype(
    [
        # The field after each placement. A wall stands after its last column.
        ("columns", "i4", (MAX_WIDTH + 1, SIXTEEN)),
        ("lines", "i4", SIXTEEN),
        ("for_placing", "i4", SIXTEEN),
        ("values", "i4", SIXTEEN),
    ]
)
PLY = np.dtype(
    [("columns", "i4", MAX_WIDTH), ("heights", "i4", 2 * SIXTEEN), ("batches", BATCH, ROTATIONS)]
)
SEARCH = np.dtype(
    [
        ("plies", PLY, MAX_DEPTH),
        ("turns", TURN, (len(Piece), ROTATIONS)),
        ("wells", "i4", (MAX_WIDTH, SIXTEEN)),
        ("gaps", "i4", (MAX_WIDTH, SIXTEEN)),
        ("numbers", "i4", SIXTEEN),
        ("weights", "i4", 2 * SIXTEEN),
        ("turn_counts", "i8", len(Piece)),
        ("shown", "i8", MAX_DEPTH + 2),
        ("generator", "i8", 4),
        *((name, "i8") for name in ("width", "ceiling", "uses_all_features")),
        *((name, "i8") for name in ("pieces", "lines", "losses")),
        *METER_FIELDS,
    ]
)


@functools.cache
def _turns() -> Array:
    turns = np.zeros(SEARCH["turns"].shape, TURN)
    for piece in Piece:
        for turn, shape in zip(turns[piece], SHAPES[piece], strict=True):
            turn["width"], turn["height"] = len(shape.columns), shape.height
            for offset, column in enumerate(shape.columns):
                turn["columns"][SIXTEEN - offset] = column
                turn["bottoms"][offset] = (column & -column).bit_length() - 1
    return turns


def integer_weights(weights: Sequence[float]) -> tuple[list[int], float]:
    """Rounds the weights, so that sums are the same on any CPU, and also returns their scale."""
    # The landing height is measured in half rows.
    halved = [weights[0] / 2, *weights[1:]]
    halved[FEATURES.index("landing_height_squared")] /= 4
    scale = math.ldexp(1, _WEIGHT_BITS - math.frexp(max(map(abs, halved)))[1])
    return [round(weight * scale) for weight in halved], scale


def new_search(weights: Sequence[int], width: int, ceiling: int) -> Record:
    """Makes a search's memory. A placement that reaches above the row `ceiling` loses."""
    search = aligned_record(SEARCH)
    search["turns"] = _turns()
    search["turn_counts"] = [len(set(alike)) for alike in FIRST_ALIKE]
    search["numbers"] = range(SIXTEEN)
    search["weights"][: len(weights)] = weights
    search["uses_all_features"] = any(weights[PUBLISHED_COUNT:])
    search["width"], search["ceiling"] = width, ceiling
    search["plies"]["batches"]["columns"][:, :, width] = (1 << ceiling) - 1
    search["shown"] = UNKNOWN
    search["check_interval"] = _NODES_BETWEEN_CHECKS
    impose(search, Limit())
    return search
