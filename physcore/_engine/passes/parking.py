"""Choosing who takes part in a pass. The rest are *parked*: off the awake list, with their pairs off the active one.

The cluster that is furthest behind goes next, and of two that are abreast the one with the longer pass. Kinematic
bodies take the whole step in its first pass, and are rewound for each later one that they bear on.
"""

from __future__ import annotations

from ..bodies.motion import place
from ..graph.chunks import anchor_of
from ..graph.waking import activate_pairs
from ..runtime.decorators import inline, kernel, routine
from ..runtime.maths import length_squared, spun
from ..runtime.vectors import ZERO
from ..state import DYNAMIC, KINEMATIC, NONE, TICKS, State
from .clusters import cluster_of, is_due, is_member, is_present, set_pose, unite_clusters


@inline
def _is_mover(state: State, index: int) -> bool:
    """A kinematic body that is in no cluster."""
    return state.body_nodes[index].role == KINEMATIC and not is_member(state, index)


@inline
def _set_parked(state: State, index: int, is_parked: bool) -> None:
    node, row = state.body_nodes[index], state.pass_nodes[index]
    node.is_parked, node.slot, state.touches_stale = is_parked, 0, True
    if not is_parked:
        state.awake[state.awake_count] = index
        state.awake_count += 1
        return
    state.any_stray_pair, state.any_parked_mover = True, state.any_parked_mover or _is_mover(state, index)
    if row.parked_step != state.step:
        row.parked_step, state.parked[state.parked_count] = state.step, index
        state.parked_count += 1


@routine
def _rewind_mover(state: State, index: int) -> None:
    """From the end of the step to the start of this pass. Its velocity is the same throughout."""
    body, end = state.bodies[index], state.pass_starts[index]
    end.center, end.rotation, seconds = body.center, body.rotation, state.whole_step * (state.tick / TICKS - 1.0)
    body.center += body.linear_velocity * seconds
    body.rotation = spun(body.rotation, body.angular_velocity * seconds)
    state.body_nodes[index].is_rewound = True
    for collider in range(body.first_collider, body.first_collider + body.collider_count):
        place(state, state.colliders[collider], body, ZERO, state.timestep)


@inline
def _restore_mover(state: State, index: int) -> None:
    if state.body_nodes[index].is_rewound:
        body, end = state.bodies[index], state.pass_starts[index]
        body.center, body.rotation, body.moving = end.center, end.rotation, False
        state.body_nodes[index].is_rewound = False


@routine
def _call_mover(state: State, index: int) -> None:
    if index != NONE and state.body_nodes[index].is_parked and _is_mover(state, index):
        body = state.bodies[index]
        if length_squared(body.linear_velocity) + length_squared(body.angular_velocity) > 0.0 or body.deforms:
            _set_parked(state, index, False)
            _rewind_mover(state, index)
            body.moving = True


@inline
def _call_movers(state: State) -> None:
    """Bring in those that the present bodies are paired, joined or glued with, or that their soft bodies meet."""
    for i in range(state.active_count):
        for side in range(2):
            index = state.active[i].body_b if side else state.active[i].body_a
            if state.body_nodes[index].is_parked:
                _call_mover(state, index)
    for i in range(state.awake_count):
        index = state.awake[i]
        edge = state.body_nodes[index].first_joint if is_member(state, index) else NONE
        while edge != NONE:
            _call_mover(state, state.joints[edge >> 1].bodies[1 - (edge & 1)])
            edge = state.joints[edge >> 1].next_edge[edge & 1]
        if state.bodies[index].is_anchored:
            _call_mover(state, anchor_of(state, index))
    world = state.soft
    for index in range(world.body_count):
        soft = world.bodies[index]
        leader = world.groups[soft.group].leader
        if soft.measured_step == state.step and leader != NONE and is_present(state, leader):
            for i in range(soft.pairs.first, soft.pairs.first + soft.pairs.count):
                _call_mover(state, state.colliders[world.pairs[i].collider].body)
            for i in range(soft.pins.first, soft.pins.first + soft.pins.count * soft.has_body_pins):
                _call_mover(state, max(world.particles[world.pins[i]].holder, NONE))


