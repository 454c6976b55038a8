"""The fat AABB of each awake collider: swept along its predicted path, and padded."""

from __future__ import annotations

from ..bodies.motion import place, prepare_dynamic, prepare_kinematic
from ..bvh.tree import rounded_out
from ..constants import speculative_distance
from ..geometry.hull import turning_aabb
from ..runtime.decorators import inline, kernel
from ..runtime.maths import Pose, all_below, dot, highest, length, lowest, matrix, minimum
from ..runtime.vectors import ONES, ZERO
from ..state import DYNAMIC, KINEMATIC, REMOVED, Collider, State

MAX_OVERSIZE = 1.5  # a fat AABB left this many times too large, by a body that has slowed, is made anew


@inline
def _update_aabb(state: State, collider: Collider, is_static: bool) -> None:
    """Keep the fat AABB while it holds the step's sweep and the speculative distance. A new one doubles the travel."""
    shape, pose = state.shapes[collider.shape], Pose(matrix(collider.rotation), collider.position)
    low, high = turning_aabb(shape, pose, minimum(length(collider.spin), 2.0) * shape.radius)
    margin = ONES * (0.0 if is_static else speculative_distance(state, collider.size, collider.acceleration_magnitude))
    margin += ONES * collider.swell
    behind, ahead = lowest(collider.travel, ZERO), highest(collider.travel, ZERO)
    low, high = low + behind - margin, high + ahead + margin
    inside = all_below(collider.low, low) and all_below(high, collider.high)

    padding = ONES * (0.0 if is_static else state.tuning.padding * collider.size)
    low, high = rounded_out(low + behind - padding, high + ahead + padding)
    if not inside or dot(collider.high - collider.low, ONES) > MAX_OVERSIZE * dot(high - low, ONES):
        collider.low, collider.high, collider.moved = low, high, True


@kernel
def update_aabbs(state: State, begin: int, end: int, worker: int) -> None:
    """Predict the motion of a range of the awake bodies, and flag each collider that gets a new fat AABB."""
    for i in range(begin, end):
        body, node, acceleration = state.bodies[state.awake[i]], state.body_nodes[state.awake[i]], ZERO
        if body.role == DYNAMIC:
            acceleration = prepare_dynamic(state, body, node)
        elif state.pass_level and not body.is_anchored:  # its AABB holds the whole step
            continue
        else:
            prepare_kinematic(state, body, node)
        is_still = body.role != DYNAMIC and body.role != KINEMATIC
        for index in range(body.first_collider, body.first_collider + (body.role != REMOVED) * body.collider_count):
            place(state, state.colliders[index], body, acceleration, 0.0 if is_still else state.timestep)
            _update_aabb(state, state.colliders[index], is_still)
