"""LLVM's assembly language as a function to call. It needs no compiler, nor Numba's start-up."""

import ctypes

import llvmlite
import llvmlite.binding as llvm

_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)

# LLVM 22 turns a switch on up to six bits into a table that lacks the row for all ones.
llvm.set_option("tilewright", "-switch-to-lookup=false")


def _machine(level: int) -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    features = llvm.get_host_cpu_features().flatten()
    return target.create_target_machine(llvm.get_host_cpu_name(), features, opt=level, jit=True)


def machine_identity() -> str:
    """Describes the compiler and the processor. Object code is good only for the same ones."""
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return " ".join([llvmlite.__version__, llvm.get_process_triple(), *processor])


def object_code(assembly: str, *, is_draft: bool = False) -> bytes:
    """Compiles LLVM's assembly language. A draft is quick to compile, and slow to run."""
    machine = _machine(0 if is_draft else 2)
    module = llvm.parse_assembly(assembly)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=0 if is_draft else 1)
    # Words that are stored singly and then loaded as a vector stall the processor.
    tuning.slp_vectorization = tuning.loop_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


class MachineCode:
    """The function `name` of some object code: from two addresses and an i64 to an i64."""

    def __init__(self, code: bytes, name: str) -> None:
        # The code lives only as long as its engine.
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(0))
        self._code = code
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._function = _PROTOTYPE(self._engine.get_function_address(name))

    def __call__(self, first: int, second: int, number: int) -> int:
        return int(self._function(first, second, number))
