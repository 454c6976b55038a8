"""Calls out of a kernel: to another by name, which the linker resolves, to the clock, and back to Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..runtime import intrinsics
from ..runtime.decorators import kernel, number_of
from .formulas import DOUBLE, INT
from .records import define

SCALARS = {int: types.int64, float: types.float64, type(None): types.none}  # or else a record
PASSED = {float: DOUBLE, type(None): ir.VoidType()}  # or else an integer, or an address as one


def _declared(builder: ir.IRBuilder, callee: kernel) -> ir.Function:
    result, *arguments = (PASSED.get(hint, INT) for hint in callee.signature)
    return cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, arguments), callee.name)


def teach_kernel(callee: kernel) -> None:
    def emit(context: Any, builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
        def passed(value: ir.Value) -> ir.Value:
            if isinstance(value.type, ir.PointerType):
                return builder.ptrtoint(value, INT)
            return builder.zext(value, INT) if isinstance(value.type, ir.IntType) else value

        return builder.call(_declared(builder, callee), [passed(value) for value in values])

    def typer(*kinds: types.Type) -> Any:
        return (SCALARS[callee.signature[0]], emit) if len(kinds) == len(callee.signature) - 1 else None

    define(callee, typer)


def teach_callback(function: Callable[..., Any]) -> None:
    """It can be named, but only Python can call it."""
    define(function, lambda *_: None)


def _address_of(kind: types.Function) -> Any:
    return types.int64, lambda context, builder, _: builder.ptrtoint(_declared(builder, kind.typing_key), INT)


def _clock(context: Any, builder: ir.IRBuilder) -> ir.Value:
    kind = ir.FunctionType(DOUBLE, [])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, "read_clock"), [])  # in processor.c


def _abandon_unless(context: Any, builder: ir.IRBuilder, condition: ir.Value) -> None:
    with cgutils.if_unlikely(builder, builder.not_(condition)):
        context.call_conv.return_exc(builder)


define(intrinsics.abandon_unless, lambda _: (types.none, _abandon_unless))
define(intrinsics.address_of, _address_of)
define(number_of, lambda kind: (types.int64, lambda *_: INT(number_of(kind.typing_key))))
define(intrinsics.clock, lambda: (types.float64, _clock))
