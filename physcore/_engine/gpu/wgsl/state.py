"""`State` as a shader sees it, which also lists what the shader needs to be given."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...runtime.records import Record, Run, Struct, Value
from ...state import Command
from .memory import Place, Table
from .symbols import BOOL, FLOAT, INT, Body, Symbol

# What a job may tell the schedule, as the bits of its command's outcome
OUTCOMES = ("any_overlapped", "any_concave", "any_restitution", "any_landing", "bounce_count")
HEADER = 2  # words before a dispatch's constants: its first command, and how many it has


@dataclass
class Inputs:
    """Fields of `State`, by their dotted paths."""

    tables: list[str] = field(default_factory=list)
    constants: list[str] = field(default_factory=list)  # the same through a pass


def _place_in(paths: list[str], path: str) -> int:
    if path not in paths:
        paths.append(path)
    return paths.index(path)


@dataclass(frozen=True, eq=False)
class StateField:
    """The state, or something in it."""

    body: Body
    inputs: Inputs
    command: Symbol  # its index
    lane: Symbol
    path: str
    layout: Value | Struct | Run

    def field(self, name: str) -> StateField:
        assert isinstance(self.layout, Struct)
        record: type[Record] = self.layout.record
        path = f"{self.path}.{name}" if self.path else name
        return StateField(self.body, self.inputs, self.command, self.lane, path, record.fields[name].layout)

    def read(self) -> Any:
        if isinstance(self.layout, Struct):
            return self
        if isinstance(self.layout, Run):
            assert isinstance(self.layout.element, Struct)
            return Table(self.body, self.layout.element, f"table_{_place_in(self.inputs.tables, self.path)}", self.lane)
        if self.path in OUTCOMES:
            return self.body.let(BOOL, f"(atomicLoad({self._outcome()}) & {self._bit()}) != 0u")
        if self.path in Command.fields:
            value = self.in_command().field(self.path).read()
        else:
            word, kind = HEADER + _place_in(self.inputs.constants, self.path), self.layout.dtype.kind
            kind = FLOAT if kind == "f" else INT
            value = self.body.let(kind, f"bitcast<{kind}>(dispatch[{word // 4}][{word % 4}])")
        return value.truth() if self.layout.scalar == "?" else value

    def write(self, value: Any) -> None:
        """A job may only raise a flag, or a count above zero."""
        with self.body.block(f"if {self.body.entered(value).truth().name}"):
            self.body.write(f"atomicOr({self._outcome()}, {self._bit()});")

    def in_command(self) -> Place:
        return Table(self.body, Struct(Command), "commands", self.lane).element(self.command)

    def _outcome(self) -> str:
        return f"&outcomes[{self.command.name}]"

    def _bit(self) -> str:
        return f"{1 << OUTCOMES.index(self.path)}u"
