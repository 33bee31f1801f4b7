"""Repairs a variable that one block assigns with both `=` and `<=`, which Yosys refuses.

In Verilog an `=` acts at once, and each `<=` lands after the block has ended.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.text import spliced
from tilewright.fpga.verilog.tree.expressions import target_nodes, unwrapped
from tilewright.fpga.verilog.tree.flow import CallPath, can_follow, paths_to
from tilewright.fpga.verilog.tree.kinds import ALWAYS, BLOCKING, PLAIN_ASSIGNMENTS, ROUTINES
from tilewright.fpga.verilog.tree.scopes import WRITES, Access, Symbol, Use, is_repeated
from tilewright.fpga.verilog.tree.signals import loops_over_words, signal_of
from tilewright.fpga.verilog.tree.statements import edges_of, name_of, waits
from tilewright.fpga.verilog.tree.syntax import Node, ancestors, enclosing, span, text_of


def _any_follows(firsts: Iterable[CallPath], seconds: Sequence[CallPath]) -> bool:
    return any(can_follow(first, second) for first in firsts for second in seconds)


def _is_plain(write: Access) -> bool:
    """Tells whether the write is a statement that assigns this variable alone."""
    return (
        write.step.kind in PLAIN_ASSIGNMENTS
        and write.step.parent.kind == Kind.ExpressionStatement
        and unwrapped(write.step.left).kind != Kind.ConcatenationExpression
    )


def _is_in_a_readmem(name: Node) -> bool:
    call = enclosing(name, Kind.InvocationExpression)
    return call is not None and text_of(call.left).startswith("$readmem")


def _hierarchical_name(symbol: Symbol) -> str:
    """Names a symbol as from outside the named blocks and the task that it may be declared in."""
    names = [symbol.name, *filter(None, map(name_of, ancestors(symbol.declaration)))]
    return ".".join(map(escaped, reversed(names)))


class _MixedAssignmentRepair:
    """Repairs one always or initial block, with the tasks that it calls."""

    def __init__(self, design: Design, block: Node, writers: Counter[Symbol]) -> None:
        self._design, self._block, self._writers = design, block, writers
        self._writes: defaultdict[tuple[Symbol, Use], list[Access]] = defaultdict(list)
        for access in design.scopes.reachable(block):
            if access.use in WRITES:
                self._writes[access.symbol, access.use].append(access)

    def _paths(self, symbol: Symbol) -> defaultdict[Use, list[CallPath]]:
        paths: defaultdict[Use, list[CallPath]] = defaultdict(list)
        for access, path in paths_to(self._design.scopes, self._block, {symbol}):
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
        """Adds the symbols that share a `<=` with these, as in `{a, b} <= c`."""
        found = list(symbols)
        for symbol in found:
            for write in self._writes[symbol, Use.DELAYED_WRITE]:
                for each in self._design.scopes.accesses(write.step):
                    if each.use is Use.DELAYED_WRITE and each.symbol not in found:
                        found.append(each.symbol)
        return found

    def _copy_name(self, name: str, role: str) -> str:
        return escaped(f"{name}${role}{span(self._block)[0]}")

    def _landing(self, symbol: Symbol, indices: str) -> str:
        """Writes the statement that gives one word of the variable what `<=` has left for it."""
        own, loop = _hierarchical_name(symbol), ""
        if self._writers[symbol] > 1 or is_repeated(self._block, symbol):
            # A bit at a time, so that the block drives none of another's.
            loop = f"for (int b$ = $low({own}{indices}); b$ <= $high({own}{indices}); b$++)"
            indices += "[b$]"
        value, mask = (self._copy_name(symbol.name, role) + indices for role in ("next", "mask"))
        return f"{loop} if ({mask}) {own}{indices} = {own}{indices} & ~{mask} | {value};"

    def _assign_copies_instead(self, step: Node) -> None:
        """Turns a `<=` into an `=` to the copies, and sets the bits that it assigns in a mask."""
        design, names = self._design, [name.identifier for name in target_nodes(step.left)]
        for name in names:
            design.replace(name, self._copy_name(name.valueText, "next"))
        design.replace(step.operatorToken, "=")
        masks = [(*span(name), self._copy_name(name.valueText, "mask")) for name in names]
        mask = spliced(design.text, masks, *span(step.left))
        design.wrap(step.parent, "begin", f"{mask} = '1; end")

    def _defer(self, symbols: Sequence[Symbol], body: Node) -> None:
        """Keeps each `<=` in a copy, which lands with an `=` at the end of the block."""
        design = self._design
        steps = {each.step: None for s in symbols for each in self._writes[s, Use.DELAYED_WRITE]}
        declarations, clearings, landings = "", "", ""
        for symbol in symbols:
            signal = signal_of(symbol.declaration)
            loops, indices = loops_over_words(symbol.declaration)
            for copy in (self._copy_name(symbol.name, role) for role in ("next", "mask")):
                declarations += f"{signal.kind or 'reg'} {signal.packed} {copy} {signal.unpacked};"
                clearings += f"{loops}{copy}{indices} = '0;"
            landings += loops + self._landing(symbol, indices)
        design.before(body, f"begin {clearings}")
        for step in steps:
            self._assign_copies_instead(step)
        design.after(body, f"{landings} end")
        users = (enclosing(step, Kind.InitialBlock, *ALWAYS, *ROUTINES) for step in steps)
        first = min([self._block, *users], key=lambda user: (len([*ancestors(user)]), span(user)))
        design.declare_before(first, declarations)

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
        reads = [each for each in paths[Use.READ] if not _is_in_a_readmem(each[-1])]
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


def spell_out_increments(design: Design) -> None:
    """Writes `counts[i]++`, which Yosys does not take, as `counts[i] += 1`."""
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
    for block in design.find(Kind.InitialBlock):
        if not waits(block):
            _MixedAssignmentRepair(design, block, Counter()).repair_initial()


def repair_mixed_assignments(design: Design) -> None:
    blocks = design.find(Kind.AlwaysBlock)
    writers = Counter(symbol for block in blocks for symbol in design.scopes.written(block))
    for block in blocks:
        _MixedAssignmentRepair(design, block, writers).repair()
