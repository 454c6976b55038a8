"""Copying bodies into the solver's tables and back. Jobs run over blocks of eight slots."""

from __future__ import annotations

from math import inf

from ..bodies.motion import acceleration, freeze, limit_speed
from ..bodies.paths import flag_for_ccd
from ..graph.chunks import is_glued, solved_body
from ..graph.systems import system_of
from ..runtime.decorators import inline, kernel
from ..runtime.elementary import expm1
from ..runtime.maths import (
    cross,
    dot,
    imaginary,
    inverse,
    length,
    normalised,
    rotate,
    rotate_tensor,
    scaled,
    shortened,
    spun,
    unit,
    unrotate,
)
from ..runtime.records import WIDTH
from ..runtime.vectors import AXIS, IDENTITY, NO_INERTIA, ONES, ZERO, Quat, Sym, Vec
from ..state import DYNAMIC, NONE, ROUND, Body, BodyForces, InverseMass, State
from ..substeps.levels import needed_level
from .jams import load_bounds
from .synchronize import is_flying

ISOTROPY_TOLERANCE = 1e-12  # of the trace: an inertia this near a sphere's has no gyroscopic term
SPEED_LIMIT_SLACK = 1e-5  # relative: float32 leaves a clamped speed this near its limit
MIN_SLENDERNESS = 20.0  # about that of a bar six times as long as it is thick
MIN_PRECESSION = 1e-3  # rad a step
MAX_ROLL = 0.5  # rad a substep
MAX_WHIP = 3.0  # (ωh)²; from 4, a link swings ever wider between the joints that pull on it
MAX_GROWTH = 20.0  # of the logarithm of a speed in one substep, under a negative drag
NO_TORQUE = 1e-6  # 1/s: of the angular momentum; rounding gives a glued chunk less


@inline
def _masked(s: Sym, free: Vec, held: float) -> Sym:
    """Without the locked rows and columns, whose diagonal becomes `held`."""
    x, y, z = free.x, free.y, free.z
    diagonal = Vec(s.xx, s.yy, s.zz) * free + (ONES - free) * held
    return Sym(diagonal.x, diagonal.y, diagonal.z, s.xy * x * y, s.xz * x * z, s.yz * y * z)


@inline
def decay_over(damping: float, h: float) -> tuple[float, float]:
    """The exact solution of v' = g - c v over h is v e^(-ch) + g (1 - e^(-ch)) / c. Returns the two factors."""
    if damping == 0.0:
        return 1.0, h
    lost = -expm1(min(-damping * h, MAX_GROWTH))
    return 1.0 - lost, lost / damping


@inline
def _steady_acceleration(state: State, body: Body) -> Vec:
    """Without an applied force, which lasts one step and must give exactly its impulse."""
    return shortened(body.acceleration * body.linear_freedom, state.tuning.max_speed / state.timestep)


@inline
def _after_free_flight(state: State, body: Body, velocity: Vec, seconds: float) -> Vec:
    """The solver's velocity is that of h / 2 ago. Shifting it as a pass begins and ends makes free flight exact."""
    if abs(body.linear_drag) * state.substep > 1.0:  # it could not be shifted back
        return velocity
    decay, time = decay_over(body.linear_drag, seconds)
    return velocity * decay + _steady_acceleration(state, body) * time


@inline
def _with_momentum(body: Body, rotation: Quat, spin: Vec) -> tuple[Quat, Vec]:
    """The least turn of a free body's new rotation and spin that points its angular momentum as before.

    Euler's equations keep its length and the energy, but the steps of the rotation let its direction drift.
    """
    old = rotate(body.rotation, body.unit_inertia * unrotate(body.rotation, body.angular_velocity))
    new = unit(rotate(rotation, body.unit_inertia * unrotate(rotation, spin)))
    cosine, sine = dot(new, unit(old)), cross(new, unit(old))
    if cosine <= 0.0 or length(body.torque) > NO_TORQUE * body.mass * length(old):
        return rotation, spin
    turn = normalised(Quat(1.0 + cosine, sine.x, sine.y, sine.z))
    return normalised(turn * rotation), rotate(turn, spin)


