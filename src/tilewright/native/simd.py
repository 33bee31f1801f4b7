"""Several integers that compiled code works on at once, in whatever vector unit the CPU has.

They come four at a time, of any one width, eight of 32 bits, sixteen of 32 or 16, or 32 of 16. The
operators take lanes on the left, and lanes or an integer on the right. A comparison is signed and
gives 1 or 0 in each lane. `>>` brings in zeros.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any

_BYTE = ir.IntType(8)
_INDEX = ir.IntType(32)
_WORD = ir.IntType(64)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int) -> None:
        self.element = element
        self.vector = ir.VectorType(ir.IntType(element.bitwidth), count)
        super().__init__(f"Lanes{count}x{element.bitwidth}")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


register_model(_LanesType)(_LanesModel)


def _instruction(result_type: Callable[..., Any], emit: Callable[..., Any]) -> Callable[..., Any]:
    """Makes an operation: `result_type` maps the operands' types, and `emit` writes the code."""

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


def _spread(builder: Any, value: Any, vector_type: Any) -> Any:
    """Puts an integer in every lane. Lanes stay as they are."""
    if value.type == vector_type:
        return value
    element = vector_type.element
    fitted = (builder.trunc if value.type.width > element.width else builder.zext)(value, element)
    first = builder.insert_element(vector_type(ir.Undefined), fitted, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, vector_type.count)(None))


def _keeping(comparison: str) -> Callable[..., Any]:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        right = _spread(builder, right, left.type)
        return builder.select(builder.icmp_signed(comparison, left, right), left, right)

    return _instruction(_as_first, emit)


maximum = _keeping(">")
minimum = _keeping("<")
where_equal = _instruction(
    _as_last,
    lambda builder, a, b, yes, no: builder.select(
        builder.icmp_signed("==", a, _spread(builder, b, a.type)),
        _spread(builder, yes, no.type),
        no,
    ),
)


