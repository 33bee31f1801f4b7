"""The stream of bits in which a replay of version 3 holds what happened."""

import enum
from collections.abc import Iterator
from typing import NamedTuple

from tilewright.core.errors import InputError

Kind = enum.IntEnum(
    "Kind",
    "LEFT RIGHT SLIDE_LEFT SLIDE_RIGHT ANTICLOCKWISE CLOCKWISE HALF_TURN HARD_DROP SOFT_DROP FALL "
    "HOLD GARBAGE SOLID_GARBAGE WAITING_GARBAGE REPEAT SPECIAL",
    start=0,
)

_TIME_BITS, _KIND_BITS, _PAUSE_BITS = 12, 4, 16
_TIME_WRAPS_AT, _END = 4094, 4095
_ARGUMENT_BITS = {Kind.GARBAGE: (5, 4), Kind.REPEAT: (1,)}


class Action(NamedTuple):
    milliseconds: int
    kind: Kind
    arguments: tuple[int, ...]


def actions_in(data: bytes) -> Iterator[Action]:
    bits, done, clock = f"{int.from_bytes(data):0{8 * len(data)}b}", 0, 0

    def take(count: int) -> int:
        nonlocal done
        if (done := done + count) > len(bits):
            raise InputError("its actions are cut short")
        return int(bits[done - count : done], 2)

    while len(bits) - done >= _TIME_BITS and (stamp := take(_TIME_BITS)) != _END:
        clock += (stamp - clock) % _TIME_WRAPS_AT
        kind = Kind(take(_KIND_BITS))
        # The first of the special actions is a long pause.
        if kind is Kind.SPECIAL and not take(_KIND_BITS):
            clock += take(_PAUSE_BITS)
        elif kind in (Kind.SPECIAL, Kind.SOLID_GARBAGE, Kind.WAITING_GARBAGE):
            raise InputError(f"we do not model its action {kind.name.lower().replace('_', ' ')}")
        else:
            yield Action(clock, kind, tuple(map(take, _ARGUMENT_BITS.get(kind, ()))))
