"""Where a segment first crosses a mesh."""

from __future__ import annotations

from math import inf

from ...bvh.tree import next_overlap, rounded_out, start_traversal
from ...geometry.raycast import ray_triangle
from ...geometry.triangles import Mesh, deformation_at, facet_of
from ...runtime.jit import routine
from ...runtime.maths import highest, length, lowest, unit
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Vec
from ...state import NONE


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
