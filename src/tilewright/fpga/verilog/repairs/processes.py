"""Brings always blocks into the few forms that Yosys takes."""

import re
from collections.abc import Mapping

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.sim.yosys.marks import RESET_CAUSES
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.initial_blocks import run_before_power_up
from tilewright.fpga.verilog.tree.expressions import names_in, unwrapped
from tilewright.fpga.verilog.tree.kinds import ALWAYS
from tilewright.fpga.verilog.tree.scopes import Scopes
from tilewright.fpga.verilog.tree.signals import Signal, signals_of
from tilewright.fpga.verilog.tree.statements import (
    edges_of,
    else_if_chain,
    events_of,
    statements_of,
)
from tilewright.fpga.verilog.tree.syntax import Node, find, span, text_of

_LEVEL = re.compile(r"(?:\d*'[bdh])?0*([01])")
_LONGEST_CHAIN = 100
_NEGATIONS = (Kind.UnaryLogicalNotExpression, Kind.UnaryBitwiseNotExpression)
_COMPARISONS = {Kind.EqualityExpression: True, Kind.InequalityExpression: False}


def _only_read(scopes: Scopes, body: Node) -> set[str]:
    used = {each.symbol for each in scopes.accesses(body) if each.symbol.is_signal}
    return {each.name for each in used - scopes.written(body)}


def repair_sensitivity(design: Design) -> None:
    """Makes every block an `always @*`, or gives it a list of edges of single bits."""
    for module in design.modules.values():
        declared = signals_of(module)
        for block in find(module, *ALWAYS):
            events, edges, statement = events_of(block), edges_of(block), block.statement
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
                missing = (_only_read(design.scopes, body) & declared.keys()) - listed
                if events and missing:
                    wording = "{} is not in the sensitivity list, but hardware follows it anyway"
                    design.warn(block, wording, min(missing))
                design.replace(statement.timingControl, "@*")


def _repair_iff(design: Design, block: Node) -> None:
    """Moves the condition of `@(posedge clock iff enable)`, which Yosys ignores, to an `if`."""
    for event in (each for each in events_of(block) if each.iffClause):
        if len(events_of(block)) > 1:
            raise design.error(event, "iff is not supported in a list of edges; use an if")
        design.before(block.statement.statement, f"if ({text_of(event.iffClause.expr)})")


def _repair_edges(design: Design, block: Node, declared: Mapping[str, Signal]) -> None:
    _repair_iff(design, block)
    kept = []
    for event in events_of(block):
        name = text_of(event.expr)
        if not text_of(event.edge):
            design.object_to(event, "{} has no edge among others that do, so it is left out", name)
            continue
        bounds = re.fullmatch(r"\[(.*):(.*)\]", declared[name].packed) if name in declared else None
        if bounds and bounds[1] != bounds[2]:
            design.warn(event, "{} is a vector, so the edge is of its lowest bit", name)
            name += f"[{bounds[2]}]"
        kept.append(f"{text_of(event.edge)} {name}")
    if kept != [text_of(event) for event in events_of(block)]:
        design.replace(block.statement.timingControl, f"@({' or '.join(kept)})")
    if len(_tested_resets(block.statement.statement, kept)) < len(kept) - 1:
        wording = "this block does not start by testing its reset, so all of it runs at each edge"
        design.object_to(block, wording)


def _edge_tested_by(condition: Node) -> str:
    """Names the edge that makes a simple condition true, such as `negedge reset`."""
    condition, is_high = unwrapped(condition), True
    if condition.kind in _NEGATIONS:
        condition, is_high = unwrapped(condition.operand), False
    elif condition.kind in _COMPARISONS and (level := _LEVEL.fullmatch(text_of(condition.right))):
        is_high = (level[1] == "1") == _COMPARISONS[condition.kind]
        condition = unwrapped(condition.left)
    return f"{'posedge' if is_high else 'negedge'} {text_of(condition)}"


def _tested_resets(statement: Node, edges: list[str]) -> list[str]:
    """Lists the edges that the first arms of a chain of `if` and `else` test."""
    while statement.kind == Kind.SequentialBlockStatement:
        if len(inner := statements_of(statement)) != 1:
            break
        statement = inner[0]
    if statement.kind != Kind.ConditionalStatement or len(edges) < 2:
        return []
    if (edge := _edge_tested_by(statement.predicate.conditions[0].expr)) not in edges:
        return []
    rest = [each for each in edges if each != edge]
    later = _tested_resets(statement.elseClause.clause, rest) if statement.elseClause else []
    return [edge, *later]


def repair_resets(design: Design) -> None:
    """Makes an unusual block with several edges run whole, at its clock or at one reset."""
    for block in design.find(Kind.AlwaysBlock):
        if len(events := edges_of(block)) < 2:
            continue
        body, edges = block.statement.statement, [text_of(event) for event in events]
        resets = _tested_resets(body, edges)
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
        design.declare_before(block, f"{wires} task {task};")


def flatten_long_chains(design: Design) -> None:
    """Turns a long chain of `else if` into a `case`. Yosys's memory grows with its square."""
    initial = set(run_before_power_up(design, Kind.ConditionalStatement))
    for first in design.find(Kind.ConditionalStatement):
        if first.parent.kind == Kind.ElseClause or first in initial:
            continue
        chain = else_if_chain(first)
        if len(chain) <= _LONGEST_CHAIN or text_of(first.uniqueOrPriority):
            continue
        design.wrap(first, "case (1'b1)", "endcase")
        for link in chain:
            design.replace(link.ifKeyword, "|")
            design.after(link.closeParen, ":")
            if link.elseClause:
                design.replace(link.elseClause.elseKeyword, "default:" * (link is chain[-1]))
