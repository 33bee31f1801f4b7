"""Leaves in initial blocks only what can be worked out before power-up."""

import functools
import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.loops import is_counter_read_later
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.text import spliced
from tilewright.fpga.verilog.tree.expressions import has_unknown_digits
from tilewright.fpga.verilog.tree.kinds import ALWAYS, LOOPS, NAMES, PLAIN_ASSIGNMENTS, ROUTINES
from tilewright.fpga.verilog.tree.scopes import Scopes, Symbol, Use
from tilewright.fpga.verilog.tree.signals import declarations_of, loops_over_words, signals_of
from tilewright.fpga.verilog.tree.statements import labels_of, waits
from tilewright.fpga.verilog.tree.syntax import Node, enclosing, find, span, text_of

_ZERO = re.compile(r"\{?(?:\w+\{)?(?:\w*'s?[bodh]?)?[0_]+\}*")
_DIGITS = re.compile(r"(?i)^\d+$|(?<='[bodh])[\w? ]+$")
_X_DIGIT = re.compile(r"(?i)'s?[bodh] ?[\w?]*x")
_CONSTANTS = (Kind.ParameterDeclaration, Kind.EnumType)
_INITIALISED = (Kind.DataDeclaration, Kind.ImplicitAnsiPort, Kind.PortDeclaration)
_STATEMENTS = (
    Kind.ExpressionStatement,
    Kind.ConditionalStatement,
    Kind.CaseStatement,
    Kind.ForLoopStatement,
)


def _initial_values(node: Node) -> list[Node]:
    """Lists the initial values in the declarations of variables and ports."""
    declarators = (each for each in find(node, Kind.Declarator) if each.initializer)
    return [each.initializer for each in declarators if each.parent.kind in _INITIALISED]


class _PowerUpRepair:
    """Repairs the initial blocks and initial values of one module."""

    def __init__(self, design: Design, module: Node) -> None:
        self._design, self._scopes, self._module = design, design.scopes, module
        self._declared, self._blocks = signals_of(module), find(module, Kind.InitialBlock)
        self._values = [
            each for each in _initial_values(module) if not enclosing(each, *ALWAYS, *ROUTINES)
        ]
        self._touched: set[Symbol] = set()

    def _is_a_net(self, symbol: Symbol) -> bool:
        signal = self._declared.get(symbol.name)
        return symbol.is_signal and not symbol.is_variable and signal is not None and signal.is_net

    def _net_in(self, expression: Node) -> str | None:
        used = self._scopes.symbols_of(find(expression, *NAMES))
        return min((each.name for each in used if self._is_a_net(each)), default=None)

    @functools.cached_property
    def _arrays_read(self) -> set[Symbol]:
        """The module's arrays that its initial blocks and initial values read."""
        return {
            each.symbol
            for block in (*self._blocks, *self._values)
            for each in self._scopes.reachable(block)
            if each.use is Use.READ
            and each.name.kind == Kind.IdentifierSelectName
            and each.symbol.is_signal
            and len(each.symbol.declaration.dimensions)
        }

    def _keep_from_memory(self, array: Symbol) -> None:
        """Stops Yosys from making the array a memory, which it cannot read before power-up.

        An array that a task assigns does not become one.
        """
        loops, indices = loops_over_words(array.declaration)
        task, word = escaped(f"{array.name}$unused"), escaped(array.name) + indices
        self._design.after(array.declaration.parent, f"task {task}; {loops}{word} = '0; endtask")

    def _only_clears(self, loop: Node) -> bool:
        """Tells whether a loop only fills arrays with 0. They start so, and Yosys is slow at it."""
        steps = [each.expr for each in find(loop, Kind.ExpressionStatement)]
        if not all(
            step.kind in PLAIN_ASSIGNMENTS and _ZERO.fullmatch(text_of(step.right).replace(" ", ""))
            for step in steps
        ):
            return False
        cleared = self._scopes.assigned(*steps)
        return (
            all(not each.is_routine and len(each.declaration.dimensions) for each in cleared)
            and not any(each.declaration.initializer for each in cleared)
            and enclosing(loop, *LOOPS) is None
            and not any(
                is_counter_read_later(each, enclosing(loop, Kind.InitialBlock))
                for each in find(loop, Kind.ForLoopStatement)
            )
            and cleared.isdisjoint(self._touched)
            and cleared.isdisjoint(self._arrays_read)
        )

    def _repair_block(self, block: Node) -> None:
        design, cleared = self._design, 0
        if waits(block):
            design.warn(block, "an initial block cannot wait in hardware, so it is ignored")
            design.replace(block.statement, "begin end")
            return
        for statement in find(block, *_STATEMENTS):
            if span(statement)[0] < cleared:
                continue
            if statement.kind == Kind.ForLoopStatement:
                if self._only_clears(statement):
                    design.replace(statement, "begin end")
                    cleared = span(statement)[1]
                continue
            is_an_if = statement.kind == Kind.ConditionalStatement
            read = statement.predicate if is_an_if else statement.expr
            self._touched.update(each.symbol for each in self._scopes.reachable(read))
            if net := self._net_in(read):
                design.warn(statement, "{} has no value before power-up, so this is ignored", net)
                design.replace(statement, "begin end")
            elif read.kind == Kind.NonblockingAssignmentExpression:
                design.replace(read.operatorToken, "=")

    def repair(self) -> None:
        for block in self._blocks:
            self._repair_block(block)
        for array in sorted(self._arrays_read, key=lambda each: each.name):
            if array.is_variable:
                self._keep_from_memory(array)
        for signal in declarations_of(self._module):
            clause = signal.declarator.initializer
            if clause and not signal.is_net and (net := self._net_in(clause)):
                wording = "{} has no value before power-up, so {} starts at 0"
                self._design.warn(clause, wording, net, signal.name)
                self._design.replace(clause, "")


