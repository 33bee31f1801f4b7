"""What the file of an n-tuple network holds, in the container that both games use."""

import contextlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.network_file import NetworkFile, NetworkFormat, Tensor
from tilewright.core.presets import stored_rules
from tilewright.twenty48.network.method import Method, Training
from tilewright.twenty48.network.shape import UNITS_PER_POINT, Network
from tilewright.twenty48.rules import Rules

WEIGHTS_FORMAT = NetworkFormat("tilewright-2048-weights", version=2)
ROW = 16
"""Weights are stored in rows of this many, and a row that nothing has changed is left out."""


@dataclass(frozen=True)
class Header:
    """All that a file says of its network, besides the weights."""

    network: Network
    rules: Rules
    training: Training

    def __post_init__(self) -> None:
        if (self.rules.width, self.rules.height) != (4, 4):
            raise InputError(f"a network plays 4x4, not {self.rules.width}x{self.rules.height}")

    @property
    def initial_weight(self) -> int:
        """What every weight was before it learned anything."""
        return self.training.optimism * UNITS_PER_POINT // self.network.features


def write_weights(path: Path, header: Header, tensors: Mapping[str, Tensor]) -> None:
    training, network = asdict(header.training), asdict(header.network)
    WEIGHTS_FORMAT.write(path, header.rules, training, tensors, network=network)


def header_of(file: NetworkFile) -> Header:
    try:
        network, training = file.fields["network"], dict(file.fields["training"])
        training["method"] = Method(**training["method"])
        training["lives_by_top_rank"] = tuple(training["lives_by_top_rank"])
        return Header(
            Network(tuple(network["tuples"]), tuple(network["stages"])),
            stored_rules(Rules, file.fields["rules"]),
            Training(**training),
        )
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("its account of the network and its training is damaged") from None


def is_packed(file: NetworkFile) -> bool:
    """Tells a file that can only play from a trainer's file."""
    return "rows" not in file.names


def stored_rows(file: NetworkFile, size: int) -> Tensor:
    """Gives the numbers of the rows that a trainer's file holds, of a network of this size."""
    rows = file.tensor("rows", "I64", None)
    if len(rows) and not 0 <= rows.min() <= rows.max() < size // ROW:
        raise InputError("the tensor rows names a row that the network does not have")
    return rows


def read_header(path: Path) -> Header:
    with WEIGHTS_FORMAT.open(path, verify=False) as file:
        return header_of(file)


def is_earlier_pack(path: Path, header: Header) -> bool:
    """Tells whether a file is a packed copy of this same training, as it is now or was before."""
    with contextlib.suppress(InputError), WEIGHTS_FORMAT.open(path, verify=False) as file:
        old = header_of(file)
        return (
            is_packed(file)
            and (old.network.tuples, old.rules) == (header.network.tuples, header.rules)
            and old.training.seed == header.training.seed
            and old.training.moves <= header.training.moves
        )
    return False
