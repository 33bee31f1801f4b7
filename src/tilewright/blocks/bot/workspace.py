"""The memory of the bot's search: a record for each thread, and arrays for each ply."""

import numpy as np

from tilewright.blocks.bot import HEIGHT, OUTPUTS
from tilewright.blocks.bot.features import FEATURES, MOST_FEATURES, NO_PIECE
from tilewright.blocks.bot.network import HIDDEN, Network
from tilewright.blocks.bot.rewards import (
    EARNINGS,
    LONGEST_CHAIN,
    MOST_PLIES,
    earnings_under,
    surges_under,
)
from tilewright.blocks.field import Placement
from tilewright.blocks.movegen import MOVEGEN, ROWS, set_rules
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Blocking, Rules, counts_chains, spawn_place
from tilewright.core.limit import Limit
from tilewright.core.meter import METER_FIELDS, impose
from tilewright.native.jit import Array, Record
from tilewright.native.memory import aligned_record
from tilewright.native.simd import SIXTEEN

BINS = 1024
MOST_CHILDREN = 128
"""The most moves kept of a node after the root. Only a maze has more."""
_NODES_BETWEEN_CHECKS = 256
# Transpositions take up to about half of the best children.
_CANDIDATES_A_NODE = 3

NODE = np.dtype(
    [
        ("columns", "i4", SIXTEEN),
        *((name, "i4") for name in ("reserve", "combo", "chain", "garbage")),
        *((name, "i4") for name in ("earned", "root", "children", "best")),
        # The rows at the bottom that the mode wants cleared.
        ("undug", "i4"),
    ]
)
CHILD = np.dtype([("move", "i4"), ("value", "i4")])
WORK = np.dtype(
    [
        ("inputs", "i2", (FEATURES, HIDDEN)),
        ("outputs", "i2", (OUTPUTS, HIDDEN)),
        ("gen", MOVEGEN),
        # The last has the cells of any piece.
        ("spawn_cells", "i4", (NO_PIECE + 1, SIXTEEN)),
        ("bins", "i4", BINS),
        ("biases", "i8", OUTPUTS),
        ("queue", "i8", MOST_PLIES),
        *((name, "i8") for name in ("plies", "bag", "aim", "assumed_hole")),
        *((name, "i8") for name in ("most_rising", "blocks_fully", "is_raced")),
        *((name, "i8") for name in ("longest_chain", "lock_out_row")),
        *METER_FIELDS,
        ("found", "i4", MOST_FEATURES),
        ("surges", "i4", LONGEST_CHAIN + 1),
        ("earnings", EARNINGS),
    ]
)


def workspace_under(rules: Rules) -> Record:
    """Makes one that can list moves and lock pieces, but has no network to value them."""
    work = aligned_record(WORK)
    work["earnings"] = earnings_under(rules)
    set_rules(work["gen"], rules)
    for piece in Piece:
        for x, y in Placement(piece, 0, *spawn_place(rules, piece)).cells:
            work["spawn_cells"][[piece, NO_PIECE], x] |= 1 << y
    work["most_rising"], work["blocks_fully"] = rules.most_rising, rules.blocking is Blocking.FULL
    work["is_raced"] = bool(rules.goal_lines)
    work["surges"], work["lock_out_row"] = surges_under(rules), HEIGHT if rules.locks_out else ROWS
    work["longest_chain"] = LONGEST_CHAIN if counts_chains(rules) else 1
    return work


def new_workspace(network: Network, rules: Rules) -> Record:
    work = workspace_under(rules)
    work["inputs"], work["outputs"] = network.inputs, network.outputs
    work["biases"], work["check_interval"] = network.biases, _NODES_BETWEEN_CHECKS
    impose(work, Limit())
    return work


def select_buffers(width: int) -> tuple[Array, Array]:
    """Allocates what `select` needs to keep so many nodes."""
    order = np.empty(_CANDIDATES_A_NODE * width, np.int64)
    return order, np.empty(2 << width.bit_length(), np.int64)
