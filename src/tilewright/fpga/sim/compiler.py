"""Compiles a circuit twice: a quick draft shows what is busy, and the second is fitted to that."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tilewright.fpga.sim.activity import Activity, Event, guess_activity, measured_activity
from tilewright.fpga.sim.blocks import HOT_RATE
from tilewright.fpga.sim.circuit import Circuit, UnsupportedDesignError
from tilewright.fpga.sim.codegen import assembly_of
from tilewright.fpga.sim.conditions import reorder_conditions
from tilewright.fpga.sim.guards import Guards
from tilewright.fpga.sim.measures import Measures
from tilewright.fpga.sim.plan import Plan
from tilewright.fpga.sim.program import Field, Program, words_of
from tilewright.fpga.sim.simulation import Simulation
from tilewright.native.machine_code import object_code

_CYCLES_A_SLICE = 2048
# A design with fewer runs fast anyway, and is not worth a second draft.
_FEWEST_BUSY_NODES = 400


class Trial(NamedTuple):
    """A stretch of the draft's run. Cycles are those of the fastest oscillator."""

    inputs: Mapping[str, int]
    cycles: int
    most_seconds: float


_AT_REST = (Trial({}, 120_000, 1),)


def _program(plan: Plan) -> Program:
    circuit, parts = plan.circuit, plan.parts
    code = object_code(assembly_of(plan), is_draft=not plan.activity.is_measured)
    state = np.zeros(plan.size, np.uint64)
    for at, width, values in plan.first_words():
        words = [word for value in values for word in words_of(value, width)]
        state[at : at + len(words)] = np.array(words, np.uint64)
    first = plan.watch_slots[0].at if plan.watch_slots else 0
    fields = {name: parts.fields[name] for name in circuit.watched}
    inputs = {name: parts.stores[store] for name, store in circuit.settable.items()}
    return Program(
        code=code,
        state=state,
        tick_hz=plan.tick_hz,
        watched_at=first,
        record_words=plan.record_words,
        watched={
            name: Field(slot.at - first, lowest, circuit.width(circuit.watched[name]))
            for name, (slot, lowest) in fields.items()
        },
        settable={name: Field(slot.at, 0, slot.width) for name, slot in inputs.items()},
        wakes={
            name: plan.all_awake if circuit.stores[circuit.settable[name]].nexts else slot.wakes
            for name, slot in inputs.items()
        },
        names={str(1 + node): name for node, name in circuit.names.items()},
        stores=[slot.at for slot in parts.stores],
        memories=[slot.at for slot in parts.memories],
    )


def _rehearse(plan: Plan, trials: Sequence[Trial]) -> list[Mapping[Event, int]]:
    draft = Simulation(_program(plan))
    period = min((plan.in_ticks(tick.period) for tick in plan.ticks.values()), default=1)
    found: list[Mapping[Event, int]] = []
    for inputs, cycles, most_seconds in trials:
        for name, value in inputs.items():
            draft[name] = value
        deadline = time.perf_counter() + most_seconds
        try:
            for _ in range(0, cycles, _CYCLES_A_SLICE):
                draft.run(_CYCLES_A_SLICE * period)
                if time.perf_counter() > deadline:
                    break
        except UnsupportedDesignError:
            # Only the user's own inputs may be blamed for that.
            break
        finally:
            found.append(dict(zip(plan.counters, draft.take(plan.counters.values()), strict=True)))
    return found


def drafted(circuit: Circuit) -> Program:
    """Compiles quickly, for a short run."""
    return _program(Plan(circuit, guess_activity(circuit)))


def compiled(circuit: Circuit, trials: Sequence[Trial] = _AT_REST) -> Program:
    def measured() -> Activity:
        return measured_activity(circuit, _rehearse(Plan(circuit, guess_activity(circuit)), trials))

    activity = measured()
    rates = Measures(circuit, activity).rates
    if (
        sum(rates[n] >= HOT_RATE for n in circuit.live(circuit.watched.values()))
        >= _FEWEST_BUSY_NODES
    ):
        reorder_conditions(circuit, activity)
        guards = Guards(circuit, activity)
        guards.join(activity := measured())
    return _program(Plan(circuit, activity))
