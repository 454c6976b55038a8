"""What threads need to share work without a lock."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..runtime import intrinsics
from .formulas import INT
from .records import define


def _word(builder: ir.IRBuilder, atomic: ir.Value) -> ir.Value:
    return builder.bitcast(atomic, INT.as_pointer())


def _fetch_add(context: Any, builder: ir.IRBuilder, atomic: ir.Value, amount: ir.Value) -> ir.Value:
    return builder.atomic_rmw("add", _word(builder, atomic), amount, "acq_rel")


def _acquire(context: Any, builder: ir.IRBuilder, atomic: ir.Value) -> ir.Value:
    return builder.load_atomic(_word(builder, atomic), "acquire", 8)


def _release(context: Any, builder: ir.IRBuilder, atomic: ir.Value, value: ir.Value) -> None:
    builder.store_atomic(value, _word(builder, atomic), "release", 8)


def _pause(context: Any, builder: ir.IRBuilder) -> None:
    kind = ir.FunctionType(ir.VoidType(), [])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "spin_hint"), [])  # in processor.c


def _call(context: Any, builder: ir.IRBuilder, address: ir.Value, *arguments: ir.Value) -> None:
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)


define(intrinsics.fetch_add, lambda *_: (types.int64, _fetch_add))
define(intrinsics.acquire, lambda *_: (types.int64, _acquire))
define(intrinsics.release, lambda *_: (types.none, _release))
define(intrinsics.pause, lambda: (types.none, _pause))
define(intrinsics.call, lambda *_: (types.none, _call))
