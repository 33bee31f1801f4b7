"""The bot's network, as the trainer holds it in floats and as the search does in whole numbers."""

from typing import Any, NamedTuple

import numpy as np

from tilewright.blocks.bot import OUTPUTS
from tilewright.blocks.bot.features import FEATURES
from tilewright.blocks.bot.rewards import VALUE_PER_ATTACK_LINE
from tilewright.native.jit import Array
from tilewright.native.simd import SHORTS

HIDDEN = SHORTS
PARAMETERS = (FEATURES + OUTPUTS) * HIDDEN + OUTPUTS
OUTPUT_SHIFT = 6

_INPUT_SCALE = 256
_OUTPUT_SCALE = (VALUE_PER_ATTACK_LINE << OUTPUT_SHIFT) // _INPUT_SCALE


class Network(NamedTuple):
    """One hidden layer: the rows of a node's features are summed, rectified and weighed."""

    inputs: Array
    outputs: Array
    biases: Array


def layers_of(parameters: Array) -> Network:
    """Gives the layers as views of the trainer's one array."""
    rows = parameters[:-OUTPUTS].reshape(-1, HIDDEN)
    return Network(rows[:FEATURES], rows[FEATURES:], parameters[-OUTPUTS:])


def dequantised(network: Network) -> Array:
    parameters = np.zeros(PARAMETERS, np.float32)
    scales = _INPUT_SCALE, _OUTPUT_SCALE, VALUE_PER_ATTACK_LINE
    for layer, whole, scale in zip(layers_of(parameters), network, scales, strict=True):
        layer[:] = whole / scale
    return parameters


def _rounded(numbers: Array, kind: type[np.signedinteger[Any]]) -> Array:
    return np.rint(numbers).clip(np.iinfo(kind).min, np.iinfo(kind).max).astype(kind)


def quantised(parameters: Array) -> Network:
    inputs, outputs, biases = layers_of(parameters.astype(np.float64))
    return Network(
        _rounded(inputs * _INPUT_SCALE, np.int16),
        _rounded(outputs * _OUTPUT_SCALE, np.int16),
        _rounded(biases * VALUE_PER_ATTACK_LINE, np.int32),
    )
