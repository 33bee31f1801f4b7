"""Data flow in procedures: what is read before it is assigned, and which step can follow which."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.tree.kinds import LOOPS, ROUTINES
from tilewright.fpga.verilog.tree.scopes import Access, Scopes, Symbol, Use
from tilewright.fpga.verilog.tree.statements import else_if_chain, labels_of
from tilewright.fpga.verilog.tree.syntax import Node, ancestors, elements, enclosing, span, text_of

CallPath = tuple[Node, ...]
"""The calls that lead from a block to a step, and then that step."""

_CHOICES = (Kind.ConditionalStatement, Kind.CaseStatement)
_SIZE = re.compile(r"(\d{1,2}) ?'")


class Effect(NamedTuple):
    """What a procedure does to variables."""

    stale: set[Symbol]
    """The variables that it may read before it has assigned them."""
    assigned: set[Symbol]
    """The variables that it assigns on every path."""


def _looks_complete(case: Node) -> bool:
    """Guesses whether some arm of a `case` is always taken. The selector's width is unknown."""
    if text_of(case.caseKeyword) != "case" or text_of(case.uniqueOrPriority):
        return True
    if any(each.kind != Kind.StandardCaseItem for each in case.items):
        return True
    labels = set(map(text_of, labels_of(*case.items)))
    bits = max((int(size[1]) for size in map(_SIZE.match, labels) if size), default=0)
    return len(labels) >= 1 << bits if bits else len(labels).bit_count() == 1


class Flow:
    """Works out the effects of procedures, giving each the benefit of the doubt.

    Every loop is taken to run, and to assign a part of a variable counts as assigning it. Otherwise
    a vector that a loop fills would look stale.
    """

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._effects: dict[Node, Effect] = {}

    def effect_of(self, procedure: Node) -> Effect:
        """Gives the effect of an always block, a function, a task or an expression."""
        if procedure not in self._effects:
            self._effects[procedure] = effect = Effect(set(), set())
            self._walk(procedure, effect)
        return self._effects[procedure]

    def _evaluate(self, node: Node, effect: Effect) -> None:
        accesses = self._scopes.accesses(node)
        read = {each.symbol for each in accesses if each.use is Use.READ}
        effect.stale.update(read - effect.assigned)
        for call in (each for each in accesses if each.use is Use.CALL):
            inner = self.effect_of(call.symbol.declaration)
            effect.stale.update(inner.stale - effect.assigned)
            effect.assigned.update(inner.assigned)
        effect.assigned.update(each.symbol for each in accesses if each.use is Use.WRITE)

    def _choose(self, arms: Iterable[Node | None], effect: Effect) -> None:
        outcomes = []
        for arm in arms:
            outcomes.append(set(effect.assigned))
            self._walk(arm, Effect(effect.stale, outcomes[-1]))
        effect.assigned.update(set.intersection(*outcomes) if outcomes else ())

    def _arms(self, choice: Node, effect: Effect) -> Iterator[Node | None]:
        """Yields each arm of a `case` or a chain of `if`, and None for the path through no arm."""
        if choice.kind == Kind.CaseStatement:
            self._evaluate(choice.expr, effect)
            for arm in choice.items:
                for label in labels_of(arm):
                    self._evaluate(label, effect)
                yield arm.clause
            if not _looks_complete(choice):
                yield None
            return
        for link in else_if_chain(choice):
            self._evaluate(link.predicate, effect)
            yield link.statement
        yield link.elseClause and link.elseClause.clause

    def _walk(self, node: Node | None, effect: Effect) -> None:
        if node is None:
            return
        parts: Iterable[Node | None] = ()
        if node.kind in _CHOICES:
            self._choose(self._arms(node, effect), effect)
        elif node.kind in (Kind.SequentialBlockStatement, *ROUTINES):
            parts = node.items
        elif node.kind == Kind.ForLoopStatement:
            starts, steps = elements(node.initializers), elements(node.steps)
            parts = [*starts, node.stopExpr, node.statement, *steps]
        elif hasattr(node, "statement"):
            parts = [getattr(node, "expr", None), node.statement]
        else:
            self._evaluate(node, effect)
        for part in parts:
            self._walk(part, effect)
        if node.kind == Kind.ReturnStatement and (routine := enclosing(node, *ROUTINES)):
            effect.assigned.update(s for s in self._scopes.routines if s.declaration is routine)


def paths_to(
    scopes: Scopes, block: Node, symbols: set[Symbol], calls: tuple[Access, ...] = ()
) -> Iterator[tuple[Access, CallPath]]:
    """Yields each use of one of the symbols that the block can come to, with the way there."""
    for access in scopes.accesses(block):
        if access.use is not Use.CALL:
            if access.symbol in symbols:
                yield access, tuple(each.step for each in (*calls, access))
        elif all(each.symbol is not access.symbol for each in calls) and any(
            each.symbol in symbols for each in scopes.reachable(access.symbol.declaration)
        ):
            yield from paths_to(scopes, access.symbol.declaration, symbols, (*calls, access))


def can_follow(first: CallPath, second: CallPath) -> bool:
    """Tells whether one run of a block can come to the second step after the first."""
    for earlier, later in zip(first, second, strict=False):
        if earlier is later:
            if enclosing(earlier, *LOOPS):
                return True
            continue
        start, end = span(later)
        shared = next(
            each
            for each in (earlier, *ancestors(earlier))
            if span(each)[0] <= start and end <= span(each)[1]
        )
        if shared.kind in LOOPS or enclosing(shared, *LOOPS):
            return True
        is_in_a_test = enclosing(earlier, Kind.ExpressionStatement) is None
        return end >= span(earlier)[1] and (is_in_a_test or shared.kind not in _CHOICES)
    # One is a call that writes its outputs, and the other is within it.
    return len(first) > len(second)
