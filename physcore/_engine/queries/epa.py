"""The shortest way out of an overlap, by the expanding polytope algorithm.

Each point of A less a point of B is a move of B that leaves them overlapping. A polytope grows inside the set of
those moves, always at its lowest side, until that side lies on the set's surface. Its first sides need not enclose
zero, so it needs no simplex to start from.
"""

from __future__ import annotations

from math import inf

from ..narrowphase.convex import Hull
from ..narrowphase.gjk import farthest_of
from ..narrowphase.outlines import farthest
from ..runtime.jit import inline, routine
from ..runtime.maths import Pose, cross, dot, length, perpendicular, unit
from ..runtime.vectors import AXIS, Vec
from ..state.queries import POLYTOPE_CORNERS, POLYTOPE_SIDES, Side, Workspace


@routine
def _farthest_move(a: Hull, b: Hull, pose: Pose, direction: Vec) -> Vec:
    return farthest(a, direction) - farthest_of(b, pose, -direction)


@inline
def _set_side(space: Workspace, index: int, i: int, j: int, k: int) -> None:
    side, a, b, c = space.sides[index], space.corners[i], space.corners[j], space.corners[k]
    side.corners[0], side.corners[1], side.corners[2] = i, j, k
    longest = max(length(b - a), length(c - b), length(a - c))
    area = cross(c - b, a - c) if longest == length(b - a) else cross(b - a, c - b)  # never a sliver's two long edges
    area = cross(a - c, b - a) if longest == length(c - b) else area
    side.normal, side.width = area / length(area), length(area) / longest
    side.offset = dot(side.normal, a) if side.width > 0.0 else inf


@inline
def _sees(space: Workspace, point: Vec, side: Side, noise: float) -> bool:
    """Beyond doubt. Rounding tilts a sliver, and on a flat cap that would tear holes far from the point."""
    above = dot(side.normal, point) - side.offset
    if not above > noise:
        return False
    lever = inf
    for k in range(3):
        lever = min(lever, length(point - space.corners[side.corners[k]]))
    return above * side.width > noise * lever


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
def _grow(space: Workspace, sides: int, corner: int, noise: float) -> int:
    """Replace the sides that a new corner sees. Returns how many there are then, or 0 if it cannot grow."""
    rims = 0
    for i in range(sides - 1, -1, -1):
        side = space.sides[i]
        if _sees(space, space.corners[corner], side, noise):
            for k in range(3):
                rims = _toggle_rim(space, rims, side.corners[k], side.corners[(k + 1) % 3])
            sides -= 1
            space.sides[i] = space.sides[sides]
    if not rims or sides + rims > POLYTOPE_SIDES:
        return 0
    for i in range(rims):
        _set_side(space, sides + i, space.rims[i].start, space.rims[i].end, corner)
    return sides + rims


@routine
def way_out(a: Hull, b: Hull, pose: Pose, noise: float, tolerance: float, space: Workspace) -> Vec:
    """The direction in which B leaves A soonest, without their skins. `noise` is the rounding of a coordinate."""
    corners, best = space.corners, AXIS
    corners[0] = _farthest_move(a, b, pose, -best)
    for corner in range(1, 3):  # a first triangle, unless the set has no width in some direction
        one, other = _farthest_move(a, b, pose, best), _farthest_move(a, b, pose, -best)
        if dot(best, one - other) <= tolerance:
            return best
        corners[corner] = one if dot(best, one - corners[0]) >= dot(best, corners[0] - other) else other
        best = perpendicular(unit(corners[1] - corners[0]))
    for flip in range(2):
        _set_side(space, flip, flip, 1 - flip, 2)

    sides, least = 2, inf
    for corner in range(3, POLYTOPE_CORNERS):
        lowest = space.sides[0]
        for i in range(1, sides):
            if space.sides[i].offset < lowest.offset:
                lowest = space.sides[i]
        if lowest.offset == inf:
            break
        corners[corner] = _farthest_move(a, b, pose, lowest.normal)
        depth = dot(lowest.normal, corners[corner])
        if depth < least:
            best, least = lowest.normal, depth
        sides = _grow(space, sides, corner, noise) if least - lowest.offset > tolerance else 0
        if not sides:
            break
    return best
