"""Where a body was at any time in the step just solved: on its predicted path, then straight to its end.

Times are fractions of the step.
"""

from __future__ import annotations

from math import inf

from ..geometry.hull import turning_aabb
from ..runtime.decorators import inline
from ..runtime.intrinsics import fetch_add
from ..runtime.maths import Pose, clamp, cross, dot, highest, length, length_squared, lowest, matrix, rotate
from ..runtime.vectors import ONES, Quat, Vec
from ..state import DYNAMIC, KINEMATIC, Body, CcdSweep, Collider, State
from .motion import own_rotation, surface_spin, turn_collider
from .precession import rotate_freely

CCD_DEVIATION = 0.15  # sizes from its predicted path; the next step's contacts take care of less
SPIN_MARGIN = 2.0  # by which a tumbling body's surface may have moved faster than it does now
CHECKED_DEVIATION = 0.4  # where the pass is known to end in no deep overlap, and only passing through is to be feared


@inline
def _start(state: State, body: Body) -> Vec:
    return state.colliders[body.first_collider].position - state.colliders[body.first_collider].arm


@inline
def add_ccd_body(state: State, index: int, travel: Vec, rotation: Quat, spin: Vec) -> CcdSweep:
    """Make it a CCD body, unless it is one. It began the step with this rotation, on this path."""
    sweep = state.ccd_sweeps[index]
    if sweep.stamp != state.pass_number:
        sweep.stamp, sweep.impacts, sweep.hit_time, sweep.deflection_time = state.pass_number, 0, inf, 0.0
        sweep.start_travel, sweep.start_rotation, sweep.start_spin, sweep.travel = travel, rotation, spin, travel
        sweep.list_index = fetch_add(state.ccd_count, 1)
        state.ccd_bodies[sweep.list_index] = index
    return sweep


@inline
def center_clearance(state: State, collider: Collider) -> float:
    """The least distance from its centre to what it has no contact with, in m. A card's is small."""
    return state.tuning.margin * collider.size + state.shapes[collider.shape].inner_radius


@inline
def is_checked(state: State, index: int) -> bool:
    """Whether its pass is known to end in no deep overlap."""
    return state.tuning.max_overlap < CCD_DEVIATION and not state.body_nodes[index].is_too_deep


@inline
def flag_for_ccd(state: State, index: int, moved: Vec, old_rotation: Quat, old_spin: Vec) -> None:
    """Make it a CCD body if it had a fast impact, or the solver moved it far from its predicted path.

    One deflection is assumed, at the time t that best fits moved = t × old + (1 - t) × new.
    """
    body = state.bodies[index]
    collider = state.colliders[body.first_collider]
    old, new = collider.travel - cross(old_spin, collider.arm), body.linear_velocity * state.timestep
    spin_change = surface_spin(state, body, body.angular_velocity * state.timestep - old_spin)
    deviation = length(moved - old) + spin_change * body.radius
    allowed = (CHECKED_DEVIATION if is_checked(state, index) else CCD_DEVIATION) * body.size
    allowed = CCD_DEVIATION * body.size if collider.is_concave else min(allowed, center_clearance(state, collider))
    if state.body_nodes[index].first_hit < inf or deviation > allowed:
        sweep, change = add_ccd_body(state, index, old, old_rotation, old_spin), length_squared(old - new)
        time = clamp(dot(moved - new, old - new) / change, 0.0, 0.999) if change > 0.0 else 0.0
        sweep.deflection_time = sweep.search_from = min(time, state.body_nodes[index].blocked_at)
        sweep.travel = (moved - old * sweep.deflection_time) / (1.0 - sweep.deflection_time)


@inline
def is_ccd_body(state: State, index: int) -> bool:
    return state.ccd_sweeps[index].stamp == state.pass_number


@inline
def deflection_time(state: State, index: int) -> float:
    return state.ccd_sweeps[index].deflection_time if is_ccd_body(state, index) else 0.0


@inline
def motion_at(state: State, index: int, time: float) -> tuple[Vec, Quat, Vec, Vec]:
    """The centre of mass, the rotation, and the travel and spin of a whole step at that rate."""
    body, sweep = state.bodies[index], state.ccd_sweeps[index]
    if time < deflection_time(state, index):
        rotation, spin = rotate_freely(body, sweep.start_rotation, sweep.start_spin, time)
        return _start(state, body) + sweep.start_travel * time, rotation, sweep.start_travel, spin
    travel = sweep.travel if sweep.stamp == state.pass_number else body.center - _start(state, body)
    spin = body.angular_velocity * (state.timestep if body.role == DYNAMIC or body.role == KINEMATIC else 0.0)
    rotation, spin = rotate_freely(body, body.rotation, spin, time - 1.0)
    return body.center - travel * (1.0 - time), rotation, travel, spin


@inline
def sweep_interval(state: State, copy: Collider, begin: float, end: float) -> None:
    """Make a copy of a collider sweep that part of the step as its whole."""
    center, rotation, travel, spin = motion_at(state, copy.body, begin)
    arm = rotate(rotation, copy.offset)
    copy.position, copy.arm, copy.phase, copy.span = center + arm, arm, begin, end - begin
    copy.coast = copy.travel = (travel + cross(spin, arm)) * (end - begin)
    turn_collider(copy, rotation, spin * (end - begin))


@inline
def swept_aabb(state: State, index: int) -> tuple[Vec, Vec]:
    """Of all that the body passes through, from its deflection to the end of the step."""
    body, sweep = state.bodies[index], state.ccd_sweeps[index]
    low, high, left = body.center - ONES * body.radius, body.center + ONES * body.radius, 1.0 - sweep.deflection_time
    if body.collider_count == 1:  # a stick fills little of its bounding sphere
        collider = state.colliders[body.first_collider]
        turning = SPIN_MARGIN * length(body.angular_velocity) * state.timestep * left * body.radius
        pose = Pose(matrix(own_rotation(collider, body.rotation)), body.center + rotate(body.rotation, collider.offset))
        tight_low, tight_high = turning_aabb(state.shapes[collider.shape], pose, 0.0)
        low, high = highest(low, tight_low - ONES * turning), lowest(high, tight_high + ONES * turning)
    return lowest(low, low - sweep.travel * left), highest(high, high - sweep.travel * left)
