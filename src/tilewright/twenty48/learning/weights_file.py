"""The safetensors file that holds a network. docs/files.md describes it."""

import contextlib
import dataclasses
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, parse_document, prefixing_errors, replacing
from tilewright.core.presets import stored_rules
from tilewright.twenty48.learning.method import Method, Training
from tilewright.twenty48.learning.network import UNITS_PER_POINT, Network
from tilewright.twenty48.rules import Rules

FORMAT = "tilewright-2048-weights"
VERSION = 1
ROW = 16
"""Weights are stored in rows of this many, and a row that nothing has changed is left out."""

Tensor: TypeAlias = NDArray[Any]

_KEY = "tilewright"


@dataclass(frozen=True)
class Header:
    network: Network
    rules: Rules
    training: Training

    def __post_init__(self) -> None:
        if (self.rules.width, self.rules.height) != (4, 4):
            raise InputError(f"a network plays 4x4, not {self.rules.width}x{self.rules.height}")


def first_weight(header: Header) -> int:
    """What every weight was before it learned anything."""
    return header.training.optimism * UNITS_PER_POINT // header.network.features


def write_weights(path: Path, header: Header, tensors: Mapping[str, Tensor]) -> None:
    """Not with the library, which copies gigabytes, or leaves a draft of its own when killed."""
    document = {"format": FORMAT, "version": VERSION} | dataclasses.asdict(header)
    index: dict[str, object] = {"__metadata__": {_KEY: json.dumps(document)}}
    # The widest first, so that each is aligned.
    ordered, end = sorted(tensors.items(), key=lambda item: -item[1].itemsize), 0
    for name, tensor in ordered:
        dtype, span = (
            f"{tensor.dtype.kind.upper()}{8 * tensor.itemsize}",
            [end, end + tensor.nbytes],
        )
        index[name], end = {"dtype": dtype, "shape": tensor.shape, "data_offsets": span}, span[1]
    text = json.dumps(index).encode()
    text += b" " * (-len(text) % 8)
    with replacing(path) as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for _, tensor in ordered:
            file.write(np.ascontiguousarray(tensor).reshape(-1).data)


def _header_from(document: dict[str, Any]) -> Header:
    try:
        network, training = document["network"], dict(document["training"])
        training["method"] = Method(**training["method"])
        training["lives_by_top_rank"] = tuple(training["lives_by_top_rank"])
        return Header(
            Network(tuple(network["tuples"]), tuple(network["stages"])),
            stored_rules(Rules, document["rules"]),
            Training(**training),
        )
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("its account of the network and its training is damaged") from None


class WeightsFile:
    """An open file. A tensor is read only when it is asked for."""

    def __init__(self, header: Header, handle: Any) -> None:
        self.header = header
        self._handle = handle

    def __contains__(self, name: str) -> bool:
        return name in self._handle.keys()  # noqa: SIM118

    def _require(self, name: str, dtype: str, *shape: int | None) -> None:
        if name not in self:
            raise InputError(f"the tensor {name} is missing")
        described = self._handle.get_slice(name)
        found = described.get_shape()
        fits = len(found) == len(shape) and all(map(lambda a, b: b in (None, a), found, shape))
        if described.get_dtype() != dtype or not fits:
            raise InputError(f"the tensor {name} has the wrong type or shape")

    def tensor(self, name: str, dtype: str, *shape: int | None) -> Tensor:
        """`dtype` is as safetensors names it. None in `shape` is any length."""
        self._require(name, dtype, *shape)
        return np.asarray(self._handle.get_tensor(name))

    def parts(
        self, most: int, name: str, dtype: str, *shape: int
    ) -> Iterator[tuple[slice, Tensor]]:
        """A tensor, cut along its first axis."""
        self._require(name, dtype, *shape)
        for start in range(0, shape[0], most):
            span = slice(start, min(start + most, shape[0]))
            yield span, self._handle.get_slice(name)[span]

    def rows(self) -> Tensor:
        """Which rows a trainer's file holds."""
        rows = self.tensor("rows", "I64", None)
        if len(rows) and not 0 <= rows.min() <= rows.max() < self.header.network.size // ROW:
            raise InputError("the tensor rows names a row that the network does not have")
        return rows


@contextlib.contextmanager
def open_weights(path: Path) -> Iterator[WeightsFile]:
    """Complaints about the content, from within the block too, are given the file's name."""
    # The library's own words for a file that it cannot open are misleading.
    with explaining_os_errors(path, "read"), path.open("rb"):
        try:
            with safe_open(path, "numpy") as handle:
                text = (handle.metadata() or {}).get(_KEY, "{}")
                document = parse_document(text, path, FORMAT, VERSION)
                with prefixing_errors(path):
                    yield WeightsFile(_header_from(document), handle)
        except SafetensorError:
            raise InputError(f"{path} is cut short, or is not a safetensors file") from None


def read_header(path: Path) -> Header:
    with open_weights(path) as file:
        return file.header
