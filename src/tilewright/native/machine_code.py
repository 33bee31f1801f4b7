"""LLVM's assembly language as a function to call. It needs no compiler, nor Numba's start-up."""

import ctypes

import llvmlite.binding as llvm

_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)


class MachineCode:
    """The function `name` of `assembly`: from two addresses and an i64 to an i64.

    A draft is quick to compile, and slow to run.
    """

    def __init__(self, assembly: str, name: str, *, is_draft: bool = False) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(llvm.get_process_triple())
        machine = target.create_target_machine(opt=0 if is_draft else 2, jit=True)
        module = llvm.parse_assembly(assembly)
        module.triple = machine.triple
        module.data_layout = str(machine.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=0 if is_draft else 1)
        # Words that are stored singly and then loaded as a vector stall the processor.
        tuning.slp_vectorization = tuning.loop_vectorization = False
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
        # The code lives only as long as its engine.
        self._engine = llvm.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        self._function = _PROTOTYPE(self._engine.get_function_address(name))

    def __call__(self, first: int, second: int, number: int) -> int:
        return int(self._function(first, second, number))
