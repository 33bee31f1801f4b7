"""How often each part of a circuit changes. It decides only speed, never a result."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.fpga.sim.circuit import Circuit, Tick

_AT_REST = 1e-7
_GUESS_FOR_A_REGISTER = 1e-3


class Event(NamedTuple):
    """Something that a draft counts."""

    kind: str
    """The change of a `store` or `memory`, a `trigger`, or the arm that a selector picks."""
    number: int


@dataclass
class Activity:
    """The rate of each event in each trial, as a share of the fastest oscillator's."""

    trials: Sequence[Mapping[Event, float]]
    is_measured: bool = False

    def _rates(self, kind: str, index: int) -> list[float]:
        return [trial.get(Event(kind, index), 0) for trial in self.trials]

    def rate(self, kind: str, index: int) -> float:
        """Returns an event's highest rate in any trial."""
        return max(_AT_REST, *self._rates(kind, index))

    def usual_rate(self, kind: str, index: int) -> float:
        return statistics.median_low(self._rates(kind, index))

    def odds(self, selector: int, keys: Sequence[int] | None) -> list[float] | None:
        """Returns the chance of each arm of a branch, if that is known."""
        counts = [sum(self._rates(*event)) for event in arm_events(selector, keys)]
        return [count / sum(counts) for count in counts] if any(counts) else None


def arm_events(selector: int, keys: Sequence[int] | None) -> list[Event]:
    """Lists the events of an `if`, or of a `case` whose arms have those first keys."""
    kinds = ["high", "low"] if keys is None else [*map(str, keys), "other"]
    return [Event(kind, selector) for kind in kinds]


def guess_activity(circuit: Circuit) -> Activity:
    """Guesses the rates for a draft: whatever looks like a counter is taken never to rest."""
    rates = {Event("trigger", index): 1.0 for index in range(len(circuit.triggers))}
    for index in range(len(circuit.stores)):
        rates[Event("store", index)] = _GUESS_FOR_A_REGISTER
    for op, _, operands, _ in circuit.nodes:
        if op == "+" and circuit.number(operands[1]) == 1:
            counted = circuit.nodes[operands[0]]
            counted = circuit.nodes[counted.operands[0]] if counted.op == "cat" else counted
            if counted.op == "store":
                rates[Event("store", counted.detail)] = 1.0
    return Activity([rates])


def measured_activity(circuit: Circuit, trials: list[Mapping[Event, int]]) -> Activity:
    ticks = [Event("trigger", n) for n, each in enumerate(circuit.triggers) if type(each) is Tick]
    shares = []
    for counts in trials:
        if fastest := max((counts.get(tick, 0) for tick in ticks), default=0):
            shares.append({event: count / fastest for event, count in counts.items() if count})
    return Activity(shares or [{}], is_measured=True)
