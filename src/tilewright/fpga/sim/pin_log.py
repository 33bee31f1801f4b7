"""The log in which a running circuit records each change of its watched signals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.fpga.sim.blocks import WORD_BITS, words_in
from tilewright.fpga.sim.program import Field, Words


def number_of(words: Sequence[int]) -> int:
    return sum(word << WORD_BITS * place for place, word in enumerate(words))


class Changes(NamedTuple):
    """The watched signals, at each time at which any of them changed."""

    times: NDArray[np.int64]
    records: Words
    fields: Mapping[str, Field]

    def words(self, name: str) -> Words:
        """Returns a signal as a row of words for each time, the lowest word first."""
        word, lowest, width = self.fields[name]
        words = self.records[:, word : word + words_in(width)]
        if width >= WORD_BITS:
            return words
        return (words >> np.uint64(lowest) if lowest else words) & np.uint64((1 << width) - 1)

    def of(self, name: str) -> NDArray[np.int64]:
        """Returns the values of a signal that is narrower than a word."""
        return self.words(name)[:, 0].view(np.int64)
