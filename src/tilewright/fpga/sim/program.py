"""A compiled circuit: all that a simulation needs, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.fpga.sim.blocks import WORD_BITS

Words = NDArray[np.uint64]


def words_of(value: int, width: int) -> list[int]:
    value %= 1 << width
    return [value >> start & (1 << WORD_BITS) - 1 for start in range(0, width, WORD_BITS)]


def number_of(words: Sequence[int]) -> int:
    return sum(word << WORD_BITS * place for place, word in enumerate(words))


class Field(NamedTuple):
    word: int
    lowest_bit: int
    width: int


@dataclass(frozen=True)
class Program:
    code: bytes
    state: Words
    """The state at power-up."""
    tick_hz: int
    watched_at: int
    record_words: int
    watched: dict[str, Field]
    """The watched signals, whose words are counted from `watched_at`."""
    settable: dict[str, Field]
    wakes: dict[str, int]
    """The flags to raise when each of those is set."""
    names: dict[str, str]
    """The names of signals, by the number that a design leaves when it never settles."""
    stores: list[int]
    memories: list[int]
    """The word of the state at which each store and each memory begins."""
