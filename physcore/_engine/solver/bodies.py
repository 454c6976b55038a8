"""Copying bodies into the solver's tables and back. Jobs run over blocks of eight slots."""

from __future__ import annotations

from math import expm1, inf

from ..bodies.motion import acceleration, freeze, limit_speed
from ..bodies.paths import note_stray
from ..graph.chunks import is_glued, solved_body
from ..runtime.jit import inline, kernel
from ..runtime.maths import (
    dot,
    imaginary,
    inverse,
    length,
    length_squared,
    normalised,
    rotate,
    rotate_tensor,
    scaled,
    shortened,
    spun,
)
from ..runtime.records import WIDTH
from ..runtime.vectors import IDENTITY, NO_INERTIA, ONES, ZERO, Sym, Vec
from ..state import DYNAMIC, NONE, Body, BodyForces, InverseMass, State

ROUND = 1e-12  # inertias that differ by less have no gyroscopic term
AT_LIMIT = 1e-5  # float32 leaves a clamped speed this near its limit


@inline
def _masked(s: Sym, free: Vec, held: float) -> Sym:
    """Without the locked rows and columns, whose diagonal becomes `held`."""
    x, y, z = free.x, free.y, free.z
    diagonal = Vec(s.xx, s.yy, s.zz) * free + (ONES - free) * held
    return Sym(diagonal.x, diagonal.y, diagonal.z, s.xy * x * y, s.xz * x * z, s.yz * y * z)


@inline
def decay_over(damping: float, h: float) -> tuple[float, float]:
    """The share of its speed that a body keeps over a substep, and for how long a force counts meanwhile."""
    if damping == 0.0:
        return 1.0, h
    lost = -expm1(-damping * h)
    return 1.0 - lost, lost / damping


@inline
def _load_dynamic(state: State, body: Body, mobility: InverseMass, drive: BodyForces) -> None:
    own, free = body.unit_inertia, body.angular_freedom
    trace = own.xx + own.yy + own.zz
    is_round = abs(own.xx - own.yy) + abs(own.xx - own.zz) + abs(own.xy) + abs(own.xz) + abs(own.yz) < ROUND * trace
    inertia = own if is_round else rotate_tensor(body.rotation, own)
    angular = scaled(_masked(inverse(_masked(inertia, free, trace)), free, 0.0), 1.0 / body.mass)
    mobility.linear, mobility.angular = body.linear_freedom / body.mass, angular

    drive.linear_decay, linear_time = decay_over(body.linear_drag, state.substep)
    drive.angular_decay, angular_time = decay_over(body.angular_drag, state.substep)
    drive.linear_kick = acceleration(state, body) * linear_time
    drive.angular_kick = shortened(angular * body.torque * angular_time, state.tuning.max_spin)
    drive.rotation = body.rotation
    mobility.locks = 6.0 - dot(free + body.linear_freedom, ONES)
    mobility.turns = not is_round and dot(free, ONES) == 3.0
    drive.inertia = scaled(own, mobility.turns / trace)


@kernel
def load_bodies(state: State, begin: int, end: int, worker: int) -> None:
    for slot in range(WIDTH * begin, WIDTH * end):
        velocity, mobility, drive = state.velocities[slot], state.inverse_masses[slot], state.body_forces[slot]
        shift, index = state.delta_poses[slot], state.slot_bodies[slot]
        shift.turn, shift.offset, shift.arc = IDENTITY, ZERO, 2.0
        if index == NONE:
            velocity.linear = velocity.angular = ZERO
        else:
            velocity.linear = solved_body(state, index).linear_velocity
            velocity.angular = solved_body(state, index).angular_velocity
        state.free_velocities[slot] = velocity
        mobility.was_depenetrated = mobility.turns = mobility.locks = mobility.burden = mobility.landings = 0.0
        if index != NONE and state.bodies[index].role == DYNAMIC:
            body = solved_body(state, index)
            _load_dynamic(state, body, mobility, drive)
            mobility.landings = state.stack_loads[index].landings
            if not state.body_nodes[index].joint_count:  # a motor's steady push would pass for a blow
                mobility.burden = state.island_stats[state.body_nodes[index].island].heaviest / body.mass
            if state.body_nodes[index].placed_until >= state.step:
                travel = length(velocity.linear) * state.timestep
                mobility.was_depenetrated = travel < state.tuning.slop * state.bodies[index].size
        else:
            mobility.linear = drive.linear_kick = drive.angular_kick = ZERO
            mobility.angular = drive.inertia = NO_INERTIA


@inline
def _store_dynamic(state: State, body: Body, slot: int) -> None:
    velocity, shift = state.velocities[slot], state.delta_poses[slot]
    moved = length(shift.offset) + 2.0 * length(imaginary(shift.turn)) * body.radius
    rotation = normalised(shift.turn * body.rotation)
    if not moved + length(velocity.linear) + length(velocity.angular) + abs(rotation.w) < inf:  # float32 overflowed
        freeze(state, body)
        return
    old_rotation, old_spin = body.rotation, body.angular_velocity * state.timestep
    # Adding zero drops the sign of a zero, the one thing that a lane's neighbours can change.
    body.linear_velocity, body.angular_velocity = velocity.linear + ZERO, velocity.angular + ZERO
    body.center += shift.offset
    body.rotation = rotation
    body.path += moved
    held = length_squared(velocity.linear - state.free_velocities[slot].linear)
    body.is_flying = held <= 0.01 * length_squared(state.body_forces[slot].linear_kick)
    limit_speed(state, body, AT_LIMIT)
    member = state.body_nodes[state.slot_bodies[slot]]
    if not is_glued(member) and (member.constraints or member.first_hit < inf):
        note_stray(state, state.slot_bodies[slot], shift.offset, old_rotation, old_spin)


@kernel
def store_bodies(state: State, begin: int, end: int, worker: int) -> None:
    for slot in range(WIDTH * begin, WIDTH * end):
        if state.slot_bodies[slot] == NONE or state.bodies[state.slot_bodies[slot]].is_anchored:
            continue
        body = solved_body(state, state.slot_bodies[slot])
        body.force = body.torque = ZERO
        if body.role == DYNAMIC:
            _store_dynamic(state, body, slot)
        elif body.track != NONE:
            track = state.tracks[body.track]
            body.position, body.rotation = track.goal_position, track.goal_rotation
            body.center, body.moving = body.position + rotate(body.rotation, body.local_center), False
            continue
        elif body.moving:
            body.center += body.linear_velocity * state.timestep
            body.rotation, body.moving = spun(body.rotation, body.angular_velocity * state.timestep), False
        body.position = body.center - rotate(body.rotation, body.local_center)
