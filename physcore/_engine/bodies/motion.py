"""Predicting where each awake body and its colliders go in this step."""

from __future__ import annotations

from math import inf

from ..constants import base_stiffness
from ..runtime.jit import inline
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
from ..state import CAPPED, FROZEN, KINEMATIC, NONE, ROUND, SPHERE, Body, BodyNode, Collider, State
from .tracks import aim

WHIRL = 1.0  # rad a step; the solver takes motion as straight, so a faster turn's hits are all left to the strays


@inline
def own_rotation(collider: Collider, rotation: Quat) -> Quat:
    """From its body's."""
    return rotation * collider.turn if collider.is_turned else rotation


@inline
def visible_spin(collider: Collider, rotation: Quat, spin: Vec) -> Vec:
    """The part of its body's spin that moves a collider's surface."""
    if collider.shape_kind != ROUND:
        return ZERO if collider.shape_kind == SPHERE else spin
    axis = rotate(own_rotation(collider, rotation), AXIS)
    return spin - axis * dot(axis, spin)


@inline
def whirl(state: State, body: Body, spin: Vec) -> float:
    """How much of a spin moves a body's surface."""
    return length(
        spin if body.collider_count > 1 else visible_spin(state.colliders[body.first_collider], body.rotation, spin)
    )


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
def place(state: State, collider: Collider, body: Body, pull: Vec, dt: float) -> None:
    """Put the collider where its body is, heading where the body will be in `dt` with the acceleration `pull`."""
    arm, spin = rotate(body.rotation, collider.offset), body.angular_velocity * dt
    collider.position, collider.arm, collider.acceleration_magnitude = body.center + arm, arm, length(pull)
    collider.coast = body.linear_velocity * dt + cross(spin, arm)
    collider.travel = collider.coast + pull * (0.5 * dt * dt * (1.0 + 1.0 / state.tuning.substeps))
    turn_collider(collider, body.rotation, spin)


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
    total = (body.acceleration + body.force / body.mass) * body.linear_freedom
    return shortened(total, state.tuning.max_speed / state.timestep)


@inline
def _is_lopsided(body: Body) -> bool:
    """Whether its spin turns its inertia, which a wheel's does not."""
    axis, inertia = unit(unrotate(body.rotation, body.angular_velocity)), body.unit_inertia
    u = perpendicular(axis)
    v = cross(axis, u)
    uneven = abs(dot(u, inertia * u) - dot(v, inertia * v)) + 2.0 * abs(dot(u, inertia * v))
    return uneven + length(cross(axis, inertia * axis)) > 0.05 * (inertia.xx + inertia.yy + inertia.zz)


@inline
def prepare_dynamic(state: State, body: Body, member: BodyNode) -> Vec:
    """Returns its acceleration."""
    if not state.has_fields_or_areas:
        apply_gravity(state, body)
    urges = body.linear_velocity + body.angular_velocity + body.acceleration + body.force + body.torque
    if not length_squared(urges) < inf:
        freeze(state, body)
    body.linear_velocity *= body.linear_freedom
    body.angular_velocity *= body.angular_freedom
    limit_speed(state, body, 0.0)
    body.moving = True
    pull = acceleration(state, body)
    whirls = whirl(state, body, body.angular_velocity) * state.timestep > WHIRL
    member.first_hit = member.blocked_at = 0.0 if whirls else inf
    member.wobbles = whirls and _is_lopsided(body)
    if whirls and not state.any_fast:
        state.any_fast = True
    member.mass, member.size, member.acceleration_magnitude = body.mass, body.size, length(pull)
    member.sag = member.acceleration_magnitude / (base_stiffness(state) * body.size * state.tuning.sag)
    tilt = length(cross(body.angular_velocity, unit(pull))) * state.timestep
    member.is_tipping = tilt > state.tuning.slop
    return pull


@inline
def prepare_driven(state: State, body: Body, member: BodyNode) -> None:
    has_plans = body.kind == KINEMATIC and body.track != NONE and aim(state, body)
    speed = length_squared(body.linear_velocity) + length_squared(body.angular_velocity)
    has_speed = body.role == KINEMATIC and (speed > 0.0 or body.deforms)
    body.moving |= has_speed
    body.idle = not (has_plans or has_speed)
    if body.idle:
        state.any_idle = True
    if has_speed and member.joint_count:
        state.any_kinematic_joint = True