def repair_initial_values(design: Design) -> None:
    for module in design.modules.values():
        _PowerUpRepair(design, module).repair()


def _copy_name(task: Symbol) -> str:
    return escaped(f"{task.name}$initial")


def _blocking_copy(design: Design, task: Symbol, copied: set[Symbol]) -> str:
    """Gives the task's text with `=` for `<=`, and with calls to the other copies."""
    node = task.declaration
    edits = [(*span(node.prototype.name), _copy_name(task))]
    for access in design.scopes.accesses(node):
        if access.use is Use.DELAYED_WRITE:
            edits.append((*span(access.step.operatorToken), "="))
        elif access.use is Use.CALL and access.symbol in copied:
            edits.append((*span(access.name), _copy_name(access.symbol)))
    for disable in find(node, Kind.DisableStatement):
        if text_of(disable.name) == task.name:
            edits.append((*span(disable.name), _copy_name(task)))
    return spliced(design.text, edits, span(node)[0], span(node.end)[1])


def copy_tasks_that_delay(design: Design) -> None:
    """Gives initial blocks their own copy of each task that has a `<=`.

    Yosys takes no `<=` before power-up, but an always block may need the task as it is.
    """
    scopes = design.scopes
    tasks = {
        each
        for each in scopes.routines
        if any(use.use is Use.DELAYED_WRITE for use in scopes.reachable(each.declaration))
    }
    blocks = design.find(Kind.InitialBlock) if tasks else []
    copied = {each.symbol for block in blocks for each in scopes.reachable(block)} & tasks
    for task in copied:
        design.before(task.declaration, _blocking_copy(design, task, copied))
    for call in (each for block in blocks for each in scopes.accesses(block)):
        if call.symbol in copied:
            design.replace(call.name, _copy_name(call.symbol))


def run_before_power_up(design: Design, kind: Kind) -> list[Node]:
    """Lists the statements of a kind that initial blocks and initial values run or call."""
    nodes = design.find(Kind.InitialBlock)
    if design.find(*ROUTINES):
        scopes = design.scopes
        nodes += _initial_values(design.tree.root)
        for node in nodes:
            # A call through an instance, as in `table.word(i)`, is known only by its name.
            members = {text_of(each.right) for each in find(node, Kind.ScopedName)}
            called = [each.symbol for each in scopes.accesses(node) if each.use is Use.CALL]
            called += [each for each in scopes.routines if each.name in members]
            nodes += [
                each.declaration for each in dict.fromkeys(called) if each.declaration not in nodes
            ]
    return list(dict.fromkeys(statement for node in nodes for statement in find(node, kind)))


def settle_unknown_conditions(design: Design) -> None:
    """Makes a condition of x false before power-up, where Yosys would run both arms."""
    for choice in run_before_power_up(design, Kind.ConditionalStatement):
        design.after(choice.openParen, "!(")
        design.before(choice.closeParen, ") === 1'b0")


def _selector(case: Node) -> str:
    """Writes the selector of a `case`, with the width and sign that all its labels give it."""
    labels = map(text_of, labels_of(*case.items))
    unlike = {_DIGITS.sub("", label): f"({label})" for label in labels}
    if len(unlike) < 2 or text_of(case.matchesOrInside):
        return text_of(case.expr)
    return f"1'b1 ? ({text_of(case.expr)}) : {' | '.join(unlike.values())}"


def _operator(scopes: Scopes, case: Node, label: Node) -> str:
    """Picks the comparison for a label. `==?` also takes x as a wildcard, and needs a constant."""
    keyword, named = text_of(case.caseKeyword), scopes.symbols_of(find(label, *NAMES))
    if keyword == "case" or (keyword == "casez" and _X_DIGIT.search(text_of(label))):
        return "==="
    is_constant = all(each.declaration.parent.kind in _CONSTANTS for each in named)
    return "==?" if is_constant or has_unknown_digits(label) else "==="


def _matches(scopes: Scopes, case: Node, selector: str, arm: Node) -> str:
    """Writes the condition on which an arm's labels match."""
    labels = labels_of(arm)
    if text_of(case.matchesOrInside):
        return f"({selector}) inside {{{', '.join(map(text_of, labels))}}}"
    return " || ".join(
        f"({selector}) {_operator(scopes, case, each)} ({text_of(each)})" for each in labels
    )


def turn_cases_into_chains(design: Design) -> None:
    """Turns each `case` that runs before power-up into `if`s, since Yosys runs its wrong arms."""
    for case in run_before_power_up(design, Kind.CaseStatement):
        arms, selector = list(case.items), _selector(case)
        labelled = (arm for arm in arms if arm.kind == Kind.StandardCaseItem)
        tests = {arm: _matches(design.scopes, case, selector, arm) for arm in labelled}
        start, opening = span(case.uniqueOrPriority or case.caseKeyword)[0], "begin"
        for arm in arms:
            if arm in tests:
                opening += f" if ({tests[arm]})"
            elif arm is not arms[-1]:
                opening += f" if (!({' || '.join(tests.values())}))"
            design.splice(start, span(arm.clause)[0], f" {opening} begin ")
            start, opening = span(arm.clause)[1], "end else"
        design.splice(start, span(case)[1], " end end " if arms else " begin end ")
