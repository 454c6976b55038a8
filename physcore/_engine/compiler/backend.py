"""From bitcode to a shared library: LLVM optimises it once and assembles it for each processor, and zig links."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import llvmlite.binding as llvm

from ..runtime.decorators import kernel
from ..runtime.library import CHECK_BOUNDS
from ..runtime.platforms import AVX2, PLATFORMS, Platform

PROCESSOR = Path(__file__).with_name("processor.c")
TUNED_FOR = PLATFORMS["linux-x64"], AVX2
# All that a kernel may call, besides another. The rest of a system's maths library rounds as it pleases.
EXTERNAL = {"spin_hint", "read_clock", *(("printf", "fflush") if CHECK_BOUNDS else ())}
ROUNDED_INTRINSICS = {
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos"),
    *("pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10", "fmuladd"),
}


@cache
def _machine(triple: str, processor: str) -> llvm.TargetMachine:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple(triple).create_target_machine(processor, opt=3, reloc="pic", codemodel="small")


def _aim(module: llvm.ModuleRef, platform: Platform, build: str) -> llvm.TargetMachine:
    machine = _machine(platform.triple, platform.processors[build])
    module.triple, module.data_layout = platform.triple, str(machine.target_data)
    return machine


def optimised(module: llvm.ModuleRef, name: str) -> bytes:
    """Every build starts from this, so all do the same arithmetic in the same order."""
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != name:
            value.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False
    builder = llvm.create_pass_builder(_aim(module, *TUNED_FOR), options)
    builder.getModulePassManager().run(module, builder)
    if calls := [each.name for each in module.functions if each.is_declaration and not _is_portable(each.name)]:
        raise ValueError(f"{name} calls {', '.join(calls)}, which differs between systems; see runtime/elementary.py")
    return module.as_bitcode()


def _is_portable(function: str) -> bool:
    prefix, *rest = function.split(".")
    if prefix == "llvm":
        return rest[0] not in {"x86", *ROUNDED_INTRINSICS}
    return function in EXTERNAL or function in kernel.registry


def assembled(bitcode: bytes, name: str, platform: Platform, build: str) -> bytes:
    module = llvm.parse_bitcode(bitcode)
    if platform.suffix == ".dll":
        module.get_function(name).storage_class = "dllexport"
    for function in module.functions:
        if function.name in kernel.registry:
            function.name = f"{function.name}_{build}"
    return _aim(module, platform, build).emit_object(module)


def linked(objects: Sequence[Path], platform: Platform) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:  # short names, for the sake of Windows' command line
        sources = {f"{i}{path.suffix}": path for i, path in enumerate([*objects, PROCESSOR])}
        for name, path in sources.items():
            shutil.copyfile(path, Path(scratch, name))
        output = f"kernels{platform.suffix}"
        options = ["-target", platform.linker_target, "-shared", "-O2", "-s", "-fvisibility=hidden", "-o", output]
        command = [sys.executable, "-m", "ziglang", "cc", *options, *sources, "-lm"]
        variables = os.environ | {"ZIG_LOCAL_CACHE_DIR": scratch}
        subprocess.run(command, cwd=scratch, env=variables, stdout=sys.stderr, check=True)
        return Path(scratch, output).read_bytes()
