"""Rewrites what the vendors' tools take and GHDL refuses, going by GHDL's errors."""

import re
from collections.abc import Callable, Sequence

from tilewright.fpga.vhdl.ghdl import Message
from tilewright.fpga.vhdl.repairs import choices, drivers, expressions, ports, processes
from tilewright.fpga.vhdl.repairs.expressions import PACKAGE
from tilewright.fpga.vhdl.repairs.fault import Fault

__all__ = ["PACKAGE", "repair"]

# By a part of an error's text.
_REPAIRS: dict[str, Callable[[Fault], None]] = {
    r"missing choice|no choices? for": choices.add_others,
    r"choice (is not|must be) locally static": choices.turn_into_conditions,
    r"multiple assignments for|has several drivers": drivers.keep_one_driver,
    r"unhandled dyn operation: \w+INTEGER_ABSOLUTE": expressions.call_own_abs,
    r"non-constant exponentiation": expressions.call_own_power,
    r"out of bound expression": expressions.wrap_long_literal,
    r"bounds of a slice must be either constant or dynamic": expressions.fill_slice_in_a_loop,
    r"space is required between number": expressions.add_space_after_number,
    r"extra ';' at end of interface list": ports.drop_spare_semicolons,
    r'port "\w+" is not visible here': ports.drop_default,
    r"bounds or direction of actual don't match|range of formal .* is different": ports.convert,
    r"of mode IN must be connected": ports.tie_off,
    r"sensitivity element must be": processes.make_sensitive_to_all,
    r"signal assignment not allowed here": processes.add_sensitivity,
    r"signals cannot be used in default value": processes.start_as_the_signal_does,
    r"clocked logic requires clocked logic|can make no register": processes.gather_under_the_clock,
}


def repair(texts: Sequence[str], error: Message) -> Fault:
    """Gives the fault with its edits, of which there are none if it cannot be mended."""
    fault = Fault(texts, error)
    for pattern, mend in _REPAIRS.items():
        if re.search(pattern, error.text):
            mend(fault)
    return fault
