"""Four integers of any one width. `simd.py` has the operators."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from tilewright.native.simd import INDEX, LanesType, as_first, as_last, instruction

_COUNT = 4


def _pack(builder: Any, *elements: Any) -> Any:
    vector = ir.VectorType(elements[0].type, _COUNT)(ir.Undefined)
    for index, element in enumerate(elements):
        vector = builder.insert_element(vector, element, INDEX(index))
    return vector


def _load(builder: Any, array: Any) -> Any:
    vector_type = ir.VectorType(array.type.pointee, _COUNT)
    return builder.load(builder.bitcast(array, vector_type.as_pointer()), align=4)


def _store(builder: Any, array: Any, start: Any, lanes: Any) -> Any:
    address = builder.bitcast(builder.gep(array, [start]), lanes.type.as_pointer())
    builder.store(lanes, address, align=4)
    return lanes


def byte_shuffle(orders: list[list[int]]) -> Callable[..., Any]:
    """An operation on 64-bit lanes. Each lane has its order: where each of its bytes comes from."""
    sources = [8 * lane + byte for lane, order in enumerate(orders) for byte in order]

    def emit(builder: Any, lanes: Any) -> Any:
        split = builder.bitcast(lanes, ir.VectorType(ir.IntType(8), len(sources)))
        mask = ir.VectorType(INDEX, len(sources))(sources)
        return builder.bitcast(builder.shuffle_vector(split, split, mask), lanes.type)

    return instruction(as_first, emit)


pack = instruction(
    lambda a, *_: LanesType(types.unliteral(a), _COUNT),
    lambda builder, a, b, c, d: _pack(builder, a, b, c, d),
)
repeat = instruction(
    lambda a: LanesType(types.unliteral(a), _COUNT), lambda builder, a: _pack(builder, a, a, a, a)
)
load = instruction(lambda array: LanesType(array.dtype, _COUNT), _load)
store = instruction(as_last, _store)
lane = instruction(
    lambda lanes, _: lanes.element, lambda builder, a, index: builder.extract_element(a, index)
)
# Exchanges lanes 0 and 1, and lanes 2 and 3.
swap_neighbours = instruction(
    as_first,
    lambda builder, a: builder.shuffle_vector(a, a, ir.VectorType(INDEX, _COUNT)([1, 0, 3, 2])),
)
