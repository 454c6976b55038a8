"""The shortest way out of an overlap, by the expanding polytope algorithm.

Each point of A less a point of B is a move of B that leaves them overlapping. A polytope grows inside the set of
those moves, always at its lowest side, until that side lies on the set's surface. Its first sides need not enclose
zero, so it needs no simplex to start from.

Cylinders and cones give many corners that are all but coplanar, and one wrong guess at which sides a corner sees
tears the polytope. So its corners are whole numbers on a fine grid, where that can be decided exactly.
"""

from __future__ import annotations

from math import inf

from numpy import int64, uint64

from ..runtime.jit import inline, routine
from ..runtime.maths import Pose, cross, dot, length, nearest_whole, perpendicular, unit
from ..runtime.vectors import AXIS, Vec
from ..state.queries import POLYTOPE_CORNERS, POLYTOPE_SIDES, Side, Workspace
from .gjk import farthest_of
from .hull import Hull
from .support import farthest

CELLS = 2.0**35  # from the middle of the set to its farthest point
CERTAIN = 2.0**61  # above the rounding of a volume on that grid, and well within an int64
TOLERANCE = 4.0  # cells
CURVE_CORNERS = 512  # a circle of equally short ways out would take any number


@routine
def _farthest_move(a: Hull, b: Hull, pose: Pose, direction: Vec) -> Vec:
    return farthest(a, direction) - farthest_of(b, pose, -direction)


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
def _sees(space: Workspace, point: Vec, side: Side) -> bool:
    a = space.corners[side.corners[0]]
    volume = dot(side.area, point - a)
    if abs(volume) > CERTAIN:
        return volume > 0.0
    return bool(_small_volume(space.corners[side.corners[1]] - a, space.corners[side.corners[2]] - a, point - a) > 0)


@inline
def _set_side(space: Workspace, index: int, i: int, j: int, k: int) -> None:
    side, a = space.sides[index], space.corners[i]
    side.corners[0], side.corners[1], side.corners[2] = i, j, k
    side.area = cross(space.corners[j] - a, space.corners[k] - a)
    side.offset = dot(side.area, a) / length(side.area) if length(side.area) > 0.0 else inf


@inline
def _toggle_rim(space: Workspace, count: int, start: int, end: int) -> int:
    """An edge between two sides that both go is no part of the rim."""
    for i in range(count):
        if space.rims[i].start == end and space.rims[i].end == start:
            space.rims[i] = space.rims[count - 1]
            return count - 1
    space.rims[count].start, space.rims[count].end = start, end
    return count + 1


@inline
def _grow(space: Workspace, sides: int, corner: int) -> int:
    """Replace the sides that a new corner sees, and return how many there are then."""
    rims = 0
    for i in range(sides - 1, -1, -1):
        side = space.sides[i]
        if _sees(space, space.corners[corner], side):
            for k in range(3):
                rims = _toggle_rim(space, rims, side.corners[k], side.corners[(k + 1) % 3])
            sides -= 1
            space.sides[i] = space.sides[sides]
    rims = min(rims, POLYTOPE_SIDES - sides)
    for i in range(rims):
        _set_side(space, sides + i, space.rims[i].start, space.rims[i].end, corner)
    return sides + rims


@inline
def _lowest_side(space: Workspace, sides: int) -> Side:
    lowest = space.sides[0]
    for i in range(1, sides):
        if space.sides[i].offset < lowest.offset:
            lowest = space.sides[i]
    return lowest


@routine
def way_out(a: Hull, b: Hull, pose: Pose, space: Workspace) -> Vec:
    """The direction in which B leaves A soonest, without their skins."""
    moves, cell, best = space.moves, (a.shape.radius + b.shape.radius) / CELLS, AXIS
    moves[0] = _farthest_move(a, b, pose, -best)
    for corner in range(1, 3):  # a first triangle, unless the set has no width in some direction
        one, other = _farthest_move(a, b, pose, best), _farthest_move(a, b, pose, -best)
        if dot(best, one - other) <= 2.0 * TOLERANCE * cell:
            return best
        moves[corner] = one if dot(best, one - moves[0]) >= dot(best, moves[0] - other) else other
        best = perpendicular(unit(moves[1] - moves[0]))
    for corner in range(3):
        space.corners[corner] = _snapped(moves[corner] / cell)
    for flip in range(2):
        _set_side(space, flip, flip, 1 - flip, 2)

    sides, least = 2, inf
    for corner in range(3, min(CURVE_CORNERS + 2 * (len(a.vertices) + len(b.vertices)), POLYTOPE_CORNERS)):
        side = _lowest_side(space, sides)
        if side.offset == inf:
            break
        normal = unit(side.area)
        moves[corner] = _farthest_move(a, b, pose, normal)
        if dot(normal, moves[corner]) < least:
            best, least = normal, dot(normal, moves[corner])
        if least / cell - side.offset <= TOLERANCE:  # done, but the side may do better yet off the grid
            start = moves[side.corners[0]]
            normal = unit(cross(moves[side.corners[1]] - start, moves[side.corners[2]] - start))
            return normal if length(normal) > 0.5 and dot(normal, _farthest_move(a, b, pose, normal)) < least else best
        space.corners[corner], side.offset = _snapped(moves[corner] / cell), inf  # should it stay, it has had its turn
        sides = _grow(space, sides, corner)
    return best
