"""Clusters: bodies that may meet within the step, and so take their passes together.

They are the connected components under pairs, joints, glue and soft bodies. Within a step they only grow. One that is
met by a cluster with shorter passes may be ahead of it in time, and is rewound.
"""

from __future__ import annotations

from ..bodies.motion import surface_spin
from ..bodies.precession import rotate_freely
from ..bvh.tree import overlap
from ..graph.chunks import first_piece, is_glued
from ..graph.islands import is_solved
from ..graph.pairs import LOW_HALF
from ..runtime.decorators import inline, routine
from ..runtime.maths import length, rotate, spun
from ..runtime.vectors import Quat, Vec
from ..state import NONE, TICKS, Body, PassNode, State
from ..substeps.levels import max_level

MAX_KICK = 0.08  # sizes: Δv Δt, which is up to four times the error of a parabola


@inline
def is_member(state: State, index: int) -> bool:
    """Whether it belongs in a cluster. An anchored piece does, since its bonds must bear all their loads at once."""
    node = state.body_nodes[index]
    return is_solved(node) or (is_glued(node) and state.bodies[index].is_anchored)


@inline
def is_present(state: State, index: int) -> bool:
    """Whether it is a member that takes part in this pass."""
    node = state.body_nodes[index]
    return not node.is_parked and (is_solved(node) or (is_member(state, index) and state.bodies[index].awake))


@inline
def set_pose(body: Body, center: Vec, rotation: Quat) -> None:
    body.center, body.rotation, body.position = center, rotation, center - rotate(rotation, body.local_center)


@inline
def _list(state: State, index: int) -> None:
    if not state.pass_nodes[index].is_listed:
        state.pass_nodes[index].is_listed, state.open_clusters[state.open_cluster_count] = True, index
        state.open_cluster_count += 1


@routine
def _start_cluster(state: State, index: int) -> None:
    row, node = state.pass_nodes[index], state.body_nodes[index]
    row.step, row.parent, row.next, row.tick = state.step, index, index, state.tick
    row.level, node.next_pass_level = min(max(node.next_pass_level, state.pass_level), max_level(state)), 0
    row.error = row.last_error = 0.0
    row.is_listed = row.has_soft_body = False
    _list(state, index)


@inline
def root_of(state: State, index: int) -> int:
    """Union-find's find, with path halving. A body that is new to the step starts a cluster."""
    rows = state.pass_nodes
    if rows[index].step != state.step:
        _start_cluster(state, index)
    while rows[index].parent != index:
        rows[index].parent = rows[rows[index].parent].parent
        index = rows[index].parent
    return index


@inline
def cluster_of(state: State, index: int) -> PassNode:
    return state.pass_nodes[root_of(state, index)]


@inline
def is_due(state: State, cluster: PassNode) -> bool:
    return cluster.tick == state.tick and cluster.level == state.pass_level


@inline
def _was_struck(state: State, index: int, seconds: float) -> bool:
    """Whether its path in its last pass was too far from a parabola to be known."""
    body, start = state.bodies[index], state.pass_starts[index]
    change = body.linear_velocity - start.linear_velocity
    kick = min(length(change), length(change - body.acceleration * seconds))
    if state.body_nodes[index].constraints:
        kick += surface_spin(state, body, body.angular_velocity - start.angular_velocity) * body.radius
    return kick * seconds > MAX_KICK * body.size


@inline
def _rewind(state: State, index: int, share: float, seconds: float) -> None:
    """Put a body where it was at a share of its last pass, which took `seconds`, if the forces on it were steady."""
    body, start = state.bodies[index], state.pass_starts[index]
    moved, change = body.center - start.center, body.linear_velocity - start.linear_velocity
    spin, back = start.angular_velocity * (1.0 - share) + body.angular_velocity * share, (share - 1.0) * seconds
    if share == 0.0:
        rotation = start.rotation
    elif state.body_nodes[index].constraints or is_glued(state.body_nodes[index]):
        rotation = spun(body.rotation, (spin + body.angular_velocity) * (0.5 * back))
    else:
        rotation, spin = rotate_freely(body, body.rotation, body.angular_velocity, back)
    set_pose(body, start.center + (moved + change * (0.5 * back)) * share, rotation)
    body.linear_velocity, body.angular_velocity = start.linear_velocity + change * share, spin


