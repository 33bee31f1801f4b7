"""A design, running as native code."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.fpga.sim.blocks import WORD_BITS, words_in
from tilewright.fpga.sim.circuit import UnsupportedDesignError
from tilewright.fpga.sim.codegen import ENTRY
from tilewright.fpga.sim.plan import FAULT, FLAGS, LOG_ROOM, NOW, TO_LOG
from tilewright.fpga.sim.program import Field, Program, Words, number_of, words_of
from tilewright.native.machine_code import MachineCode

_LOG_WORDS = 1 << 18


class Changes(NamedTuple):
    """A batch of the pin log: the watched signals, at each time at which any of them changed."""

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


class Simulation:
    """A running program. `simulation[name]` reads a watched signal, or sets an input or register.

    Values are unsigned, and time is in ticks.
    """

    def __init__(self, program: Program) -> None:
        self._program, self.tick_hz = program, program.tick_hz
        self._run = MachineCode(program.code, ENTRY)
        self.widths = {name: field.width for name, field in program.watched.items()}
        self.inputs = program.settable.keys()
        rows = 1 + _LOG_WORDS // program.record_words
        self._log = np.zeros((rows, program.record_words), np.uint64)
        self._state = np.zeros_like(program.state)
        self._addresses = self._state.ctypes.data, self._log.ctypes.data
        self.power_up()

    def power_up(self) -> None:
        self._state[:] = self._program.state
        self._state[LOG_ROOM] = len(self._log)
        self.run(0)

    @property
    def now(self) -> int:
        return int(self._state[NOW])

    def __getitem__(self, name: str) -> int:
        """Returns the value at the end of the last run. To see an input's effect, run 0 ticks."""
        word, lowest, width = self._program.watched[name]
        return self._number_at(self._program.watched_at + word, width, lowest)

    def _number_at(self, start: int, width: int, lowest: int = 0) -> int:
        whole = number_of(self._state[start : start + words_in(width)].tolist())
        return whole >> lowest & (1 << width) - 1

    def stored(self, store: int, width: int) -> int:
        return self._number_at(self._program.stores[store], width)

    def row(self, memory: int, address: int, width: int) -> int:
        return self._number_at(self._program.memories[memory] + address * words_in(width), width)

    def __setitem__(self, name: str, value: int) -> None:
        start, _, width = self._program.settable[name]
        self._state[start : start + words_in(width)] = np.array(words_of(value, width), np.uint64)
        self._set_flags(self._program.wakes[name])

    def _set_flags(self, flags: int) -> None:
        for place, word in enumerate(words_of(flags, flags.bit_length()), FLAGS):
            self._state[place] |= np.uint64(word)

    def report_all(self) -> None:
        """Makes the next run begin with a change, so that a new watcher learns every value."""
        self._set_flags(TO_LOG)

    def take(self, counters: Iterable[int]) -> list[int]:
        """Reads a draft's counters, and starts them again."""
        places = list(counters)
        counts: list[int] = self._state[places].tolist()
        self._state[places] = 0
        return counts

    def changes_until(self, until: int) -> Iterator[Changes]:
        """Runs to that tick. Each batch of changes is good only until the next is asked for."""
        while True:
            count = self._run(*self._addresses, max(until, self.now))
            if fault := int(self._state[FAULT]):
                name = self._program.names.get(str(fault), "a signal")
                raise UnsupportedDesignError(
                    f"{name} never settles: it feeds back on itself with no clock in between"
                )
            if count:
                records = self._log[:count]
                yield Changes(records[:, 0].astype(np.int64), records[:, 1:], self._program.watched)
            if self.now >= until:
                return

    def run(self, ticks: int) -> None:
        """Runs on, with no report of changes."""
        for _ in self.changes_until(self.now + ticks):
            pass
