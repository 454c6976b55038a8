"""Continuous collision for a rigid body that was knocked at a soft one within the step, and so had no contact with it.

If its centre has passed through a face, it goes back along its path until it is clear. It keeps its velocity, and meets
the face in the next step. An assembly goes back to where it began the step, with the soft bodies that it wears, since
its joints, bonds and pins hold there and at no pose in between. So it does if it has dragged one of those through
another.
"""

from __future__ import annotations

from math import inf

from ...broadphase.search import share_layers
from ...bvh.tree import next_overlap, overlap, rounded_out, start_traversal
from ...geometry.scratch import scratch_of
from ...graph.chunks import is_glued, leader_of
from ...graph.waking import add_edit
from ...runtime.decorators import inline, kernel, routine
from ...runtime.maths import cross, dot, highest, length, lowest, rotate, unit
from ...runtime.records import WIDTH
from ...runtime.vectors import ONES, Quat, Vec
from ...state import DYNAMIC, NONE, PLACED, Body, Soft, State
from ..rows import body_pins_of, end_of, nodes_of, particles_of
from .distances import crossing_fraction

MIN_PATH = 0.25  # of its size; a body that goes less far is still within reach of its contacts


@kernel
def note_starts(state: State) -> None:
    """Of all bodies, as any may be woken."""
    for index in range(state.body_count):
        row, body = state.soft.rigid_bodies[index], state.bodies[index]
        row.start, row.start_rotation, row.start_speed = body.center, body.rotation, length(body.linear_velocity)
    for place in range(state.soft.body_count):
        particles = particles_of(state, state.soft.bodies[place])
        for i in range(len(particles) if state.soft.bodies[place].has_body_pins else 0):
            particles[i].start = particles[i].position


@inline
def _bounding_radius(state: State, body: Body, soft: Soft) -> float:
    """Of the colliders that meet the soft body, or 0 if none does."""
    radius = 0.0
    for index in range(body.first_collider, body.first_collider + body.collider_count):
        collider = state.colliders[index]
        radius = max(radius, (length(collider.offset) + collider.radius) * share_layers(soft, collider))
    return radius


@inline
def _is_paired(state: State, soft: Soft, body: int) -> bool:
    is_paired = False
    for i in range(soft.pairs.first, end_of(soft.pairs) if soft.awake else 0):
        is_paired |= state.colliders[state.soft.pairs[i].collider].body == body
    return is_paired


