"""What queries return: an object for one answer, and a structured array for many."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._engine.state import NONE
from ..bodies.body import Body, body_at
from ..common.arrays import Floats, Rows, frozen
from ..soft import SoftBody
from .numbering import Numbering

VECTOR = np.dtype((np.float64, (3,)))
INDEX = np.dtype(np.int64)
HIT = np.dtype(
    [(name, INDEX) for name in ("query", "body", "part", "triangle")]
    + [("point", VECTOR), ("normal", VECTOR), ("distance", np.float64), ("soft_body", INDEX)]
)
SEPARATION = np.dtype(
    [(name, INDEX) for name in ("part_a", "part_b", "triangle_a", "triangle_b")]
    + [("point_a", VECTOR), ("point_b", VECTOR), ("normal", VECTOR), ("distance", np.float64)]
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Hit:
    """What a query found."""

    body: Body | None
    """None if it found a soft body."""
    soft_body: SoftBody | None
    part: int
    """Its place among a `Compound`'s parts, with nested ones counted in their place. 0 for any other shape."""
    triangle: int | None
    """A row of a mesh's or a soft body's `triangles`. None for any other shape, and for a simplified mesh."""
    point: Floats
    """On the body's surface, in world space."""
    normal: Floats
    """A unit vector out of the body, towards the query."""
    distance: float
    """m: how far a cast went, or else the gap, which is negative for an overlap."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Separation:
    """The closest points of two bodies, or the deepest if they overlap. Parts and triangles are as in `Hit`."""

    part_a: int
    part_b: int
    triangle_a: int | None
    triangle_b: int | None
    point_a: Floats
    point_b: Floats
    normal: Floats
    """A unit vector from the first body to the second: `point_b` is `point_a + normal * distance`."""
    distance: float
    """m, negative for an overlap."""


def hit_rows(numbering: Numbering, results: Rows) -> Rows:
    rows = np.empty(len(results), HIT)
    for name in ("query", "part", "triangle", "point", "normal", "distance"):
        rows[name] = results[name]
    rows["soft_body"] = indices = numbering.soft_indices(results["body"])
    rows["body"] = numbering.storage.serials_at(np.where(indices == NONE, results["body"], NONE))
    missed = np.flatnonzero(results["body"] == NONE)
    rows["part"][missed] = rows["triangle"][missed] = NONE
    rows["point"][missed] = rows["normal"][missed] = np.nan
    rows["distance"][missed] = np.inf
    return frozen(rows)


def hit_of(numbering: Numbering, result: Any) -> Hit:
    soft = int(result["body"] - numbering.storage.tables.head["body_count"])
    return Hit(
        body=body_at(numbering.storage, result["body"]) if soft < 0 else None,
        soft_body=None if soft < 0 else numbering.soft_bodies[soft],
        part=int(result["part"]),
        triangle=_triangle(result["triangle"]),
        point=frozen(result["point"].copy()),
        normal=frozen(result["normal"].copy()),
        distance=float(result["distance"]),
    )


def first_hit(numbering: Numbering, results: Rows) -> Hit | None:
    return None if results["body"][0] == NONE else hit_of(numbering, results[0])


def separation_of(row: Any) -> Separation:
    return Separation(
        part_a=int(row["part_a"]),
        part_b=int(row["part_b"]),
        triangle_a=_triangle(row["triangle_a"]),
        triangle_b=_triangle(row["triangle_b"]),
        point_a=frozen(row["point_a"].copy()),
        point_b=frozen(row["point_b"].copy()),
        normal=frozen(row["normal"].copy()),
        distance=float(row["distance"]),
    )


def _triangle(index: Any) -> int | None:
    return None if index == NONE else int(index)