@inline
def _rewind_cluster(state: State, root: int) -> None:
    """If one of its bodies was struck, all go to the nearer end of the pass, where they are known not to overlap.

    A soft body cannot be rewound, so those that go with one stay where they are.
    """
    cluster, index = state.pass_nodes[root], root
    share = 1.0 if cluster.has_soft_body else 1.0 - (cluster.tick - state.tick) / cluster.last_ticks
    seconds, cluster.tick = state.whole_step * cluster.last_ticks / TICKS, state.tick
    for is_rewinding in range(2):
        while True:
            if state.body_nodes[index].is_parked:
                if is_rewinding:
                    _rewind(state, index, share, seconds)
                elif _was_struck(state, index, seconds):
                    share = 1.0 if share > 0.5 else 0.0
            index = state.pass_nodes[index].next
            if index == root:
                break


@routine
def _merge(state: State, low: int, high: int) -> None:
    for side in range(2):
        if state.pass_nodes[high if side else low].tick > state.tick:
            _rewind_cluster(state, high if side else low)
    kept, other = state.pass_nodes[low], state.pass_nodes[high]
    other.parent, kept.next, other.next = low, other.next, kept.next
    kept.level, kept.has_soft_body = max(kept.level, other.level), kept.has_soft_body or other.has_soft_body
    kept.worst_body = other.worst_body if other.error > kept.error else kept.worst_body
    kept.error, kept.last_error = max(kept.error, other.error), max(kept.last_error, other.last_error)
    _list(state, low)


@routine
def unite(state: State, a: int, b: int) -> None:
    """Put two members in one cluster, which takes the shorter passes."""
    one, other = root_of(state, a), root_of(state, b)
    if one != other:
        _merge(state, min(one, other), max(one, other))


@inline
def _unite_members(state: State, a: int, b: int) -> None:
    if is_member(state, a) and is_member(state, b):
        unite(state, a, b)
        for side in range(2 * (state.bond_count != 0)):
            unite(state, a, first_piece(state, b if side else a))


@routine
def unite_clusters(state: State, has_soft_links: bool) -> None:
    """Through all that the present bodies are paired, joined or glued with, or that shares their soft bodies."""
    for i in range(state.awake_count):
        index = state.awake[i]
        if is_member(state, index):
            unite(state, index, first_piece(state, index))
            edge = state.body_nodes[index].first_joint
            while edge != NONE:
                _unite_members(state, index, state.joints[edge >> 1].bodies[1 - (edge & 1)])
                edge = state.joints[edge >> 1].next_edge[edge & 1]
    for i in range(state.active_count):
        entry = state.active[i]
        a, b, rows = entry.body_a, entry.body_b, state.pass_nodes
        if (rows[a].parent == rows[b].parent) & (rows[a].step == state.step) & (rows[b].step == state.step):
            continue
        is_linking = (is_present(state, a) or is_present(state, b)) and is_member(state, a) and is_member(state, b)
        if is_linking and root_of(state, a) != root_of(state, b):
            one, other = state.colliders[entry.key >> 32], state.colliders[entry.key & LOW_HALF]
            if overlap(one.low, one.high, other.low, other.high):  # else the narrow phase is about to destroy it
                _unite_members(state, a, b)
    for i in range(state.soft.island_link_count if has_soft_links else 0):
        link = state.soft.island_links[i]
        unite(state, link.body, link.leader)
        cluster_of(state, link.body).has_soft_body = True
