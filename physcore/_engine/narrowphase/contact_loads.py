"""What the choice of substeps and CCD need of a manifold, recorded while its geometry is at hand."""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline
from ..runtime.maths import cross, dot, length, perpendicular, rotate, sqrt, unit
from ..runtime.vectors import ZERO, Quat
from ..state import DYNAMIC, Collider, ContactLoad, ManifoldCandidate, State
from .dispatch import closing

LEVEL_FACE_COSINE = 0.96  # cosine of the tilt up to which a face can carry a stack
IMPACT_DEPTH = 0.1  # sizes by which a predicted path must pass through a contact to be an impact
MIN_BREADTH = 0.35  # sizes; a body on a narrower contact has others, or falls anyway


@inline
def breadth_of(candidate: ManifoldCandidate) -> float:
    """The RMS distance of the points from their long axis, in m: the root of their covariance's least eigenvalue."""
    u, middle = perpendicular(candidate.normal), ZERO
    for i in range(candidate.count):
        middle += candidate.points[i].arm / candidate.count
    uu = uv = vv = 0.0
    for i in range(candidate.count):
        offset = candidate.points[i].arm - middle
        x, y = dot(offset, u), dot(offset, cross(candidate.normal, u))
        uu, uv, vv = uu + x * x, uv + x * y, vv + y * y
    return sqrt(max(uu + vv - sqrt((uu - vv) ** 2 + 4.0 * uv * uv), 0.0) / (2.0 * candidate.count))


@inline
def record_load(
    state: State, load: ContactLoad, a: Collider, b: Collider, frame: Quat, candidate: ManifoldCandidate
) -> None:
    """How the manifold carries weight, when it blocks the predicted path, and how broad it is if it is a level face."""
    falling = b if b.role == DYNAMIC and b.acceleration_magnitude > 0.0 else a  # a sleeper has none
    normal, up = rotate(frame, candidate.normal), unit(falling.coast - falling.travel)
    load.level, load.rise = dot(normal, up), abs(dot(up, b.position - b.arm - a.position + a.arm))
    approach = dot(normal, a.coast - b.coast)
    load.approach_a = max(min(dot(normal, a.coast), approach), 0.0) / state.timestep
    load.approach_b = max(min(-dot(normal, b.coast), approach), 0.0) / state.timestep
    load.breadth, load.hit_time, load.untangled_at, size = 0.0, inf, 0, min(a.size, b.size)
    move = length(a.travel - b.travel) + length(a.spin) * a.radius + length(b.spin) * b.radius
    move += length(candidate.deformation)
    for i in range(candidate.count if move > IMPACT_DEPTH * size else 0):
        gap, closes = max(candidate.points[i].separation, 0.0), closing(a, b, frame, candidate, candidate.points[i])
        if closes - gap > IMPACT_DEPTH * size and gap / closes < load.hit_time:
            load.hit_time, load.closing_rate = gap / closes, closes / size
    if candidate.count > 2 and abs(load.level) > LEVEL_FACE_COSINE:
        widest = 0.0
        for i in range(candidate.count):
            widest = max(widest, candidate.points[i].separation)
        if widest < state.tuning.margin * size:
            load.breadth = max(breadth_of(candidate), MIN_BREADTH * size)
