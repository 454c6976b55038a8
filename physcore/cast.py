"""What a recording knows of its bodies besides their poses."""

from __future__ import annotations

from typing import NamedTuple

from ._engine import state
from .arrays import Flags, Floats
from .shapes import Shape
from .storage import Storage


class Cast(NamedTuple):
    names: tuple[str | None, ...]
    shapes: tuple[Shape, ...]
    is_static: Flags  # at the start
    vertex_keys: dict[int, tuple[Floats, Floats]]  # of the bodies that deform: times, and vertices as they were given

    @classmethod
    def of(cls, storage: Storage) -> Cast:
        keys = {body: (moving.times, moving.keys) for body, moving in storage.deformations.items()}
        return cls(tuple(storage.names), tuple(storage.shapes), storage.bodies["kind"] == state.STATIC, keys)
