"""Compiling formulas, which are written once in plain Python for floats and for lanes.

Numba does not compile a `@formula`. It is run on stand-ins that emit one LLVM instruction for each
operator, straight into the kernel that calls it, which makes small helpers almost free to compile.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model

from ..runtime import maths
from ..runtime.records import WIDTH
from ..runtime.vectors import Mat, Quat, Sym, Vec

FLOAT, DOUBLE, BIT, INT32 = ir.FloatType(), ir.DoubleType(), ir.IntType(1), ir.IntType(32)
INT, EXPONENT_BIAS, MANTISSA_BITS = ir.IntType(64), 1023, 52  # of a float64
LANES, MASK = ir.VectorType(FLOAT, WIDTH), ir.VectorType(BIT, WIDTH)


class WideType(types.Type):
    """Eight float32 (`lanes`) or eight truth values (`mask`)."""

    def __init__(self, name: str, llvm: ir.Type) -> None:
        super().__init__(name)
        self.llvm = llvm

    def unify(self, context: Any, other: types.Type) -> types.Type | None:
        return self if self.can_convert_from(context, other) else None

    def can_convert_from(self, context: Any, other: types.Type) -> Any:
        return types.Conversion.safe if self == lanes and isinstance(other, types.Float) else None


lanes, mask = WideType("physcore.lanes", LANES), WideType("physcore.mask", MASK)
NUMBA_TYPES = {str(DOUBLE): types.float64, str(BIT): types.boolean, str(LANES): lanes, str(MASK): mask}


@register_model(WideType)
class WideModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: WideType) -> None:
        super().__init__(manager, kind, kind.llvm)


def broadcast(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    if isinstance(value.type, ir.VectorType):
        return value
    if value.type == DOUBLE:
        value = builder.fptrunc(value, FLOAT)
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(ir.Undefined), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, WIDTH)([0] * WIDTH))


lower_cast(types.Float, WideType)(lambda context, builder, source, target, value: broadcast(builder, value))


def _operator(instruction: str, *leading: str, reflected: bool = False) -> Any:
    def method(self: Traced, other: Any) -> Any:
        if isinstance(other, tuple):
            return NotImplemented
        operands = _alike(self.builder, (other, self) if reflected else (self, other))
        return Traced(self.builder, getattr(self.builder, instruction)(*leading, *operands))

    return method


class Traced:
    """A number or truth value inside a formula."""

    def __init__(self, builder: ir.IRBuilder, value: ir.Value) -> None:
        self.builder, self.value = builder, value

    __add__, __radd__ = _operator("fadd"), _operator("fadd", reflected=True)
    __sub__, __rsub__ = _operator("fsub"), _operator("fsub", reflected=True)
    __mul__, __rmul__ = _operator("fmul"), _operator("fmul", reflected=True)
    __truediv__, __rtruediv__ = _operator("fdiv"), _operator("fdiv", reflected=True)
    __lt__, __le__ = _operator("fcmp_ordered", "<"), _operator("fcmp_ordered", "<=")
    __gt__, __ge__ = _operator("fcmp_ordered", ">"), _operator("fcmp_ordered", ">=")
    __and__, __or__ = _operator("and_"), _operator("or_")

    def __neg__(self) -> Traced:
        return Traced(self.builder, self.builder.fneg(self.value))

    def __abs__(self) -> Traced:
        return self.call("fabs")

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch; use where()")

    def call(self, name: str) -> Traced:
        kind = self.value.type
        name = f"llvm.{name}.{'f64' if kind == DOUBLE else f'v{WIDTH}f32'}"
        function = cgutils.get_or_insert_function(self.builder.module, ir.FunctionType(kind, [kind]), name)
        return Traced(self.builder, self.builder.call(function, [self.value]))

    def select(self, then: Any, otherwise: Any) -> Any:
        if isinstance(then, tuple):
            return type(then)(*map(self.select, then, otherwise))
        return Traced(self.builder, self.builder.select(*_alike(self.builder, (self, then, otherwise))))

    def folded(self, combine: Callable[[Any, Any], Any]) -> Traced:
        """The eight lanes combined into one float64."""
        builder, result = self.builder, self
        for step in (4, 2, 1):
            order = ir.VectorType(INT32, WIDTH)([lane ^ step for lane in range(WIDTH)])
            result = combine(result, Traced(builder, builder.shuffle_vector(result.value, result.value, order)))
        return Traced(builder, builder.fpext(builder.extract_element(result.value, INT32(0)), DOUBLE))

    def widened(self) -> Traced:
        return Traced(self.builder, broadcast(self.builder, self.value))

    def power_of_two(self) -> Traced:
        biased = self.builder.fptosi((self + EXPONENT_BIAS).value, INT)
        return Traced(self.builder, self.builder.bitcast(self.builder.shl(biased, INT(MANTISSA_BITS)), DOUBLE))

    def exponent(self) -> Traced:
        biased = self.builder.lshr(self.builder.bitcast(self.value, INT), INT(MANTISSA_BITS))
        return Traced(self.builder, self.builder.sitofp(biased, DOUBLE)) - EXPONENT_BIAS


maths.where.register(Traced, Traced.select)
maths.sqrt.register(Traced, lambda x: x.call("sqrt"))
maths.floored.register(Traced, lambda x: x.call("floor"))
maths.power_of_two.register(Traced, lambda k: k.power_of_two())
maths.exponent.register(Traced, lambda x: x.exponent())


def _alike(builder: ir.IRBuilder, operands: tuple[Any, ...]) -> list[ir.Value]:
    """The operands' LLVM values, all wide if any is."""
    values = [operand.value if isinstance(operand, Traced) else DOUBLE(float(operand)) for operand in operands]
    if any(isinstance(value.type, ir.VectorType) for value in values):
        return [broadcast(builder, value) for value in values]
    return values


