"""The island that a group of soft bodies shares with the dynamic bodies near it, and the substeps that it needs.

Its groups and pairs are found for the whole step. It then takes the passes of that island's cluster, if it has one.
"""

from __future__ import annotations

from ..graph.waking import wake
from ..passes.clusters import is_present
from ..runtime.decorators import inline, kernel
from ..runtime.maths import clamp, length
from ..state import DYNAMIC, NONE, SUBSTEP_LEVELS, Soft, SoftGroup, State
from .bend import MAX_BEND_PHASE
from .collision.pairs import measure
from .rows import body_pins_of, end_of
from .self_collision.groups import group_of
from .stretch import MAX_STRETCH_PHASE

MIN_SUBSTEP_TRAVEL = 0.25  # of its radius; a rigid body may go this far in a substep, or as far as it is thick


@inline
def _link(state: State, group: SoftGroup, body: int, count: int) -> int:
    """Wake a dynamic body and link it to the group's island. Returns the new count of links."""
    links = state.soft.island_links
    if state.bodies[body].role != DYNAMIC:
        return count
    wake(state, body)
    group.leader, link = body if group.leader == NONE else group.leader, links[count]
    state.touches_stale |= link.body != body or link.leader != group.leader
    link.body, link.leader, link.error_ratio = body, group.leader, group.error_ratio
    return count + 1


@inline
def material_substeps(state: State, soft: Soft) -> float:
    """Enough to keep ω h stable in its edges and hinges."""
    return max(soft.stretch_frequency / MAX_STRETCH_PHASE, soft.bend_frequency / MAX_BEND_PHASE) * state.whole_step


@inline
def _substeps_for(state: State, soft: Soft) -> float:
    """Also enough to follow a small body that strikes it and spins."""
    needed = material_substeps(state, soft)
    for index in range(soft.pairs.first, end_of(soft.pairs)):
        collider = state.colliders[state.soft.pairs[index].collider]
        travel = length(collider.travel - soft.linear_velocity * state.timestep)
        travel += length(collider.spin) * collider.radius
        stride = clamp(collider.size, MIN_SUBSTEP_TRAVEL * collider.radius, collider.radius)
        needed = max(needed, (1 << state.pass_level) * travel / stride if collider.role == DYNAMIC else 0.0)
    return needed


@kernel
def link_islands(state: State) -> None:
    """Link each group's dynamic holders and colliders into one island, which must meet its error ratio too."""
    world, count = state.soft, 0
    for level in range(SUBSTEP_LEVELS):  # until they are laid out
        state.substep_groups[level].softs = 0
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        group, foreseen = group_of(state, soft), (_substeps_for(state, soft) / state.tuning.substeps) ** 2
        soft.error_ratio = max(foreseen, soft.held_error_ratio, soft.held_bend_ratio, soft.held_stretch_ratio)
        is_first = soft.group == world.awake[place]
        group.leader, group.error_ratio = NONE, max(soft.error_ratio, 0.0 if is_first else group.error_ratio)
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        group, pins, last = group_of(state, soft), body_pins_of(state, soft), NONE
        for i in range(len(pins) + soft.pairs.count):
            if i < len(pins):
                body = world.particles[pins[i]].holder
            else:
                body = state.colliders[world.pairs[soft.pairs.first + i - len(pins)].collider].body
            if body >= 0 and body != last:
                count, last = _link(state, group, body, count), body
    state.touches_stale |= count != world.island_link_count
    world.island_link_count = count


@kernel
def list_solved_bodies(state: State, in_this_pass: int) -> int:
    """Make the awake list that of the soft bodies in this step, or only in this pass. Returns how many there are."""
    world = state.soft
    world.awake_count = 0
    for index in range(world.body_count):
        soft = world.bodies[index]
        leader = group_of(state, soft).leader
        if soft.measured_step != state.step:
            continue
        if not in_this_pass or (state.pass_level == 0 if leader == NONE else is_present(state, leader)):
            world.awake[world.awake_count] = index
            world.awake_count += 1
    return world.awake_count


@kernel
def begin_soft_pass(state: State) -> None:
    """In a step that is split, once the rigid bodies that take part are known."""
    for place in range(list_solved_bodies(state, True)):
        if state.pass_level:
            measure(state, state.soft.bodies[state.soft.awake[place]])
    link_islands(state)
