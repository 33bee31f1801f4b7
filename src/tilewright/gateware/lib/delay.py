"""A value as it was one cycle ago."""

from amaranth import Module, Signal, Value


def previous(m: Module, value: Value) -> Value:
    register = Signal.like(value)
    m.d.sync += register.eq(value)
    return register
