"""The safetensors file that holds a network. docs/files.md describes it."""

import contextlib
import dataclasses
import json
import math
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from tilewright.core.errors import InputError, quoted
from tilewright.core.files import explaining_os_errors, parse_document, prefixing_errors, replacing
from tilewright.core.presets import fields_to_store, stored_rules
from tilewright.twenty48.learning.method import Method, Training
from tilewright.twenty48.learning.network import UNITS_PER_POINT, Network
from tilewright.twenty48.rules import Rules

FORMAT = "tilewright-2048-weights"
VERSION = 2
ROW = 16
"""Weights are stored in rows of this many, and a row that nothing has changed is left out."""

Tensor: TypeAlias = NDArray[Any]

_KEY = "tilewright"
_CHECKSUM_KEY = "crc32"
_FIRST_VERSION_WITH_CHECKSUM = 2
_DTYPES = ("U8", "U16", "I16", "I32", "I64", "F32")
# Few enough to stay in the processor's cache between being read and being summed.
_NUMBERS_AT_ONCE = 1 << 18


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


def _bytes_of(tensor: Tensor) -> memoryview:
    return np.ascontiguousarray(tensor).reshape(-1).data


def _checksum(account: str, parts_by_name: Mapping[str, Iterable[Tensor]]) -> str:
    """It does not depend on where in the file each tensor lies."""
    crc = zlib.crc32(account.encode())
    for name in sorted(parts_by_name):
        crc = zlib.crc32(name.encode(), crc)
        for part in parts_by_name[name]:
            crc = zlib.crc32(_bytes_of(part), crc)
    return f"{crc:08x}"


def write_weights(path: Path, header: Header, tensors: Mapping[str, Tensor]) -> None:
    """Not with the library, which copies gigabytes, or leaves a draft of its own when killed."""
    fields = dataclasses.asdict(header) | {"rules": fields_to_store(header.rules)}
    account = json.dumps({"format": FORMAT, "version": VERSION} | fields)
    checksum = _checksum(account, {name: [tensor] for name, tensor in tensors.items()})
    index: dict[str, object] = {"__metadata__": {_KEY: account, _CHECKSUM_KEY: checksum}}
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
            file.write(_bytes_of(tensor))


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

    @property
    def is_packed(self) -> bool:
        return "rows" not in self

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


def _stored_parts(handle: Any, name: str) -> Iterator[Tensor]:
    stored = handle.get_slice(name)
    shape = stored.get_shape()
    if not shape or stored.get_dtype() not in _DTYPES:
        raise InputError(f"the tensor {quoted(name)} has the wrong type or shape")
    if all(shape):
        step = max(1, _NUMBERS_AT_ONCE // math.prod(shape[1:]))
        for start in range(0, shape[0], step):
            yield stored[start : min(start + step, shape[0])]


def _verify(handle: Any, version: int) -> None:
    metadata = handle.metadata()
    if version >= _FIRST_VERSION_WITH_CHECKSUM or _CHECKSUM_KEY in metadata:
        parts = {name: _stored_parts(handle, name) for name in handle.keys()}  # noqa: SIM118
        if metadata.get(_CHECKSUM_KEY) != _checksum(metadata[_KEY], parts):
            raise InputError("it is damaged: its content does not match its checksum")


@contextlib.contextmanager
def open_weights(path: Path, *, verify: bool = True) -> Iterator[WeightsFile]:
    """Complaints about the content, from within the block too, are given the file's name.

    To `verify` is to read the whole file once, and compare it with its checksum.
    """
    # The library's own words for a file that it cannot open are misleading.
    with explaining_os_errors(path, "read"), path.open("rb"):
        try:
            with safe_open(path, "numpy") as handle:
                text = (handle.metadata() or {}).get(_KEY, "{}")
                document = parse_document(text, path, FORMAT, VERSION)
                with prefixing_errors(path):
                    if verify:
                        _verify(handle, document["version"])
                    yield WeightsFile(_header_from(document), handle)
        except SafetensorError:
            raise InputError(f"{path} is cut short, or is not a safetensors file") from None


def read_header(path: Path) -> Header:
    with open_weights(path, verify=False) as file:
        return file.header


def is_packed(path: Path) -> bool:
    """Whether it is a network at all, and one that is packed for play."""
    with contextlib.suppress(InputError), open_weights(path, verify=False) as file:
        return file.is_packed
    return False
