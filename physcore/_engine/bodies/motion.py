"""Predicting where each awake body and its colliders go in this step."""

from __future__ import annotations

from math import inf

from ..constants import base_stiffness
from ..runtime.decorators import inline
from ..runtime.maths import (
    cross,
    dot,
    length,
    length_squared,
    normalised,
    perpendicular,
    rotate,
    shortened,
    unit,
    unrotate,
)
from ..runtime.vectors import AXIS, IDENTITY, ZERO, Quat, Vec
from ..state import CAPPED, DYNAMIC, FROZEN, KINEMATIC, NONE, ROUND, SPHERE, Body, BodyNode, Collider, State
from .tracks import follow_track

FAST_SPIN = 1.0  # rad a step; the solver takes motion as straight, so a faster body's later hits are left to CCD
MAX_ASYMMETRY = 0.05  # of the inertia's trace: up to this, a body counts as symmetric about its spin


@inline
def own_rotation(collider: Collider, rotation: Quat) -> Quat:
    """A collider's rotation, given its body's."""
    return rotation * collider.turn if collider.is_turned else rotation


@inline
def visible_spin(collider: Collider, rotation: Quat, spin: Vec) -> Vec:
    """The part of its body's spin that moves a collider's surface."""
    if collider.shape_kind != ROUND:
        return ZERO if collider.shape_kind == SPHERE else spin
    axis = rotate(own_rotation(collider, rotation), AXIS)
    return spin - axis * dot(axis, spin)


@inline
def surface_spin(state: State, body: Body, spin: Vec) -> float:
    """The magnitude of the part of a spin that moves a body's surface."""
    collider = state.colliders[body.first_collider]
    return length(spin if body.collider_count > 1 else visible_spin(collider, body.rotation, spin))


@inline
def turn_collider(collider: Collider, rotation: Quat, spin: Vec) -> None:
    """A round shape takes the least turn that follows its axis, so that a wheel's contacts hold still in its frame."""
    collider.spin, rotation = visible_spin(collider, rotation, spin), own_rotation(collider, rotation)
    if collider.shape_kind == ROUND:
        old, new = rotate(collider.rotation, AXIS), rotate(rotation, AXIS)
        if dot(old, new) > 0.0:
            sine = cross(old, new)
            rotation = normalised(Quat(1.0 + dot(old, new), sine.x, sine.y, sine.z) * collider.rotation)
    collider.rotation = IDENTITY if collider.shape_kind == SPHERE else rotation


@inline
def place(state: State, collider: Collider, body: Body, g: Vec, dt: float) -> None:
    """Pose the collider from its body, and predict its motion over `dt` under the acceleration `g`.

    Semi-implicit Euler in n substeps travels v dt + ½ g dt² (1 + 1/n).
    """
    arm, spin = rotate(body.rotation, collider.offset), body.angular_velocity * dt
    collider.position, collider.arm, collider.acceleration_magnitude = body.center + arm, arm, length(g)
    collider.coast = body.linear_velocity * dt + cross(spin, arm)
    collider.travel = collider.coast + g * (0.5 * dt * dt * (1.0 + 1.0 / state.tuning.substeps))
    turn_collider(collider, body.rotation, spin)


@inline
def growth_velocity(state: State, body: Body, arm: Vec) -> Vec:
    """Of a point at `arm` from the centre of mass, from resizing alone. Both are in world axes."""
    if not body.resizing:
        return ZERO
    lever = unrotate(body.rotation, arm) + (ZERO if body.role == DYNAMIC else body.local_center)
    return rotate(body.rotation, lever * state.resizings[body.resizing].rate)


@inline
def limit_speed(state: State, body: Body, slack: float) -> None:
    """Slow a body that is past a safety limit, and report it if it is within `slack` of one."""
    tuning = state.tuning
    linear, angular = body.linear_velocity / tuning.max_speed, body.angular_velocity / tuning.max_spin
    if max(length_squared(linear), length_squared(angular)) > 1.0 - slack:
        body.linear_velocity = shortened(body.linear_velocity, tuning.max_speed)
        body.angular_velocity = shortened(body.angular_velocity, tuning.max_spin)
        body.trouble |= CAPPED
        if body.trouble == CAPPED:
            state.any_trouble = True


