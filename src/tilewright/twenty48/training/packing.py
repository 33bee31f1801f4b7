"""Prunes and quantises a network into a small file for play, which `load_quantised` reads.

A weight is dropped, given one of 255 levels, or stored whole. Each choice has a cost in bytes and
a harm: the square of its error, times how much the weight was used. One price for a byte decides
them all, and the price is the lowest at which the file fits.
"""

from pathlib import Path

import numpy as np

from tilewright.core.network_file import Tensor
from tilewright.twenty48.network.quantised import EXACT, LARGEST, quantised, step_for
from tilewright.twenty48.network.weights_file import ROW, write_weights
from tilewright.twenty48.training.learner import Learner

MOST_BYTES = 24_000_000

# Close together near zero, and about 4% apart elsewhere.
_CURVE = np.sinh(np.linspace(-5, 5, EXACT))
_LEVELS = np.rint(_CURVE / _CURVE[-1] * LARGEST).astype(np.int16)
# A weight's byte, and its share of its row's mask.
_CODE_BYTES = 1.3
_EXACT_BYTES = 2
_LOG2_PRICES = 0.0, 80.0
_HALVINGS = 14


def _nearest_codes(weights: Tensor) -> Tensor:
    borders = (_LEVELS[1:].astype(int) + _LEVELS[:-1]) / 2
    every_weight = np.arange(1 << 16, dtype=np.uint16).view(np.int16)
    return np.searchsorted(borders, every_weight).astype(np.uint8)[weights.view(np.uint16)]


def _break_even_prices(weights: Tensor, codes: Tensor, use: Tensor) -> tuple[Tensor, Tensor]:
    """Gives the highest price at which each weight is kept, and at which it is stored whole."""
    dropped = use * np.square(weights, dtype=np.float32)
    rounded = use * np.square(weights - _LEVELS[codes], dtype=np.float32)
    whole = dropped / (_CODE_BYTES + _EXACT_BYTES)
    kept = np.maximum((dropped - rounded) / _CODE_BYTES, whole)
    return kept, np.minimum(rounded / _EXACT_BYTES, kept)


def _lowest_price(kept: Tensor, whole: Tensor, room: int) -> float:
    by_row = kept.max(axis=1, initial=0)

    def fits(price: float) -> bool:
        rows, codes, exact = (np.count_nonzero(each > price) for each in (by_row, kept, whole))
        return bool(2 * rows + codes + _EXACT_BYTES * exact <= room)

    if fits(0):
        return 0
    low, high = _LOG2_PRICES
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if fits(2**middle) else (middle, high)
    return float(2**high)


def packed_tensors(
    size: int, rows: Tensor, weights: Tensor, use: Tensor, step: int, most_bytes: int
) -> dict[str, Tensor]:
    """Packs the 16-bit `weights` of some `rows` of a network that has `size` weights in all."""
    codes = _nearest_codes(weights)
    keep_below, whole_below = _break_even_prices(weights, codes, use)
    is_kept_row = np.zeros(size // ROW, bool)
    price = _lowest_price(keep_below, whole_below, most_bytes - len(is_kept_row) // 8)
    is_kept, is_whole = keep_below > price, whole_below > price
    codes[is_whole] = EXACT
    masks = np.packbits(is_kept, bitorder="little").view("<u2")
    is_kept_row[rows] = masks != 0
    return {
        "kept_rows": np.packbits(is_kept_row, bitorder="little"),
        "masks": masks[masks != 0],
        "codes": codes[is_kept],
        "levels": _LEVELS,
        "exact": weights[is_whole],
        "step": np.array([step], np.int64),
    }


def write_packed(path: Path, learner: Learner, most_bytes: int = MOST_BYTES) -> None:
    header, rows = learner.header, learner.changed_rows()
    step = step_for(int(learner.weights.min()), int(learner.weights.max()), header.initial_weight)
    weights = quantised(learner.weights.reshape(-1, ROW)[rows], header.initial_weight, step)
    # The sum of a weight's errors grows with its use. Without one, its size is the best guess.
    use = np.abs(weights, dtype=np.float32)
    if len(learner.coherence):
        use = np.maximum(learner.coherence[:, 1].reshape(-1, ROW)[rows], use)
    tensors = packed_tensors(header.network.size, rows, weights, use, step, most_bytes)
    write_weights(path, header, tensors)
