"""Brings always blocks into the few forms that Yosys takes."""

import re
from collections.abc import Mapping

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.sim.yosys.marks import RESET_CAUSES
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.flow import statements_of
from tilewright.fpga.verilog.repairs.initial_blocks import run_before_power_up
from tilewright.fpga.verilog.repairs.scopes import WRITES, Scopes
from tilewright.fpga.verilog.repairs.signals import Signal, signals
from tilewright.fpga.verilog.syntax import (
    ALWAYS,
    Node,
    bare,
    find,
    names_in,
    span,
    text_of,
)

_LEVEL = re.compile(r"(?:\d*'[bdh])?0*([01])")
_LONGEST_CHAIN = 100
_NEGATIONS = (Kind.UnaryLogicalNotExpression, Kind.UnaryBitwiseNotExpression)
_COMPARISONS = {Kind.EqualityExpression: True, Kind.InequalityExpression: False}


def _events(block: Node) -> list[Node]:
    if block.statement.kind != Kind.TimingControlStatement:
        return []
    return find(block.statement.timingControl, Kind.SignalEventExpression)


def edges_of(block: Node) -> list[Node]:
    return [event for event in _events(block) if text_of(event.edge)]


def _only_read(scopes: Scopes, body: Node) -> set[str]:
    used = {each.symbol for each in scopes.accesses(body) if each.symbol.is_signal}
    written = {each.symbol for each in scopes.reached(body) if each.use in WRITES}
    return {each.name for each in used - written}


def repair_sensitivity(design: Design) -> None:
    """Every block ends up as `always @*`, or with a list of edges of single bits."""
    scopes = Scopes(design.tree.root)
    for module in design.modules.values():
        declared = signals(module)
        for block in find(module, *ALWAYS):
            events, edges, statement = _events(block), edges_of(block), block.statement
            is_timed = statement.kind == Kind.TimingControlStatement
            if block.kind != Kind.AlwaysBlock:
                design.replace(block.keyword, "always")
            if not is_timed:
                if block.kind == Kind.AlwaysBlock:
                    design.warn(block, "this always has no @, so it is taken as always @*")
                design.before(statement, "@*")
            elif edges:
                _repair_edges(design, block, declared)
            elif statement.timingControl.kind != Kind.ImplicitEventControl:
                body = statement.statement
                listed = set(re.findall(r"\w+", text_of(statement.timingControl)))
                missing = (_only_read(scopes, body) & declared.keys()) - listed
                if events and missing:
                    wording = "{} is not in the sensitivity list, but hardware follows it anyway"
                    design.warn(block, wording, min(missing))
                design.replace(statement.timingControl, "@*")


def _repair_iff(design: Design, block: Node) -> None:
    """Yosys would ignore the condition of `@(posedge clock iff enable)`."""
    for event in (each for each in _events(block) if each.iffClause):
        if len(_events(block)) > 1:
            raise design.error(event, "iff is not supported in a list of edges; use an if")
        design.before(block.statement.statement, f"if ({text_of(event.iffClause.expr)})")


def _repair_edges(design: Design, block: Node, declared: Mapping[str, Signal]) -> None:
    _repair_iff(design, block)
    kept = []
    for event in _events(block):
        name = text_of(event.expr)
        if not text_of(event.edge):
            design.warn(event, "{} has no edge among others that do, so it is left out", name)
            continue
        signal = declared.get(name)
        if (
            signal
            and (bounds := re.fullmatch(r"\[(.*):(.*)\]", signal.packed))
            and bounds[1] != bounds[2]
        ):
            design.warn(event, "{} is a vector, so the edge is of its lowest bit", name)
            name += f"[{bounds[2]}]"
        kept.append(f"{text_of(event.edge)} {name}")
    if kept != [text_of(event) for event in _events(block)]:
        design.replace(block.statement.timingControl, f"@({' or '.join(kept)})")
    if len(_resets(block.statement.statement, kept)) < len(kept) - 1:
        wording = "this block does not start by testing its reset, so all of it runs at each edge"
        design.warn(block, wording)


