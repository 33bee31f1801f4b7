"""The terms in which a design states what is to be proved of it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from amaranth import Cat, Module, Signal, Value


class Claim(NamedTuple):
    """In `module`, whatever arrives on `inputs`, all of `facts` hold in every cycle.

    Some facts say what is claimed. The others are lemmas, without which the induction would have
    to start from states that cannot be reached.
    """

    module: Module
    inputs: list[Signal]
    facts: dict[str, Value]


class Proof(NamedTuple):
    """A claim, the design that it is about, and a faulty twin that must break it."""

    title: str
    claim_about: Callable[[Any], Claim]
    subject: Callable[[], Any]
    with_planted_bug: Callable[[], Any]


def implies(condition: Value, *consequences: Value) -> Value:
    return ~condition | Cat(consequences).all()
