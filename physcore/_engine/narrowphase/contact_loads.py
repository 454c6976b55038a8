"""What a manifold means for the load on its bodies, noted while its geometry is at hand."""

from __future__ import annotations

from math import inf

from ..runtime.jit import inline
from ..runtime.maths import cross, dot, length, perpendicular, rotate, sqrt, unit
from ..runtime.vectors import ZERO, Quat
from ..state import DYNAMIC, Collider, ContactLoad, ManifoldCandidate, State
from .dispatch import closing

LEVEL = 0.96  # cosine of the tilt up to which a face can carry a stack
BLOCKED = 0.1  # sizes by which a predicted path must pass through a contact to count as a hit
NARROWEST = 0.35  # sizes; a body on a narrower contact has others, or falls anyway


@inline
def breadth_of(patch: ManifoldCandidate) -> float:
    """The root-mean-square distance of the points from their middle line."""
    u, middle = perpendicular(patch.normal), ZERO
    for i in range(patch.count):
        middle += patch.points[i].arm / patch.count
    uu = uv = vv = 0.0
    for i in range(patch.count):
        x, y = dot(patch.points[i].arm - middle, u), dot(patch.points[i].arm - middle, cross(patch.normal, u))
        uu, uv, vv = uu + x * x, uv + x * y, vv + y * y
    return sqrt(max(uu + vv - sqrt((uu - vv) ** 2 + 4.0 * uv * uv), 0.0) / (2.0 * patch.count))


@inline
def note_bearing(
    state: State, bearing: ContactLoad, a: Collider, b: Collider, frame: Quat, patch: ManifoldCandidate
) -> None:
    falling = b if b.role == DYNAMIC else a
    normal, up = rotate(frame, patch.normal), unit(falling.coast - falling.travel)
    bearing.level, bearing.rise = dot(normal, up), abs(dot(up, b.position - b.arm - a.position + a.arm))
    approach = dot(normal, a.coast - b.coast)
    bearing.thrust_a = max(min(dot(normal, a.coast), approach), 0.0) / state.timestep
    bearing.thrust_b = max(min(-dot(normal, b.coast), approach), 0.0) / state.timestep
    bearing.breadth, bearing.hit_time, size = 0.0, inf, min(a.size, b.size)
    move = length(a.travel - b.travel) + length(a.spin) * a.radius + length(b.spin) * b.radius + length(patch.flow)
    for i in range(patch.count if move > BLOCKED * size else 0):
        gap, closes = max(patch.points[i].separation, 0.0), closing(a, b, frame, patch, patch.points[i])
        if closes - gap > BLOCKED * size and gap / closes < bearing.hit_time:
            bearing.hit_time, bearing.haste = gap / closes, closes / size
    if patch.count > 2 and abs(bearing.level) > LEVEL:
        widest = 0.0
        for i in range(patch.count):
            widest = max(widest, patch.points[i].separation)
        if widest < state.tuning.margin * size:
            bearing.breadth = max(breadth_of(patch), NARROWEST * size)
