"""Finds what each name stands for, and where it is read, written and called."""

import enum
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.syntax import (
    BLOCKING,
    NAMES,
    Node,
    ancestors,
    find,
    items,
    left_of,
    span,
    target_nodes,
    text_of,
)

ROUTINES = (Kind.FunctionDeclaration, Kind.TaskDeclaration)
HOLDERS = (Kind.ModuleDeclaration, Kind.InterfaceDeclaration, Kind.GenerateBlock)
"""The scopes that can hold signals and always blocks."""

_PUBLIC_SCOPES = (Kind.PackageDeclaration, Kind.CompilationUnit)
_SCOPES = frozenset(
    (
        *ROUTINES,
        *_PUBLIC_SCOPES,
        *HOLDERS,
        Kind.SequentialBlockStatement,
        Kind.ForLoopStatement,
        Kind.StructType,
        Kind.UnionType,
    )
)
_GENERATORS = (Kind.LoopGenerate, Kind.IfGenerate, Kind.CaseGenerate)
_STEPS = frozenset((*BLOCKING, Kind.NonblockingAssignmentExpression))
_ARGUMENTS = (Kind.OrderedArgument, Kind.NamedArgument)
_ROUND_A_TARGET = frozenset(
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
    """That of a port or an argument."""
    arguments: list["Symbol"] = field(default_factory=list)

    @property
    def is_routine(self) -> bool:
        return self.declaration.kind in ROUTINES

    @property
    def is_signal(self) -> bool:
        """Whether it is a value that is declared outside every procedure."""
        return self.scope.kind in HOLDERS and not self.is_routine

    @property
    def is_variable(self) -> bool:
        return bool(self.declaration.parent.kind == Kind.DataDeclaration)


class Use(enum.Enum):
    READ = enum.auto()
    CALL = enum.auto()
    WRITE = enum.auto()
    """With `=`, with `++` and its like, or as the output of a task."""
    DELAYED_WRITE = enum.auto()
    """With `<=`."""


WRITES = (Use.WRITE, Use.DELAYED_WRITE)


class Access(NamedTuple):
    """One use of a symbol."""

    symbol: Symbol
    use: Use
    name: Node
    step: Node
    """The assignment or call that it is part of; for a read, the name again."""


def enclosing(node: Node, *kinds: Kind) -> Node | None:
    return next((each for each in ancestors(node) if each.kind in kinds), None)


def name_of(node: Node) -> str | None:
    """That of a function, a task or a named block of statements."""
    if node.kind in ROUTINES:
        return str(node.prototype.name.getLastToken().valueText)
    if node.kind == Kind.SequentialBlockStatement and (label := node.blockName or node.label):
        return str(label.name.valueText)
    return None


def generators_between(block: Node, symbol: Symbol) -> list[Kind]:
    """The generate constructs that are round the block, but not round the symbol."""
    start = span(symbol.scope)[0]
    return [e.kind for e in ancestors(block) if e.kind in _GENERATORS and span(e)[0] > start]


def is_repeated(block: Node, symbol: Symbol) -> bool:
    """Whether a generate loop makes several of the block for the one symbol."""
    return Kind.LoopGenerate in generators_between(block, symbol)


def _scopes_round(node: Node) -> Iterator[Node]:
    return (each for each in ancestors(node) if each.kind in _SCOPES)


def _is_a_member(name: Node) -> bool:
    """Whether it follows a dot, as `b` does in `a.b`."""
    outer = name.parent
    return outer.kind == Kind.ScopedName and outer.right is name and outer.separator.rawText == "."


class Scopes:
    """The symbols of one syntax tree."""

    def __init__(self, root: Node) -> None:
        self.declared: defaultdict[Node, dict[str, Symbol]] = defaultdict(dict)
        self.routines: list[Symbol] = []
        self._root = root
        self._public_routines: dict[str, Symbol] = {}
        self._accesses: dict[Node, list[Access]] = {}
        for node in find(root, Kind.Declarator, *ROUTINES):
            if node.kind in ROUTINES:
                self._add_routine(node)
            else:
                self._add_declarator(node)

    def _add(self, name: str, node: Node) -> Symbol:
        scope = next(_scopes_round(node))
        return self.declared[scope].setdefault(name, Symbol(name, scope, node))

    def _add_routine(self, node: Node) -> None:
        symbol = self._add(node.prototype.name.getLastToken().valueText, node)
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

    def look_up(self, name: str, where: Node) -> Symbol | None:
        for scope in _scopes_round(where):
            if symbol := self.declared[scope].get(name):
                return symbol
        return self._public_routines.get(name)

    def members(self) -> set[str]:
        """The names that follow a dot somewhere. Another module may reach a symbol by them."""
        paths = find(self._root, Kind.ScopedName)
        return {each.right.identifier.valueText for each in paths if each.right.kind in NAMES}

    def formal_of(self, argument: Node) -> Symbol | None:
        """The function's or task's own variable for an argument of a call."""
        call = argument.parent.parent
        routine = self.look_up(call.left.getLastToken().valueText, call)
        formals = routine.arguments if routine else []
        if argument.kind == Kind.NamedArgument:
            return next((each for each in formals if each.name == argument.name.valueText), None)
        pairs = zip(formals, items(argument.parent.parameters), strict=False)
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
        while outer.kind in _ROUND_A_TARGET:
            outer = outer.parent
        is_called = outer.kind == Kind.InvocationExpression
        if symbol.is_routine and (
            is_called or enclosing(name, *ROUTINES) is not symbol.declaration
        ):
            yield Access(symbol, Use.CALL, name, outer if is_called else name)
        elif outer.kind in _ARGUMENTS and outer.parent.parent.kind == Kind.InvocationExpression:
            yield from self._as_argument(symbol, name, outer)
        elif outer.kind not in _STEPS or not any(n is name for n in target_nodes(left_of(outer))):
            yield Access(symbol, Use.READ, name, name)
        elif outer.kind == Kind.NonblockingAssignmentExpression:
            yield Access(symbol, Use.DELAYED_WRITE, name, outer)
        else:
            if outer.kind != Kind.AssignmentExpression:
                yield Access(symbol, Use.READ, name, name)
            yield Access(symbol, Use.WRITE, name, outer)

    def accesses(self, node: Node) -> list[Access]:
        """Those in its own text, in order."""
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

    def reached(self, node: Node) -> list[Access]:
        """Its accesses, and those of every function and task that it may run, each once."""
        found, called = list(self.accesses(node)), set()
        for access in found:
            if access.use is Use.CALL and access.symbol not in called:
                called.add(access.symbol)
                found.extend(self.accesses(access.symbol.declaration))
        return found

    def symbols_of(self, names: Iterable[Node]) -> set[Symbol]:
        """A name that is declared nowhere has none."""
        found = (self.look_up(name.identifier.valueText, name) for name in names)
        return set(filter(None, found))

    def assigned(self, *nodes: Node) -> set[Symbol]:
        """What the assignments in their own text change."""
        steps = (step for node in nodes for step in find(node, *_STEPS))
        return self.symbols_of(name for step in steps for name in target_nodes(left_of(step)))
