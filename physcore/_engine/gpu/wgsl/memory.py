"""Records and tables as a shader sees them: arrays of words, in the CPU's own layouts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ...runtime.records import WIDTH, Run, Struct, Value
from .symbols import BOOL, FLOAT, INT, Body, spelled

WORD = 4  # bytes
Layout = Value | Struct | Run


def words_in(layout: Layout) -> int:
    return layout.dtype.itemsize // WORD


def _plus(a: Any, b: Any) -> Any:
    return a if isinstance(b, int) and b == 0 else b if isinstance(a, int) and a == 0 else a + b


@dataclass(frozen=True, eq=False)
class Place:
    """Where a number, a vector, a record or a span lies. In a wide record it is one lane's, so its words lie apart."""

    body: Body
    layout: Layout
    array: str
    start: Any  # in words
    stride: int = 1

    def field(self, name: str) -> Place:
        assert isinstance(self.layout, Struct)
        layout, offset = self.layout.record.fields[name]
        return self._within(layout, offset // WORD)

    def element(self, index: Any) -> Place:
        assert isinstance(self.layout, Run)
        return self._within(self.layout.element, index * words_in(self.layout.element))

    def read(self) -> Any:
        """The value of a number or a vector. Anything larger stays where it is."""
        if not isinstance(self.layout, Value):
            return self
        kind = self._kind()
        parts: list[Any] = [self.body.let(kind, f"bitcast<{kind}>({word})") for word in self._words()]
        return self.layout.vector(*parts) if self.layout.vector else parts[0]

    def write(self, value: Any) -> None:
        if isinstance(value, Place):
            sources = value._words()
        else:
            parts = value if isinstance(value, tuple) else [value]
            sources = [f"bitcast<u32>({spelled(self.body.entered(part), self._kind())})" for part in parts]
        for word, source in zip(self._words(), sources, strict=True):
            self.body.write(f"{word} = {source};")

    def copy(self) -> Place:
        """In the invocation's own memory."""
        twin = Place(self.body, self.layout, self.body.variable(f"array<u32, {words_in(self.layout)}>"), 0)
        twin.write(self)
        return twin

    def _within(self, layout: Layout, words: Any) -> Place:
        return replace(self, layout=layout, start=_plus(self.start, words if self.stride == 1 else words * self.stride))

    def _kind(self) -> str:
        assert isinstance(self.layout, Value)
        return {"f4": FLOAT, "i4": INT}[self.layout.scalar]

    def _words(self) -> list[str]:
        offsets = range(0, words_in(self.layout) * self.stride, self.stride)
        if isinstance(self.start, int):
            return [f"{self.array}[{self.start + offset}]" for offset in offsets]
        return [f"{self.array}[{self.start.name} + {offset}]" for offset in offsets]


@dataclass(frozen=True, eq=False)
class Table:
    """One of `State`'s spans, from its row `first`."""

    body: Body
    row: Struct
    array: str
    lane: Any
    first: Any = 0

    def element(self, index: Any) -> Place:
        return self.at_word(_plus(self.first, index) * words_in(self.row))

    def at_word(self, word: Any) -> Place:
        if self.row.wide:
            return Place(self.body, Struct(self.row.record), self.array, word + self.lane, WIDTH)
        return Place(self.body, self.row, self.array, word)

    def length(self) -> Any:
        return self.body.let(INT, f"i32(arrayLength(&{self.array}))") // words_in(self.row) - self.first

    def gather(self, which: Any) -> Place:
        return self.element(self._own(which)).copy()

    def scatter(self, which: Any, record: Place, first_writable: Any) -> None:
        index = self._own(which)
        with self.body.block(f"if {spelled(index >= first_writable, BOOL)}"):
            self.element(index).write(record)

    def _own(self, which: Any) -> Any:
        """This lane's, of eight indices or of a run of eight."""
        return which.element(self.lane).read() if isinstance(which, Place) else which + self.lane