@inline
def _first_crossing(state: State, soft: Soft, start: Vec, end: Vec) -> tuple[float, float, float]:
    """The fraction of a path where it first passes a face, or infinity; its depth; and how far that face moved."""
    world, stack, first = state.soft, scratch_of(state, 0).stack, (inf, 0.0, 0.0)
    padding = ONES * (soft.reach * soft.awake)  # the BVH is of some time within the step
    low, high = rounded_out(lowest(start, end) - soft.origin - padding, highest(start, end) - soft.origin + padding)
    top = start_traversal(stack, 1)
    while True:
        number, top = next_overlap(nodes_of(state, soft), low, high, stack, top)
        if number == NONE:
            return first
        faces, lane, moved = world.faces[soft.faces.first + number // WIDTH], number % WIDTH, 0.0
        corners = faces.a[lane], faces.b[lane], faces.c[lane]
        a, b, c = (
            world.particles[corners[0]].position,
            world.particles[corners[1]].position,
            world.particles[corners[2]].position,
        )
        fraction = crossing_fraction(start, end, a, b, c, 0.0)
        if fraction < first[0]:
            for corner in corners:
                moved = max(moved, length(world.solver_particles[corner].displacement) * soft.awake)
            first = fraction, abs(dot(unit(cross(b - a, c - a)), end - start)), moved


@inline
def _is_free(state: State, index: int) -> bool:
    return not state.body_nodes[index].joint_count and not is_glued(state.body_nodes[index])


@inline
def _place(state: State, index: int, center: Vec, rotation: Quat) -> None:
    body = state.bodies[index]
    body.center, body.rotation, body.position = center, rotation, center - rotate(rotation, body.local_center)
    add_edit(state, index, PLACED)


@inline
def _assembly_of(state: State, index: int) -> int:
    """NONE unless it is dynamic. Assemblies are numbered only while a joint is awake."""
    if state.bodies[index].role != DYNAMIC:
        return NONE
    return state.body_nodes[index].assembly if state.awake_joint_count else leader_of(state, index)


@inline
def _is_worn_by(state: State, soft: Soft, assembly: int) -> bool:
    pins = body_pins_of(state, soft)
    for i in range(len(pins)):
        holder = state.soft.particles[pins[i]].holder
        if holder >= 0 and _assembly_of(state, holder) == assembly:
            return True
    return False


@inline
def _wears_any(state: State, assembly: int) -> bool:
    wears_any = False
    for place in range(state.soft.body_count):
        wears_any |= _is_worn_by(state, state.soft.bodies[place], assembly)
    return wears_any


@routine
def _put_assembly_back(state: State, assembly: int) -> None:
    for place in range(state.soft.body_count):
        particles = particles_of(state, state.soft.bodies[place])
        for i in range(len(particles) if _is_worn_by(state, state.soft.bodies[place], assembly) else 0):
            particles[i].position = particles[i].start
    for i in range(state.awake_count):
        row = state.soft.rigid_bodies[state.awake[i]]
        if _assembly_of(state, state.awake[i]) == assembly:
            _place(state, state.awake[i], row.start, row.start_rotation)


@inline
def _stop_at(state: State, index: int, soft: Soft) -> None:
    """The solver has dealt with a body that it had a pair for, but for the path after any impact."""
    body, sweep, start = state.bodies[index], state.ccd_sweeps[index], state.soft.rigid_bodies[index].start
    radius = _bounding_radius(state, body, soft)
    low, high = lowest(start, body.center) - ONES * radius, highest(start, body.center) + ONES * radius
    if radius == 0.0 or not (sweep.impact_step == state.step or overlap(low, high, soft.low, soft.high)):
        return
    is_paired = _is_paired(state, soft, index)
    if sweep.impact_step == state.step and is_paired:
        start = body.center - sweep.travel * (1.0 - sweep.deflection_time)
    elif is_paired:
        return
    fraction, depth, moved = _first_crossing(state, soft, start, body.center)
    if fraction == inf or (is_paired and depth <= 2.0 * moved):  # the face may have come from behind
        return
    if _is_free(state, index) and not _wears_any(state, _assembly_of(state, index)):
        clear = max(fraction - (radius + soft.radius) / depth, 0.0)
        _place(state, index, start + (body.center - start) * clear, body.rotation)
    else:
        _put_assembly_back(state, _assembly_of(state, index))


@inline
def _was_dragged_through(state: State, worn: Soft) -> bool:
    """Whether a particle has outrun the reach by which its group was found, and passed a face of another group."""
    particles = particles_of(state, worn)
    for i in range(len(particles)):
        start, end = particles[i].start, particles[i].position
        is_unforeseen = particles[i].mass_fraction > 0.0 and length(end - start) > worn.reach
        for place in range(state.soft.body_count if is_unforeseen else 0):
            other = state.soft.bodies[place]
            may_meet = other.enabled and other.group != worn.group and share_layers(worn, other)
            if may_meet and _first_crossing(state, other, start, end)[0] < inf:
                return True
    return False


@inline
def _put_holders_back(state: State, worn: Soft) -> None:
    pins, last = body_pins_of(state, worn), NONE
    for i in range(len(pins)):
        holder = state.soft.particles[pins[i]].holder
        if holder >= 0 and _assembly_of(state, holder) != NONE and _assembly_of(state, holder) != last:
            last = _assembly_of(state, holder)
            _put_assembly_back(state, last)


@kernel
def stop_passing_bodies(state: State) -> None:
    """As a step ends. A joined body that was not knocked has gone round an arc, so its chord says nothing."""
    for i in range(state.awake_count):
        index = state.awake[i]
        body, row = state.bodies[index], state.soft.rigid_bodies[index]
        path = length(body.center - row.start)
        was_knocked = path > row.start_speed * state.whole_step or state.ccd_sweeps[index].impact_step == state.step
        if body.role == DYNAMIC and path > MIN_PATH * body.size and (was_knocked or _is_free(state, index)):
            for place in range(state.soft.body_count):
                if state.soft.bodies[place].enabled:
                    _stop_at(state, index, state.soft.bodies[place])
    for place in range(state.soft.awake_count):
        worn = state.soft.bodies[state.soft.awake[place]]
        if worn.has_body_pins and _was_dragged_through(state, worn):
            _put_holders_back(state, worn)
