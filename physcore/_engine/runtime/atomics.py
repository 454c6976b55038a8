"""What threads need to share work without a lock."""

from __future__ import annotations

import platform
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .access import INT, primitive
from .records import Atomic

IS_X86 = platform.machine().lower() in ("x86_64", "amd64")


def _word(builder: ir.IRBuilder, atomic: ir.Value) -> ir.Value:
    return builder.bitcast(atomic, INT.as_pointer())


@primitive(lambda *_: (types.int64, lambda context, b, atomic, n: b.atomic_rmw("add", _word(b, atomic), n, "acq_rel")))
def fetch_add(atomic: Atomic, amount: int) -> int:
    """Add, and return the value from before."""
    raise NotImplementedError


@primitive(lambda *_: (types.int64, lambda context, b, atomic: b.load_atomic(_word(b, atomic), "acquire", 8)))
def acquire(atomic: Atomic) -> int:
    """An atomic load, which sees all that was written before the matching `release`."""
    raise NotImplementedError


@primitive(lambda *_: (types.none, lambda context, b, atomic, n: b.store_atomic(n, _word(b, atomic), "release", 8)))
def release(atomic: Atomic, value: int) -> None:
    """An atomic store."""
    raise NotImplementedError


def _pause(context: Any, builder: ir.IRBuilder) -> None:
    if IS_X86:
        kind = ir.FunctionType(ir.VoidType(), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse2.pause"), [])


@primitive(lambda: (types.none, _pause))
def pause() -> None:
    """Tell the processor that this is a waiting loop."""
    raise NotImplementedError


def _call(context: Any, builder: ir.IRBuilder, address: ir.Value, *arguments: ir.Value) -> None:
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)


@primitive(lambda *_: (types.none, _call))
def call(address: int, *arguments: object) -> None:
    """Call a kernel by its address, so that the caller is compiled without it."""
    raise NotImplementedError