@routine
def park_others(state: State, parks_movers: bool) -> None:
    """Park the members whose cluster is not due."""
    kept = 0
    for i in range(state.awake_count):
        index = state.awake[i]
        if is_member(state, index):
            stays = is_due(state, cluster_of(state, index))
        else:
            stays = not (parks_movers and _is_mover(state, index))
        if stays:
            state.awake[kept] = index
            kept += 1
        else:
            _restore_mover(state, index)
            _set_parked(state, index, True)
    state.awake_count = kept


@routine
def _call_due(state: State, last_pass: int) -> None:
    """Bring back the parked members of the clusters that are due. Those rejected in `last_pass` have their pairs."""
    for i in range(state.open_cluster_count):
        root = index = state.open_clusters[i]
        is_open = state.pass_nodes[root].parent == root and is_due(state, state.pass_nodes[root])
        while is_open:
            if state.body_nodes[index].is_parked:
                _set_parked(state, index, False)
                if state.pass_nodes[index].rejected_pass != last_pass:
                    activate_pairs(state, index)
            index = state.pass_nodes[index].next
            is_open = index != root


@routine
def _drop_parked_pairs(state: State) -> None:
    """A first pass keeps every pair with no parked member, and a later one only those with a present member."""
    if state.pass_level and not state.any_stray_pair:
        return
    kept, state.any_stray_pair = 0, state.pass_level == 0
    for i in range(state.active_count):
        a, b = state.active[i].body_a, state.active[i].body_b
        if state.pass_level:
            stays = is_present(state, a) or is_present(state, b)
        else:
            stays = not (state.body_nodes[a].is_parked or state.body_nodes[b].is_parked)
        if not stays:
            state.pairs[state.active[i].pair].active, state.touches_stale = False, True
        elif kept < i:
            state.active[kept] = state.active[i]
        kept += stays
    state.active_count = kept


@kernel
def regroup(state: State, has_soft_links: int) -> int:
    """After a broad phase. Returns how many bodies, at the front of the awake list, need no other."""
    unite_clusters(state, has_soft_links != 0)
    park_others(state, False)
    _drop_parked_pairs(state)
    known = state.awake_count
    _call_due(state, NONE)
    if state.awake_count > known:
        return known
    if state.pass_level and state.any_parked_mover:
        _call_movers(state)
    return state.awake_count


@inline
def _set_pass(state: State, tick: int, level: int) -> None:
    state.tick, state.pass_level, state.timestep = tick, level, state.whole_step / (1 << level)
    state.time = state.step_began + state.whole_step * tick / TICKS


@kernel
def begin_next_pass(state: State) -> int:
    """Returns 0 if every cluster has reached the end of the step."""
    kept, tick, level = 0, TICKS, 0
    for i in range(state.open_cluster_count):
        index = state.open_clusters[i]
        cluster = state.pass_nodes[index]
        cluster.is_listed = cluster.parent == index and cluster.tick < TICKS
        if cluster.is_listed:
            state.open_clusters[kept] = index
            kept += 1
            if cluster.tick < tick or (cluster.tick == tick and cluster.level < level):
                tick, level = cluster.tick, cluster.level
    state.open_cluster_count = kept
    if kept:
        _set_pass(state, tick, level)
        state.pass_number += 1
        park_others(state, True)
        _call_due(state, state.pass_number - 1)
    return kept


@kernel
def unpark_all(state: State) -> None:
    """Leave the lists, the clock and the kinematic bodies as a whole step would, and keep each cluster's level."""
    _set_pass(state, 0, 0)
    present = state.awake_count
    for i in range(state.parked_count):
        index = state.parked[i]
        if state.body_nodes[index].is_parked:
            _set_parked(state, index, False)
        if _is_mover(state, index):
            _restore_mover(state, index)
            _rewind_mover(state, index)
            _restore_mover(state, index)
            _match_origin(state, index)
    for i in range(state.awake_count):
        index = state.awake[i]
        if i >= present or not is_member(state, index):
            activate_pairs(state, index)
        state.bodies[index].force = state.bodies[index].torque = ZERO
        if state.body_nodes[index].role == DYNAMIC:
            state.body_nodes[index].next_pass_level = cluster_of(state, index).level
    state.parked_count = state.open_cluster_count = 0
    state.is_split, state.any_parked_mover, state.any_stray_pair, state.touches_stale = False, False, True, True


@inline
def _match_origin(state: State, index: int) -> None:
    body = state.bodies[index]
    if body.track == NONE:
        set_pose(body, body.center, body.rotation)
    else:
        body.position = state.tracks[body.track].goal_position
