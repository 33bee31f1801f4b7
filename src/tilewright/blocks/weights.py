"""A player's weights as versioned JSON."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from tilewright.blocks.features import FEATURES
from tilewright.core.errors import InputError, one_of, quoted, require_number
from tilewright.core.files import JsonFormat, write_atomically

FORMAT = JsonFormat("tilewright-blocks-weights", version=1, most_bytes=1 << 20)
_LARGEST_WEIGHT = 1e12
_WIDEST_RATIO = 1000


def weights_from(named: object) -> list[float]:
    """Lists named weights in the order of `FEATURES`. One that is left out is 0."""
    if not isinstance(named, Mapping):
        raise InputError(f"weights must give a number for each feature, not {quoted(named)}")
    for name in named:
        if name not in FEATURES:
            raise InputError(f"a feature must be {one_of(FEATURES)}, not {quoted(name)}")
    bounds = (-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
    weights = [require_number(name, named.get(name, 0), *bounds) for name in FEATURES]
    if math.hypot(*weights) < 1 / _LARGEST_WEIGHT:
        raise InputError("the weights are all 0")
    return weights


def _require_none_lost(weights: list[float]) -> None:
    least = max(map(abs, weights)) / _WIDEST_RATIO
    for name, weight in zip(FEATURES, weights, strict=True):
        if 0 < abs(weight) < least:
            raise InputError(
                f"{name} would be lost in rounding: a weight must be 0, or at least "
                f"1/{_WIDEST_RATIO:,} of the largest"
            )


def read_weights(path: Path) -> list[float]:
    with FORMAT.open(path) as document:
        weights = weights_from(document["weights"])
        # The trainer's were chosen as they play once rounded, so a tiny one there is no mistake.
        if "training" not in document:
            _require_none_lost(weights)
    return weights


def write_weights(path: Path, weights: Sequence[float], training: Mapping[str, object]) -> None:
    named = json.dumps(dict(zip(FEATURES, weights, strict=True)), indent=2).replace("\n}", "\n }")
    details = ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in training.items())
    head = f' "format": "{FORMAT.name}",\n "version": {FORMAT.version},\n "weights": {named}'
    write_atomically(path, f'{{\n{head},\n "training": {{\n{details}\n }}\n}}\n'.encode())
