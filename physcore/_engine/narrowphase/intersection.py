"""Whether two shapes' surfaces cross: a yes or no, which is far cheaper than their contacts."""

from __future__ import annotations

from ..bvh.tree import next_overlap, rounded_out, start_traversal
from ..geometry.gjk import gjk_offset
from ..geometry.hull import Hull, hull_of, turning_aabb
from ..geometry.raycast import ray_triangle
from ..geometry.scratch import Scratch
from ..geometry.triangles import (
    Facet,
    Mesh,
    corner,
    edge_vector,
    facet_of,
    mesh_of,
    posed_facet,
    triangle_hull_of,
)
from ..runtime.decorators import inline, routine
from ..runtime.maths import Pose, inverted, length, unit
from ..runtime.vectors import AXIS
from ..state import MESH, NONE, Collider, State
from .mesh.triangle_pairs import over_triangle_pairs

ROUNDING = 1e-9  # radii, within which GJK cannot tell a gap from none


@inline
def _hulls_intersect(a: Hull, b: Hull, pose: Pose, scratch: Scratch) -> bool:
    offset = gjk_offset(a, b, pose, AXIS, scratch.simplex)[0]
    return length(offset) <= a.shape.skin + b.shape.skin + ROUNDING * b.shape.radius


@inline
def _pierces(facet: Facet, other: Facet) -> bool:
    """Whether an edge of one triangle goes through the other."""
    is_through = False
    for i in range(3):
        along = edge_vector(facet, i)
        is_through |= ray_triangle(other.a, other.b, other.c, corner(facet, i), unit(along))[0] < length(along)
    return is_through


@inline
def _mesh_and_hull(mesh: Mesh, hull: Hull, pose: Pose, scratch: Scratch) -> bool:
    low, high = turning_aabb(hull.shape, pose, 0.0)
    low, high = rounded_out(low, high)
    index, top = next_overlap(mesh.nodes, low, high, scratch.stack, start_traversal(scratch.stack, len(mesh.nodes)))
    while index != NONE:
        if _hulls_intersect(triangle_hull_of(scratch.triangle_hull, facet_of(mesh, index)), hull, pose, scratch):
            return True
        index, top = next_overlap(mesh.nodes, low, high, scratch.stack, top)
    return False


@over_triangle_pairs
def _any_triangles_cross(context: tuple[Mesh, Mesh, Pose], first: int, second: int, _: bool) -> tuple[bool, bool]:
    a, b, pose = context
    one, other = facet_of(a, first), posed_facet(facet_of(b, second), pose)
    crosses = _pierces(one, other) or _pierces(other, one)
    return crosses, crosses


@routine
def colliders_intersect(state: State, a: Collider, b: Collider, pose: Pose, scratch: Scratch) -> bool:
    """`pose` places B in A's frame. Neither may be a plane."""
    if a.shape_kind == MESH and b.shape_kind == MESH:
        one, other = mesh_of(state, a), mesh_of(state, b)
        return _any_triangles_cross(one, other, pose, pose, 0.0, scratch, (one, other, pose), False)
    if a.shape_kind != MESH and b.shape_kind != MESH:
        return _hulls_intersect(hull_of(state, a.shape), hull_of(state, b.shape), pose, scratch)
    mesh, convex, pose = (a, b, pose) if a.shape_kind == MESH else (b, a, inverted(pose))
    return _mesh_and_hull(mesh_of(state, mesh), hull_of(state, convex.shape), pose, scratch)
