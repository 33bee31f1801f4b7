"""Constants, chosen by a signal."""

from collections.abc import Sequence

from amaranth import Module, Value
from amaranth.lib.memory import Memory


def look_up(m: Module, name: str, table: Sequence[int], index: Value) -> Value:
    """`table[index]`, in the same cycle. Past the table's end it is 0."""
    rom = Memory(shape=max(table).bit_length(), depth=1 << len(index), init=table)
    m.submodules[name] = rom
    port = rom.read_port(domain="comb")
    m.d.comb += port.addr.eq(index)
    return port.data