def _define_operator(symbol: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    """Defines an operator on lanes. `overload` would compile a function for each constant."""

    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, _LanesType) else None

    def generate(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        left, right = operands
        return emit(builder, left, _spread(builder, right, left.type))

    type_callable(symbol)(lambda _context: result_type)
    for right_type in (_LanesType, types.Integer):
        lower_builtin(symbol, _LanesType, right_type)(generate)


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


def _at(builder: Any, array: Any, start: Any, vector_type: Any) -> Any:
    return builder.bitcast(builder.gep(array, [start]), vector_type.as_pointer())


def _loading(lanes_type: _LanesType, align: int) -> Callable[..., Any]:
    def emit(builder: Any, array: Any, start: Any) -> Any:
        return builder.load(_at(builder, array, start, lanes_type.vector), align=align)

    return _instruction(lambda *_: lanes_type, emit)


def _store(builder: Any, array: Any, start: Any, lanes: Any) -> Any:
    builder.store(lanes, _at(builder, array, start, lanes.type), align=4)
    return lanes


# `store` and `load16` take an array, and a place counted through all its rows.
store = _instruction(_as_last, _store)
lane = _instruction(
    lambda lanes, _: lanes.element, lambda builder, a, index: builder.extract_element(a, index)
)

# Four lanes.


def _pack(builder: Any, *elements: Any) -> Any:
    vector = ir.VectorType(elements[0].type, 4)(ir.Undefined)
    for index, element in enumerate(elements):
        vector = builder.insert_element(vector, element, _INDEX(index))
    return vector


def _load4(builder: Any, array: Any) -> Any:
    vector_type = ir.VectorType(array.type.pointee, 4)
    return builder.load(builder.bitcast(array, vector_type.as_pointer()), align=4)


def byte_shuffle(orders: list[list[int]]) -> Callable[..., Any]:
    """Makes a shuffle of 64-bit lanes. A lane's order says where each of its bytes comes from."""
    sources = [8 * lane + byte for lane, order in enumerate(orders) for byte in order]

    def emit(builder: Any, lanes: Any) -> Any:
        split = builder.bitcast(lanes, ir.VectorType(_BYTE, len(sources)))
        mask = ir.VectorType(_INDEX, len(sources))(sources)
        return builder.bitcast(builder.shuffle_vector(split, split, mask), lanes.type)

    return _instruction(_as_first, emit)


pack = _instruction(
    lambda a, *_: _LanesType(types.unliteral(a), 4),
    lambda builder, a, b, c, d: _pack(builder, a, b, c, d),
)
repeat4 = _instruction(
    lambda a: _LanesType(types.unliteral(a), 4), lambda builder, a: _pack(builder, a, a, a, a)
)
load4 = _instruction(lambda array: _LanesType(array.dtype, 4), _load4)
# Exchanges lanes 0 and 1, and lanes 2 and 3.
swap_neighbours = _instruction(
    _as_first,
    lambda builder, a: builder.shuffle_vector(a, a, ir.VectorType(_INDEX, 4)([1, 0, 3, 2])),
)

# Eight lanes.

_EIGHT_TYPE = _LanesType(types.int32, 8)


def _load8(builder: Any, array: Any, start: Any) -> Any:
    vector_type = ir.VectorType(array.type.pointee, 8)
    lanes = builder.load(_at(builder, array, start, vector_type), align=2)
    return lanes if vector_type.element == _INDEX else builder.sext(lanes, _EIGHT_TYPE.vector)


# Loads integers of 16 or 32 bits as lanes of 32.
load8 = _instruction(lambda *_: _EIGHT_TYPE, _load8)

# Sixteen lanes.

SIXTEEN = 16
_SIXTEEN_TYPE = _LanesType(types.int32, SIXTEEN)
_NARROW_TYPE = _LanesType(types.int16, SIXTEEN)
_FRACTION_BITS, _EXPONENT_OF_A_HALF = 23, 126


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    function_type = ir.FunctionType(result, [operand.type for operand in operands])
    vector = operands[0].type
    full_name = f"llvm.{name}.v{vector.count}i{vector.element.width}"
    function = cgutils.get_or_insert_function(builder.module, function_type, full_name)
    return builder.call(function, operands)


def _lacks(feature: str) -> bool:
    """Tells whether code is being made for an x86 with AVX2, but without this part of AVX-512."""
    *_, features = cpu_target.target_context.codegen().magic_tuple()
    return "+avx2" in features and f"+{feature}" not in features


def _bit_length(builder: Any, lanes: Any) -> Any:
    if not _lacks("avx512cd"):
        zeros = _call(builder, "ctlz", lanes.type, lanes, cgutils.false_bit)
        return builder.sub(lanes.type(_INDEX.width), zeros)
    # It is a float's exponent. The bit below the highest is cleared, so that nothing rounds up.
    sparse = builder.and_(lanes, builder.not_(builder.lshr(lanes, lanes.type(1))))
    as_float = builder.sitofp(sparse, ir.VectorType(ir.FloatType(), SIXTEEN))
    exponent = builder.lshr(builder.bitcast(as_float, lanes.type), lanes.type(_FRACTION_BITS))
    return _call(builder, "usub.sat", lanes.type, exponent, lanes.type(_EXPONENT_OF_A_HALF))


def _count_by_byte(builder: Any, lanes: Any) -> Any:
    """Counts the bits of each byte. On AVX2, adding up a lane's bytes would cost as much again."""
    split = builder.bitcast(lanes, ir.VectorType(_BYTE, SIXTEEN * lanes.type.element.width // 8))
    return builder.bitcast(_call(builder, "ctpop", split.type, split), lanes.type)


def _add_bytes(builder: Any, lanes: Any) -> Any:
    width = lanes.type.element.width
    for shift, mask in [(8, 0x00FF00FF), (16, 0xFFFF)][: width // 16]:
        halves, kept = (lanes, builder.lshr(lanes, lanes.type(shift))), mask % (1 << width)
        lanes = builder.add(*(builder.and_(half, lanes.type(kept)) for half in halves))
    return builder.zext(lanes, _SIXTEEN_TYPE.vector) if width < _INDEX.width else lanes


def _fill_down(builder: Any, lanes: Any) -> Any:
    if lanes.type.element == _INDEX:
        return builder.sub(builder.shl(lanes.type(1), _bit_length(builder, lanes)), lanes.type(1))
    for shift in 1, 2, 4, 8:
        lanes = builder.or_(lanes, builder.lshr(lanes, lanes.type(shift)))
    return lanes


def _cut_to(builder: Any, lanes: Any, model: Any) -> Any:
    return lanes if lanes.type == model.type else builder.trunc(lanes, model.type)


def _reducing(name: str) -> Callable[..., Any]:
    return _instruction(
        lambda _: types.int64,
        lambda builder, a: builder.sext(_call(builder, f"vector.reduce.{name}", _INDEX, a), _WORD),
    )


def _sliding(sources: range) -> Callable[..., Any]:
    """Makes a shift across lanes, in which a source outside them gives the second operand."""
    mask = ir.VectorType(_INDEX, SIXTEEN)([x if 0 <= x < SIXTEEN else SIXTEEN for x in sources])
    return _instruction(
        _as_first,
        lambda builder, a, edge: builder.shuffle_vector(a, _spread(builder, edge, a.type), mask),
    )


def _nonzero(builder: Any, lanes: Any) -> Any:
    flags = builder.icmp_signed("!=", lanes, lanes.type(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(SIXTEEN)), _WORD)


repeat16 = _instruction(
    lambda _: _SIXTEEN_TYPE, lambda builder, a: _spread(builder, a, _SIXTEEN_TYPE.vector)
)
load16 = _loading(_SIXTEEN_TYPE, 4)
popcount = _instruction(_as_first, lambda builder, a: _call(builder, "ctpop", a.type, a))
# The same in two steps, between which up to 31 counts may be added together.
count_by_byte = _instruction(_as_first, _count_by_byte)
add_bytes = _instruction(lambda _: _SIXTEEN_TYPE, _add_bytes)
# Sets every bit below the highest, in lanes that are not negative.
fill_down = _instruction(_as_first, _fill_down)
# Lanes of 16 bits, which all fit in one register of AVX2.
repeat16_narrow = _instruction(
    lambda _: _NARROW_TYPE, lambda builder, a: _spread(builder, a, _NARROW_TYPE.vector)
)
# These two give lanes as wide as their last operand's.
cut_to = _instruction(_as_last, _cut_to)
load_like = _instruction(
    _as_last,
    lambda builder, array, start, model: builder.load(
        _at(builder, array, start, model.type), align=4
    ),
)
# For lanes that are not negative.
bit_length = _instruction(_as_first, _bit_length)
# A bit for each lane that is not 0.
nonzero = _instruction(lambda _: types.int64, _nonzero)
highest, lowest, total, common_bits = map(_reducing, ("smax", "smin", "add", "and"))
# Each lane gets the one before it, or the one after.
from_left, from_right = _sliding(range(-1, SIXTEEN - 1)), _sliding(range(1, SIXTEEN + 1))

# Lanes of 16 bits.

SHORTS = 32
_SHORTS_TYPE = _LanesType(types.int16, SHORTS)


def _dot(builder: Any, left: Any, right: Any) -> Any:
    wide = ir.VectorType(_INDEX, SHORTS)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.sext(_call(builder, "vector.reduce.add", _INDEX, products), _WORD)


load_shorts = _loading(_SHORTS_TYPE, 2)
dot = _instruction(lambda *_: types.int64, _dot)
