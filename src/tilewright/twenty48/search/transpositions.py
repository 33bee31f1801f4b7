"""A table of finished subtrees that threads share without locks.

An entry is a value and a check word, the value XOR its key, so that one torn by two writers
matches no key. Keys are salted for each search, which empties the table at no cost.
"""

from tilewright.native.intrinsics import (
    bits_to_float,
    float_to_bits,
    load_shared,
    shift_right,
    store_shared,
)
from tilewright.native.jit import inline

ENTRY_BYTES = 16
MISS = float("-inf")


@inline
def slot_of(table: int, entries: int, key: int) -> int:
    """Gives the address of the entry for `key`, in the table at the address `table`."""
    return table + ENTRY_BYTES * shift_right(shift_right(key, 32) * (entries & 0xFFFF_FFFF), 32)


@inline
def recall(slot: int, key: int) -> float:
    check, bits = load_shared(slot), load_shared(slot + 8)
    return bits_to_float(bits) if check ^ bits == key else MISS


@inline
def remember(slot: int, key: int, value: float) -> None:
    bits = float_to_bits(value)
    store_shared(slot, key ^ bits)
    store_shared(slot + 8, bits)
