"""The bot's network in whole numbers, and its file. docs/files.md describes that."""

import functools
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from tilewright.blocks.bot import Aim
from tilewright.blocks.bot.features import FEATURES
from tilewright.blocks.bot.rewards import A_LINE
from tilewright.core.errors import InputError
from tilewright.core.files import (
    explaining_os_errors,
    parse_document,
    prefixing_errors,
    write_atomically,
)
from tilewright.native.jit import Array
from tilewright.native.simd import SHORTS

FORMAT = "tilewright-blocks-bot"
VERSION = 1
HIDDEN = SHORTS
PARAMETERS = (FEATURES + len(Aim)) * HIDDEN + len(Aim)
OUTPUT_SHIFT = 6

_SHIPPED = Path(__file__).with_name("shipped.safetensors")
_KEY = "tilewright"
_MAX_BYTES = 16 << 20
_INPUT_SCALE = 256
_OUTPUT_SCALE = (A_LINE << OUTPUT_SHIFT) // _INPUT_SCALE


class Network(NamedTuple):
    """The rows of a node's features are summed, and what is positive is weighed for the aim."""

    inputs: Array
    outputs: Array
    biases: Array


def layers_of(parameters: Array) -> Network:
    """Views of the trainer's one array."""
    rows = parameters[: -len(Aim)].reshape(-1, HIDDEN)
    return Network(rows[:FEATURES], rows[FEATURES:], parameters[-len(Aim) :])


def _rounded(numbers: Array, kind: type[np.signedinteger[Any]]) -> Array:
    return np.rint(numbers).clip(np.iinfo(kind).min, np.iinfo(kind).max).astype(kind)


def quantised(parameters: Array) -> Network:
    inputs, outputs, biases = layers_of(parameters.astype(np.float64))
    return Network(
        _rounded(inputs * _INPUT_SCALE, np.int16),
        _rounded(outputs * _OUTPUT_SCALE, np.int16),
        _rounded(biases * A_LINE, np.int32),
    )


def _checksum(tensors: Mapping[str, Array]) -> str:
    return f"{zlib.crc32(b''.join(tensors[name].tobytes() for name in sorted(tensors))):08x}"


def write_network(
    path: Path, network: Network, training: Mapping[str, object], **others: Array
) -> None:
    tensors = network._asdict() | others
    header = {"format": FORMAT, "version": VERSION, "crc32": _checksum(tensors)}
    write_atomically(path, save(tensors, {_KEY: json.dumps(header | {"training": training})}))


def read_tensors(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    """The header, and all of them."""
    # The library's own words for a file that it cannot open are misleading.
    with explaining_os_errors(path, "read"), path.open("rb"):
        try:
            with safe_open(path, "numpy") as handle:
                text = (handle.metadata() or {}).get(_KEY, "{}")
                header = parse_document(text, path, FORMAT, VERSION)
                if path.stat().st_size > _MAX_BYTES:
                    raise InputError(f"{path} is larger than the limit of {_MAX_BYTES >> 20} MB")
                tensors = {name: handle.get_tensor(name) for name in handle.keys()}  # noqa: SIM118
        except (SafetensorError, TypeError):
            raise InputError(f"{path} is cut short, or is not a safetensors file") from None
    if header.get("crc32") != _checksum(tensors):
        raise InputError(f"{path} is damaged: its content does not match its checksum")
    return header, tensors


def tensor_like(model: Array, name: str, tensors: Mapping[str, Array]) -> Array:
    if (tensors[name].dtype, tensors[name].shape) != (model.dtype, model.shape):
        raise InputError(f"the tensor {name} has the wrong type or shape")
    return tensors[name]


def read_network(path: Path) -> Network:
    tensors, models = read_tensors(path)[1], quantised(np.zeros(PARAMETERS))._asdict()
    with prefixing_errors(path):
        return Network(*(tensor_like(model, name, tensors) for name, model in models.items()))


@functools.cache
def shipped_network() -> Network:
    return read_network(_SHIPPED)
