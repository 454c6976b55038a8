"""SIMD gather and scatter, between arrays of records and records of lanes. A record is rows of eight float32."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..runtime import intrinsics
from ..runtime.records import WIDTH, Struct
from .formulas import FLOAT, INT, INT32, LANES, MASK, mask
from .records import ADDRESS, RecordType, SpanType, define, element_address

ROW_BYTES = 4 * WIDTH
QUAD = WIDTH // 2


def _mix(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, order: Sequence[int]) -> ir.Value:
    return builder.shuffle_vector(a, b, ir.VectorType(INT32, len(order))(list(order)))


def _transpose(builder: ir.IRBuilder, rows: list[ir.Value]) -> list[ir.Value]:
    """Of two 4 x 4 matrices side by side. Loads and stores do the rest, as shuffles across the middle are slow."""
    singles = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
    doubles = [0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]
    rows = [_mix(builder, rows[i], rows[i + 1], order) for i in (0, 2) for order in singles]
    return [_mix(builder, rows[i], rows[i + 2], order) for i in (0, 1) for order in doubles]


def _quad(builder: ir.IRBuilder, address: ir.Value, quad: int) -> ir.Value:
    return builder.gep(builder.bitcast(address, ir.VectorType(FLOAT, QUAD).as_pointer()), [INT(quad)])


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
        for quad in range(2 * rows):
            parts = [builder.load(_quad(builder, record, quad), align=4) for record in records]
            pairs = [_mix(builder, parts[i], parts[i + QUAD], range(WIDTH)) for i in range(QUAD)]
            for column, value in enumerate(_transpose(builder, pairs)):
                builder.store(value, _row(builder, wide, quad * QUAD + column))
        return wide

    return RecordType(Struct(table.element.record, wide=True)), emit


def _scatter(table: SpanType, index: types.Type, *_: types.Type, quads: int | None = None) -> Any:
    rows = table.stride // ROW_BYTES

    def emit(
        context: Any, builder: ir.IRBuilder, span: ir.Value, which: ir.Value, wide: ir.Value, first: ir.Value
    ) -> None:
        nowhere = _stack_rows(builder, rows)
        records = [
            builder.select(builder.icmp_signed(">=", i, first), element_address(builder, table, span, i), nowhere)
            for i in _indices(builder, index, which)
        ]
        for quad in range(quads or 2 * rows):
            columns = [builder.load(_row(builder, wide, quad * QUAD + i), align=4) for i in range(QUAD)]
            for i, pair in enumerate(_transpose(builder, columns)):
                for lane in (0, QUAD):
                    part = _mix(builder, pair, pair, range(lane, lane + QUAD))
                    builder.store(part, _quad(builder, records[i + lane], quad), align=4)

    return types.none, emit


def _bits(kind: types.Type) -> Any:
    return types.int64, lambda context, builder, value: builder.zext(builder.bitcast(value, ir.IntType(WIDTH)), INT)


def _lowest_bit(number: types.Type) -> Any:
    return types.int64, lambda context, builder, value: builder.cttz(value, cgutils.false_bit)


def _highest_bit(number: types.Type) -> Any:
    return types.int64, lambda context, builder, value: builder.sub(INT(63), builder.ctlz(value, cgutils.false_bit))


def _only_lane(index: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, lane: ir.Value) -> ir.Value:
        return builder.bitcast(builder.trunc(builder.shl(INT(1), lane), ir.IntType(WIDTH)), MASK)

    return mask, emit


def _lane_of(wide: RecordType, index: types.Type) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, address: ir.Value, lane: ir.Value) -> ir.Value:
        return builder.gep(address, [builder.mul(lane, INT(ROW_BYTES // WIDTH))])

    return RecordType(Struct(wide.layout.record, wide=True, is_lane=True)), emit


define(intrinsics.gather, _gather)
define(intrinsics.scatter, _scatter)
define(intrinsics.scatter_front, partial(_scatter, quads=1))
define(intrinsics.bits, _bits)
define(intrinsics.lowest_bit, _lowest_bit)
define(intrinsics.highest_bit, _highest_bit)
define(intrinsics.only_lane, _only_lane)
define(intrinsics.lane_of, _lane_of)
