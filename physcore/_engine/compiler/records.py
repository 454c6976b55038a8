"""Teaches numba the layouts of `runtime/records.py`: `record.field`, `span[index]` and `len(span)`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import models, register_model

from ..runtime import intrinsics
from ..runtime.library import CHECK_BOUNDS
from ..runtime.records import CACHE_LINE, WIDTH, Run, Struct, Value
from .formulas import BIT, DOUBLE, FLOAT, INT, LANES, lanes, teach

BYTE = ir.IntType(8)
ADDRESS = BYTE.as_pointer()
SPAN = ir.LiteralStructType([ADDRESS, INT])
STORED = {"?": BYTE, "i1": BYTE, "i2": ir.IntType(16), "i4": ir.IntType(32), "i8": INT, "f4": FLOAT, "f8": DOUBLE}


class Place(NamedTuple):
    """A field or an element, in memory."""

    layout: Any  # a Value, a Struct or a Run
    owner: Struct
    address: ir.Value
    name: str  # the same for all that may share that memory


def _width_label(layout: Struct) -> str:
    return "/8" if layout.is_lane else "x8" if layout.wide else ""


def _label(layout: Value | Struct) -> str:
    if isinstance(layout, Struct):
        return layout.record.__name__ + _width_label(layout)
    return layout.scalar + (layout.vector.__name__ if layout.vector else "")


class RecordType(types.Type):
    """The address of a record."""

    def __init__(self, layout: Struct) -> None:
        super().__init__(f"physcore.{_label(layout)}")
        self.layout = layout


class SpanType(types.Type):
    """The address and number of some elements. Those inside a wide record are wide."""

    def __init__(self, element: Value | Struct, owner: Struct) -> None:
        super().__init__(f"physcore.Span[{_label(element)}]{_width_label(owner)}")
        self.element, self.owner = element, owner
        self.stride = element.dtype.itemsize * (WIDTH if owner.wide else 1)


register_model(RecordType)(lambda manager, kind: models.PrimitiveModel(manager, kind, ADDRESS))
register_model(SpanType)(lambda manager, kind: models.PrimitiveModel(manager, kind, SPAN))


def define(stub: Callable[..., Any], typer: Callable[..., Any]) -> None:
    """Give a stub its meaning in kernels. `typer` maps argument types to a result type and the code to emit."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        result = typer(*signature.args)[1](context, builder, *values)
        return context.get_dummy_value() if signature.return_type == types.none else result

    def signature_for(arguments: tuple[types.Type, ...]) -> Any:
        kinds = [types.int64 if isinstance(kind, types.Integer) else kind for kind in arguments]
        found = typer(*kinds)
        return found and found[0](*kinds)

    teach(stub, signature_for, emit)


def _has_lanes(owner: Struct) -> bool:
    return owner.wide and not owner.is_lane


def _type_of(layout: Value | Struct | Run, owner: Struct) -> types.Type:
    if isinstance(layout, Struct):
        return RecordType(Struct(layout.record, owner.wide or layout.wide, owner.is_lane))
    if isinstance(layout, Run):
        return SpanType(layout.element, owner)
    scalar = (
        lanes if _has_lanes(owner) else {"?": types.boolean, "i": types.int64, "f": types.float64}[layout.scalar[0]]
    )
    return types.NamedUniTuple(scalar, len(layout.vector._fields), layout.vector) if layout.vector else scalar


def _slots(builder: ir.IRBuilder, layout: Value, owner: Struct, address: ir.Value) -> list[ir.Value]:
    first = builder.bitcast(address, (LANES if _has_lanes(owner) else STORED[layout.scalar]).as_pointer())
    count, stride = len(layout.vector._fields) if layout.vector else 1, WIDTH if owner.is_lane else 1
    return [builder.gep(first, [INT(i * stride)], inbounds=True) for i in range(count)]


def _convert(builder: ir.IRBuilder, value: ir.Value, to: ir.Type) -> ir.Value:
    if value.type == to:
        return value
    if isinstance(to, ir.IntType):
        widen = builder.zext if value.type == BIT else builder.sext
        return widen(value, to) if to.width > value.type.width else builder.trunc(value, to)
    return builder.fpext(value, to) if to == DOUBLE else builder.fptrunc(value, to)


def make_span(builder: ir.IRBuilder, address: ir.Value, length: ir.Value) -> ir.Value:
    return cgutils.make_anonymous_struct(builder, [address, length])


def _tagged(builder: ir.IRBuilder, access: ir.Instruction, name: str) -> ir.Instruction:
    """Type-based alias analysis: writing a field changes no field of another name, so those stay in registers."""
    node = builder.module.add_metadata
    kind = node([name, node(["physcore"]), INT(0)])
    access.set_metadata("tbaa", node([kind, kind, INT(0)]))
    return access


def _load(context: Any, builder: ir.IRBuilder, place: Place) -> ir.Value:
    layout, owner, address, name = place
    if isinstance(layout, Struct):
        return address
    if isinstance(layout, Run):
        if layout.length is not None:
            return make_span(builder, address, INT(layout.length))
        header = builder.bitcast(address, SPAN.as_pointer())
        parts = [builder.load(cgutils.gep_inbounds(builder, header, 0, i)) for i in range(2)]
        return make_span(builder, *(_tagged(builder, each, name) for each in parts))
    kind = _type_of(layout, owner)
    seen = context.get_value_type(kind.dtype if layout.vector else kind)
    align = np.dtype(layout.scalar).itemsize
    loads = [builder.load(slot, align=align) for slot in _slots(builder, layout, owner, address)]
    values = [_convert(builder, _tagged(builder, each, name), seen) for each in loads]
    return context.make_tuple(builder, kind, values) if layout.vector else values[0]


