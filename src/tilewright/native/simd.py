"""Several integers that compiled code works on at once, in whatever vector unit the CPU has.

The operators take lanes on the left, and lanes or an integer on the right. A comparison is signed
and gives 1 or 0 in each lane. `>>` brings in zeros.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any

INDEX = ir.IntType(32)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int) -> None:
        self.element = element
        self.vector = ir.VectorType(ir.IntType(element.bitwidth), count)
        super().__init__(f"Lanes{count}x{element.bitwidth}")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


register_model(LanesType)(_LanesModel)


def instruction(result_type: Callable[..., Any], emit: Callable[..., Any]) -> Callable[..., Any]:
    """`result_type` maps the operands' types, and `emit(builder, *operands)` writes the code."""

    def typed(*operand_types: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
            unpacked = [
                context.make_array(kind)(context, builder, operand).data
                if isinstance(kind, types.Array)
                else operand
                for kind, operand in zip(signature.args, operands, strict=True)
            ]
            return emit(builder, *unpacked)

        return result_type(*operand_types)(*operand_types), generate

    by_operand_count = (
        lambda _context, a: typed(a),
        lambda _context, a, b: typed(a, b),
        lambda _context, a, b, c: typed(a, b, c),
        lambda _context, a, b, c, d: typed(a, b, c, d),
    )
    made: Callable[..., Any] = intrinsic(by_operand_count[emit.__code__.co_argcount - 2])
    return made


def as_first(first: Any, *_others: Any) -> Any:
    return first


def as_last(*operand_types: Any) -> Any:
    return operand_types[-1]


def spread(builder: Any, value: Any, vector_type: Any) -> Any:
    """An integer in every lane. Lanes stay as they are."""
    if value.type == vector_type:
        return value
    element = vector_type.element
    fitted = (builder.trunc if value.type.width > element.width else builder.zext)(value, element)
    first = builder.insert_element(vector_type(ir.Undefined), fitted, INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INDEX, vector_type.count)(None))


def _keeping(comparison: str) -> Callable[..., Any]:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        right = spread(builder, right, left.type)
        return builder.select(builder.icmp_signed(comparison, left, right), left, right)

    return instruction(as_first, emit)


maximum = _keeping(">")
minimum = _keeping("<")
where_equal = instruction(
    as_last,
    lambda builder, a, b, yes, no: builder.select(
        builder.icmp_signed("==", a, spread(builder, b, a.type)), spread(builder, yes, no.type), no
    ),
)


def _define_operator(symbol: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    """Not with `overload`, which would compile a function for each constant operand."""

    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, LanesType) else None

    def generate(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        left, right = operands
        return emit(builder, left, spread(builder, right, left.type))

    type_callable(symbol)(lambda _context: result_type)
    for right_type in (LanesType, types.Integer):
        lower_builtin(symbol, LanesType, right_type)(generate)


def _comparing(comparison: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.zext(builder.icmp_signed(comparison, a, b), a.type)


for _name, _method in {
    **{name: name for name in ("add", "sub", "mul")},
    **{"and": "and_", "or": "or_", "xor": "xor", "lshift": "shl", "rshift": "lshr"},
}.items():
    for _form in (f"__{_name}__", f"__i{_name}__"):
        _define_operator(getattr(operator, _form), getattr(ir.IRBuilder, _method))
_define_operator(operator.eq, _comparing("=="))
_define_operator(operator.gt, _comparing(">"))
