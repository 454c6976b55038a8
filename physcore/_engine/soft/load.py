"""Copying particles into the solver's tables, with the forces on them."""

from __future__ import annotations

from math import exp

from ..forces.areas import gravity_in
from ..forces.fields import force_of, presence
from ..geometry.hull import hull_of
from ..runtime.jit import inline, kernel, routine
from ..runtime.lanes import gather
from ..runtime.maths import cross, dot, length, rotate, shortened, spun, unit, unrotate
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO, Vec
from ..solver.bodies import decay_over
from ..state import DRAG, DYNAMIC, KEYED, KINEMATIC, TURBULENCE, UNPINNED, WIND, Particle, ParticleForces, Soft, State
from .collision.distances import distance_to
from .rows import end_of, owner_of

SKIN_FRICTION = 0.1  # of a wind's force and drag: what a face feels when it is edge on


@routine
def _facing(state: State, particle: Particle, direction: Vec) -> tuple[Vec, Vec]:
    """The mean normal of the faces around a particle, and the mean of the parts of `direction` along each's own."""
    normal, caught, area = ZERO, ZERO, 0.0
    for i in range(particle.spokes.first, end_of(particle.spokes)):
        spoke = state.soft.spokes[i]
        one, other = state.soft.particles[spoke.one].position, state.soft.particles[spoke.other].position
        face = cross(one - particle.position, other - particle.position)
        normal += face if dot(face, normal) >= 0.0 else -face
        caught, area = caught + face * dot(unit(face), direction), area + length(face)
    return unit(normal), caught / area if area > 0.0 else ZERO


@inline
def _feel_areas(state: State, soft: Soft, position: Vec) -> tuple[Vec, float]:
    gravity, drag = state.gravity, 0.0
    for rank in range(len(state.area_order)):
        area = state.areas[state.area_order[rank]]
        zone = area.collider
        if not zone.mask & soft.layers or length(position - zone.position) > zone.radius:
            continue
        if distance_to(hull_of(state, zone.shape), unrotate(zone.rotation, position - zone.position)).distance < 0.0:
            gravity = gravity * area.keeps_gravity + gravity_in(area, area.origin - position)
            drag = drag * area.keeps_linear_damping + area.linear_damping
    return gravity * soft.gravity_scale, drag


@inline
def _find_urge(state: State, soft: Soft, particle: Particle, urge: ParticleForces) -> None:
    """A field's force is shared out by mass, so the whole body feels what a rigid one would."""
    lead = 0.5 * (state.timestep - state.substep)
    position, wind, across = particle.position + particle.velocity * lead, ZERO, soft.air_resistance
    acceleration, drag = _feel_areas(state, soft, position)
    for i in range(state.field_count):
        field = state.force_fields[i]
        share = presence(field, position - field.position) if field.enabled and field.mask & soft.layers else 0.0
        if share == 0.0:
            continue
        share *= 1.0 if field.per_mass else 1.0 / soft.mass
        force = force_of(field, position - field.position, state.time + lead) * share
        if field.kind == WIND:
            wind += force * soft.exposure
            drag += field.drag * share * soft.exposure * SKIN_FRICTION
            across += field.drag * share * soft.exposure * (1.0 - SKIN_FRICTION)
        else:
            resistance = field.strength + field.shaping * length(particle.velocity) if field.kind == DRAG else 0.0
            acceleration, drag = acceleration + force, drag + (field.drag + resistance) * share
        if field.kind == TURBULENCE and field.strength != 0.0:
            soft.is_gusty = True
    normal, caught = _facing(state, particle, wind) if across + length(wind) > 0.0 else (ZERO, ZERO)
    acceleration += wind * SKIN_FRICTION + caught * (1.0 - SKIN_FRICTION)
    acceleration = shortened(acceleration, state.tuning.max_speed / state.timestep)
    (decay, time), (across_decay, across_time) = (
        decay_over(drag, state.substep),
        decay_over(drag + across, state.substep),
    )
    urge.kick = acceleration * time + normal * (dot(normal, acceleration) * (across_time - time))
    urge.decay, urge.normal, urge.across = decay, normal, decay - across_decay


@inline
def is_free(state: State, particle: Particle) -> bool:
    """Whether forces move it."""
    return particle.holder == UNPINNED or (particle.holder >= 0 and state.bodies[particle.holder].role == DYNAMIC)


@inline
def goal_of(state: State, particle: Particle) -> Vec:
    """Where one that is not free ends the step."""
    if particle.holder >= 0 and state.bodies[particle.holder].role == KINEMATIC:
        body = state.bodies[particle.holder]
        rotation = spun(body.rotation, body.angular_velocity * state.timestep)
        return body.center + body.linear_velocity * state.timestep + rotate(rotation, particle.anchor)
    return particle.anchor if particle.holder == KEYED else particle.position


@kernel
def load_particles(state: State, begin: int, end: int, worker: int) -> None:
    world, soft = state.soft, owner_of(state, WIDTH * begin)
    kept = exp(-soft.calming * state.timestep)
    for index in range(WIDTH * begin, WIDTH * end):
        particle, mote, sample = world.particles[index], world.solver_particles[index], world.samples[index]
        mote.shift, mote.velocity, mote.inverse_mass, mote.backed = ZERO, soft.linear_velocity, 0.0, 0.0
        _find_urge(state, soft, particle, world.particle_forces[index])
        if not is_free(state, particle):
            mote.velocity = (goal_of(state, particle) - particle.position) / state.timestep
        elif particle.share > 0.0:
            rigid = soft.linear_velocity + cross(soft.angular_velocity, particle.position - soft.origin)
            mote.velocity = shortened(rigid + (particle.velocity - rigid) * kept, state.tuning.max_speed)
            mote.inverse_mass = 1.0 / (particle.share * soft.mass)
        sample.place, sample.velocity = particle.position - soft.origin, mote.velocity
        sample.inverse_mass = mote.inverse_mass * max(0.5 * particle.hinges, 1.0)
        world.bends[index].value, particle.pin_impulse = ZERO, particle.pin_force * state.substep
    for block in range(begin, end):
        world.particle_blocks[block].start = gather(world.samples, WIDTH * block).place
        world.particle_blocks[block].forces = gather(world.particle_forces, WIDTH * block)
