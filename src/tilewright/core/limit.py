"""How long a player may think."""

import ctypes
from dataclasses import dataclass, field, replace

from tilewright.core.errors import require_int, require_number

MAX_DEPTH = 64
MAX_NODES = 10**15
MAX_SECONDS = 86_400


class Cancellation:
    """A flag that any thread can raise to end the searches whose `Limit` holds it."""

    def __init__(self) -> None:
        self._flag = ctypes.c_int64(0)

    def cancel(self) -> None:
        self._flag.value = 1

    @property
    def cancelled(self) -> bool:
        return bool(self._flag.value)


def flag_address(cancellation: Cancellation) -> int:
    """Gives the address where compiled code can watch the flag, while `cancellation` lives."""
    return ctypes.addressof(cancellation._flag)


@dataclass(frozen=True, slots=True)
class Limit:
    """The bounds of a search, which ends at the first. With none, the player chooses its own.

    `depth` counts the player's moves, the one being chosen included. `nodes` counts the moves
    tried. `time` is in seconds, and is the only bound that makes a result vary between runs.
    """

    depth: int | None = None
    nodes: int | None = None
    time: float | None = None
    cancellation: Cancellation | None = field(default=None, kw_only=True, compare=False)

    def __post_init__(self) -> None:
        if self.depth is not None:
            object.__setattr__(self, "depth", require_int("depth", self.depth, 1, MAX_DEPTH))
        if self.nodes is not None:
            object.__setattr__(self, "nodes", require_int("nodes", self.nodes, 1, MAX_NODES))
        if self.time is not None:
            require_number("time in seconds", self.time, 1e-6, MAX_SECONDS)


def is_unbounded(limit: Limit) -> bool:
    return limit.depth is None and limit.nodes is None and limit.time is None


def effective_limit(limit: Limit, own: Limit | None, default: Limit) -> Limit:
    """Chooses a player's own bounds, or else those that it is given, or else its default."""
    if own is None and not is_unbounded(limit):
        return limit
    return replace(own or default, cancellation=limit.cancellation)


def limit_in_ms(depth: int | None, nodes: int | None, time_ms: float | None) -> Limit:
    if time_ms is None:
        return Limit(depth, nodes)
    return Limit(
        depth, nodes, require_number("time in ms", time_ms, 0.01, 1000 * MAX_SECONDS) / 1e3
    )


def describe_limit(limit: Limit) -> str:
    bounds = [f"depth {limit.depth}"] if limit.depth else []
    bounds += [f"{limit.nodes:,} nodes"] if limit.nodes else []
    bounds += [f"{1000 * limit.time:g} ms"] if limit.time else []
    return " or ".join(bounds) + " a move" if bounds else "default limit"
