"""The direction of least penetration, by the expanding polytope algorithm (EPA, van den Bergen).

A polytope grows inside the Minkowski difference A - B, always at its lowest face, until that face lies on the surface.
Its first faces need not enclose the origin, so it needs no simplex from GJK.

Cylinders and cones give many vertices that are all but coplanar, and one wrong guess at which faces a vertex sees tears
the polytope. So its vertices are whole numbers on a fine grid, where that can be decided exactly.
"""

from __future__ import annotations

from math import inf

from numpy import int64, uint64

from ..runtime.decorators import inline, routine
from ..runtime.maths import Pose, cross, dot, length, nearest_whole, perpendicular, unit
from ..runtime.vectors import AXIS, Vec
from ..state.queries import POLYTOPE_FACES, POLYTOPE_VERTICES, ConvexScratch, EpaFace
from .gjk import posed_support
from .hull import Hull
from .support import support_point

GRID_CELLS = 2.0**35  # from the middle of the Minkowski difference to its farthest point
CERTAIN_VOLUME = 2.0**61  # cells³; above the rounding of a volume on that grid, and well within an int64
EPA_TOLERANCE = 4.0  # cells
ROUND_VERTICES = 512  # for round shapes, where a circle of equal depths would take any number


@routine
def _support(a: Hull, b: Hull, pose: Pose, direction: Vec) -> Vec:
    return support_point(a, direction) - posed_support(b, pose, -direction)


@inline
def _snapped(v: Vec) -> Vec:
    return Vec(nearest_whole(v.x), nearest_whole(v.y), nearest_whole(v.z))


@inline
def _wrapped_product(x: float, y: float, z: float) -> uint64:
    return uint64(int64(x)) * uint64(int64(y)) * uint64(int64(z))


@routine
def _small_volume(u: Vec, v: Vec, w: Vec) -> int64:
    """The triple product, exact if it fits: the terms overflow, but their sum is right modulo 2^64."""
    even = _wrapped_product(u.x, v.y, w.z) + _wrapped_product(u.y, v.z, w.x) + _wrapped_product(u.z, v.x, w.y)
    odd = _wrapped_product(u.z, v.y, w.x) + _wrapped_product(u.x, v.z, w.y) + _wrapped_product(u.y, v.x, w.z)
    return int64(even - odd)


@inline
def _sees(scratch: ConvexScratch, point: Vec, face: EpaFace) -> bool:
    """Whether a point is above a face. Exact: in floats where their sign is certain, else in integers."""
    a = scratch.vertices[face.vertices[0]]
    volume = dot(face.area, point - a)
    if abs(volume) > CERTAIN_VOLUME:
        return volume > 0.0
    b, c = scratch.vertices[face.vertices[1]], scratch.vertices[face.vertices[2]]
    return bool(_small_volume(b - a, c - a, point - a) > 0)


@inline
def _set_face(scratch: ConvexScratch, index: int, i: int, j: int, k: int) -> None:
    face, a = scratch.faces[index], scratch.vertices[i]
    face.vertices[0], face.vertices[1], face.vertices[2] = i, j, k
    face.area = cross(scratch.vertices[j] - a, scratch.vertices[k] - a)
    face.offset = dot(face.area, a) / length(face.area) if length(face.area) > 0.0 else inf


@inline
def _toggle_horizon(scratch: ConvexScratch, count: int, start: int, end: int) -> int:
    """Add an edge of a removed face to the horizon, or cancel it against its twin. Returns the new edge count."""
    for i in range(count):
        if scratch.horizon[i].start == end and scratch.horizon[i].end == start:
            scratch.horizon[i] = scratch.horizon[count - 1]
            return count - 1
    scratch.horizon[count].start, scratch.horizon[count].end = start, end
    return count + 1


@inline
def _expand(scratch: ConvexScratch, faces: int, vertex: int) -> int:
    """Replace the faces that a new vertex sees by a fan to their horizon, and return the new face count."""
    horizon = 0
    for i in range(faces - 1, -1, -1):
        face = scratch.faces[i]
        if _sees(scratch, scratch.vertices[vertex], face):
            for k in range(3):
                horizon = _toggle_horizon(scratch, horizon, face.vertices[k], face.vertices[(k + 1) % 3])
            faces -= 1
            scratch.faces[i] = scratch.faces[faces]
    horizon = min(horizon, POLYTOPE_FACES - faces)
    for i in range(horizon):
        _set_face(scratch, faces + i, scratch.horizon[i].start, scratch.horizon[i].end, vertex)
    return faces + horizon


@inline
def _lowest_face(scratch: ConvexScratch, faces: int) -> EpaFace:
    lowest = scratch.faces[0]
    for i in range(1, faces):
        if scratch.faces[i].offset < lowest.offset:
            lowest = scratch.faces[i]
    return lowest


@routine
def epa_normal(a: Hull, b: Hull, pose: Pose, scratch: ConvexScratch) -> Vec:
    """The direction in which B leaves A soonest, without their skins."""
    supports, cell, best = scratch.supports, (a.shape.radius + b.shape.radius) / GRID_CELLS, AXIS
    supports[0] = _support(a, b, pose, -best)
    for vertex in range(1, 3):  # a first triangle, unless the difference has no width in some direction
        one, other = _support(a, b, pose, best), _support(a, b, pose, -best)
        if dot(best, one - other) <= 2.0 * EPA_TOLERANCE * cell:
            return best
        supports[vertex] = one if dot(best, one - supports[0]) >= dot(best, supports[0] - other) else other
        best = perpendicular(unit(supports[1] - supports[0]))
    for vertex in range(3):
        scratch.vertices[vertex] = _snapped(supports[vertex] / cell)
    for flip in range(2):
        _set_face(scratch, flip, flip, 1 - flip, 2)

    faces, least = 2, inf
    for vertex in range(3, min(ROUND_VERTICES + 2 * (len(a.vertices) + len(b.vertices)), POLYTOPE_VERTICES)):
        face = _lowest_face(scratch, faces)
        if face.offset == inf:
            break
        normal = unit(face.area)
        supports[vertex] = _support(a, b, pose, normal)
        if dot(normal, supports[vertex]) < least:
            best, least = normal, dot(normal, supports[vertex])
        if least / cell - face.offset <= EPA_TOLERANCE:  # done, but the face may do better yet off the grid
            start = supports[face.vertices[0]]
            normal = unit(cross(supports[face.vertices[1]] - start, supports[face.vertices[2]] - start))
            return normal if length(normal) > 0.5 and dot(normal, _support(a, b, pose, normal)) < least else best
        scratch.vertices[vertex] = _snapped(supports[vertex] / cell)
        face.offset = inf  # should it stay, it has had its turn
        faces = _expand(scratch, faces, vertex)
    return best
