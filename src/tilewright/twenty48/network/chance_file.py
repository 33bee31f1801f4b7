"""What the file of a chance network holds, and the form in which a player holds that network."""

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tilewright.core.errors import InputError, require_bool, require_int, require_number
from tilewright.core.files import version_of
from tilewright.core.generator import require_seed
from tilewright.core.machine import require_memory
from tilewright.core.network_file import NetworkFile, NetworkFormat, Tensor
from tilewright.core.presets import stored_rules
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.network.features import FEATURES_BY_SIZE, ChanceNetwork
from tilewright.twenty48.network.method import HIGHEST_DECAY, MOST_COUNT
from tilewright.twenty48.network.quantised import LARGEST, ROWS_AT_ONCE, fill_from_packed
from tilewright.twenty48.network.weights_file import (
    ROW,
    Header,
    is_packed,
    read_header,
    stored_rows,
)
from tilewright.twenty48.rules import Rules, describe, variants_of
from tilewright.twenty48.stretches import KINDS

CHANCE_FORMAT = NetworkFormat("tilewright-2048-chances", version=1)
ORDERS = 512
"""The ways in which large tiles can be out of order, as `order_of` numbers them."""
UNITS_PER_LOGIT = 2048
"""A player's weight counts so many to one unit of log-odds."""


@dataclass(frozen=True, kw_only=True)
class ChanceMethod:
    """How a chance network learns. `trace_decay` is lambda."""

    alpha: float = 1.0
    trace_decay: float = 0.4
    tables: bool = True
    """Whether the shipped endgame tables value the boards that they know."""
    search: bool = False
    """Whether a small search chooses the moves. Then the values are those of a stronger player."""

    def __post_init__(self) -> None:
        require_number("alpha", self.alpha, 1e-6, 1)
        require_number("lambda", self.trace_decay, 0, HIGHEST_DECAY)
        require_bool("tables", self.tables)
        require_bool("search", self.search)

    def __str__(self) -> str:
        tables = ", following tables" if self.tables else ""
        search = ", searching" if self.search else ""
        return f"TD({self.trace_decay:g}) with AdaGrad, alpha {self.alpha:g}{tables}{search}"


@dataclass(frozen=True, kw_only=True)
class ChanceTraining:
    """What a chance network has been through."""

    seed: int
    method: ChanceMethod = field(default_factory=ChanceMethod)
    games: int = 0
    moves: int = 0

    def __post_init__(self) -> None:
        require_seed(self.seed)
        require_int("games", self.games, 0, MOST_COUNT)
        require_int("moves", self.moves, 0, MOST_COUNT)


def usual_features(rules: Rules) -> tuple[str, ...]:
    """Gives the features for a board, and refuses rules that no chance network plays."""
    features = FEATURES_BY_SIZE.get((rules.width, rules.height))
    if features is None or variants_of(rules):
        raise InputError(f"a chance network plays classic 4x4 or 4x3, not {describe(rules)}")
    return features


@dataclass(frozen=True)
class ChanceHeader:
    """All that a file says of its network, besides the numbers that it has learned."""

    network: ChanceNetwork
    rules: Rules
    training: ChanceTraining

    def __post_init__(self) -> None:
        usual_features(self.rules)


class Worths(NamedTuple):
    """What joins the chances of one stretch to those of the next. Each is by kind of stretch."""

    par: Tensor
    """The chance of a good arrival in the stretch."""
    endings: Mapping[str, Tensor]
    """By a table's name, and last by order: what it is worth to make the table's own goal."""


def write_chance_file(
    path: Path, header: ChanceHeader, worths: Worths, tensors: Mapping[str, Tensor]
) -> None:
    endings = np.array([*worths.endings.values()], np.float32).reshape(-1, KINDS, ORDERS)
    tensors = {**tensors, "par": worths.par.astype(np.float32), "endings": endings}
    network = {"features": header.network.features, "tables": [*worths.endings]}
    CHANCE_FORMAT.write(path, header.rules, asdict(header.training), tensors, network=network)


def chance_header_of(file: NetworkFile) -> ChanceHeader:
    try:
        rules, training = stored_rules(Rules, file.fields["rules"]), dict(file.fields["training"])
        training["method"] = ChanceMethod(**training["method"])
        features = tuple(file.fields["network"]["features"])
        network = ChanceNetwork(features, rules.width, rules.height)
        return ChanceHeader(network, rules, ChanceTraining(**training))
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("its account of the network and its training is damaged") from None


def worths_of(file: NetworkFile) -> Worths:
    names = file.fields["network"]["tables"]
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError("its list of tables is damaged")
    par = file.tensor("par", "F32", KINDS)
    endings = file.tensor("endings", "F32", len(names), KINDS, ORDERS)
    if not (np.all((par > 0) & (par <= 1)) and np.all(np.isfinite(endings) & (endings >= 0))):
        raise InputError("its par or its endings are not chances")
    return Worths(par, dict(zip(names, endings, strict=True)))


def read_chance_header(path: Path) -> ChanceHeader:
    with CHANCE_FORMAT.open(path, verify=False) as file:
        return chance_header_of(file)


def read_any_header(path: Path) -> ChanceHeader | Header:
    return read_chance_header(path) if CHANCE_FORMAT.is_format_of(path) else read_header(path)


def is_earlier_chance_pack(path: Path, header: ChanceHeader) -> bool:
    """Tells whether a file is a packed copy of this same training, as it is now or was before."""
    with contextlib.suppress(InputError), CHANCE_FORMAT.open(path, verify=False) as file:
        old = chance_header_of(file)
        is_same = (old.network, old.training.seed) == (header.network, header.training.seed)
        return is_packed(file) and is_same and old.training.moves <= header.training.moves
    return False


def in_units(log_odds: Tensor) -> Tensor:
    units: Tensor = np.rint(np.nan_to_num(log_odds) * UNITS_PER_LOGIT)
    return units.clip(-LARGEST, LARGEST).astype(np.int16)


@dataclass(frozen=True, eq=False)
class PlayingNetwork:
    header: ChanceHeader
    worths: Worths
    weights: Tensor
    checksum: str
    """That of its file, by which fitted figures name the network that they are for."""


@functools.lru_cache(maxsize=4)
def _load(path: Path, _version: object) -> PlayingNetwork:
    with CHANCE_FORMAT.open(path) as file:
        size = (header := chance_header_of(file)).network.size
        require_memory(f"playing with {header.network}", 2 * size)
        table = aligned_zeros(2 * size).view(np.int16)
        if is_packed(file):
            fill_from_packed(file, table)
        else:
            rows = stored_rows(file, size)
            for span, part in file.parts(ROWS_AT_ONCE, "weights", "F32", len(rows), ROW, 2):
                table.reshape(-1, ROW)[rows[span]] = in_units(part[..., 0])
        return PlayingNetwork(header, worths_of(file), table, file.checksum)


def load_chance_network(path: Path) -> PlayingNetwork:
    """Loads a network for play. The players of one process share it, until the file changes."""
    return _load(path, version_of(path))
