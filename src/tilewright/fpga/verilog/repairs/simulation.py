"""Takes out what only a simulator can do, as synthesis does."""

import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.tree.syntax import Node, elements, find, span, text_of

_SPARE_COMMA = re.compile(r",(?=(?:\s|/\*[\w:]*\*/)*[,)])")
_NO_BITS = re.compile(r"0(?<![\w$]0)(?=\s*'[sS]?[bodhBODH])")


def repair_syntax(design: Design) -> None:
    """Mends the slips that the vendors' parsers let pass: a size of 0 bits, and a spare comma."""
    for size in _NO_BITS.finditer(design.text):
        design.warn(size.start(), "a number cannot have 0 bits, so its size is ignored")
        design.splice(*size.span(), "")
    lists = [each.header for each in design.modules.values()] + [
        each
        for each in design.find(Kind.HierarchicalInstance, Kind.ParameterValueAssignment)
        if find(each, Kind.NamedPortConnection, Kind.NamedParamAssignment)
    ]
    lists += design.find(Kind.PrimitiveInstantiation)
    for node in lists:
        for comma in _SPARE_COMMA.finditer(design.text, *span(node)):
            design.warn(comma.start(), "this comma is one too many")
            design.splice(*comma.span(), "")


def _in_hardware(design: Design, name: Node, call: Node) -> str:
    """Gives the statement that stands for a call of a system task."""
    arguments = elements(call.arguments.parameters) if getattr(call, "arguments", None) else []
    if text_of(name) == "$cast" and len(arguments) == 2:
        return f"{text_of(arguments[0])} = {text_of(arguments[1])} ;"
    if text_of(name).startswith(("$sformat", "$swrite")):
        design.warn(name, "{} works only in a simulator, so it is ignored", text_of(name))
    return "begin end"


def drop_delays_and_tasks(design: Design) -> None:
    for delay in design.find(Kind.DelayControl, Kind.Delay3):
        if text_of(getattr(delay.parent, "type", None)) in design.modules:
            # `counter #8 name(...)` sets a parameter.
            design.replace(delay, f"#({text_of(delay.delayValue)})")
        else:
            design.warn(delay, "a delay does nothing in hardware, so it is ignored")
            design.replace(delay, "")
    for name in design.find(Kind.SystemName):
        call = name.parent if name.parent.kind == Kind.InvocationExpression else name
        if call.parent.kind == Kind.ExpressionStatement and "$readmem" not in text_of(name):
            design.replace(call.parent, _in_hardware(design, name, call))
        elif text_of(name).endswith("$plusargs"):
            design.replace(call, "0")
    for node in design.find(Kind.AttributeInstance, Kind.SpecifyBlock, Kind.EmptyMember):
        is_a_body = node.kind == Kind.EmptyMember and node.parent.kind in (
            Kind.IfGenerate,
            Kind.ElseClause,
            Kind.StandardCaseItem,
            Kind.DefaultCaseItem,
            Kind.LoopGenerate,
        )
        design.replace(node, ";" * is_a_body)
    for statement in design.find(Kind.ProceduralAssignStatement):
        design.warn(statement, "assign has no place in an always block, so the word is ignored")
        design.replace(statement.keyword, "")


def refuse_simulator_values(design: Design) -> None:
    """Refuses `$random` and `$time`, where no earlier repair has dropped their statement."""
    for name in design.find(Kind.SystemName):
        if text_of(name) in ("$random", "$urandom", "$urandom_range", "$time"):
            hint = "a counter" + " or a shift register with feedback" * (text_of(name) != "$time")
            raise design.error(name, f"{text_of(name)} works only in a simulator; use {hint}")
