"""What the file of the bot's network holds, in the container that both games use."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tilewright.blocks.bot.network import PARAMETERS, Network, quantised
from tilewright.blocks.rules import Rules
from tilewright.core.network_file import NetworkFile, NetworkFormat
from tilewright.core.presets import fields_to_store

BOT_FORMAT = NetworkFormat("tilewright-blocks-bot", version=2, most_bytes=16 << 20)

_SHIPPED = Path(__file__).with_name("shipped.safetensors")


@contextlib.contextmanager
def open_network(path: Path) -> Iterator[NetworkFile]:
    """Opens a file of any version as one of the newest."""
    with BOT_FORMAT.open(path) as file:
        if file.fields["version"] == 1:
            # It has a checksum of the tensors alone, among its fields, and it names no rules.
            file.require_checksum(file.fields.get("crc32"))
            file.fields["rules"] = fields_to_store(Rules.named("versus"))
        yield file


def read_network(path: Path) -> Network:
    with open_network(path) as file:
        return Network(*map(file.tensor_like, Network._fields, quantised(np.zeros(PARAMETERS))))


@functools.cache
def shipped_network() -> Network:
    return read_network(_SHIPPED)
