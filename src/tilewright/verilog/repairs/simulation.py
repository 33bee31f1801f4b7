"""Takes out what only a simulator can do, as synthesis does."""

import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.verilog.design import Design
from tilewright.verilog.repairs.signals import Signal, signals
from tilewright.verilog.syntax import (
    ASSIGNMENTS,
    Node,
    find,
    names_in,
    span,
    targets,
    text_of,
)

_SPARE_COMMA = re.compile(r",(?=(?:\s|/\*[\w:]*\*/)*[,)])")
_NO_BITS = re.compile(r"0(?<![\w$]0)(?=\s*'[sS]?[bodhBODH])")
_WAITS = (
    Kind.EventControl,
    Kind.EventControlWithExpression,
    Kind.ImplicitEventControl,
    Kind.ForeverStatement,
    Kind.WaitStatement,
)
_ZERO = re.compile(r"\{?(?:\w+\{)?(?:\w*'s?[bodh]?)?[0_]+\}*")


def repair_syntax(design: Design) -> None:
    for size in _NO_BITS.finditer(design.text):
        design.warn(size.start(), "a number cannot have 0 bits, so its size is ignored")
        design.splice(*size.span(), "")
    lists = [each.header for each in design.modules.values()] + [
        each
        for each in design.find(Kind.HierarchicalInstance, Kind.ParameterValueAssignment)
        if find(each, Kind.NamedPortConnection, Kind.NamedParamAssignment)
    ]
    for node in lists:
        for comma in _SPARE_COMMA.finditer(design.text, *span(node)):
            design.warn(comma.start(), "this comma is one too many")
            design.splice(*comma.span(), "")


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
            design.replace(call.parent, "begin end")
        elif text_of(name) in ("$random", "$urandom", "$urandom_range", "$time"):
            hint = "use a counter" + " or a shift register with feedback" * (
                "rand" in text_of(name)
            )
            raise design.error(name, f"{text_of(name)} works only in a simulator; {hint}")
    for node in design.find(Kind.AttributeInstance, Kind.SpecifyBlock, Kind.EmptyMember):
        is_a_body = node.kind == Kind.EmptyMember and node.parent.kind in (
            Kind.IfGenerate,
            Kind.ElseClause,
        )
        design.replace(node, ";" * is_a_body)
    for statement in design.find(Kind.ProceduralAssignStatement):
        design.warn(statement, "assign has no place in an always block, so the word is ignored")
        design.replace(statement.keyword, "")


def _only_clears(loop: Node, written: set[str], declared: dict[str, Signal]) -> bool:
    """A memory starts at 0 anyway, and a long loop takes Yosys seconds."""
    steps = [each.expr for each in find(loop, Kind.ExpressionStatement)]
    return all(
        step.kind in ASSIGNMENTS
        and _ZERO.fullmatch(text_of(step.right).replace(" ", ""))
        and all(
            n in declared and declared[n].unpacked and n not in written for n in targets(step.left)
        )
        for step in steps
    )


def _repair_initial(
    design: Design, block: Node, declared: dict[str, Signal], nets: set[str], written: set[str]
) -> None:
    if find(block, *_WAITS):
        design.warn(block, "an initial block cannot wait in hardware, so it is ignored")
        design.replace(block.statement, "begin end")
        return
    cleared = 0
    for statement in find(
        block,
        Kind.ExpressionStatement,
        Kind.ConditionalStatement,
        Kind.CaseStatement,
        Kind.ForLoopStatement,
    ):
        if span(statement)[0] < cleared:
            continue
        if statement.kind == Kind.ForLoopStatement:
            if _only_clears(statement, written, declared):
                design.replace(statement, "begin end")
                cleared = span(statement)[1]
            continue
        read = (
            statement.predicate if statement.kind == Kind.ConditionalStatement else statement.expr
        )
        written |= names_in(read)
        if changing := sorted(names_in(read) & nets):
            design.warn(
                statement, "{} has no value before power-up, so this is ignored", changing[0]
            )
            design.replace(statement, "begin end")
        elif read.kind == Kind.NonblockingAssignmentExpression:
            design.replace(read.operatorToken, "=")


def repair_initial_values(design: Design) -> None:
    for module in design.modules.values():
        declared, written = signals(module), set[str]()
        nets = {name for name, signal in declared.items() if signal.is_net}
        for block in find(module, Kind.InitialBlock):
            _repair_initial(design, block, declared, nets, written)
        for signal in declared.values():
            clause = signal.declarator.initializer
            if clause and not signal.is_net and (changing := sorted(names_in(clause) & nets)):
                wording = "{} has no value before power-up, so {} starts at 0"
                design.warn(clause, wording, changing[0], signal.name)
                design.replace(clause, "")
