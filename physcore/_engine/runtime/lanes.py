"""Moving records in and out of lanes. A record is read as rows of eight float32."""

from __future__ import annotations

from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .access import ADDRESS, INT, RecordType, SpanType, element_address, primitive
from .formula import INT32, LANES, MASK, mask
from .records import WIDTH, Span, Struct

T = TypeVar("T")
ROW_BYTES = 4 * WIDTH


def _transpose(builder: ir.IRBuilder, rows: list[ir.Value]) -> list[ir.Value]:
    def mix(a: ir.Value, b: ir.Value, order: list[int]) -> ir.Value:
        return builder.shuffle_vector(a, b, ir.VectorType(INT32, WIDTH)(order))

    singles = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
    doubles = [0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]
    halves = [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]
    rows = [mix(rows[i], rows[i + 1], order) for i in (0, 2, 4, 6) for order in singles]
    rows = [mix(rows[i], rows[i + 2], order) for i in (0, 1, 4, 5) for order in doubles]
    return [mix(rows[i], rows[i + 4], order) for order in halves for i in range(4)]


def _row(builder: ir.IRBuilder, address: ir.Value, row: int) -> ir.Value:
    return builder.gep(builder.bitcast(address, LANES.as_pointer()), [INT(row)])


def _indices(builder: ir.IRBuilder, kind: types.Type, which: ir.Value) -> list[ir.Value]:
    if kind == types.int64:
        return [builder.add(which, INT(lane)) for lane in range(WIDTH)]
    first = builder.bitcast(builder.extract_value(which, 0), INT32.as_pointer())
    return [builder.sext(builder.load(builder.gep(first, [INT(lane)])), INT) for lane in range(WIDTH)]


def _stack_rows(builder: ir.IRBuilder, count: int) -> ir.Value:
    with builder.goto_entry_block():
        return builder.bitcast(builder.alloca(ir.ArrayType(LANES, count)), ADDRESS)


def _gather(table: SpanType, index: types.Type) -> Any:
    rows, spare = divmod(table.stride, ROW_BYTES)
    assert isinstance(table.element, Struct)
    assert not spare, f"{table} is not whole rows"

    def emit(context: Any, builder: ir.IRBuilder, span: ir.Value, which: ir.Value) -> ir.Value:
        records = [element_address(builder, table, span, i) for i in _indices(builder, index, which)]
        wide = _stack_rows(builder, rows * WIDTH)
        for row in range(rows):
            columns = _transpose(builder, [builder.load(_row(builder, record, row), align=4) for record in records])
            for column, value in enumerate(columns):
                builder.store(value, _row(builder, wide, row * WIDTH + column))
        return wide

    return RecordType(Struct(table.element.record, wide=True)), emit


@primitive(_gather)
def gather(table: Span[T], which: Span[int] | int) -> T:
    """A wide copy of eight records, given their indices or the first of a run. It lives until the caller returns."""
    raise NotImplementedError


def _scatter(table: SpanType, index: types.Type, *_: types.Type) -> Any:
    rows = table.stride // ROW_BYTES

    def emit(
        context: Any, builder: ir.IRBuilder, span: ir.Value, which: ir.Value, wide: ir.Value, first: ir.Value
    ) -> None:
        nowhere = _stack_rows(builder, rows)
        records = [
            builder.select(builder.icmp_signed(">=", i, first), element_address(builder, table, span, i), nowhere)
            for i in _indices(builder, index, which)
        ]
        for row in range(rows):
            columns = [builder.load(_row(builder, wide, row * WIDTH + i), align=4) for i in range(WIDTH)]
            for record, value in zip(records, _transpose(builder, columns), strict=True):
                builder.store(value, _row(builder, record, row), align=4)

    return types.none, emit


@primitive(_scatter)
def scatter(table: Span[T], which: Span[int] | int, wide: T, first_writable: int) -> None:
    """Undo `gather`, leaving the records before `first_writable` alone."""
    raise NotImplementedError


def _bits(kind: types.Type) -> Any:
    return types.int64, lambda context, builder, value: builder.zext(builder.bitcast(value, ir.IntType(WIDTH)), INT)


@primitive(_bits)
def bits(lanes: bool) -> int:
    """A mask as an integer, with lane 0 in its lowest bit."""
    raise NotImplementedError


def _lowest_bit(number: types.Type) -> Any:
    return types.int64, lambda context, builder, value: builder.cttz(value, cgutils.false_bit)


@primitive(_lowest_bit)
def lowest_bit(number: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    raise NotImplementedError


def _highest_bit(number: types.Type) -> Any:
    return types.int64, lambda context, builder, value: builder.sub(INT(63), builder.ctlz(value, cgutils.false_bit))


@primitive(_highest_bit)
def highest_bit(number: int) -> int:
    """The position of the highest set bit, or -1 if there is none."""
    raise NotImplementedError


def _only_lane(index: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, lane: ir.Value) -> ir.Value:
        return builder.bitcast(builder.trunc(builder.shl(INT(1), lane), ir.IntType(WIDTH)), MASK)

    return mask, emit


@primitive(_only_lane)
def only_lane(lane: int) -> bool:
    """The mask that is true in one lane."""
    raise NotImplementedError