@inline
def _long_axis(inverse_inertia: Sym) -> Vec:
    """The dominant eigenvector, by power iteration from the axis with the largest diagonal entry."""
    s = inverse_inertia
    axis = Vec(1.0, 0.0, 0.0) if s.xx >= max(s.yy, s.zz) else Vec(0.0, 1.0, 0.0) if s.yy >= s.zz else AXIS
    for _ in range(4):
        axis = unit(s * axis)
    return axis


@inline
def _load_dynamic(state: State, body: Body, inverse_mass: InverseMass, forces: BodyForces) -> None:
    own, free = body.unit_inertia, body.angular_freedom
    trace = own.xx + own.yy + own.zz
    anisotropy = abs(own.xx - own.yy) + abs(own.xx - own.zz) + abs(own.xy) + abs(own.xz) + abs(own.yz)
    is_isotropic = anisotropy < ISOTROPY_TOLERANCE * trace
    inertia = own if is_isotropic else rotate_tensor(body.rotation, own)
    angular = scaled(_masked(inverse(_masked(inertia, free, trace)), free, 0.0), 1.0 / body.mass)
    inverse_mass.linear, inverse_mass.angular = body.linear_freedom / body.mass, angular

    forces.linear_decay, linear_time = decay_over(body.linear_drag, state.substep)
    forces.angular_decay, angular_time = decay_over(body.angular_drag, state.substep)
    forces.linear_delta = acceleration(state, body) * linear_time
    forces.angular_delta = shortened(angular * body.torque * angular_time, state.tuning.max_spin)
    forces.rotation = body.rotation
    inverse_mass.locked_axes = 6.0 - dot(free + body.linear_freedom, ONES)
    inverse_mass.rotates = not is_isotropic and dot(free, ONES) == 3.0
    forces.inertia = scaled(own, inverse_mass.rotates / trace)
    slenderness = 0.5 * trace * (angular.xx + angular.yy + angular.zz) * body.mass * inverse_mass.rotates
    if slenderness > MIN_SLENDERNESS:
        forces.axis, forces.slenderness = _long_axis(angular), slenderness
        if not state.any_slender:
            state.any_slender = True


@inline
def _load_round(state: State, body: Body, forces: BodyForces) -> None:
    """Note the axis of a body that is one round shape, centred on it, if that axis turns."""
    collider = state.colliders[body.first_collider]
    turns = length(collider.spin) > MIN_PRECESSION and length(body.angular_velocity) * state.substep < MAX_ROLL
    if body.collider_count == 1 and collider.shape_kind == ROUND and turns:
        axis = rotate(collider.rotation, AXIS)
        if length(cross(axis, collider.arm)) < state.tuning.slop * body.size:
            forces.axis, forces.precesses = axis, 1.0
            if not state.any_precessing:
                state.any_precessing = True


@kernel
def load_bodies(state: State, begin: int, end: int, worker: int) -> None:
    """Fill each slot's velocity, inverse mass and forces, and clear its delta pose. Only dynamic bodies have mass."""
    for slot in range(WIDTH * begin, WIDTH * end):
        velocity, inverse_mass, forces = state.velocities[slot], state.inverse_masses[slot], state.body_forces[slot]
        delta, index = state.delta_poses[slot], state.slot_bodies[slot]
        delta.turn, delta.offset, delta.angle, delta.pushed_offset, delta.pushed_angle = IDENTITY, ZERO, ZERO, 0.0, 0.0
        delta.rolls = index != NONE and state.bodies[index].rolls
        if index == NONE:
            velocity.linear = velocity.angular = ZERO
        else:
            velocity.linear = solved_body(state, index).linear_velocity
            velocity.angular = solved_body(state, index).angular_velocity
        state.free_velocities[slot] = velocity
        inverse_mass.was_depenetrated = inverse_mass.rotates = inverse_mass.locked_axes = 0.0
        inverse_mass.mass_ratio = inverse_mass.landings = inverse_mass.has_one_foot = inverse_mass.joint_stiffness = 0.0
        forces.slenderness = forces.precesses = forces.recovery = forces.is_jointed = 0.0
        load_bounds(state, index, forces)
        if index != NONE and state.bodies[index].role == DYNAMIC:
            body = solved_body(state, index)
            _load_dynamic(state, body, inverse_mass, forces)
            if state.bodies[index].is_flying or not state.body_nodes[index].constraints:
                velocity.linear = _after_free_flight(state, body, velocity.linear, -0.5 * state.substep)
                state.free_velocities[slot] = velocity
            if body.rolls and inverse_mass.rotates and not is_glued(state.body_nodes[index]):
                _load_round(state, body, forces)
            load = state.stack_loads[index]
            whip = load.whip * state.substep**2
            if whip > MAX_WHIP:  # it lacks the substeps to be stable, and so turns less readily
                inverse_mass.angular = scaled(inverse_mass.angular, MAX_WHIP / whip)
            inverse_mass.landings = load.landings
            inverse_mass.has_one_foot = load.holders == max(load.plumb_holders, 1)
            node = state.body_nodes[index]
            forces.recovery = 1.0 / (1.0 + node.new_levels) ** 3  # about a quarter for each level
            if system_of(state, index) == NONE:
                inverse_mass.joint_stiffness = 1.0 / (1 << max(node.substep_level - needed_level(state, node), 0))
            if not node.joint_count:  # a motor's steady push would pass for an impact
                inverse_mass.mass_ratio = state.island_stats[state.body_nodes[index].island].heaviest / body.mass
            if state.body_nodes[index].placed_until >= state.step + (state.tick > 0):  # later, overlaps are its own
                travel = length(body.linear_velocity) * state.timestep
                inverse_mass.was_depenetrated = travel < state.tuning.slop * state.bodies[index].size
        else:
            inverse_mass.linear = forces.linear_delta = forces.angular_delta = ZERO
            inverse_mass.angular = forces.inertia = NO_INERTIA


