"""A circuit's operators as LLVM's instructions."""

from tilewright.fpga.sim.assembler import Assembler, Operand, constant
from tilewright.fpga.sim.circuit import Node

# LLVM may divide wider numbers with a library routine, which is not at hand.
MAX_DIVIDED_WIDTH = 64

_COMPARISONS = {"<": "lt", ">": "gt", "<=": "le", ">=": "ge"}
_BINARY = {
    **{"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"},
    **{"==": "icmp eq", "!=": "icmp ne"},
    **{sign + op: f"icmp {sign}{name}" for sign in "us" for op, name in _COMPARISONS.items()},
}
_WITH_CONSTANT = {
    "~": ("xor", -1),
    "b": ("icmp ne", 0),
    "r|": ("icmp ne", 0),
    "r&": ("icmp eq", -1),
}
_SHIFTS = {"<<": "shl", "u>>": "lshr", "s>>": "ashr"}


def _shift(code: Assembler, op: str, value: Operand, distance: Operand) -> Operand:
    """Shifts by any distance, though LLVM leaves the whole width or more undefined."""
    distance = code.resize(distance, max(distance.width, value.width.bit_length()))
    is_past = code.binary("icmp uge", distance, value.width)
    distance = code.resize(code.select(is_past, value.width - 1, distance), value.width)
    shifted = code.binary(_SHIFTS[op], value, distance)
    return shifted if op == "s>>" else code.select(is_past, 0, shifted)


def _divide(code: Assembler, op: str, dividend: Operand, divisor: Operand) -> Operand:
    """Divides as Amaranth does: it rounds down, and gives 0 for a divisor of 0."""
    sign, wants_quotient = op[0], op.endswith("//")
    is_by_zero = code.binary("icmp eq", divisor, 0)
    if sign == "u":
        safe = code.select(is_by_zero, 1, divisor)
        result = code.binary("udiv" if wants_quotient else "urem", dividend, safe)
        return code.select(is_by_zero, 0, result)
    # On magnitudes, since the processor traps when the lowest number is divided by -1.
    signs = [code.binary("icmp slt", each, 0) for each in (dividend, divisor)]
    top, bottom = (
        code.select(is_negative, code.binary("mul", each, -1), each)
        for is_negative, each in zip(signs, (dividend, divisor), strict=True)
    )
    quotient = _divide(code, "u//", top, bottom)
    is_inexact = code.binary("icmp ne", _divide(code, "u%", top, bottom), 0)
    below = code.select(
        is_inexact, code.binary("xor", quotient, -1), code.binary("mul", quotient, -1)
    )
    result = code.select(code.binary("xor", *signs), below, quotient)
    if not wants_quotient:
        result = code.binary("sub", dividend, code.binary("mul", result, divisor))
    return code.select(is_by_zero, 0, result)


def operation(code: Assembler, node: Node, operands: list[Operand]) -> Operand:
    """Writes any node that neither reads the state nor chooses."""
    op = node.op
    match op, operands:
        case "const", []:
            return constant(node.detail, node.width)
        case "slice", [value]:
            return code.slice(value, node.detail, node.width)
        case "cat", _:
            return code.cat(operands)
        case "sext", [value]:
            return code.resize(value, node.width, "sext")
        case "-", [value]:
            return code.binary("mul", value, -1)
        case "r^", [value]:
            return code.resize(code.count_ones(value), 1)
        case _, [value]:
            instruction, number = _WITH_CONSTANT[op]
            return code.binary(instruction, value, number)
    if op in _BINARY:
        return code.binary(_BINARY[op], *operands)
    return (_shift if op in _SHIFTS else _divide)(code, op, *operands)
