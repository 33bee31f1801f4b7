"""The safetensors file that holds a network of either game, with its rules and a checksum."""

import contextlib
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
from tilewright.core.files import (
    JsonFormat,
    explaining_os_errors,
    prefixing_errors,
    replacing,
    require_size,
)
from tilewright.core.presets import StorableRules, fields_to_store

Tensor: TypeAlias = NDArray[Any]

_FIELDS_KEY = "tilewright"
_CHECKSUM_KEY = "crc32"
_DTYPES = ("U8", "U16", "I16", "I32", "I64", "F32")
# Few enough to stay in the processor's cache between being read and being summed.
_NUMBERS_AT_ONCE = 1 << 18


def _dtype_of(tensor: Tensor) -> str:
    return f"{tensor.dtype.kind.upper()}{8 * tensor.itemsize}"


def _bytes_of(tensor: Tensor) -> memoryview:
    return np.ascontiguousarray(tensor).reshape(-1).data


def _checksum(text: str, parts_by_name: Mapping[str, Iterable[Tensor]], *, names: bool) -> str:
    """Sums a text and then the tensors, in the order of their names and not of their places."""
    crc = zlib.crc32(text.encode())
    for name in sorted(parts_by_name):
        crc = zlib.crc32(name.encode(), crc) if names else crc
        for part in parts_by_name[name]:
            crc = zlib.crc32(_bytes_of(part), crc)
    return f"{crc:08x}"


class NetworkFile:
    """An open file, with its JSON as `fields`. A tensor is read only when it is asked for."""

    def __init__(self, fields: dict[str, Any], handle: Any) -> None:
        self.fields, self._handle = fields, handle
        self.names: list[str] = handle.keys()
        self.checksum: str = (handle.metadata() or {}).get(_CHECKSUM_KEY, "")

    def _require(self, name: str, dtype: str, *shape: int | None) -> None:
        if name not in self.names:
            raise InputError(f"the tensor {name} is missing")
        described = self._handle.get_slice(name)
        found = described.get_shape()
        fits = len(found) == len(shape) and all(map(lambda a, b: b in (None, a), found, shape))
        if described.get_dtype() != dtype or not fits:
            raise InputError(f"the tensor {name} has the wrong type or shape")

    def tensor(self, name: str, dtype: str, *shape: int | None) -> Tensor:
        """Reads a tensor. `dtype` is as safetensors names it, and None in `shape` is any length."""
        self._require(name, dtype, *shape)
        return np.asarray(self._handle.get_tensor(name))

    def tensor_like(self, name: str, model: Tensor) -> Tensor:
        return self.tensor(name, _dtype_of(model), *model.shape)

    def parts(
        self, most: int, name: str, dtype: str, *shape: int
    ) -> Iterator[tuple[slice, Tensor]]:
        """Reads a tensor in parts, each with at `most` so many rows of its first axis."""
        self._require(name, dtype, *shape)
        for start in range(0, shape[0], most):
            span = slice(start, min(start + most, shape[0]))
            yield span, self._handle.get_slice(name)[span]

    def _parts_to_sum(self, name: str) -> Iterator[Tensor]:
        stored = self._handle.get_slice(name)
        dtype, shape = stored.get_dtype(), stored.get_shape()
        if not shape or dtype not in _DTYPES:
            raise InputError(f"the tensor {quoted(name)} has the wrong type or shape")
        if all(shape):
            most = max(1, _NUMBERS_AT_ONCE // math.prod(shape[1:]))
            yield from (part for _, part in self.parts(most, name, dtype, *shape))

    def require_checksum(self, stored: object, text: str = "", *, names: bool = False) -> None:
        """Reads the whole file, and refuses it unless `text` and its tensors have that checksum."""
        parts = {name: self._parts_to_sum(name) for name in self.names}
        if stored != _checksum(text, parts, names=names):
            raise InputError("it is damaged: its content does not match its checksum")


@dataclass(frozen=True)
class NetworkFormat:
    """One kind of network. Version 1 of each had no checksum in the place where it is now."""

    name: str
    version: int
    most_bytes: int | None = None

    def write(
        self,
        path: Path,
        rules: StorableRules,
        training: Mapping[str, object],
        tensors: Mapping[str, Tensor],
        **own_fields: object,
    ) -> None:
        """Writes a network, with the rules that it learned and an account of its training."""
        # The library's writer copies gigabytes, or leaves a draft of its own when it is killed.
        fields = JsonFormat(self.name, self.version).head | own_fields
        text = json.dumps(fields | {"rules": fields_to_store(rules), "training": training})
        checksum = _checksum(text, {name: [each] for name, each in tensors.items()}, names=True)
        index: dict[str, object] = {"__metadata__": {_FIELDS_KEY: text, _CHECKSUM_KEY: checksum}}
        # The widest come first, so that each is aligned.
        ordered, end = sorted(tensors.items(), key=lambda item: -item[1].itemsize), 0
        for name, tensor in ordered:
            span = end, (end := end + tensor.nbytes)
            index[name] = {"dtype": _dtype_of(tensor), "shape": tensor.shape, "data_offsets": span}
        header = json.dumps(index).encode()
        header += b" " * (-len(header) % 8)
        with replacing(path) as file:
            file.write(len(header).to_bytes(8, "little") + header)
            for _, tensor in ordered:
                file.write(_bytes_of(tensor))

    def is_format_of(self, path: Path) -> bool:
        """Tells whether a file says that it is of this kind, in any version."""
        with contextlib.suppress(SafetensorError, OSError), safe_open(path, "numpy") as handle:
            return json.dumps(self.name) in (handle.metadata() or {}).get(_FIELDS_KEY, "")
        return False

    @contextlib.contextmanager
    def open(self, path: Path, *, verify: bool = True) -> Iterator[NetworkFile]:
        """Opens a file, and puts its name before any complaint, from within the block too.

        To `verify` is to read the whole file once, and compare it with its checksum.
        """
        # The library's own words for a file that it cannot open are misleading.
        with explaining_os_errors(path, "read"), path.open("rb"):
            try:
                with safe_open(path, "numpy") as handle:
                    metadata = handle.metadata() or {}
                    text = metadata.get(_FIELDS_KEY, "{}")
                    fields = JsonFormat(self.name, self.version).parse(text, path)
                    file = NetworkFile(fields, handle)
                    if self.most_bytes is not None:
                        require_size(path, path.stat().st_size, self.most_bytes)
                    with prefixing_errors(path):
                        if verify and (fields["version"] > 1 or _CHECKSUM_KEY in metadata):
                            file.require_checksum(metadata.get(_CHECKSUM_KEY), text, names=True)
                        yield file
            except SafetensorError:
                raise InputError(f"{path} is cut short, or is not a safetensors file") from None
