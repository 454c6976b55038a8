"""Groups of soft bodies that may touch in a step: the connected components of their overlapping AABBs."""

from __future__ import annotations

from ...broadphase.search import share_layers
from ...bvh.tree import overlap
from ...runtime.decorators import inline
from ...state import NONE, Soft, SoftGroup, State

MAX_SELF_THICKNESS = 0.5  # of its spacing: folds of a finer mesh come nearer, or neighbours would push each other
MIN_THICKNESS = 1e-4  # of its size, for float32's sake


@inline
def group_of(state: State, soft: Soft) -> SoftGroup:
    return state.soft.groups[soft.group]


@inline
def may_collide(state: State, one: int, other: int) -> bool:
    a, b = state.soft.bodies[one], state.soft.bodies[other]
    return a.self_collision if one == other else share_layers(a, b)


@inline
def thickness_between(state: State, one: int, other: int) -> float:
    """The distance at which two bodies' meshes rest on each other, or one's on itself, in m."""
    a, b = state.soft.bodies[one], state.soft.bodies[other]
    thickness = min(2.0 * a.radius, MAX_SELF_THICKNESS * a.spacing) if one == other else a.radius + b.radius
    return max(thickness, MIN_THICKNESS * max(a.size, b.size))


@inline
def first_of_group(state: State, index: int) -> int:
    bodies = state.soft.bodies
    while bodies[index].group != index:
        bodies[index].group = bodies[bodies[index].group].group
        index = bodies[index].group
    return index


@inline
def _sort_bodies(state: State) -> None:
    """Insertion sort, as the order barely changes from step to step."""
    order, bodies = state.soft.sorted_bodies, state.soft.bodies
    for count in range(1, state.soft.body_count):
        index, place = order[count], count
        while place and bodies[order[place - 1]].low.x > bodies[index].low.x:
            order[place], place = order[place - 1], place - 1
        order[place] = index


@inline
def unite_overlapping(state: State) -> bool:
    """Sweep and prune. Two sleepers are left apart. Returns whether any groups were joined."""
    _sort_bodies(state)
    order, bodies, has_joined = state.soft.sorted_bodies, state.soft.bodies, False
    for place in range(state.soft.body_count):
        a = bodies[order[place]]
        for later in range(place + 1, state.soft.body_count if a.enabled else 0):
            b = bodies[order[later]]
            if b.low.x > a.high.x:
                break
            if b.enabled and (a.awake or b.awake) and share_layers(a, b) and overlap(a.low, a.high, b.low, b.high):
                one, other = first_of_group(state, order[place]), first_of_group(state, order[later])
                bodies[max(one, other)].group = min(one, other)
                has_joined |= one != other
    return has_joined


@inline
def link_members(state: State) -> None:
    """List each group's members, in order."""
    world = state.soft
    for place in range(world.awake_count):
        index = world.awake[place]
        soft = world.bodies[index]
        soft.group, soft.next_in_group = first_of_group(state, index), NONE
        group = group_of(state, soft)
        if soft.group != index:
            world.bodies[group.last].next_in_group = index
        group.last, group.collides = index, soft.group != index or soft.self_collision
