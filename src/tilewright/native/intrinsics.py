"""Single machine operations for compiled code. LLVM supplies a fallback where a CPU lacks one."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tilewright.native.jit import inline

_WORD = ir.IntType(64)
_INT = ir.IntType(32)
_BYTE_POINTER = ir.IntType(8).as_pointer()


def signed(word: int) -> int:
    """Gives the signed integer with the same 64 bits."""
    return word - (1 << 64) if word >> 63 else word


def operation(signature: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes `emit(builder, *operands)`, which writes LLVM instructions, a compiled function."""

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
            result = emit(builder, *operands)
            return context.get_dummy_value() if result is None else result

        typers = (
            lambda _context: (signature, generate),
            lambda _context, a: (signature, generate),
            lambda _context, a, b: (signature, generate),
            lambda _context, a, b, c: (signature, generate),
        )
        return cast(Callable[..., Any], intrinsic(typers[len(signature.args)]))

    return decorate


popcount: Callable[[int], int] = operation(types.int64(types.int64))(
    lambda builder, word: builder.ctpop(word)
)
lowest_bit: Callable[[int], int] = operation(types.int64(types.int64))(
    lambda builder, word: builder.cttz(word, cgutils.true_bit)
)
bit_length: Callable[[int], int] = operation(types.int64(types.int64))(
    lambda builder, word: builder.sub(_WORD(64), builder.ctlz(word, cgutils.false_bit))
)
without_lowest_bit: Callable[[int], int] = operation(types.int64(types.int64))(
    lambda builder, word: builder.and_(word, builder.sub(word, _WORD(1)))
)
reverse_bytes: Callable[[int], int] = operation(types.int64(types.int64))(
    lambda builder, word: builder.bswap(word)
)
shift_right: Callable[[int, int], int] = operation(types.int64(types.int64, types.int64))(
    lambda builder, word, count: builder.lshr(word, count)
)
# As an array index, this spares the test for a negative one.
unsigned: Callable[[int], int] = operation(types.uint64(types.int64))(lambda builder, word: word)
narrow: Callable[[int], int] = operation(types.int32(types.int64))(
    lambda builder, word: builder.trunc(word, _INT)
)
wrapping_product: Callable[[int, int], int] = operation(types.int64(types.int64, types.int64))(
    lambda builder, word, factor: builder.mul(word, factor)
)
float_to_bits: Callable[[float], int] = operation(types.int64(types.float64))(
    lambda builder, number: builder.bitcast(number, _WORD)
)
bits_to_float: Callable[[int], float] = operation(types.float64(types.int64))(
    lambda builder, word: builder.bitcast(word, ir.DoubleType())
)

_EIGHT_WORDS = types.UniTuple(types.int64, 8)


def _address_in(builder: Any, words: Any, index: Any) -> tuple[Any, Any]:
    copy = cgutils.alloca_once(builder, words.type)
    builder.store(words, copy)
    return copy, builder.gep(copy, [_WORD(0), index], inbounds=True)


def _replace_in(builder: Any, words: Any, index: Any, word: Any) -> Any:
    copy, address = _address_in(builder, words, index)
    builder.store(word, address)
    return builder.load(copy)


# `words[index]`, without the jump table and the bounds test that Numba would make.
item: Callable[[tuple[int, ...], int], int] = operation(types.int64(_EIGHT_WORDS, types.int64))(
    lambda builder, words, index: builder.load(_address_in(builder, words, index)[1])
)
with_item: Callable[[tuple[int, ...], int, int], tuple[int, ...]] = operation(
    _EIGHT_WORDS(_EIGHT_WORDS, types.int64, types.int64)
)(_replace_in)


@operation(types.CPointer(types.int64)())
def sixteen_zeros(builder: Any) -> Any:
    """Makes sixteen words on the stack, which last until the calling function returns."""
    words = cgutils.alloca_once(builder, ir.ArrayType(_WORD, 16), zfill=True)
    return builder.bitcast(words, _WORD.as_pointer())


@operation(types.int64(types.int64))
def load_shared(builder: Any, address: Any) -> Any:
    """Reads the word at an address that another thread may write."""
    return builder.load_atomic(builder.inttoptr(address, _WORD.as_pointer()), "monotonic", 8)


@operation(types.int64(types.int64))
def load_short(builder: Any, address: Any) -> Any:
    """Reads the signed 16 bits at an address."""
    return builder.sext(builder.load(builder.inttoptr(address, ir.IntType(16).as_pointer())), _WORD)


@operation(types.none(types.int64, types.int64))
def store_short(builder: Any, address: Any, word: Any) -> None:
    """Writes a word's lowest 16 bits at an address."""
    short = ir.IntType(16)
    builder.store(builder.trunc(word, short), builder.inttoptr(address, short.as_pointer()))


@operation(types.none(types.int64, types.int64))
def store_shared(builder: Any, address: Any, word: Any) -> None:
    builder.store_atomic(word, builder.inttoptr(address, _WORD.as_pointer()), "monotonic", 8)


@operation(types.int64(types.int64, types.int64))
def claim(builder: Any, address: Any, word: Any) -> Any:
    """Writes the word if the address holds 0, in one step for all threads. Returns what it held."""
    pointer = builder.inttoptr(address, _WORD.as_pointer())
    return builder.extract_value(builder.cmpxchg(pointer, _WORD(0), word, "monotonic"), 0)


def _prefetch(builder: Any, address: Any, is_for_writing: bool) -> None:
    function_type = ir.FunctionType(ir.VoidType(), [_BYTE_POINTER, _INT, _INT, _INT])
    function = builder.module.declare_intrinsic("llvm.prefetch", [_BYTE_POINTER], function_type)
    keep_close, as_data = _INT(3), _INT(1)
    pointer = builder.inttoptr(address, _BYTE_POINTER)
    builder.call(function, [pointer, _INT(int(is_for_writing)), keep_close, as_data])


@operation(types.none(types.int64))
def prefetch(builder: Any, address: Any) -> None:
    _prefetch(builder, address, is_for_writing=False)


@operation(types.none(types.int64))
def prefetch_to_write(builder: Any, address: Any) -> None:
    """Prefetches a cache line, and takes it away from the other cores."""
    _prefetch(builder, address, is_for_writing=True)


address_of: Callable[[Any], int] = intrinsic(
    lambda _context, record: (
        types.int64(record),
        lambda _context, builder, _signature, operands: builder.ptrtoint(operands[0], _WORD),
    )
)


@inline
def scramble(word: int) -> int:
    """Mixes 64 bits one to one, with the constants of Vigna's SplitMix64."""
    bits = np.uint64(word)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]
