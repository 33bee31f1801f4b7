"""Four integers of any one width. `simd.py` has the operators."""

from typing import Any

from llvmlite import ir
from numba import types

from tilewright.native.simd import INDEX, LanesType, as_first, instruction

_COUNT = 4


def _pack(builder: Any, *elements: Any) -> Any:
    vector = ir.VectorType(elements[0].type, _COUNT)(ir.Undefined)
    for index, element in enumerate(elements):
        vector = builder.insert_element(vector, element, INDEX(index))
    return vector


def _load(builder: Any, array: Any) -> Any:
    vector_type = ir.VectorType(array.type.pointee, _COUNT)
    return builder.load(builder.bitcast(array, vector_type.as_pointer()), align=4)


pack = instruction(
    lambda a, *_: LanesType(types.unliteral(a), _COUNT),
    lambda builder, a, b, c, d: _pack(builder, a, b, c, d),
)
repeat = instruction(
    lambda a: LanesType(types.unliteral(a), _COUNT), lambda builder, a: _pack(builder, a, a, a, a)
)
load = instruction(lambda array: LanesType(array.dtype, _COUNT), _load)
lane = instruction(
    lambda lanes, _: lanes.element, lambda builder, a, index: builder.extract_element(a, index)
)
# Exchanges lanes 0 and 1, and lanes 2 and 3.
swap_neighbours = instruction(
    as_first,
    lambda builder, a: builder.shuffle_vector(a, a, ir.VectorType(INDEX, _COUNT)([1, 0, 3, 2])),
)