@inline
def _store_dynamic(state: State, body: Body, slot: int) -> None:
    """Apply the delta pose and take the new velocity. A body that has left its predicted path goes to CCD."""
    velocity, delta = state.velocities[slot], state.delta_poses[slot]
    moved = length(delta.offset) + 2.0 * length(imaginary(delta.turn)) * body.radius
    rotation = normalised(delta.turn * body.rotation)
    if not moved + length(velocity.linear) + length(velocity.angular) + abs(rotation.w) < inf:  # float32 overflowed
        freeze(state, body)
        return
    old_rotation, old_spin = body.rotation, body.angular_velocity * state.timestep
    node, linear, angular = state.body_nodes[state.slot_bodies[slot]], velocity.linear, velocity.angular
    was_given_velocity = node.placed_until >= state.step and node.constraints > 0 and not body.is_flying
    body.is_flying = is_flying(state, slot)
    if body.is_flying and was_given_velocity and not is_glued(node):  # and it was not shifted, as it might be held
        body.center -= _steady_acceleration(state, body) * (0.5 * state.substep * state.timestep)
    elif body.is_flying:
        linear = _after_free_flight(state, body, linear, 0.5 * state.substep)
    if state.inverse_masses[slot].rotates and not node.constraints:
        rotation, angular = _with_momentum(body, rotation, angular)
    # Adding zero drops the sign of a zero, the one thing that a lane's neighbours can change.
    body.linear_velocity, body.angular_velocity = linear + ZERO, angular + ZERO
    body.center += delta.offset
    body.rotation = rotation
    body.path += moved
    limit_speed(state, body, SPEED_LIMIT_SLACK)
    if not is_glued(node) and (node.constraints or node.first_hit < inf):
        flag_for_ccd(state, state.slot_bodies[slot], delta.offset, old_rotation, old_spin)


@kernel
def store_bodies(state: State, begin: int, end: int, worker: int) -> None:
    """Write the step back to the bodies, in float64. Kinematic bodies go exactly to their goals."""
    for slot in range(WIDTH * begin, WIDTH * end):
        if state.slot_bodies[slot] == NONE or state.bodies[state.slot_bodies[slot]].is_anchored:
            continue
        body = solved_body(state, state.slot_bodies[slot])
        if body.role == DYNAMIC:
            _store_dynamic(state, body, slot)
        if not state.is_split:  # else they last until its passes are over
            body.force = body.torque = ZERO
        if body.role != DYNAMIC and body.track != NONE and not state.pass_level:
            track = state.tracks[body.track]
            body.position, body.rotation = track.goal_position, track.goal_rotation
            body.center, body.moving = body.position + rotate(body.rotation, body.local_center), False
            continue
        if body.role != DYNAMIC and body.moving:
            body.center += body.linear_velocity * state.timestep
            body.rotation, body.moving = spun(body.rotation, body.angular_velocity * state.timestep), False
        body.position = body.center - rotate(body.rotation, body.local_center)
