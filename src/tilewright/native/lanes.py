"""Four integers that compiled code works on at once, in whatever vector unit the CPU has.

`+`, `^` and `|` take two sets of lanes, and `<<` takes lanes and an integer.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

Lanes: TypeAlias = Any

_COUNT = 4
_INDEX = ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        self.vector = ir.VectorType(ir.IntType(element.bitwidth), _COUNT)
        super().__init__(f"Lanes{element.bitwidth}")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


register_model(_LanesType)(_LanesModel)


def _instruction(result_type: Callable[..., Any], emit: Callable[..., Any]) -> Callable[..., Any]:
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


def _as_first(first: Any, *_others: Any) -> Any:
    return first


def _as_last(*operand_types: Any) -> Any:
    return operand_types[-1]


def _pack(builder: Any, *elements: Any) -> Any:
    vector = ir.VectorType(elements[0].type, _COUNT)(ir.Undefined)
    for index, element in enumerate(elements):
        vector = builder.insert_element(vector, element, _INDEX(index))
    return vector


def _load(builder: Any, array: Any) -> Any:
    vector_type = ir.VectorType(array.type.pointee, _COUNT)
    return builder.load(builder.bitcast(array, vector_type.as_pointer()), align=4)


def _choose(builder: Any, comparison: str, left: Any, right: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.icmp_signed(comparison, left, right), yes, no)


pack = _instruction(
    lambda a, *_: _LanesType(types.unliteral(a)),
    lambda builder, a, b, c, d: _pack(builder, a, b, c, d),
)
repeat = _instruction(
    lambda a: _LanesType(types.unliteral(a)), lambda builder, a: _pack(builder, a, a, a, a)
)
load = _instruction(lambda array: _LanesType(array.dtype), _load)
lane = _instruction(
    lambda lanes, _: lanes.element, lambda builder, a, index: builder.extract_element(a, index)
)
# Exchanges lanes 0 and 1, and lanes 2 and 3.
swap_neighbours = _instruction(
    _as_first,
    lambda builder, a: builder.shuffle_vector(a, a, ir.VectorType(_INDEX, _COUNT)([1, 0, 3, 2])),
)
maximum = _instruction(_as_first, lambda builder, a, b: _choose(builder, ">", a, b, a, b))
minimum = _instruction(_as_first, lambda builder, a, b: _choose(builder, "<", a, b, a, b))
where_equal = _instruction(
    _as_last, lambda builder, a, b, yes, no: _choose(builder, "==", a, b, yes, no)
)


def _define_operator(symbol: Callable[..., Any], emit: Callable[..., Any]) -> None:
    instruction = _instruction(_as_first, emit)

    def select(left: Any, right: Any) -> Any:
        if isinstance(left, _LanesType):
            return lambda left, right: instruction(left, right)
        return None

    overload(symbol, jit_options={"forceinline": True}, strict=False)(select)


_define_operator(operator.add, lambda builder, a, b: builder.add(a, b))
_define_operator(operator.xor, lambda builder, a, b: builder.xor(a, b))
_define_operator(operator.or_, lambda builder, a, b: builder.or_(a, b))
_define_operator(operator.lshift, lambda builder, a, n: builder.shl(a, _pack(builder, n, n, n, n)))
