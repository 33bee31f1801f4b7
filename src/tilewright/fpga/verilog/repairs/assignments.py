"""Yosys refuses a variable that one block assigns with both `=` and `<=`.

In Verilog an `=` acts at once, and each `<=` lands after the block has ended.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.flow import Path, can_follow, paths_to
from tilewright.fpga.verilog.repairs.initial_blocks import waits
from tilewright.fpga.verilog.repairs.processes import declare_before, edges_of
from tilewright.fpga.verilog.repairs.scopes import (
    ROUTINES,
    WRITES,
    Access,
    Scopes,
    Symbol,
    Use,
    enclosing,
    is_repeated,
    name_of,
)
from tilewright.fpga.verilog.repairs.signals import each_word, variable_of
from tilewright.fpga.verilog.syntax import (
    ALWAYS,
    BLOCKING,
    Node,
    ancestors,
    bare,
    escaped,
    span,
    target_nodes,
    text_of,
)


def _any_follows(firsts: Iterable[Path], seconds: Sequence[Path]) -> bool:
    return any(can_follow(first, second) for first in firsts for second in seconds)


def _is_plain(write: Access) -> bool:
    """Whether it is a statement that assigns this variable alone."""
    return (
        write.step.kind in (Kind.AssignmentExpression, Kind.NonblockingAssignmentExpression)
        and write.step.parent.kind == Kind.ExpressionStatement
        and bare(write.step.left).kind != Kind.ConcatenationExpression
    )


def _is_loaded(name: Node) -> bool:
    call = enclosing(name, Kind.InvocationExpression)
    return call is not None and text_of(call.left).startswith("$readmem")


def _path_to(symbol: Symbol) -> str:
    """Its name as seen from outside the named blocks and the task that it may be declared in."""
    names = [symbol.name, *filter(None, map(name_of, ancestors(symbol.declaration)))]
    return ".".join(map(escaped, reversed(names)))


class _Unmixer:
    """Repairs one always or initial block, with the tasks that it calls."""

    def __init__(
        self, design: Design, scopes: Scopes, block: Node, writers: Counter[Symbol]
    ) -> None:
        self._design, self._scopes, self._block, self._writers = design, scopes, block, writers
        self._writes: defaultdict[tuple[Symbol, Use], list[Access]] = defaultdict(list)
        for access in scopes.reached(block):
            if access.use in WRITES:
                self._writes[access.symbol, access.use].append(access)

    def _paths(self, symbol: Symbol) -> defaultdict[Use, list[Path]]:
        paths: defaultdict[Use, list[Path]] = defaultdict(list)
        for access, path in paths_to(self._scopes, self._block, {symbol}):
            paths[access.use].append(path)
        return paths

    def _change_operators(self, symbol: Symbol) -> bool:
        """Makes all its assignments alike, if nothing could tell. A memory then stays a memory."""
        paths = self._paths(symbol)
        if _any_follows(paths[Use.DELAYED_WRITE], paths[Use.WRITE]):
            return False
        use, operator = (Use.WRITE, "<=") if edges_of(self._block) else (Use.DELAYED_WRITE, "=")
        writes = self._writes[symbol, use]
        if not all(map(_is_plain, writes)) or _any_follows(paths[use], paths[Use.READ]):
            return False
        for write in writes:
            self._design.replace(write.step.operatorToken, operator)
        return True

    def _with_partners(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """Adds those that share a `<=` with them, as in `{a, b} <= c`."""
        found = list(symbols)
        for symbol in found:
            for write in self._writes[symbol, Use.DELAYED_WRITE]:
                for each in self._scopes.accesses(write.step):
                    if each.use is Use.DELAYED_WRITE and each.symbol not in found:
                        found.append(each.symbol)
        return found

    def _copy(self, name: str, role: str) -> str:
        return escaped(f"{name}${role}{span(self._block)[0]}")

    def _landing(self, symbol: Symbol, indices: str) -> str:
        """The statement that gives one word of the variable what `<=` has left for it."""
        own, loop = _path_to(symbol), ""
        if self._writers[symbol] > 1 or is_repeated(self._block, symbol):
            # A bit at a time, so that the block drives none of another's.
            loop = f"for (int b$ = $low({own}{indices}); b$ <= $high({own}{indices}); b$++)"
            indices += "[b$]"
        value, mask = (self._copy(symbol.name, role) + indices for role in ("next", "mask"))
        return f"{loop} if ({mask}) {own}{indices} = {own}{indices} & ~{mask} | {value};"

    def _note_instead(self, step: Node) -> None:
        """Turns a `<=` into an `=` to the copies, and marks the bits that it assigns."""
        design, pieces, done = self._design, [], span(step.left)[0]
        for name in target_nodes(step.left):
            start, end = span(name.identifier)
            pieces += [design.text[done:start], self._copy(name.identifier.valueText, "mask")]
            design.replace(name.identifier, self._copy(name.identifier.valueText, "next"))
            done = end
        design.replace(step.operatorToken, "=")
        design.before(step.parent, "begin")
        design.after(
            step.parent, f"{''.join(pieces)}{design.text[done : span(step.left)[1]]} = '1; end"
        )

    def _defer(self, symbols: Sequence[Symbol], body: Node) -> None:
        """Each `<=` is noted in a copy, and lands with an `=` at the end of the block."""
        design = self._design
        steps = {each.step: None for s in symbols for each in self._writes[s, Use.DELAYED_WRITE]}
        declarations, clearings, landings = "", "", ""
        for symbol in symbols:
            signal, (loops, indices) = (
                variable_of(symbol.declaration),
                each_word(symbol.declaration),
            )
            for copy in (self._copy(symbol.name, role) for role in ("next", "mask")):
                declarations += f"{signal.kind or 'reg'} {signal.packed} {copy} {signal.unpacked};"
                clearings += f"{loops}{copy}{indices} = '0;"
            landings += loops + self._landing(symbol, indices)
        design.before(body, f"begin {clearings}")
        for step in steps:
            self._note_instead(step)
        design.after(body, f"{landings} end")
        users = (enclosing(step, Kind.InitialBlock, *ALWAYS, *ROUTINES) for step in steps)
        first = min([self._block, *users], key=lambda user: (len([*ancestors(user)]), span(user)))
        declare_before(design, first, declarations)

    def repair(self) -> None:
        mixed = [
            symbol
            for symbol, use in self._writes
            if use is Use.WRITE and (symbol, Use.DELAYED_WRITE) in self._writes
        ]
        for symbol in mixed:
            wording = "{} is assigned with both = and <= here; a <= lands after every ="
            self._design.warn(self._block, wording, symbol.name)
        if deferred := self._with_partners([s for s in mixed if not self._change_operators(s)]):
            self._defer(deferred, self._block.statement.statement)

    def _is_used_before_landing(self, symbol: Symbol) -> bool:
        paths = self._paths(symbol)
        # An image that is loaded after a clearing loop is meant to stay.
        reads = [each for each in paths[Use.READ] if not _is_loaded(each[-1])]
        return _any_follows(paths[Use.DELAYED_WRITE], reads + paths[Use.WRITE])

    def repair_initial(self) -> None:
        delayed = [symbol for symbol, use in self._writes if use is Use.DELAYED_WRITE]
        deferred = self._with_partners(list(filter(self._is_used_before_landing, delayed)))
        for symbol in deferred:
            for write in self._writes[symbol, Use.DELAYED_WRITE]:
                if enclosing(write.step, *ROUTINES):
                    message = f"an initial block uses {symbol.name} before this <= lands; use ="
                    raise self._design.error(write.step, message)
        if deferred:
            self._defer(deferred, self._block.statement)


def spell_out_steps(design: Design) -> None:
    """Yosys takes `counts[i] += 1`, but not `counts[i]++`."""
    for step in design.find(*BLOCKING):
        if (
            hasattr(step, "operand")
            and step.parent.kind == Kind.ExpressionStatement
            and "[" in text_of(step)
        ):
            design.replace(step.operatorToken, "")
            design.before(step.parent.semi, f"{text_of(step.operatorToken)[0]}= 1")


def defer_in_initial_blocks(design: Design) -> None:
    """Leaves in initial blocks only those `<=` that mean the same as `=`."""
    scopes = Scopes(design.tree.root)
    for block in design.find(Kind.InitialBlock):
        if not waits(block):
            _Unmixer(design, scopes, block, Counter()).repair_initial()


def repair_mixed_assignments(design: Design) -> None:
    scopes, blocks = Scopes(design.tree.root), design.find(Kind.AlwaysBlock)
    writers = Counter(
        symbol
        for block in blocks
        for symbol in {each.symbol for each in scopes.reached(block) if each.use in WRITES}
    )
    for block in blocks:
        _Unmixer(design, scopes, block, writers).repair()