def declare_before(design: Design, block: Node, declarations: str) -> None:
    is_alone = block.parent.kind not in (
        Kind.ModuleDeclaration,
        Kind.GenerateBlock,
        Kind.GenerateRegion,
    )
    design.before(block, "begin " * is_alone + declarations)
    if is_alone:
        design.after(block, "end")


def _tested(condition: Node) -> str:
    """The edge that makes it true, such as `negedge reset`, if it is that simple."""
    condition, is_high = bare(condition), True
    if condition.kind in _NEGATIONS:
        condition, is_high = bare(condition.operand), False
    elif condition.kind in _COMPARISONS and (level := _LEVEL.fullmatch(text_of(condition.right))):
        condition, is_high = bare(condition.left), (level[1] == "1") == _COMPARISONS[condition.kind]
    return f"{'posedge' if is_high else 'negedge'} {text_of(condition)}"


def _resets(statement: Node, edges: list[str]) -> list[str]:
    """The edges that the first arms of a chain of `if` and `else` test."""
    while statement.kind == Kind.SequentialBlockStatement:
        if len(inner := statements_of(statement)) != 1:
            break
        statement = inner[0]
    if statement.kind != Kind.ConditionalStatement or len(edges) < 2:
        return []
    if (edge := _tested(statement.predicate.conditions[0].expr)) not in edges:
        return []
    rest = [each for each in edges if each != edge]
    return [edge, *(_resets(statement.elseClause.clause, rest) if statement.elseClause else [])]


def repair_resets(design: Design) -> None:
    """Any block with several edges becomes one that runs whole, at the clock or at a reset."""
    for block in design.find(Kind.AlwaysBlock):
        if len(events := edges_of(block)) < 2:
            continue
        body, edges = block.statement.statement, [text_of(event) for event in events]
        resets = _resets(body, edges)
        if len(edges) == 2 and resets and find(body, Kind.ConditionalStatement)[0].elseClause:
            continue
        read = names_in(body)
        # Of both edges of one clock, the rise is the reset, which is then idle at power-up.
        events.sort(
            key=lambda each: f"negedge {text_of(each.expr)}" in set(edges) - {text_of(each)}
        )
        clock = text_of(min(events, key=lambda e: (text_of(e) in resets, bool(names_in(e) & read))))
        levels = [
            f"{'!' * each.startswith('neg')}({each.partition(' ')[2]})"
            for each in edges
            if each != clock
        ]
        reset, task = f"reset${span(block)[0]}", f"body${span(block)[0]}"
        design.splice(span(block)[0], span(body)[0], "")
        design.after(
            body, f"endtask always @({clock} or posedge {reset}) if ({reset}) {task}; else {task};"
        )
        wires = f"wire {reset} = {' || '.join(levels) or 0};"
        if len(levels) > 1:
            wires += (
                f"wire [{len(levels)}:0] {reset}{RESET_CAUSES} = {{{', '.join(levels)}, {reset}}};"
            )
        declare_before(design, block, f"{wires} task {task};")


def flatten_long_chains(design: Design) -> None:
    """Yosys's memory grows with the square of a chain of `else if`, but not of a `case`."""
    initial = set(run_before_power_up(design, Kind.ConditionalStatement))
    for first in design.find(Kind.ConditionalStatement):
        if first.parent.kind == Kind.ElseClause or first in initial:
            continue
        chain = [first]
        while (rest := chain[-1].elseClause) and rest.clause.kind == Kind.ConditionalStatement:
            chain.append(rest.clause)
        if len(chain) <= _LONGEST_CHAIN or text_of(first.uniqueOrPriority):
            continue
        design.before(first, "case (1'b1)")
        for link in chain:
            design.replace(link.ifKeyword, "|")
            design.after(link.closeParen, ":")
            if link.elseClause:
                design.replace(link.elseClause.elseKeyword, "default:" * (link is chain[-1]))
        design.after(first, "endcase")
