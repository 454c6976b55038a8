"""Shapes as rows of the engine's tables, and the colliders that put them on bodies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables, zeros
from ..common.arrays import Flags, Floats, Ints, Rows
from ..common.linalg import norm
from ..geometry.groups import numbered, ranges
from ..geometry.materials import OVERRIDES, RULES
from ..geometry.rotations import IDENTITY
from ..geometry.tables import Geometry
from ..shapes.base import Piece, Shape

# A table, its counter in State, and the stem of its range in Shape.
GEOMETRY_TABLES = (
    ("vertices", "vertex_count", "vertex"),
    ("faces", "face_count", "face"),
    ("triangles", "triangle_count", "face"),
    ("edges", "edge_count", "edge"),
    ("corners", "corner_count", "corner"),
    ("neighbours", "neighbour_count", "neighbour"),
)
SHAPE_FIELDS = ["shape", "shape_kind", "uses_gjk", "offset", "size", "radius"]  # those that differ on a dynamic mesh


def append(tables: Tables, table: str, counter: str, rows: Rows) -> int:
    """Add rows to a table, and return the index of the first."""
    first = int(tables.head[counter])
    tables.reserve(table, first + len(rows))
    place = tables[table][first : first + len(rows)]
    if rows.dtype.names and rows.flags.c_contiguous:  # numpy would copy them field by field
        place, rows = place.view((np.void, rows.itemsize)), rows.view((np.void, rows.itemsize))
    place[:] = rows
    tables.head[counter] = first + len(rows)
    tables.head["has_grown"] |= not table.startswith("edited")
    return first


def is_curved(geometry: Geometry) -> bool:
    """Whether it collides by GJK rather than SAT: a round shape, or a hull of many vertices."""
    is_dense = geometry.kind == state.HULL and len(geometry.rows["vertices"]) > state.SAT_VERTICES
    return geometry.kind == state.ROUND or is_dense


def add_shape(tables: Tables, geometry: Geometry) -> int:
    """Append a geometry to the shape tables, and return its row."""
    head, row, (low, high) = tables.head, np.zeros(1, state.Shape.dtype), geometry.bounds()
    row["kind"], row["is_box"], row["first_move"] = geometry.kind, geometry.is_box, state.NONE
    row["radius"], row["inner_radius"], row["skin"] = geometry.radius, geometry.inner_radius, geometry.skin
    row["middle"], row["half"] = (high + low) / 2, (high - low) / 2
    for table, counter, stem in GEOMETRY_TABLES:
        if table in geometry.rows:
            row[f"first_{stem}"] = append(tables, table, counter, geometry.rows[table])
            row[f"{stem}_count"] = len(geometry.rows[table])
    if geometry.kind == state.HULL:
        head["most_faces"] = max(head["most_faces"], len(geometry.rows["faces"]))
        head["most_edges"] = max(head["most_edges"], len(geometry.rows["edges"]))
    head["mesh_count"] += geometry.kind == state.MESH
    head["round_count"] += is_curved(geometry)
    return append(tables, "shapes", "shape_count", row)


def describe_pieces(pieces: Sequence[Piece]) -> Rows:
    """Colliders with no `shape` yet, with `offset` from their body's origin, and only the materials of their own."""
    rows, geometries = np.zeros(len(pieces), state.Collider.dtype), [piece.geometry for piece in pieces]
    rows["leaf"], rows["span"], rows["rotation"] = state.NONE, 1, IDENTITY
    rows["uses_gjk"] = [is_curved(geometry) for geometry in geometries]
    for field, name in (("shape_kind", "kind"), ("radius", "radius"), ("size", "size")):
        rows[field] = [getattr(geometry, name) for geometry in geometries]
    rows["offset"], rows["turn"] = [piece.center for piece in pieces], [piece.rotation for piece in pieces]
    rows["is_shapeless"] = [piece.is_shapeless for piece in pieces]
    rows["is_turned"] = rows["turn"][:, 1:].any(axis=1)
    rows["friction_rule"] = rows["restitution_rule"] = state.NO_RULE
    for row, piece in enumerate(pieces):
        for name, value in piece.own:
            rows[name][row] = np.array(RULES.get(value, value)).astype(rows.dtype[name])
            rows["overrides"][row] |= 1 << OVERRIDES.index(name) if name in OVERRIDES else 0
    return rows


def body_fields(rows: Rows, counts: Ints) -> dict[str, Any]:
    """What colliders give their bodies, each of which has so many of them in turn."""
    firsts = np.cumsum(counts) - counts
    radius = np.maximum.reduceat(rows["radius"] + norm(rows["offset"]), firsts)
    size = np.maximum(np.minimum.reduceat(rows["size"], firsts), state.MIN_COMPOUND_SIZE * radius * (counts > 1))
    rolls = np.minimum.reduceat(rows["shape_kind"], firsts) <= state.ROUND
    return {"collider_count": counts, "radius": radius, "size": size, "rolls": rolls}


class Catalogue:
    """The geometry that a world's tables hold. Each is stored once, however many colliders use it."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._rows: dict[Geometry, int] = {}

    def row_of(self, geometry: Geometry) -> int:
        if geometry not in self._rows:
            self._rows[geometry] = add_shape(self._tables, geometry)
        return self._rows[geometry]

    def geometries(self) -> dict[int, Geometry]:
        return {row: geometry for geometry, row in self._rows.items()}

    def colliders(self, pieces: Sequence[Piece]) -> Rows:
        rows = describe_pieces(pieces)
        rows["shape"] = [self.row_of(piece.geometry) for piece in pieces]
        return rows

    def colliders_for(
        self, shapes: Sequence[Shape], picks: Ints, is_dynamic: Flags, centers: Floats
    ) -> tuple[Rows, dict[str, Any]]:
        """The colliders of new bodies, and the fields that they give those bodies.

        Body i has `shapes[picks[i]]`, and its centre of mass at `centers[i]`.
        """
        keys, which = numbered((2 * picks + is_dynamic).tolist())
        groups = [shapes[key // 2]._pieces(bool(key % 2)) for key in keys]
        sizes = np.array([len(group) for group in groups])
        counts = sizes[which]
        rows = self.colliders([piece for group in groups for piece in group])
        sources = ranges((np.cumsum(sizes) - sizes)[which], counts)[0]
        rows = rows.take(sources, out=zeros(len(sources), rows.dtype), mode="clip")
        rows["offset"] -= np.repeat(centers, counts, axis=0)

        head = self._tables.head
        dynamic_meshes = np.count_nonzero((rows["shape_kind"] == state.MESH) & np.repeat(is_dynamic, counts))
        head["dynamic_mesh_count"] += dynamic_meshes
        head["has_grown"] |= dynamic_meshes > 0
        return rows, body_fields(rows, counts)


def write_field(colliders: Rows, indices: Ints, field: str, values: Rows) -> None:
    """Give colliders their bodies' values, but for those that are their own."""
    if field in OVERRIDES:
        follows = colliders["overrides"][indices] & (1 << OVERRIDES.index(field)) == 0
        indices, values = indices[follows], values[follows]
    if field == "mask":  # so that nothing collides with it
        values = np.where(colliders["is_shapeless"][indices], 0, values)
    colliders[field][indices] = values
