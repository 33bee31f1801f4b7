"""Sixteen integers of 32 bits. `simd.py` has the operators."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from tilewright.native.simd import INDEX, LanesType, as_first, instruction, spread

COUNT = 16

_TYPE = LanesType(types.int32, COUNT)
_WORD = ir.IntType(64)


def _at(builder: Any, array: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(array, [start]), _TYPE.vector.as_pointer())


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    function_type = ir.FunctionType(result, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, function_type, f"llvm.{name}.v16i32")
    return builder.call(function, operands)


def _store(builder: Any, array: Any, start: Any, lanes: Any) -> Any:
    builder.store(lanes, _at(builder, array, start), align=4)
    return lanes


def _bit_length(builder: Any, lanes: Any) -> Any:
    zeros = _call(builder, "ctlz", lanes.type, lanes, cgutils.false_bit)
    return builder.sub(lanes.type(INDEX.width), zeros)


def _nonzero(builder: Any, lanes: Any) -> Any:
    flags = builder.icmp_signed("!=", lanes, lanes.type(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(COUNT)), _WORD)


repeat = instruction(lambda _: _TYPE, lambda builder, a: spread(builder, a, _TYPE.vector))
# These two take an array of int32, and a place counted through all its rows.
load = instruction(
    lambda *_: _TYPE,
    lambda builder, array, start: builder.load(_at(builder, array, start), align=4),
)
store = instruction(lambda *_: _TYPE, _store)
popcount = instruction(as_first, lambda builder, a: _call(builder, "ctpop", a.type, a))
bit_length = instruction(as_first, _bit_length)
# A bit for each lane that is not 0.
nonzero = instruction(lambda _: types.int64, _nonzero)
highest = instruction(
    lambda _: types.int64,
    lambda builder, a: builder.sext(_call(builder, "vector.reduce.smax", INDEX, a), _WORD),
)
