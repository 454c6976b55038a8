"""What a manifold means for the load on its bodies, noted while its geometry is at hand."""

from __future__ import annotations

from ..runtime.jit import inline
from ..runtime.maths import cross, dot, perpendicular, rotate, sqrt, unit
from ..runtime.vectors import ZERO, Quat
from ..state import DYNAMIC, Bearing, Collider, Patch, State

LEVEL = 0.96  # cosine of the tilt up to which a face can carry a stack
NARROWEST = 0.35  # sizes; a body on a narrower contact has others, or falls anyway


@inline
def _breadth(patch: Patch) -> float:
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
def note_bearing(state: State, bearing: Bearing, a: Collider, b: Collider, frame: Quat, patch: Patch) -> None:
    normal, up = (
        rotate(frame, patch.normal),
        unit((b if b.role == DYNAMIC else a).coast - (b if b.role == DYNAMIC else a).travel),
    )
    bearing.level, bearing.rise = dot(normal, up), abs(dot(up, b.position - b.arm - a.position + a.arm))
    approach = dot(normal, a.coast - b.coast)
    bearing.thrust_a = max(min(dot(normal, a.coast), approach), 0.0) / state.timestep
    bearing.thrust_b = max(min(-dot(normal, b.coast), approach), 0.0) / state.timestep
    bearing.breadth, size = 0.0, min(a.size, b.size)
    if patch.count > 2 and abs(bearing.level) > LEVEL:
        widest = 0.0
        for i in range(patch.count):
            widest = max(widest, patch.points[i].separation)
        if widest < state.tuning.margin * size:
            bearing.breadth = max(_breadth(patch), NARROWEST * size)
