"""Segments against a mesh: where one first crosses it, and whether a point is inside."""

from __future__ import annotations

from math import inf

from ...bvh.tree import next_overlap, rounded_out, start_traversal
from ...geometry.raycast import ray_triangle
from ...geometry.triangles import Mesh, deformation_at, facet_of
from ...runtime.decorators import routine
from ...runtime.maths import dot, highest, length, lowest, unit
from ...runtime.records import Span
from ...runtime.vectors import AXIS, ZERO, Vec
from ...state import FAR, NONE


@routine
def cross_mesh(mesh: Mesh, start: Vec, end: Vec, duration: float, stack: Span[int]) -> tuple[float, Vec, Vec]:
    """The fraction of the path, or infinity, and the normal and deformation there, for this share of the mesh's."""
    first, normal, deformation = inf, ZERO, ZERO
    low, high = rounded_out(lowest(start, end), highest(start, end))
    index, top = next_overlap(mesh.nodes, low, high, stack, start_traversal(stack, len(mesh.nodes)))
    while index != NONE:
        facet, move = facet_of(mesh, index), deformation_at(mesh, index, start) * duration
        path = end - start - move
        distance, facing = ray_triangle(facet.a, facet.b, facet.c, start, unit(path))
        if distance < min(first, 1.0) * length(path):
            first, normal, deformation = distance / length(path), facing, move
        index, top = next_overlap(mesh.nodes, low, high, stack, top)
    return first, normal, deformation


@routine
def is_enclosed(mesh: Mesh, point: Vec, stack: Span[int]) -> bool:
    """Whether the first triangle of a closed part that a ray from the point meets is seen from behind."""
    nearest, is_inside = inf, False
    low, high = rounded_out(point, point + AXIS * (0.5 * FAR))
    index, top = next_overlap(mesh.nodes, low, high, stack, start_traversal(stack, len(mesh.nodes)))
    while index != NONE:
        facet = facet_of(mesh, index)
        distance = ray_triangle(facet.a, facet.b, facet.c, point, AXIS)[0]
        if distance < nearest and mesh.triangles[index].encloses:
            nearest, is_inside = distance, dot(facet.normal, AXIS) > 0.0
        index, top = next_overlap(mesh.nodes, low, high, stack, top)
    return is_inside
