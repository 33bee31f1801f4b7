"""Keeps apart the temporary values of blocks that call one function or use one scratch variable.

Yosys makes one wire of each static variable, and so joins all that its users assign to it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.netlist import ONE_DRIVER, SHARED
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.expressions import may_be_skipped
from tilewright.fpga.verilog.tree.flow import Flow
from tilewright.fpga.verilog.tree.kinds import ALWAYS, ROUTINES
from tilewright.fpga.verilog.tree.scopes import (
    SIGNAL_SCOPES,
    WRITES,
    Access,
    Symbol,
    Use,
    generators_between,
    is_repeated,
)
from tilewright.fpga.verilog.tree.signals import loops_over_words
from tilewright.fpga.verilog.tree.statements import edges_of, statements_of
from tilewright.fpga.verilog.tree.syntax import Node, ancestors, enclosing, find, span, text_of

_WHOLE = ""
_PLAIN_SELECT = re.compile(r"\[(\d{1,4})(?::(\d{1,4}))?\]")
_CONTINUOUS = (
    Kind.ContinuousAssign,
    Kind.NetDeclaration,
    Kind.HierarchyInstantiation,
    Kind.PrimitiveInstantiation,
)


def _parts_written(write: Access) -> Iterable[int | str]:
    """Gives the bits written: as plain indices, or else as a text that is equal for equal bits."""
    if write.name.parent.kind == Kind.ScopedName:
        return [text_of(write.name.parent)]
    if write.name.kind == Kind.IdentifierName:
        return [_WHOLE]
    if numbers := _PLAIN_SELECT.fullmatch(text_of(*write.name.selectors).replace(" ", "")):
        ends = [int(each) for each in numbers.groups() if each]
        return range(min(ends), max(ends) + 1)
    loops = ancestors(write.name, Kind.ForLoopStatement)
    ranges = (part for loop in loops for part in (*loop.initializers, loop.stopExpr, *loop.steps))
    return [text_of(write.name, *ranges).replace(" ", "")]


class _SharingRepair:
    def __init__(self, design: Design) -> None:
        self._design, self._scopes = design, design.scopes
        self._flow, self._dotted_names = Flow(self._scopes), self._scopes.dotted_names()
        self._users: defaultdict[Symbol, dict[Node, list[Access]]] = defaultdict(dict)
        self._scratch: defaultdict[Node, list[Symbol]] = defaultdict(list)
        for process in design.find(*ALWAYS, *_CONTINUOUS):
            for access in self._scopes.reachable(process):
                self._users[access.symbol].setdefault(process, []).append(access)

    def _is_shared(self, routine: Symbol) -> bool:
        """Tells whether a routine has several callers. One that has not can keep its state."""
        callers = self._users[routine]
        return (
            len(callers) > 1
            or routine.name in self._dotted_names
            or routine.scope.kind not in SIGNAL_SCOPES
            or any(each.kind not in ALWAYS or is_repeated(each, routine) for each in callers)
        )

    def _make_automatic(self, routine: Symbol) -> None:
        design, node = self._design, routine.declaration
        if text_of(node.prototype.lifetime):
            design.replace(node.prototype.lifetime, "automatic")
        else:
            design.after(node.prototype.keyword, "automatic")
        for declaration in find(node, Kind.DataDeclaration):
            for modifier in (each for each in declaration.modifiers if text_of(each) == "static"):
                design.replace(modifier, "automatic")
        own = {
            symbol
            for symbol in self._scopes.assigned(node)
            if symbol is routine or enclosing(symbol.declaration, *ROUTINES) is node
        }
        accesses = self._scopes.accesses(node)
        delayed = [e for e in accesses if e.use is Use.DELAYED_WRITE and e.symbol in own]
        for access in delayed:
            wording = "{} lasts only for one call of {}, so <= is taken as ="
            design.warn(access.step, wording, access.symbol.name, routine.name)
            design.replace(access.step.operatorToken, "=")
        self._start_at_zero(routine, own - {each.symbol for each in delayed})

    def _start_at_zero(self, routine: Symbol, variables: set[Symbol]) -> None:
        """Clears those of the routine's variables that a simulator carries from call to call."""
        design, node = self._design, routine.declaration
        effect = self._flow.effect_of(node)
        results = {routine, *(each for each in routine.arguments if each.direction == "output")}
        stale = variables & (effect.stale | (results - effect.assigned))
        for symbol in sorted(stale, key=lambda each: span(each.declaration)):
            declaration = symbol.declaration
            has_start = symbol.is_variable and declaration.initializer is not None
            is_static = text_of(node.prototype.lifetime) != "automatic" or (
                symbol.is_variable and text_of(*declaration.parent.modifiers) == "static"
            )
            if symbol.direction in ("input", "inout") or (has_start and not is_static):
                continue
            wording = "{} can use {} before assigning it; no value is kept from the last call"
            what = "its result" if symbol is routine else symbol.name
            design.warn(declaration, wording, routine.name, what)
            if has_start or (symbol is not routine and len(declaration.dimensions)):
                continue
            if symbol in results:
                design.before(statements_of(node)[0], f"{escaped(symbol.name)} = '0;")
            else:
                design.after(declaration, "= '0")

    def _overlapping(self, symbol: Symbol) -> list[Node]:
        """Lists the always blocks that assign the same bits of a variable with `=`."""
        writers: defaultdict[int | str, dict[Node, None]] = defaultdict(dict)
        for block, accesses in self._users[symbol].items():
            for access in accesses:
                if access.use is Use.WRITE and block.kind in ALWAYS:
                    for part in _parts_written(access):
                        writers[part][block] = None
        whole = writers.pop(_WHOLE, {})
        groups = [whole | blocks for blocks in writers.values()] or [whole]
        found = {block for group in groups if len(group) > 1 for block in group}
        found |= {block for block in whole if is_repeated(block, symbol)}
        return sorted(found, key=span)

    def _is_scratch(self, symbol: Symbol) -> bool:
        """Tells whether nothing reads a value that another block, or an earlier run, left in it."""
        return (
            symbol.is_variable
            and not symbol.direction
            and symbol.name not in self._dotted_names
            and not any(
                symbol in self._flow.effect_of(process).stale
                or (process.kind in _CONTINUOUS and symbol in self._scopes.assigned(process))
                or any(each.use is Use.DELAYED_WRITE for each in accesses)
                for process, accesses in self._users[symbol].items()
            )
        )

    def _separate(self, symbol: Symbol, blocks: Sequence[Node]) -> None:
        """Keeps apart the values that several blocks give one variable.

        Each clocked block gets a register of its own, which is dropped if nothing reads it. The
        others leave an idle wire in a scratch variable, and so have no values to be joined.
        """
        if symbol.is_variable:
            self._design.before(symbol.declaration.parent, f"(* {SHARED} *)")
        unclocked = [each for each in blocks if not edges_of(each)]
        if unclocked and self._is_scratch(symbol):
            for block in unclocked:
                self._scratch[block].append(symbol)
            return
        certain = [each for each in blocks if not generators_between(each, symbol)]
        if unclocked and len(certain) > 1:
            wording = f"{{}} is also assigned in the block at {{}}; {ONE_DRIVER}"
            self._design.warn(certain[0], wording, symbol.name, self._design.place(certain[1]))

    def _leave_idle(self, block: Node, symbols: Sequence[Symbol]) -> None:
        wires, endings = "", ""
        for symbol in symbols:
            own, idle = escaped(symbol.name), escaped(f"{symbol.name}$idle{span(block)[0]}")
            loops, indices = loops_over_words(symbol.declaration)
            wires += f"wire [$bits({own}) - 1:0] {idle};"
            endings += f"{loops}{own}{indices} = {idle};"
        self._design.wrap(block.statement.statement, "begin", f"{endings} end")
        self._design.declare_before(block, wires)

    def _warn_of_side_effects(self, process: Node, call: Access) -> None:
        """Warns where Yosys would run a function's assignments always, or not at all."""
        if process.kind in _CONTINUOUS:
            wording = "{} cannot assign {} when it is called outside an always block"
        elif may_be_skipped(call.step):
            wording = "{} assigns {} even if this operand is skipped; call it in an if"
        else:
            return
        for access in self._scopes.reachable(call.symbol.declaration):
            if (
                access.use in WRITES
                and access.symbol.is_signal
                and not self._is_scratch(access.symbol)
            ):
                self._design.warn(call.step, wording, call.symbol.name, access.symbol.name)

    def repair(self) -> None:
        for routine in self._scopes.routines:
            if self._is_shared(routine):
                self._make_automatic(routine)
            for process, calls in self._users[routine].items():
                for call in (each for each in calls if each.use is Use.CALL):
                    self._warn_of_side_effects(process, call)
        for symbol in list(self._users):
            if symbol.is_signal and (blocks := self._overlapping(symbol)):
                self._separate(symbol, blocks)
        for block, symbols in self._scratch.items():
            self._leave_idle(block, symbols)


def separate_temporaries(design: Design) -> None:
    _SharingRepair(design).repair()
