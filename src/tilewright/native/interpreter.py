"""What compiled code needs from CPython: its clock, and its signal handlers."""

import ctypes
import sys
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tilewright.native.intrinsics import operation

_WORD = ir.IntType(64)
_INT = ir.IntType(32)

# Both names are `time.perf_counter_ns` for callers without the GIL, on every system.
_CLOCK_FILLS_POINTER = sys.version_info >= (3, 13)
_CLOCK = "PyTime_PerfCounterRaw" if _CLOCK_FILLS_POINTER else "_PyTime_GetPerfCounter"

for _name in (_CLOCK, "PyErr_CheckSignals"):
    binding.add_symbol(_name, ctypes.cast(ctypes.pythonapi[_name], ctypes.c_void_p).value)


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    function_type = ir.FunctionType(result, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, function_type, name)
    return builder.call(function, operands)


@operation(types.int64())
def clock_ns(builder: Any) -> Any:
    if not _CLOCK_FILLS_POINTER:
        return _call(builder, _CLOCK, _WORD)
    reading = cgutils.alloca_once(builder, _WORD)
    _call(builder, _CLOCK, _INT, reading)
    return builder.load(reading)


@intrinsic  # type: ignore[untyped-decorator]
def run_signal_handlers(_context: Any = None) -> Any:
    """Lets Ctrl-C through: what a handler raises leaves the kernel as any exception would."""

    def generate(context: Any, builder: Any, _signature: Any, _operands: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        status = _call(builder, "PyErr_CheckSignals", _INT)
        python.gil_release(gil)
        with builder.if_then(cgutils.is_not_null(builder, status), likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate
