"""Shapes in a document: each by the arguments that made it, under a name that bodies and other shapes refer to."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ...common import checks
from ...common.errors import InvalidTypeError, InvalidValueError
from ...common.linalg import svd
from ...shapes import (
    Box,
    Capsule,
    Compound,
    Cone,
    ConvexHull,
    Cylinder,
    Part,
    Plane,
    Shape,
    Shapeless,
    Sphere,
    TriangleMesh,
    Visual,
)
from ..common.documents import Table, changed, parameters, required
from ..common.entries import Entry, Names

MATRIX = checks.Quantity((3, 3), "three rows of three numbers", -1e9, 1e9)
MAX_DEPTH = 64  # shapes within shapes
MAX_PARTS = 5_000_000  # in all of a file's compounds, counting those of a compound within another each time


class Scaled:
    """Stands in a file for what `Shape.scaled` made of a convex shape."""

    def __init__(self, shape: Shape, factors: Any = None, matrix: Any = None) -> None:
        if isinstance(shape, Compound | TriangleMesh):
            raise InvalidTypeError(f"scaled: shape is {shape!r}; give a convex one")
        if (factors is None) == (matrix is None):
            raise InvalidValueError("scaled: give either factors or a matrix")
        self.shape = shape.scaled(factors) if matrix is None else shape._transformed(_invertible(matrix))


TYPES: dict[str, type] = {
    "box": Box,
    "sphere": Sphere,
    "capsule": Capsule,
    "cylinder": Cylinder,
    "cone": Cone,
    "convex_hull": ConvexHull,
    "triangle_mesh": TriangleMesh,
    "plane": Plane,
    "shapeless": Shapeless,
    "compound": Compound,
    "scaled": Scaled,
}


def _invertible(value: Any) -> Any:
    matrix = MATRIX.one(value, "scaled", "matrix")
    if svd(matrix)[1].min() < checks.SCALE.low / 2:
        raise InvalidValueError(
            f"scaled: matrix is {checks.shown(matrix)}, which flattens it; give one with an inverse"
        )
    return matrix


def type_name(thing: object, types: dict[str, type]) -> str:
    return next(name for name, kind in types.items() if isinstance(thing, kind))


class ShapeWriter:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self._names: dict[Shape, str] = {}
        self._counts: Counter[str] = Counter()

    def name(self, shape: Shape, depth: int = 0) -> str:
        if shape not in self._names:
            if depth > MAX_DEPTH:
                raise InvalidValueError(
                    f"{shape!r} lies over {MAX_DEPTH} deep in other shapes; make them more directly"
                )
            arguments = dict(shape._arguments())
            kind = "scaled" if "matrix" in arguments else type_name(shape, TYPES)
            if "shape" in arguments:
                arguments["shape"] = self.name(arguments["shape"], depth + 1)
            if "parts" in arguments:
                arguments["parts"] = [self._part(part, depth + 1) for part in arguments["parts"]]
            self._counts[kind] += 1
            self._names[shape] = name = f"{kind}_{self._counts[kind]}"
            self.tables[name] = {"type": kind, **changed(arguments, parameters(TYPES[kind]))}
            if shape.visuals or (kind == "scaled" and shape._arguments()["shape"].visuals):
                self.tables[name]["visuals"] = shape.visuals
        return self._names[shape]

    @property
    def shapes(self) -> list[Shape]:
        """In the order of `tables`."""
        return list(self._names)

    def _part(self, part: Part, depth: int) -> Table:
        return changed(vars(part), parameters(Part)) | {"shape": self.name(part.shape, depth)}


class ShapeReader:
    def __init__(self, entry: Entry) -> None:
        self._entry, self._keys = entry, list(entry.data)
        self._names, self._parts = Names("shape", self._keys), 0
        self._made: dict[int, Shape | None] = {}  # None while it is being made
        self.shapes = [self._named(place, 0) for place in range(len(self._keys))]

    def of(self, entry: Entry, key: str = "shape", depth: int = 0) -> Shape:
        """The one that a key names, or describes in place."""
        if depth > MAX_DEPTH:
            raise entry.error(f"shapes lie over {MAX_DEPTH} deep in each other; make them more directly", key)
        if isinstance(value := entry.get(key, object), dict):
            return self._build(entry.table(key), depth)
        if isinstance(value, str) and value not in self._entry and value.lower() in TYPES:
            advice = f'add it under [shapes], or write {{ type = "{value.lower()}", ... }}'
            raise entry.error(f"there is no shape named {value!r}; {advice}", key)
        return self.named(entry, key, value, depth)

    def listed(self, entry: Entry, key: str, place: int) -> Shape:
        """The same for an item of a list."""
        if isinstance(item := entry.data[key][place], dict):
            return self._build(Entry(entry.source, (*entry.place, key, place), item), 0)
        return self.named(entry, key, item)

    def named(self, entry: Entry, key: str, reference: Any, depth: int = 0) -> Shape:
        place = self._names.find(entry, key, reference)
        if self._made.get(place, True) is None:
            raise entry.error(f"shape {checks.shown(reference)} is part of itself; name another", key)
        return self._named(place, depth)

    def _named(self, place: int, depth: int) -> Shape:
        if (shape := self._made.setdefault(place)) is None:
            shape = self._made[place] = self._build(self._entry.table(self._keys[place]), depth)
        return shape

    def _build(self, entry: Entry, depth: int) -> Shape:
        kind = entry.kind(TYPES)
        entry.allow(["type", *parameters(kind), "visuals"], required(kind))
        arguments = entry.values("type", "shape", "parts", "visuals")
        if "shape" in entry:
            arguments["shape"] = self.of(entry, depth=depth + 1)
        if "parts" in entry:
            arguments["parts"] = [self._part(part, depth + 1) for part in entry.tables("parts")]
        with entry.blamed():
            made = kind(**arguments)
        shape = made.shape if kind is Scaled else made
        return shape.with_visuals(*map(_visual, entry.tables("visuals"))) if "visuals" in entry else shape

    def _part(self, entry: Entry, depth: int) -> Part:
        entry.allow(parameters(Part))
        shape = self.of(entry, depth=depth)
        self._parts += collider_count(shape)
        if self._parts > MAX_PARTS:
            raise entry.error(f"the compounds have over {MAX_PARTS:,} parts in all, the most allowed")
        with entry.blamed():
            return Part(shape, **entry.values("shape"))


def _visual(entry: Entry) -> Visual:
    entry.allow(parameters(Visual))
    with entry.blamed():
        return Visual(**entry.values())


def collider_count(shape: Shape) -> int:
    return shape._count if isinstance(shape, Compound) else 1
