"""A compiled circuit: all that a simulation needs, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.fpga.sim.blocks import WORD_BITS

Words = NDArray[np.uint64]


def words_of(value: int, width: int) -> list[int]:
    value %= 1 << width
    return [value >> start & (1 << WORD_BITS) - 1 for start in range(0, width, WORD_BITS)]


class Field(NamedTuple):
    word: int
    lowest_bit: int
    width: int


@dataclass(frozen=True)
class Program:
    code: bytes
    state: Words
    """At power-up."""
    tick_hz: int
    watched_at: int
    record_words: int
    watched: dict[str, Field]
    """Their words are counted from `watched_at`."""
    settable: dict[str, Field]
    wakes: dict[str, int]
    """The flags to set with each of those."""
    names: dict[str, str]
    """By the number that a design leaves when it never settles."""
