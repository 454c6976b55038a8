"""From a kernel to LLVM bitcode, by numba. Importing this changes numba, which then makes no machine code at all."""

from __future__ import annotations

from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import codegen
from numba.core.registry import cpu_target
from numba.core.typing.templates import infer_global

from ..runtime import decorators
from ..runtime.records import Struct
from . import atomics, lanes  # noqa: F401 (importing them defines their intrinsics)
from .calls import SCALARS, teach_callback, teach_kernel
from .formulas import teach_formula
from .records import RecordType

OPTIONS = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}


class Unlinked(codegen.CPUCodeLibrary):
    """One function's code, and what it calls. Numba's own would optimise and assemble each helper with all it calls."""

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """Only enough to make it quick to copy."""
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.run(module, self._codegen._pass_builder())

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def linked(self) -> llvm.ModuleRef:
        libraries, module = [self], self._final_module.clone()
        for library in libraries:
            libraries += [each for each in dict.fromkeys(library._linking_libraries) if each not in libraries]
        for library in libraries[1:]:
            if isinstance(library, Unlinked):  # the other is numba's allocator
                module.link_in(library._final_module, preserve=True)
        return module


def bitcode(name: str) -> llvm.ModuleRef:
    """The kernel as a C function of that name, with all that it calls."""
    kernel = KERNELS[name]
    result, *arguments = (SCALARS.get(hint) or RecordType(Struct(hint)) for hint in kernel.signature)
    [compiled] = numba.njit(result(*arguments), **OPTIONS)(kernel.function).overloads.values()
    module = compiled.library.linked()
    module.link_in(llvm.parse_assembly(str(_entry(kernel, compiled.fndesc))))
    return module


def _entry(kernel: decorators.kernel, inner: Any) -> ir.Module:
    """Numba's functions also return a status. Only a driver may be abandoned, so any other kernel then traps."""
    context, name = cpu_target.target_context, kernel.name
    module, returns = context.create_module(name), inner.restype != numba.void
    result = context.get_value_type(inner.restype) if returns else ir.VoidType()
    entry = ir.Function(module, ir.FunctionType(result, [*map(context.get_value_type, inner.argtypes)]), name)
    callee = ir.Function(module, context.call_conv.get_function_type(inner.restype, inner.argtypes), inner.mangled_name)
    builder = ir.IRBuilder(entry.append_basic_block())
    status, value = context.call_conv.call_function(builder, callee, inner.restype, inner.argtypes, entry.args)
    if not isinstance(kernel, decorators.driver):
        with builder.if_then(status.is_error, likely=False):
            builder.call(module.declare_intrinsic("llvm.trap", fnty=ir.FunctionType(ir.VoidType(), [])), [])
    builder.ret(value) if returns else builder.ret_void()
    return module


KERNELS = decorators.every_kernel()
_codegen = cpu_target.target_context.codegen()
_codegen._library_class, _codegen.set_env = Unlinked, lambda name, environment: None
for _function in decorators.FORMULAS:
    teach_formula(_function)
for _kernel in KERNELS.values():
    teach_kernel(_kernel)
for _function in decorators.CALLBACKS.values():
    teach_callback(_function)
HELPERS = {each: numba.njit(each, forceinline=True, **OPTIONS) for each in decorators.INLINES}
HELPERS |= {each: numba.njit(each, **OPTIONS) for each in decorators.ROUTINES}
for _function, _dispatcher in HELPERS.items():
    infer_global(_function, numba.typeof(_dispatcher))
