"""Holds a compiled search to its `Limit`. Each thread of a search has a meter of its own."""

import time

from tilewright.core.limit import Limit, flag_address
from tilewright.native.interpreter import clock_ns, run_signal_handlers
from tilewright.native.intrinsics import load_shared
from tilewright.native.jit import Record, inline, subroutine

UNLIMITED = 2**62
_SIGNAL_INTERVAL_NS = 50_000_000

METER_FIELDS = [
    ("nodes", "i8"),
    ("next_check", "i8"),
    ("check_interval", "i8"),
    ("node_limit", "i8"),
    ("deadline", "i8"),
    ("next_signal_check", "i8"),
    ("cancel_address", "i8"),
    ("stopped", "i8"),
]


def _deadline_of(limit: Limit) -> int:
    """Says when a search that starts now must end, by `time.perf_counter_ns`."""
    return UNLIMITED if limit.time is None else time.perf_counter_ns() + int(limit.time * 1e9)


def impose(meter: Record, limit: Limit) -> None:
    """Holds the meter to `limit`, from now."""
    meter["node_limit"] = limit.nodes or UNLIMITED
    meter["deadline"] = _deadline_of(limit)
    meter["cancel_address"] = 0 if limit.cancellation is None else flag_address(limit.cancellation)


def halt(meter: Record) -> None:
    """Ends a search that runs on another thread, at its next look at the clock."""
    meter["deadline"] = 0


@subroutine
def _check(meter: Record) -> None:
    now = clock_ns()
    cancelled = meter.cancel_address != 0 and load_shared(meter.cancel_address) != 0
    if cancelled or meter.nodes > meter.node_limit or now >= meter.deadline:
        meter.stopped = 1
        return
    meter.next_check = min(meter.nodes + meter.check_interval, meter.node_limit + 1)
    if meter.next_signal_check == 0:
        meter.next_signal_check = now + _SIGNAL_INTERVAL_NS
    elif now >= meter.next_signal_check:
        meter.next_signal_check = now + _SIGNAL_INTERVAL_NS
        run_signal_handlers()


@inline
def spend(meter: Record, nodes: int) -> bool:
    """Counts `nodes` more moves if the limit allows. Once it has refused, it always does."""
    meter.nodes += nodes
    if meter.nodes >= meter.next_check:
        if not meter.stopped:
            _check(meter)
        if meter.stopped:
            meter.nodes -= nodes
            meter.next_check = 0
            return False
    return True
