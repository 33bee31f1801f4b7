"""Finds what each name stands for, and where it is read, written and called."""

import enum
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.tree.expressions import target_nodes, target_of
from tilewright.fpga.verilog.tree.kinds import ALL_ASSIGNMENTS, NAMES, ROUTINES
from tilewright.fpga.verilog.tree.statements import name_of
from tilewright.fpga.verilog.tree.syntax import (
    Node,
    ancestors,
    elements,
    enclosing,
    find,
    span,
    text_of,
)

SIGNAL_SCOPES = (Kind.ModuleDeclaration, Kind.InterfaceDeclaration, Kind.GenerateBlock)
"""The scopes that can hold signals and always blocks."""

_PUBLIC_SCOPES = (Kind.PackageDeclaration, Kind.CompilationUnit)
_SCOPES = frozenset(
    (
        *ROUTINES,
        *_PUBLIC_SCOPES,
        *SIGNAL_SCOPES,
        Kind.SequentialBlockStatement,
        Kind.ForLoopStatement,
        Kind.StructType,
        Kind.UnionType,
    )
)
_GENERATORS = (Kind.LoopGenerate, Kind.IfGenerate, Kind.CaseGenerate)
_ARGUMENTS = (Kind.OrderedArgument, Kind.NamedArgument)
_AROUND_A_TARGET = frozenset(
    (
        Kind.ConcatenationExpression,
        Kind.ParenthesizedExpression,
        Kind.ScopedName,
        Kind.SimplePropertyExpr,
        Kind.SimpleSequenceExpr,
    )
)


@dataclass(eq=False)
class Symbol:
    """Something that a scope declares. A function's symbol also stands for its result."""

    name: str
    scope: Node
    declaration: Node
    """Its first declarator, or the whole of a function or task."""
    direction: str = ""
    """The direction of a port or an argument."""
    arguments: list["Symbol"] = field(default_factory=list)

    @property
    def is_routine(self) -> bool:
        return self.declaration.kind in ROUTINES

    @property
    def is_signal(self) -> bool:
        """Tells whether it is a value that is declared outside every procedure."""
        return self.scope.kind in SIGNAL_SCOPES and not self.is_routine

    @property
    def is_variable(self) -> bool:
        return bool(self.declaration.parent.kind == Kind.DataDeclaration)


class Use(enum.Enum):
    READ = enum.auto()
    CALL = enum.auto()
    WRITE = enum.auto()
    """An assignment with `=`, with `++` and its like, or through the output of a task."""
    DELAYED_WRITE = enum.auto()
    """An assignment with `<=`."""


WRITES = (Use.WRITE, Use.DELAYED_WRITE)


class Access(NamedTuple):
    """One use of a symbol."""

    symbol: Symbol
    use: Use
    name: Node
    step: Node
    """The assignment or call that it is part of; for a read, the name again."""


def generators_between(block: Node, symbol: Symbol) -> list[Kind]:
    """Lists the generate constructs that enclose the block but not the symbol."""
    start = span(symbol.scope)[0]
    return [each.kind for each in ancestors(block, *_GENERATORS) if span(each)[0] > start]


def is_repeated(block: Node, symbol: Symbol) -> bool:
    """Tells whether a generate loop makes several copies of the block for the one symbol."""
    return Kind.LoopGenerate in generators_between(block, symbol)


def _is_a_member(name: Node) -> bool:
    """Tells whether the name follows a dot, as `b` does in `a.b`."""
    outer = name.parent
    return outer.kind == Kind.ScopedName and outer.right is name and outer.separator.rawText == "."


