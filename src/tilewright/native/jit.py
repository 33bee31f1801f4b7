"""The decorators that turn Python into machine code, all with the same options.

Compiled code never allocates and never holds the GIL. Its integers are all signed 64-bit words,
because Numba turns a mix of signed and unsigned ones into a float.
"""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numba.extending import overload, register_jitable

from tilewright.native.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

Record: TypeAlias = Any
"""One element of a structured NumPy array. Compiled code gets it as a single pointer."""

Array: TypeAlias = Any

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINE = {**_OPTIONS, "forceinline": True}


@contextlib.contextmanager
def _keeping_interrupts() -> Iterator[None]:
    """Keeps a Ctrl-C that comes in one of LLVM's callbacks, which would print and forget it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = False

    def interrupt(_number: int, frame: FrameType | None) -> None:
        nonlocal pressed
        pressed = True
        if frame is None or "llvmlite" not in frame.f_code.co_filename:
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed:
        raise KeyboardInterrupt


def kernel(function: F) -> F:
    """Makes an entry point for Python, compiled on first use for each set of types, and cached."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    KernelCache(dispatcher)
    dispatcher.compile = _keeping_interrupts()(dispatcher.compile)
    return cast(F, dispatcher)


def subroutine(function: F) -> F:
    """Makes a function for compiled callers that stays a real call, and may call itself."""
    # Left unsaid, `forceinline` is inherited from the first caller.
    dispatcher = numba.njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)(function)
    compile_for = dispatcher.get_call_template
    # Numba would compile a copy for each constant argument. A recursive call from one copy to
    # another is linked at run time, and crashes when the caller comes from the cache.
    dispatcher.get_call_template = lambda types, keywords: compile_for(
        tuple(map(numba.types.unliteral, types)), keywords
    )
    return cast(F, dispatcher)


def inline(function: F) -> F:
    """Makes a small function for compiled callers, which is copied into each of them."""
    return cast(F, register_jitable(**_INLINE)(function))


def _either(suits: Callable[[Any], bool], first: F, second: Callable[..., Any]) -> F:
    """Makes a function that is `first` if its first argument's type `suits`, or else `second`."""

    def select(*types: Any) -> Callable[..., Any]:
        return first if suits(types[0]) else second

    def choose(*arguments: Any) -> Any:
        return select(numba.typeof(arguments[0]))(*arguments)

    overload(choose, jit_options=_INLINE, strict=False)(select)
    return cast(F, choose)


def by_first_argument(for_word: F, for_tuple: Callable[..., Any]) -> F:
    """Joins two inline functions, of which the first argument's type chooses one."""
    return _either(lambda kind: isinstance(kind, numba.types.Integer), for_word, for_tuple)


def by_field(name: str, with_field: F, without: Callable[..., Any]) -> F:
    """Joins two inline functions, chosen by whether the first argument has this field."""
    return _either(lambda kind: name in kind.fields, with_field, without)
