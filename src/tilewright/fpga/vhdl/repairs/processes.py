"""Repairs of processes."""

import re

from tilewright.fpga.vhdl.repairs.drivers import assignments_in, signal_of
from tilewright.fpga.vhdl.repairs.fault import Fault
from tilewright.fpga.vhdl.syntax import Node, child, find, names_of, parse, text_of, word_of

_EDGE = re.compile(r"(ris|fall)ing_edge\(|'event")


def make_sensitive_to_all(fault: Fault) -> None:
    process = fault.within("process_statement")
    if sensitivity := process and child(process, "sensitivity_specification"):
        fault.replace(sensitivity, "(all)")


def add_sensitivity(fault: Fault) -> None:
    """The vendors take a process that has neither a list nor a wait."""
    process = fault.within("process_statement")
    if not process or child(process, "sensitivity_specification"):
        return
    word = re.compile(r"(?i)\bprocess\b").search(fault.code, process.start_byte)
    if word and not any(find(process, "wait_statement")):
        fault.splice(word.end(), word.end(), "(all)")


def start_as_the_signal_does(fault: Fault) -> None:
    """Gives a variable that starts as a signal the signal's own initial value."""
    declaration = fault.within("variable_declaration")
    if not (initial := declaration and child(declaration, "initialiser")):
        return
    name = word_of(initial.named_children[-1])
    if name.isidentifier():
        signals = (s for s in find(parse(fault.code), "signal_declaration") if name in names_of(s))
        fault.replace(initial, next((text_of(child(s, "initialiser")) for s in signals), ""))


def _clocked_body(statement: Node) -> Node | None:
    """Gives what an `if` does on a clock's edge."""
    for branch in statement.named_children if statement.type == "if_statement_block" else ():
        if branch.named_children and _EDGE.search(word_of(branch.named_children[0])):
            return child(branch, "if_statement_body")
    return None


def _signals_of(statement: Node) -> set[str]:
    return {signal_of(target) for _, target in assignments_in(statement)}


def gather_under_the_clock(fault: Fault) -> None:
    """Moves what a process assigns to its registers before its `if` on the clock.

    A plain assignment becomes a default on the edge, and an `if` an asynchronous reset.
    """
    process = fault.within("process_statement")
    if not (block := process and child(process, "sequential_block")):
        return
    clocked = next(filter(_clocked_body, block.named_children), None)
    if not clocked or not (body := _clocked_body(clocked)):
        return
    registers = _signals_of(body)
    for each in block.named_children[: block.named_children.index(clocked)]:
        if not (shared := _signals_of(each) & registers):
            continue
        fault.replace(each, "")
        if each.type == "if_statement_block":
            fault.after(clocked, text_of(each))
            taken = "an asynchronous reset, which wins over the clock"
        else:
            fault.before(body, text_of(each))
            taken = "a default on the clock's edge"
        wording = "{} is assigned both before the if on the clock and in it, so this is taken as {}"
        fault.warn(each, wording, min(shared), taken)