@inline
def freeze(state: State, body: Body) -> None:
    """Stop a body whose numbers have overflowed, before they reach another. The world makes it static."""
    body.linear_velocity = body.angular_velocity = body.acceleration = body.force = body.torque = ZERO
    body.trouble, state.any_trouble = body.trouble | FROZEN, True


@inline
def apply_gravity(state: State, body: Body) -> None:
    """And the body's own damping. Areas and fields add to both."""
    body.acceleration = state.gravity * body.gravity_scale
    body.linear_drag, body.angular_drag = body.linear_damping, body.angular_damping


@inline
def acceleration(state: State, body: Body) -> Vec:
    """From gravity, areas, fields and applied force, in m/s². It cannot pass `max_speed` within a step."""
    total = (body.acceleration + body.force / body.mass) * body.linear_freedom
    return shortened(total, state.tuning.max_speed / state.timestep)


@inline
def applied_force(body: Body, node: BodyNode) -> float:
    """The most that its weight, fields and the user push with, in N."""
    return body.mass * node.acceleration_magnitude + length(body.force) + length(body.torque) / body.size


@inline
def _is_asymmetric(body: Body) -> bool:
    """Whether its spin changes its inertia in world axes, which a wheel's does not."""
    axis, inertia = unit(unrotate(body.rotation, body.angular_velocity)), body.unit_inertia
    u = perpendicular(axis)
    v = cross(axis, u)
    uneven = abs(dot(u, inertia * u) - dot(v, inertia * v)) + 2.0 * abs(dot(u, inertia * v))
    return uneven + length(cross(axis, inertia * axis)) > MAX_ASYMMETRY * (inertia.xx + inertia.yy + inertia.zz)


@inline
def prepare_dynamic(state: State, body: Body, node: BodyNode) -> Vec:
    """Apply locks and speed limits, fill in the body's node, and return its acceleration.

    The error ratio of its own weight is g / (ω² × size × sag).
    """
    if not state.has_fields_or_areas:
        apply_gravity(state, body)
    total = body.linear_velocity + body.angular_velocity + body.acceleration + body.force + body.torque
    if not length_squared(total) < inf:
        freeze(state, body)
    body.linear_velocity *= body.linear_freedom
    body.angular_velocity *= body.angular_freedom
    limit_speed(state, body, 0.0)
    body.moving = True
    g = acceleration(state, body)
    spins_fast = surface_spin(state, body, body.angular_velocity) * state.timestep > FAST_SPIN
    node.first_hit = node.blocked_at = 0.0 if spins_fast else inf
    node.is_tumbling = spins_fast and _is_asymmetric(body)
    if spins_fast and not state.any_fast:
        state.any_fast = True
    node.pass_level, node.is_too_deep = state.pass_level, False
    if node.next_pass_level and not state.is_split:
        state.is_split = True
    node.mass, node.size, node.acceleration_magnitude = body.mass, body.size, length(g)
    node.weight_error_ratio = node.acceleration_magnitude / (base_stiffness(state) * body.size * state.tuning.sag)
    tilt = length(cross(body.angular_velocity, unit(g))) * state.whole_step
    node.is_tipping = tilt > state.tuning.slop
    return g


@inline
def prepare_kinematic(state: State, body: Body, node: BodyNode) -> None:
    """For a kinematic or static body: follow its track, and note whether it moves."""
    has_keys_ahead = body.kind == body.role == KINEMATIC and body.track != NONE and follow_track(state, body)
    speed = length_squared(body.linear_velocity) + length_squared(body.angular_velocity)
    has_speed = (body.role == KINEMATIC and speed > 0.0) or body.deforms
    body.moving |= has_speed
    body.idle = not (has_keys_ahead or has_speed)
    if body.idle:
        state.any_idle = True
    if has_speed and node.joint_count:
        state.any_kinematic_joint = True
