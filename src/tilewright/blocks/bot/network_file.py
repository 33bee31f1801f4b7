"""What the file of the bot's network holds, in the container that both games use."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tilewright.blocks.bot import Aim
from tilewright.blocks.bot.features import CHAIN_FEATURES, FEATURES
from tilewright.blocks.bot.network import HIDDEN, PARAMETERS, Network, quantised
from tilewright.blocks.rules import Rules, has_all_spins
from tilewright.core.network_file import NetworkFile, NetworkFormat
from tilewright.core.presets import fields_to_store
from tilewright.native.jit import Array

BOT_FORMAT = NetworkFormat("tilewright-blocks-bot", version=3, most_bytes=16 << 20)

_FIRST_WITH_CHAINS = 3


@contextlib.contextmanager
def open_network(path: Path) -> Iterator[NetworkFile]:
    """Opens a file of any version as one of the newest."""
    with BOT_FORMAT.open(path) as file:
        if file.fields["version"] == 1:
            # It has a checksum of the tensors alone, among its fields, and it names no rules.
            file.require_checksum(file.fields.get("crc32"))
            file.fields["rules"] = fields_to_store(Rules.named("versus"))
        yield file


def read_tensor(file: NetworkFile, name: str, model: Array) -> Array:
    """Reads a layer, or one of the trainer's arrays, with zeros for the inputs that it lacks."""
    if file.fields["version"] >= _FIRST_WITH_CHAINS or model.size < FEATURES:
        return file.tensor_like(name, model)
    start, count = (FEATURES - CHAIN_FEATURES) * HIDDEN, CHAIN_FEATURES * HIDDEN
    older = np.empty(model.size - count, model.dtype).reshape(-1, *model.shape[1:])
    return np.insert(file.tensor_like(name, older), [start] * count, 0).reshape(model.shape)


def read_network(path: Path) -> Network:
    models = quantised(np.zeros(PARAMETERS))._asdict()
    with open_network(path) as file:
        return Network(*(read_tensor(file, name, model) for name, model in models.items()))


def specialty_of(rules: Rules, aim: Aim) -> str | None:
    """Names the shipped network that was trained for this alone, if there is one."""
    if aim is Aim.STACKING:
        return "stacking"
    return "all-spins" if aim is Aim.ATTACK and has_all_spins(rules) else None


@functools.cache
def shipped_network(specialty: str | None = None) -> Network:
    return read_network(Path(__file__).with_name(f"{specialty or 'shipped'}.safetensors"))