class Scopes:
    """The symbol table of one syntax tree."""

    def __init__(self, root: Node) -> None:
        self.declared: defaultdict[Node, dict[str, Symbol]] = defaultdict(dict)
        self.routines: list[Symbol] = []
        self._around: dict[Node, Node] = {}
        self._root = root
        self._public_routines: dict[str, Symbol] = {}
        self._accesses: dict[Node, list[Access]] = {}
        for node in find(root, Kind.Declarator, *ROUTINES):
            if node.kind in ROUTINES:
                self._add_routine(node)
            else:
                self._add_declarator(node)

    def _add(self, name: str, node: Node) -> Symbol:
        scope = enclosing(node, *_SCOPES)
        return self.declared[scope].setdefault(name, Symbol(name, scope, node))

    def _add_routine(self, node: Node) -> None:
        symbol = self._add(name_of(node) or "", node)
        self.routines.append(symbol)
        if symbol.scope.kind in _PUBLIC_SCOPES:
            self._public_routines[symbol.name] = symbol

    def _add_declarator(self, node: Node) -> None:
        symbol, outer = self._add(node.name.valueText, node), node.parent
        if outer.kind in (Kind.PortDeclaration, Kind.ImplicitAnsiPort):
            symbol.direction = text_of(getattr(outer.header, "direction", None)) or "inout"
        elif outer.kind != Kind.FunctionPort:
            return
        if symbol.scope.kind in ROUTINES:
            known = self.routines[-1].arguments
            if outer.kind == Kind.FunctionPort:
                inherited = known[-1].direction if known else "input"
                symbol.direction = text_of(outer.direction) or inherited
            known.append(symbol)

    def _scope_around(self, node: Node) -> Node:
        """Remembers the way up, since a sprite may be a chain of ten thousand `||`."""
        passed = []
        while (node := node.parent) is not None and node.kind not in _SCOPES:
            if node in self._around:
                node = self._around[node]
                break
            passed.append(node)
        self._around.update(dict.fromkeys(passed, node))
        return node

    def look_up(self, name: str, where: Node) -> Symbol | None:
        scope = where
        while (scope := self._scope_around(scope)) is not None:
            if symbol := self.declared[scope].get(name):
                return symbol
        return self._public_routines.get(name)

    def dotted_names(self) -> set[str]:
        """Gives the names that follow a dot, by which another module may reach a symbol."""
        paths = find(self._root, Kind.ScopedName)
        return {each.right.identifier.valueText for each in paths if each.right.kind in NAMES}

    def formal_of(self, argument: Node) -> Symbol | None:
        """Finds the function's or task's own variable for an argument of a call."""
        call = argument.parent.parent
        routine = self.look_up(call.left.getLastToken().valueText, call)
        formals = routine.arguments if routine else []
        if argument.kind == Kind.NamedArgument:
            return next((each for each in formals if each.name == argument.name.valueText), None)
        pairs = zip(formals, elements(argument.parent.parameters), strict=False)
        return next((formal for formal, given in pairs if given is argument), None)

    def _as_argument(self, symbol: Symbol, name: Node, argument: Node) -> Iterator[Access]:
        formal = self.formal_of(argument)
        direction = formal.direction if formal else "input"
        if direction != "output":
            yield Access(symbol, Use.READ, name, name)
        if direction != "input":
            yield Access(symbol, Use.WRITE, name, argument.parent.parent)

    def _uses(self, symbol: Symbol, name: Node) -> Iterator[Access]:
        outer = name.parent
        while outer.kind in _AROUND_A_TARGET:
            outer = outer.parent
        is_called = outer.kind == Kind.InvocationExpression
        if symbol.is_routine and (
            is_called or enclosing(name, *ROUTINES) is not symbol.declaration
        ):
            yield Access(symbol, Use.CALL, name, outer if is_called else name)
        elif outer.kind in _ARGUMENTS and outer.parent.parent.kind == Kind.InvocationExpression:
            yield from self._as_argument(symbol, name, outer)
        elif outer.kind not in ALL_ASSIGNMENTS or not any(
            n is name for n in target_nodes(target_of(outer))
        ):
            yield Access(symbol, Use.READ, name, name)
        elif outer.kind == Kind.NonblockingAssignmentExpression:
            yield Access(symbol, Use.DELAYED_WRITE, name, outer)
        else:
            if outer.kind != Kind.AssignmentExpression:
                yield Access(symbol, Use.READ, name, name)
            yield Access(symbol, Use.WRITE, name, outer)

    def accesses(self, node: Node) -> list[Access]:
        """Lists the uses of symbols in the node's own text, in order."""
        if node not in self._accesses:
            self._accesses[node] = [
                access
                for name in find(node, *NAMES)
                if not _is_a_member(name)
                and name.parent.kind not in (Kind.FunctionPrototype, Kind.DisableStatement)
                and (symbol := self.look_up(name.identifier.valueText, name))
                for access in self._uses(symbol, name)
            ]
        return self._accesses[node]

    def reachable(self, node: Node) -> list[Access]:
        """Lists the node's accesses, and those of each function and task that it may run."""
        found, called = list(self.accesses(node)), set()
        for access in found:
            if access.use is Use.CALL and access.symbol not in called:
                called.add(access.symbol)
                found.extend(self.accesses(access.symbol.declaration))
        return found

    def written(self, *nodes: Node) -> set[Symbol]:
        """Gives what the nodes may write, themselves or through the routines that they call."""
        return {each.symbol for n in nodes for each in self.reachable(n) if each.use in WRITES}

    def symbols_of(self, names: Iterable[Node]) -> set[Symbol]:
        """Looks up the names, and leaves out any that is declared nowhere."""
        found = (self.look_up(name.identifier.valueText, name) for name in names)
        return set(filter(None, found))

    def assigned(self, *nodes: Node) -> set[Symbol]:
        """Gives what the assignments in the nodes' own text change."""
        steps = (step for node in nodes for step in find(node, *ALL_ASSIGNMENTS))
        return self.symbols_of(name for step in steps for name in target_nodes(target_of(step)))
