"""The gradient of the network's squared error, on samples mirrored and veiled at random."""

import numpy as np

from tilewright.blocks.bot import OUTPUTS, WIDTH
from tilewright.blocks.bot.features import (
    CONTEXT_FEATURES,
    MOST_FEATURES,
    MOST_FORESEEN,
    PIECES,
    list_context,
    list_features,
)
from tilewright.blocks.bot.network import HIDDEN, Network
from tilewright.blocks.movegen import WALL
from tilewright.blocks.pieces import Piece
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.native.memory import aligned_record
from tilewright.native.simd import SIXTEEN, load16

VIEW = np.dtype([("is_mirrored", "?"), ("foreseen", "i1"), ("knows_bag", "?")])
"""How a sample is shown."""

_MIRRORED = np.array([Piece[name] for name in "ILJOZTS"])
_SCRATCH = np.dtype(
    [
        ("columns", "i4", SIXTEEN),
        ("hidden", "f4", HIDDEN),
        ("slopes", "f4", HIDDEN),
        ("queue", "i8", MOST_FORESEEN),
        ("found", "i4", MOST_FEATURES),
    ]
)
# Most nodes are in a search's last plies, where it foresees little.
_CHANCES_OF_FORESEEING = (0.3, 0.14, 0.14, 0.14, 0.14, 0.14)
_CHANCE_OF_NO_BAG = 0.1


def random_views(chance: np.random.Generator, count: int) -> Array:
    views = np.zeros(count, VIEW)
    views["is_mirrored"] = chance.integers(2, size=count)
    views["foreseen"] = chance.choice(MOST_FORESEEN, count, p=_CHANCES_OF_FORESEEING)
    views["knows_bag"] = chance.random(count) >= _CHANCE_OF_NO_BAG
    return views


@inline
def _as_seen(piece: int, view: Record) -> int:
    return int(_MIRRORED[piece] if view.is_mirrored else piece)


@inline
def _list_all(scratch: Record, sample: Record, view: Record) -> int:
    node, bag = sample.node, 0
    for x in range(WIDTH):
        scratch.columns[x] = node.columns[WIDTH - 1 - x if view.is_mirrored else x]
    for place in range(view.foreseen):
        scratch.queue[place] = _as_seen(sample.queue[place], view)
    for piece in range(PIECES if view.knows_bag else 0):
        bag |= (sample.bags[view.foreseen] >> piece & 1) << _as_seen(piece, view)
    columns, reserve = load16(scratch.columns, 0), _as_seen(node.reserve, view)
    count = list_features(scratch.found, columns, reserve, node.combo, node.chain, node.garbage)
    foreseen = scratch.queue[: view.foreseen]
    list_context(scratch.found, count, sample.aim, sample.falls_at_once, foreseen, bag)
    return count + CONTEXT_FEATURES


@kernel
def _accumulate(
    scratch: Record, network: Network, gradient: Network, samples: Array, views: Array
) -> float:
    hidden, slopes, squares = scratch.hidden, scratch.slopes, 0.0
    for number in range(len(samples)):
        sample = samples[number]
        found = scratch.found[: _list_all(scratch, sample, views[number])]
        output = sample.aim % OUTPUTS
        outputs = network.outputs[output]
        hidden[:] = 0
        for feature in found:
            row = network.inputs[feature]
            for unit in range(HIDDEN):
                hidden[unit] += row[unit]
        error = network.biases[output] - sample.target
        for unit in range(HIDDEN):
            error += max(hidden[unit], 0) * outputs[unit]
        squares += error * error
        gradient.biases[output] += error
        for unit in range(HIDDEN):
            gradient.outputs[output, unit] += error * max(hidden[unit], 0)
            slopes[unit] = error * outputs[unit] * (hidden[unit] > 0)
        for feature in found:
            row = gradient.inputs[feature]
            for unit in range(HIDDEN):
                row[unit] += slopes[unit]
    return squares


def add_gradient(network: Network, gradient: Network, samples: Array, views: Array) -> float:
    """Adds the samples' gradient, in floats, and returns their squared error, in lines."""
    scratch = aligned_record(_SCRATCH)
    scratch["columns"] = WALL
    return _accumulate(scratch, network, gradient, samples, views)
