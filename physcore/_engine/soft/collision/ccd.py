"""Continuous collision for a rigid body that was knocked at a soft one within the step, and so had no contact with it.

If its centre has passed through a face, it goes back along its path until it is clear. It keeps its velocity, and meets
the face in the next step.
"""

from __future__ import annotations

from math import inf

from ...broadphase.search import share_layers
from ...bvh.tree import next_overlap, rounded_out, start_traversal
from ...geometry.scratch import scratch_of
from ...graph.chunks import is_glued
from ...graph.waking import add_edit
from ...runtime.decorators import inline, kernel
from ...runtime.maths import cross, dot, highest, length, lowest, rotate, unit
from ...runtime.records import WIDTH
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import DYNAMIC, NONE, PLACED, Body, Soft, State
from ..rows import nodes_of

MIN_PATH = 0.25  # of its size; a body that goes less far is still within reach of its contacts


@kernel
def note_starts(state: State) -> None:
    """Of all bodies, as any may be woken."""
    for index in range(state.body_count):
        state.soft.rigid_bodies[index].start = state.bodies[index].center


@inline
def _bounding_radius(state: State, body: Body, soft: Soft) -> float:
    """Of the colliders that meet the soft body, or 0 if none does."""
    radius = 0.0
    for index in range(body.first_collider, body.first_collider + body.collider_count):
        collider = state.colliders[index]
        radius = max(radius, (length(collider.offset) + collider.radius) * share_layers(soft, collider))
    return radius


@inline
def _first_stop(state: State, soft: Soft, start: Vec, end: Vec, radius: float) -> tuple[float, Vec]:
    """The fraction of a path at which it first passes a face, or infinity, and where it is clear before that."""
    world, stack, first, stop = state.soft, scratch_of(state, 0).stack, inf, end
    padding = ONES * (soft.reach * soft.awake)  # the BVH is of some time within the step
    low, high = rounded_out(lowest(start, end) - soft.origin - padding, highest(start, end) - soft.origin + padding)
    top = start_traversal(stack, 1)
    while True:
        number, top = next_overlap(nodes_of(state, soft), low, high, stack, top)
        if number == NONE:
            return first, stop
        faces, lane = world.faces[soft.faces.first + number // WIDTH], number % WIDTH
        a, b, c = (
            world.particles[faces.a[lane]].position,
            world.particles[faces.b[lane]].position,
            world.particles[faces.c[lane]].position,
        )
        carried = start + (world.solver_particles[faces.a[lane]].displacement if soft.awake else ZERO)
        normal = unit(cross(b - a, c - a))
        before, after = dot(normal, carried - a), dot(normal, end - a)
        fraction = before / (before - after)
        if before * after < 0.0 and fraction < first:
            point = carried + (end - carried) * fraction
            a, b, c = a - point, b - point, c - point
            if min(dot(normal, cross(a, b)), dot(normal, cross(b, c)), dot(normal, cross(c, a))) >= 0.0:
                first = fraction
                stop = carried + (end - carried) * max(fraction - (radius + soft.radius) / abs(before - after), 0.0)


@kernel
def stop_passing_bodies(state: State) -> None:
    """As a step ends. A body that is joined or glued to others cannot be moved alone."""
    for i in range(state.awake_count):
        index = state.awake[i]
        body, start = state.bodies[index], state.soft.rigid_bodies[index].start
        is_free = (
            body.role == DYNAMIC and not state.body_nodes[index].joint_count and not is_glued(state.body_nodes[index])
        )
        if not is_free or length(body.center - start) < MIN_PATH * body.size:
            continue
        for place in range(state.soft.body_count if state.sleep_states[index].soft_contact_step != state.step else 0):
            soft = state.soft.bodies[place]
            radius = _bounding_radius(state, body, soft) if soft.enabled else 0.0
            fraction, stop = _first_stop(state, soft, start, body.center, radius) if radius > 0.0 else (inf, ZERO)
            if fraction < inf:
                body.center, body.position = stop, stop - rotate(body.rotation, body.local_center)
                add_edit(state, index, PLACED)