def _enter(builder: ir.IRBuilder, kind: types.Type, value: ir.Value | None) -> Any:
    """Stand-ins for a numba value; with no value, for any value of its type."""
    if isinstance(kind, types.BaseNamedTuple):
        parts = [None] * len(kind) if value is None else cgutils.unpack_tuple(builder, value, len(kind))
        return kind.instance_class(*(_enter(builder, *part) for part in zip(kind, parts, strict=True)))
    if value is None:
        llvm = kind.llvm if isinstance(kind, WideType) else BIT if isinstance(kind, types.Boolean) else DOUBLE
        return Traced(builder, llvm(ir.Undefined))
    return Traced(builder, builder.sitofp(value, DOUBLE) if isinstance(kind, types.Integer) else value)


def _leave(context: Any, builder: ir.IRBuilder, result: Any) -> tuple[types.Type, ir.Value | None]:
    """The numba type of a formula's result and, given a context, its value."""
    if not isinstance(result, tuple):
        [value] = _alike(builder, (result,))
        return NUMBA_TYPES[str(value.type)], value
    parts = list(result)
    if isinstance(result, Vec | Quat | Sym):
        parts = [Traced(builder, value) for value in _alike(builder, result)]
    kinds, values = zip(*(_leave(context, builder, part) for part in parts), strict=True)
    kind = types.BaseTuple.from_types(kinds, type(result))
    return kind, context.make_tuple(builder, kind, values) if context else None


def teach(function: Callable[..., Any], signature_for: Callable[[Any], Any], emit: Callable[..., Any]) -> None:
    """Give `function` a meaning in numba, for the argument types that `signature_for` answers to."""

    class Template(AbstractTemplate):
        key = function

        def generic(self, arguments: tuple[types.Type, ...], keywords: Any) -> Any:
            return signature_for(arguments)

        def get_impl_key(self, signature: Any) -> Any:
            return emit  # a key of our own, so that no other user of numba meets this lowering

    infer_global(function, types.Function(Template))
    lower_builtin(emit, types.VarArg(types.Any))(emit)


def _register(function: Callable[..., Any], accepts: Callable[[tuple[types.Type, ...]], bool]) -> None:
    @cache
    def result_type(arguments: tuple[types.Type, ...]) -> types.Type:
        scratch = ir.IRBuilder(ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "f").append_basic_block())
        return _leave(None, scratch, function(*(_enter(scratch, kind, None) for kind in arguments)))[0]

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        arguments = (_enter(builder, *argument) for argument in zip(signature.args, values, strict=True))
        return _leave(context, builder, function(*arguments))[1]

    teach(function, lambda arguments: result_type(arguments)(*arguments) if accepts(arguments) else None, emit)


def teach_formula(function: Callable[..., Any]) -> None:
    _register(function, lambda arguments: True)


def _any_is_ours(arguments: tuple[types.Type, ...]) -> bool:
    return any(
        isinstance(kind, WideType) or getattr(kind, "instance_class", None) in (Vec, Quat, Mat, Sym)
        for kind in arguments
    )


for _name in ("add", "sub", "mul", "truediv", "iadd", "isub", "imul", "neg", "lt", "le", "gt", "ge", "and_", "or_"):
    _register(getattr(operator, _name), _any_is_ours)
_register(abs, _any_is_ours)