def _store(context: Any, builder: ir.IRBuilder, place: Place, kind: types.Type, value: ir.Value) -> None:
    layout, owner, address, name = place
    value = context.cast(builder, value, kind, _type_of(layout, owner))
    if isinstance(layout, Struct):
        assert not owner.is_lane
        size = layout.dtype.itemsize * (WIDTH if owner.wide else 1)
        cgutils.raw_memmove(builder, address, value, INT(size), 1)
        return
    values = cgutils.unpack_tuple(builder, value) if layout.vector else [value]
    for slot, component in zip(_slots(builder, layout, owner, address), values, strict=True):
        stored = _convert(builder, component, LANES if _has_lanes(owner) else STORED[layout.scalar])
        _tagged(builder, builder.store(stored, slot, align=np.dtype(layout.scalar).itemsize), name)


def _field(builder: ir.IRBuilder, owner: RecordType, record: ir.Value, name: str) -> Place:
    layout, offset = owner.layout.record.fields[name]
    address = builder.gep(record, [INT(offset * (WIDTH if owner.layout.wide else 1))], inbounds=True)
    return Place(layout, owner.layout, address, f"{owner.layout.record.__name__}.{name}")


def _element(kind: SpanType, address: ir.Value) -> Place:
    return Place(kind.element, kind.owner, address, _label(kind.element))


@infer_getattr
class Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, owner: RecordType, name: str) -> types.Type | None:
        field = owner.layout.record.fields.get(name)
        return field and _type_of(field.layout, owner.layout)


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: ir.IRBuilder, owner: RecordType, record: ir.Value, name: str) -> ir.Value:
    return _load(context, builder, _field(builder, owner, record, name))


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value], name: str) -> None:
    _store(context, builder, _field(builder, signature.args[0], values[0], name), signature.args[1], values[1])


def element_address(
    builder: ir.IRBuilder, kind: SpanType, span: ir.Value, index: ir.Value, checked: bool = True
) -> ir.Value:
    if CHECK_BOUNDS and checked:
        length = builder.extract_value(span, 1)
        with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
            cgutils.printf(
                builder, f"index %lld outside {kind} of %lld in {builder.function.name[:90]}\n", index, length
            )
            flush = cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.VoidType(), [ADDRESS]), "fflush")
            builder.call(flush, [ADDRESS(None)])
            builder.call(builder.module.declare_intrinsic("llvm.trap", fnty=ir.FunctionType(ir.VoidType(), [])), [])
    return builder.gep(builder.extract_value(span, 0), [builder.mul(index, INT(kind.stride))])


def _getitem(kind: types.Type, index: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value, i: ir.Value) -> ir.Value:
        return _load(context, builder, _element(kind, element_address(builder, kind, span, i)))

    return (_type_of(kind.element, kind.owner), emit) if isinstance(kind, SpanType) else None


def _setitem(kind: types.Type, index: types.Type, source: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value, i: ir.Value, value: ir.Value) -> None:
        _store(context, builder, _element(kind, element_address(builder, kind, span, i)), source, value)

    return (types.none, emit) if isinstance(kind, SpanType) else None


def _length(kind: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value) -> ir.Value:
        return builder.extract_value(span, 1)

    return (types.int64, emit) if isinstance(kind, SpanType) else None


def _part(kind: SpanType, *_: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value, first: ir.Value, count: ir.Value) -> ir.Value:
        return make_span(builder, element_address(builder, kind, span, first, checked=False), count)

    return kind, emit


def _at_byte(kind: SpanType, offset: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value, place: ir.Value) -> ir.Value:
        if CHECK_BOUNDS:
            element_address(builder, kind, span, builder.sdiv(place, INT(kind.stride)))
        return _load(context, builder, _element(kind, builder.gep(builder.extract_value(span, 0), [place])))

    return _type_of(kind.element, kind.owner), emit


def _fetch_line(builder: ir.IRBuilder, address: ir.Value, offset: ir.Value) -> None:
    int32 = ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [ADDRESS, int32, int32, int32])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [builder.gep(address, [offset]), int32(0), int32(3), int32(1)])


def _prefetch(kind: SpanType, index: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value, i: ir.Value) -> None:
        address = element_address(builder, kind, span, i, checked=False)
        for line in range(0, kind.stride, CACHE_LINE):
            _fetch_line(builder, address, INT(line))

    return types.none, emit


def _prefetch_bytes(kind: SpanType, *_: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value, i: ir.Value, begin: ir.Value, end: ir.Value) -> None:
        address = element_address(builder, kind, span, i, checked=False)
        with cgutils.for_range_slice(builder, begin, end, INT(CACHE_LINE)) as (line, _):
            _fetch_line(builder, address, line)

    return types.none, emit


define(operator.getitem, _getitem)
define(operator.setitem, _setitem)
define(len, _length)
define(intrinsics.part, _part)
define(intrinsics.at_byte, _at_byte)
define(intrinsics.prefetch, _prefetch)
define(intrinsics.prefetch_bytes, _prefetch_bytes)
