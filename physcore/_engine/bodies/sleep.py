"""Putting islands to sleep, without changing anything that could be seen.

Slowness is not enough: a ball starts slowly down a gentle slope, and a box tips slowly off its edge. An island
sleeps when it has been still for two windows of time, is not gathering speed, and nothing in it is balancing.
"""

from __future__ import annotations

from math import inf

from ..graph.adjacency import first_manifold, next_manifold
from ..graph.chunks import is_glued
from ..graph.events import report
from ..graph.pairs import drop_inactive
from ..runtime.decorators import inline, kernel
from ..runtime.maths import cross, dot, length, rotate, unit
from ..runtime.vectors import ONES, ZERO, Vec
from ..state import DYNAMIC, MAX_POINTS, NONE, SLEEP, Body, State
from .following import is_following
from .motion import place

MAX_SLOWING_RATIO = 0.9  # movement in this window over that in the last
ROUNDING_MOVEMENT = 0.05  # of the distance that counts as still; steady movement below it is rounding
MAX_ROUNDING_RATIO = 1.2  # the ratio that such movement may have instead
MAX_POISE = 0.05  # sizes from the vertical


@inline
def still_distance(state: State, size: float, gravity: float) -> float:
    """The most that a still body moves in a window, in m. Capped by a fall, or a huge body would sleep as it drops."""
    window = 0.5 * state.tuning.sleep_time
    return state.tuning.sleep_distance * (min(size, gravity * window * window) if gravity > 0.0 else size)


@inline
def is_still(now: float, before: float) -> bool:
    """Whether movements in two windows, each over `still_distance`, are small and not growing."""
    return before < 1.0 and now <= before * (MAX_ROUNDING_RATIO if now < ROUNDING_MOVEMENT else MAX_SLOWING_RATIO)


@inline
def _farthest_support(state: State, body: Body, start: Vec, direction: Vec) -> tuple[float, Vec]:
    """The touching point farthest from a line, or from `start` if there is no direction. From the centre of mass."""
    farthest, best, (edge, index) = -1.0, ZERO, first_manifold(state, body.first_edge)
    while index != NONE:
        manifold = state.manifolds[index]
        for k in range(state.manifold_nodes[index].points):
            point = state.points[MAX_POINTS * index + k]
            if state.forces[index].normal[k] > 0.0 or point.separation <= state.tuning.slop * manifold.size:
                anchor = rotate(manifold.frame, point.anchor_b if edge & 1 else point.anchor_a)
                distance = length(anchor - start - direction * dot(anchor - start, direction))
                if distance > farthest:
                    farthest, best = distance, anchor
        edge, index = next_manifold(state, edge, index)
    return farthest, best


@inline
def _is_unbalanced(state: State, body: Body) -> bool:
    """Whether a body under gravity has no support, or is poised above a point or a line.

    One that overhangs them and yet is still must be held by friction.
    """
    up, slop = -unit(body.acceleration * body.linear_freedom), state.tuning.slop * body.size
    if length(up) == 0.0:
        return False
    distance, one = _farthest_support(state, body, ZERO, ZERO)
    if distance < 0.0:
        return True
    if body.rolls or dot(body.angular_freedom + body.linear_freedom, ONES) < 6.0:
        return False
    distance, other = _farthest_support(state, body, one, ZERO)
    line = unit(other - one) if distance > slop else ZERO
    if _farthest_support(state, body, one, line)[0] > slop:
        return False
    torque = cross(one, up)
    lever = abs(dot(torque, line)) if length(line) > 0.0 else length(torque)
    return dot(up, one - line * dot(one, line)) < -slop and lever < MAX_POISE * body.size


@inline
def _is_held(state: State, index: int) -> bool:
    """Whether a joint, glue, a soft body or its track may hold it up, so that its contacts do not show its balance."""
    edge = state.body_nodes[index].first_joint
    while edge != NONE and not state.joints[edge >> 1].constrains:
        edge = state.joints[edge >> 1].next_edge[edge & 1]
    is_pressed = state.sleep_states[index].soft_contact_step == state.step
    return edge != NONE or is_glued(state.body_nodes[index]) or is_pressed or is_following(state.bodies[index])


@inline
def _put_to_sleep(state: State, index: int) -> None:
    body, node = state.bodies[index], state.body_nodes[index]
    body.linear_velocity = body.angular_velocity = ZERO
    body.awake, body.moving, body.is_flying, node.asleep = False, False, False, True
    first = state.bodies[node.island]
    body.next_asleep = index if node.island == index else first.next_asleep
    first.next_asleep = index
    for collider in range(body.first_collider, body.first_collider + body.collider_count):
        place(state, state.colliders[collider], body, ZERO, 0.0)
    report(state, SLEEP, index, 0)


@kernel
def fall_asleep(state: State) -> None:
    """At the end of each window, put to sleep the islands in which every body is still and none is unbalanced."""
    for i in range(state.awake_count):
        state.sleep_states[state.awake[i]].now = state.sleep_states[state.awake[i]].before = 0.0
    for i in range(state.awake_count):
        body, island = state.bodies[state.awake[i]], state.sleep_states[state.body_nodes[state.awake[i]].island]
        distance = still_distance(state, body.size, 0.0 if is_following(body) else length(body.acceleration))
        island.now, island.before = max(island.now, body.path / distance), max(island.before, body.last_path / distance)
        body.path, body.last_path = 0.0, body.path
    for i in range(state.awake_count):
        body, island = state.bodies[state.awake[i]], state.sleep_states[state.body_nodes[state.awake[i]].island]
        if is_still(island.now, island.before) and (
            body.role != DYNAMIC or (not _is_held(state, state.awake[i]) and _is_unbalanced(state, body))
        ):
            island.before = inf
    for i in range(state.awake_count):
        island = state.sleep_states[state.body_nodes[state.awake[i]].island]
        if is_still(island.now, island.before):
            _put_to_sleep(state, state.awake[i])
            state.any_idle = True


@kernel
def retire_idle(state: State) -> None:
    """Take sleepers, and static or kinematic bodies at rest, off the awake list, and their pairs off the active one."""
    kept = 0
    for i in range(state.awake_count):
        index = state.awake[i]
        body = state.bodies[index]
        if body.role != DYNAMIC and body.idle:
            body.awake, body.moving, state.body_nodes[index].slot = False, False, 0
        if body.awake:
            state.awake[kept] = index
            kept += 1
    state.awake_count = kept
    for i in range(state.active_count):
        entry = state.active[i]
        if not (state.bodies[entry.body_a].awake or state.bodies[entry.body_b].awake):
            state.pairs[entry.pair].active = False
    drop_inactive(state)
    state.any_idle, state.touches_stale = False, True
