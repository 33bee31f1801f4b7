"""Repairs of `case` and `select`."""

from tilewright.fpga.vhdl.repairs.fault import Fault
from tilewright.fpga.vhdl.syntax import Node, child, find, text_of, word_of

_KINDS = ("case_statement", "concurrent_selected_signal_assignment")


def _whens(statement: Node) -> list[Node]:
    body = child(statement, "case_body", "selected_waveforms") or statement
    whens = (next(find(each, "when_element"), None) for each in body.named_children)
    return list(filter(None, whens))


def add_others(fault: Fault) -> None:
    """The vendors need only the choices of 0s and 1s, and GHDL those of U, X and Z too."""
    if not (statement := fault.within(*_KINDS)):
        return
    if end := child(statement, "end_case"):
        fault.before(end, "when others => null;")
    elif whens := _whens(statement):
        fault.replace(whens[-1], "when others")


def _condition(subject: str, choice: Node) -> str:
    parts = choice.named_children
    if choice.type in ("when_element", "choices"):
        return " or ".join(_condition(subject, each) for each in parts)
    if choice.type == "simple_range":
        is_falling = any(word_of(each) == "downto" for each in choice.children)
        low, high = (parts[-1], parts[0]) if is_falling else (parts[0], parts[-1])
        return f"({subject} >= {text_of(low)} and {subject} <= {text_of(high)})"
    return "true" if word_of(choice) == "others" else f"{subject} = {text_of(choice)}"


def turn_into_conditions(fault: Fault) -> None:
    """The vendors take choices that depend on a generic."""
    statement = fault.within(*_KINDS)
    if not statement or not (head := child(statement, "case_expression", "with_expression")):
        return
    subject, whens = f"({text_of(head.named_children[-1])})", _whens(statement)
    if end := child(statement, "end_case"):
        fault.splice(head.start_byte, whens[0].start_byte, "if false then")
        for when in whens:
            arrow_end = fault.code.index("=>", when.end_byte) + len("=>")
            fault.splice(when.start_byte, arrow_end, f"elsif {_condition(subject, when)} then")
        fault.replace(end, "end if")
    elif target := child(statement, "select_target"):
        fault.splice(head.start_byte, target.named_children[-1].start_byte, "")
        for when in whens[:-1]:
            comma_end = fault.code.index(",", when.end_byte) + 1
            fault.splice(when.start_byte, comma_end, f"when {_condition(subject, when)} else")
        fault.replace(whens[-1], "")
