"""Repairs the expressions whose faults show only once slang has worked out their types."""

import difflib

from pyslang import Diagnostic, Diags
from pyslang.ast import BinaryOperator, EvalContext, ExpressionKind
from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.sizes import check_sizes
from tilewright.fpga.verilog.tree.expressions import target_nodes
from tilewright.fpga.verilog.tree.kinds import ALWAYS, NAMES, PLAIN_ASSIGNMENTS
from tilewright.fpga.verilog.tree.syntax import Node, enclosing, find, message_of, span, text_of

_OUT_OF_RANGE = (Diags.IndexOOB, Diags.RangeOOB)
_NOT_VALUES = (Kind.ExpressionStatement, Kind.InvocationExpression, Kind.NamedType)
_SCALING = (BinaryOperator.Multiply, BinaryOperator.Divide)
_INT_BITS = 32
_OF_PORTS = (Diags.PortWidthTruncate, Diags.PortWidthExpand)


def _is_constant(expression: Node) -> bool:
    named = find(expression, ExpressionKind.NamedValue)
    return all(each.symbol.kind.name in ("Parameter", "EnumValue") for each in named)


def _round_reals(design: Design) -> None:
    """Rounds real constants, as in `count < 25e6`. Hardware has no real numbers."""
    root, done, initial_blocks = design.compilation.getRoot(), set(), design.find(Kind.InitialBlock)
    for operation in find(root, ExpressionKind.BinaryOp):
        sides = [operation.left, operation.right]
        if not sides[0].type.isFloating or len(constants := list(filter(_is_constant, sides))) != 1:
            continue
        constant = constants[0]
        while constant.kind == ExpressionKind.Conversion and constant.isImplicit:
            constant = constant.operand
        extent = span(constant)
        if constant.type.isFloating and extent not in done:
            text = " ".join(design.text[slice(*extent)].split())
            if operation.op in _SCALING and _innermost(initial_blocks, extent[0]):
                # A vendor's tool would fill the table exactly, so rounding first would differ.
                advice = "in an initial block, scale by whole numbers or load an image"
                raise design.error(extent[0], f"{text} is a real number; {advice}")
            value = constant.eval(EvalContext(root))
            if operation.op in _SCALING and value and value.convertToReal().value % 1:
                advice = "multiply and divide by whole numbers, as in x * 3 / 4"
                raise design.error(extent[0], f"hardware cannot scale by {text}; {advice}")
            done.add(extent)
            design.warn(extent[0], "{} is a real number, so it is rounded", text)
            design.splice(extent[0], extent[0], "int'(")
            design.splice(extent[1], extent[1], ")")


def _widen_indices(design: Design) -> None:
    """Widens signed indices, since Yosys takes an address as unsigned and wraps it round."""
    casts = {}
    for select in find(design.compilation.getRoot(), ExpressionKind.ElementSelect):
        array, index = select.value.type, select.selector
        if not (array.isUnpackedArray and array.hasFixedRange) or index.type.bitWidth >= _INT_BITS:
            continue
        if index.type.isSigned or array.fixedRange.lower < 0:
            casts[span(index)] = "$signed" if index.type.isSigned else "$unsigned"
    for (start, end), cast in casts.items():
        design.splice(start, start, f"int'({cast}(")
        design.splice(end, end, "))")


def _innermost(nodes: list[Node], offset: int) -> Node | None:
    return max(
        (each for each in nodes if span(each)[0] <= offset < span(each)[1]), key=span, default=None
    )


def _warn_of_width(design: Design, connections: list[Node], diagnostic: Diagnostic) -> None:
    """Warns of a connection that is not as wide as its port, unless that is one of our models'."""
    if connection := _innermost(connections, diagnostic.location.offset):
        module = design.modules.get(name := connection.parent.parent.type.valueText)
        if module and not design.is_model(module):
            first, second = sorted(int(str(each)) for each in diagnostic.args[:2])
            wording = "{} and its port of {} differ in width: one has {} bits, the other {}"
            design.warn(
                connection, wording, text_of(connection.expr or connection), name, second, first
            )


def _read_as_zero(design: Design, offset: int) -> None:
    """Reads an undeclared name as 0, as Quartus may. One that looks like a slip stays an error."""
    name = _innermost(design.find(Kind.IdentifierName), offset)
    block = name and enclosing(name, *ALWAYS)
    if name is None or block is None or name.parent.kind in _NOT_VALUES:
        return
    module = enclosing(block, Kind.ModuleDeclaration)
    tokens = [each.identifier for each in find(module, *NAMES)]
    tokens += [each.name for each in find(module, Kind.Declarator)]
    words, word = [token.valueText.lower() for token in tokens], name.identifier.valueText
    written = (each for step in find(block, *PLAIN_ASSIGNMENTS) for each in target_nodes(step.left))
    is_alone = difflib.get_close_matches(word.lower(), words, 2) == [word.lower()]
    if is_alone and span(name) not in map(span, written):
        design.object_to(name, "{} is declared nowhere, so it is taken as 0", word)
        design.replace(name, "1'b0")


def repair_by_types(design: Design) -> None:
    """Makes the repairs and warnings that need the parameters' values in each instance."""
    check_sizes(design)
    connections = design.find(Kind.NamedPortConnection, Kind.OrderedPortConnection)
    for diagnostic in design.compilation.getAllDiagnostics():
        offset = diagnostic.location.offset
        if diagnostic.code == Diags.UndeclaredIdentifier:
            _read_as_zero(design, offset)
        elif diagnostic.code in _OF_PORTS:
            _warn_of_width(design, connections, diagnostic)
        elif diagnostic.code == Diags.SignedIntegerOverflow:
            design.warn(offset, "a number with no size has 32 bits and a sign, so this one wraps")
        elif diagnostic.code in _OUT_OF_RANGE:
            design.object_to(offset, "{}", message_of(diagnostic, design.tree))
        elif diagnostic.code == Diags.CannotIndexScalar and (
            name := _innermost(design.find(Kind.IdentifierSelectName), offset)
        ):
            design.warn(
                name, "{} is a single bit, so its index is ignored", name.identifier.valueText
            )
            design.replace(name.selectors[len(name.selectors) - 1], "")
    if design.find(Kind.RealLiteralExpression):
        _round_reals(design)
    _widen_indices(design)
