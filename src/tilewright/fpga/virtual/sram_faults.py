"""Counts the ways in which a design breaks the rules of an SRAM's data sheet."""

from collections import Counter

import numpy as np

from tilewright.fpga.sim.simulation import Changes

FAULTS = {
    "contention": "the FPGA and the SRAM drove the data bus at once, or with no cycle between them",
    "bad_write": "address or data were not steady before, during and after a write pulse",
}


class FaultLog:
    def __init__(self, ticks_a_cycle: float = 1) -> None:
        self.counts = Counter(dict.fromkeys(FAULTS, 0))
        self._ticks_a_cycle = ticks_a_cycle
        self._first_cycles: dict[str, int] = {}
        self._levels = dict.fromkeys(FAULTS, 0)

    def watch(self, changes: Changes) -> None:
        for fault, level in self._levels.items():
            if (levels := changes.of(f"sram_{fault}")).any():
                starts = changes.times[np.diff(levels, prepend=level) > 0]
                self.counts[fault] += len(starts)
                if fault not in self._first_cycles:
                    self._first_cycles[fault] = max(0, int((starts[0] - 1) / self._ticks_a_cycle))
            self._levels[fault] = int(levels[-1])

    @property
    def messages(self) -> list[str]:
        return [
            f"{FAULTS[fault]} (first in cycle {cycle:,}; {self.counts[fault]:,} in all)"
            for fault, cycle in self._first_cycles.copy().items()
        ]
