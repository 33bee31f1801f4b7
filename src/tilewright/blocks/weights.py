"""A player's weights as versioned JSON."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tilewright.blocks.features import FEATURES
from tilewright.core.errors import InputError, one_of, quoted, require_number
from tilewright.core.files import read_fields, write_atomically

T = TypeVar("T")

FORMAT = "tilewright-blocks-weights"
VERSION = 1
_MAX_BYTES = 1 << 20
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


def read_weights_file(path: Path, parse: Callable[[dict[str, Any]], T]) -> T:
    return read_fields(path, FORMAT, VERSION, _MAX_BYTES, parse)


def _playable_weights(document: dict[str, Any]) -> list[float]:
    weights = weights_from(document["weights"])
    least = max(map(abs, weights)) / _WIDEST_RATIO
    # The trainer's were chosen as they play once rounded, so a tiny one there is no mistake.
    for name, weight in zip(FEATURES, weights, strict=True) if "training" not in document else ():
        if 0 < abs(weight) < least:
            raise InputError(
                f"{name} would be lost in rounding: a weight must be 0, or at least "
                f"1/{_WIDEST_RATIO:,} of the largest"
            )
    return weights


def read_weights(path: Path) -> list[float]:
    return read_weights_file(path, _playable_weights)


def write_weights(path: Path, weights: Sequence[float], training: Mapping[str, object]) -> None:
    named = json.dumps(dict(zip(FEATURES, weights, strict=True)), indent=2).replace("\n}", "\n }")
    details = ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in training.items())
    head = f' "format": "{FORMAT}",\n "version": {VERSION},\n "weights": {named}'
    write_atomically(path, f'{{\n{head},\n "training": {{\n{details}\n }}\n}}\n'.encode())
