"""Memory layouts, declared as annotated classes. Plain numpy: `compiler/records.py` teaches them to numba.

    class Particle(Record):
        position: Vec32
        mass: F32

Python holds `np.zeros(n, Particle.dtype)`, and a kernel writes `particles[i].position += step`.
However a field is stored, a kernel sees int64 and float64, or lanes if the record is wide.
"""

from __future__ import annotations

import typing
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from .vectors import Quat, Sym, Vec

WIDTH = 8  # lanes in a wide value
CACHE_LINE = 64  # bytes
T = TypeVar("T")


@dataclass(frozen=True)
class Value:
    """A number, or a vector of numbers."""

    scalar: str
    vector: type[Vec] | type[Quat] | type[Sym] | None = None

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype((self.scalar, (len(self.vector._fields),))) if self.vector else np.dtype(self.scalar)


@dataclass(frozen=True)
class Struct:
    """A record. A wide one holds eight records at once, each float32 widened to eight in a row."""

    record: type[Record]
    wide: bool = False
    is_lane: bool = False  # one of a wide record's eight, read and written in place

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype((np.float32, (self.record.dtype.itemsize // 4, WIDTH))) if self.wide else self.record.dtype


@dataclass(frozen=True)
class Run:
    """A span of elements: `length` of them in place or, with no length, the address of a table."""

    element: Value | Struct
    length: int | None = None

    @property
    def dtype(self) -> np.dtype[Any]:
        if self.length is None:
            return np.dtype([("address", "u8"), ("length", "i8")], align=True)
        return np.dtype((self.element.dtype, (self.length,)))


class Field(NamedTuple):
    layout: Value | Struct | Run
    offset: int  # bytes


class Span(Generic[T]):
    """Consecutive elements, as a kernel sees them. `Annotated[Span[T], 4]` keeps four inside the record."""

    if typing.TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __len__(self) -> int: ...


class Record:
    """Base of every layout. `align` pads the size to a multiple, in bytes."""

    dtype: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Field]]

    def __init_subclass__(cls, align: int = 1) -> None:
        hints = typing.get_type_hints(cls, include_extras=True)
        layouts = {name: layout_of(hint) for name, hint in hints.items() if name not in Record.__annotations__}
        packed = np.dtype([(name, layout.dtype) for name, layout in layouts.items()], align=True)
        assert packed.fields is not None
        cls.fields = {name: Field(layout, packed.fields[name][1]) for name, layout in layouts.items()}
        cls.dtype = np.dtype(
            {
                "names": list(layouts),
                "formats": [layout.dtype for layout in layouts.values()],
                "offsets": [field.offset for field in cls.fields.values()],
                "itemsize": -(-packed.itemsize // align) * align,
            },
            align=True,
        )


def layout_of(hint: Any) -> Any:
    note = None
    if typing.get_origin(hint) is Annotated:
        hint, note = typing.get_args(hint)
    if isinstance(note, Value):
        return note
    if typing.get_origin(hint) is Span:
        return Run(layout_of(typing.get_args(hint)[0]), note)
    return Struct(hint, wide=note == "wide")


Wide = Annotated[T, "wide"]
Flag = Annotated[bool, Value("?")]
I8 = Annotated[int, Value("i1")]
I16 = Annotated[int, Value("i2")]
I32 = Annotated[int, Value("i4")]
I64 = Annotated[int, Value("i8")]
F32 = Annotated[float, Value("f4")]
F64 = Annotated[float, Value("f8")]
Vec32 = Annotated[Vec, Value("f4", Vec)]
Vec64 = Annotated[Vec, Value("f8", Vec)]
Quat32 = Annotated[Quat, Value("f4", Quat)]
Quat64 = Annotated[Quat, Value("f8", Quat)]
Sym32 = Annotated[Sym, Value("f4", Sym)]
Sym64 = Annotated[Sym, Value("f8", Sym)]
Indices = Annotated[Span[I32], WIDTH]
Ends = Annotated[Span[I32], 2]


class Atomic(Record, align=64):
    """An integer that threads share, alone on its cache line."""

    value: I64
