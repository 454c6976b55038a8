"""Copying particles into the solver's tables, with the forces on them."""

from __future__ import annotations

from ..forces.areas import gravity_in
from ..forces.fields import effect_of, magnetic_acceleration
from ..geometry.hull import hull_of
from ..runtime.decorators import inline, kernel, routine
from ..runtime.elementary import exp
from ..runtime.intrinsics import gather
from ..runtime.maths import cross, dot, length, rotate, shortened, spun, unit, unrotate
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO, Vec
from ..solver.bodies import decay_over
from ..state import (
    DYNAMIC,
    KEYED,
    KINEMATIC,
    NONE,
    TICKS,
    TURBULENCE,
    UNPINNED,
    WIND,
    Particle,
    ParticleForces,
    Soft,
    State,
)
from .collision.distances import distance_to
from .rows import end_of, owner_of

SKIN_FRICTION = 0.1  # of a wind's force and drag: what acts on a face that is edge on


@routine
def _ring_normal(state: State, particle: Particle, direction: Vec) -> tuple[Vec, Vec]:
    """The mean normal of the faces around a particle, and the mean of (`direction`·n) n over them, both by area."""
    normal, normal_part, area = ZERO, ZERO, 0.0
    for i in range(particle.ring.first, end_of(particle.ring)):
        edge = state.soft.ring_edges[i]
        one, other = state.soft.particles[edge.one].position, state.soft.particles[edge.other].position
        face = cross(one - particle.position, other - particle.position)
        normal += face if dot(face, normal) >= 0.0 else -face
        normal_part, area = normal_part + face * dot(unit(face), direction), area + length(face)
    return unit(normal), normal_part / area if area > 0.0 else ZERO


@inline
def _gravity_and_drag(state: State, soft: Soft, position: Vec) -> tuple[Vec, float]:
    """At a point, from the world and the areas that hold it, in m/s² and 1/s."""
    gravity, drag = state.gravity, 0.0
    for rank in range(len(state.area_order)):
        area = state.areas[state.area_order[rank]]
        collider, offset = area.collider, position - area.collider.position
        if not collider.mask & soft.layers or length(offset) > collider.radius:
            continue
        if distance_to(hull_of(state, collider.shape), unrotate(collider.rotation, offset)).distance < 0.0:
            gravity = gravity * area.keeps_gravity + gravity_in(area, area.origin - position)
            drag = drag * area.keeps_linear_damping + area.linear_damping
    return gravity * soft.gravity_scale, drag


@inline
def _find_forces(state: State, soft: Soft, particle: Particle, forces: ParticleForces, worker: int) -> None:
    """Sum gravity, fields and drag at the middle of the step, and integrate them exactly over one substep.

    A field's force is shared out by mass, so the whole body gets what a rigid one would. Wind and air resistance act
    mostly along the surface's normal.
    """
    time_ahead = 0.5 * (state.timestep - state.substep)
    position, wind, normal_drag = particle.position + particle.velocity * time_ahead, ZERO, soft.air_resistance
    acceleration, drag = _gravity_and_drag(state, soft, position)
    for i in range(state.field_count):
        field = state.force_fields[i]
        if not (field.enabled and field.mask & soft.layers):
            continue
        effect = effect_of(state, field, NONE, position, particle.velocity, state.time + time_ahead, worker)
        scale = 1.0 if field.per_mass else 1.0 / soft.mass
        if field.kind == WIND:
            wind += effect.force * (scale * soft.wind_scale)
            drag += effect.drag * scale * soft.wind_scale * SKIN_FRICTION
            normal_drag += effect.drag * scale * soft.wind_scale * (1.0 - SKIN_FRICTION)
        else:
            acceleration += effect.force * scale
            acceleration += magnetic_acceleration(particle.velocity, effect.magnetism * scale, state.timestep)
            drag += effect.drag * scale
        if field.kind == TURBULENCE and length(effect.force) > 0.0:
            soft.in_turbulence = True
    normal, normal_part = _ring_normal(state, particle, wind) if normal_drag + length(wind) > 0.0 else (ZERO, ZERO)
    acceleration += wind * SKIN_FRICTION + normal_part * (1.0 - SKIN_FRICTION)
    acceleration = shortened(acceleration, state.tuning.max_speed / state.timestep)
    decay, time = decay_over(drag, state.substep)
    normal_decay, normal_time = decay_over(drag + normal_drag, state.substep)
    forces.delta_v = acceleration * time + normal * (dot(normal, acceleration) * (normal_time - time))
    forces.decay, forces.normal, forces.normal_loss = decay, normal, decay - normal_decay


@inline
def is_free(state: State, particle: Particle) -> bool:
    """Whether forces move it."""
    return particle.holder == UNPINNED or (particle.holder >= 0 and state.bodies[particle.holder].role == DYNAMIC)


@inline
def pin_target(state: State, particle: Particle) -> Vec:
    """Where a particle that is not free ends the pass."""
    if particle.holder >= 0 and state.bodies[particle.holder].role == KINEMATIC:
        body = state.bodies[particle.holder]
        rotation = spun(body.rotation, body.angular_velocity * state.timestep)
        return body.center + body.linear_velocity * state.timestep + rotate(rotation, particle.anchor)
    if particle.holder == KEYED:
        left = 1.0 - (TICKS >> state.pass_level) / (TICKS - state.tick)  # of its way, after this pass
        return particle.anchor + (particle.position - particle.anchor) * left
    return particle.position


@kernel
def load_particles(state: State, begin: int, end: int, worker: int) -> None:
    """Fill the solver's particles. Motion that is not rigid is damped, which keeps both momenta.

    A particle that is not free has no inverse mass, and the velocity that takes it to its target.
    """
    world, soft = state.soft, owner_of(state, WIDTH * begin)
    decay = exp(-soft.deformation_damping * state.timestep)
    for index in range(WIDTH * begin, WIDTH * end):
        particle, solved, sample = world.particles[index], world.solver_particles[index], world.samples[index]
        solved.displacement, solved.velocity, solved.inverse_mass = ZERO, soft.linear_velocity, 0.0
        solved.layer = 0.0
        _find_forces(state, soft, particle, world.particle_forces[index], worker)
        if not is_free(state, particle):
            solved.velocity = (pin_target(state, particle) - particle.position) / state.timestep
        elif particle.mass_fraction > 0.0:
            rigid = soft.linear_velocity + cross(soft.angular_velocity, particle.position - soft.origin)
            solved.velocity = shortened(rigid + (particle.velocity - rigid) * decay, state.tuning.max_speed)
            solved.inverse_mass = 1.0 / (particle.mass_fraction * soft.mass)
        sample.position, sample.velocity = particle.position - soft.origin, solved.velocity
        sample.inverse_mass = solved.inverse_mass * max(0.5 * particle.hinge_count, 1.0)
        world.force_sums[index].value, particle.pin_impulse = ZERO, particle.pin_force * state.substep
    for block in range(begin, end):
        world.particle_blocks[block].start = gather(world.samples, WIDTH * block).position
        world.particle_blocks[block].forces = gather(world.particle_forces, WIDTH * block)
