"""Waking soft bodies, and putting them to sleep with their islands."""

from __future__ import annotations

from math import inf

from ..bodies.sleep import is_calm, still_distance
from ..broadphase.search import share_layers
from ..bvh.tree import next_hit, start_search
from ..geometry.scratch import scratch_of
from ..runtime.jit import inline, kernel
from ..runtime.maths import length
from ..runtime.vectors import ZERO
from ..state import NONE, PLACED, Collider, Soft, State
from .collision.pairs import bounds_of, faces_near, resting_reach
from .rows import end_of, particles_of

STILLNESS = 0.25  # of its size: what counts as a rigid body's does for sleep


@inline
def _rouse(soft: Soft) -> None:
    soft.awake, soft.path, soft.last_path = True, inf, inf


@inline
def _is_near(state: State, soft: Soft, collider: Collider) -> bool:
    return faces_near(state, soft, collider, resting_reach(soft), 1)[0] > 0


@kernel
def notice_edits(state: State) -> None:
    """While the edited bodies' bounds are still where a sleeper may have rested on them."""
    for index in range(state.soft.body_count):
        soft = state.soft.bodies[index]
        for i in range(state.edited_count if soft.enabled else 0):
            body = state.bodies[state.edited[i]]
            for found in range(body.first_collider, body.first_collider + body.collider_count):
                collider = state.colliders[found]
                may_touch = share_layers(soft, collider) or body.edits & PLACED != 0  # its layers may be new
                if not soft.awake and collider.leaf != NONE and may_touch and _is_near(state, soft, collider):
                    _rouse(soft)


@inline
def _is_astir(state: State, body: int) -> bool:
    return state.bodies[body].awake and state.bodies[body].moving


@inline
def _is_disturbed(state: State, soft: Soft) -> bool:
    for pin in range(soft.pins.first, end_of(soft.pins) if soft.has_holders else 0):
        holder = state.soft.particles[state.soft.pins[pin]].holder
        if holder >= 0 and _is_astir(state, holder):
            return True
    (low, high), stack = bounds_of(state, soft, resting_reach(soft)), scratch_of(state, 0).outer_stack
    for tree in (state.static_tree, state.moving_tree):
        top = start_search(stack, tree.node_count)
        while top:
            found, top = next_hit(tree.nodes, low, high, stack, top)
            if found == NONE:
                break
            collider = state.colliders[found]
            if _is_astir(state, collider.body) and share_layers(soft, collider) and _is_near(state, soft, collider):
                return True
    return False


@kernel
def list_awake(state: State) -> None:
    world = state.soft
    world.awake_count = 0
    for index in range(world.body_count):
        soft = world.bodies[index]
        if soft.enabled and not soft.awake and state.awake_count and _is_disturbed(state, soft):
            _rouse(soft)
        if soft.enabled and soft.awake:
            world.awake[world.awake_count] = index
            world.awake_count += 1


@inline
def _unrest(state: State, soft: Soft) -> tuple[float, float]:
    distance = still_distance(state, STILLNESS * soft.size, length(state.gravity * soft.gravity_scale))
    return soft.path / distance, soft.last_path / distance


@kernel
def share_unrest(state: State) -> None:
    """Before the rigid bodies are tested: an island's leader answers for its soft body too."""
    for place in range(state.soft.awake_count):
        soft = state.soft.bodies[state.soft.awake[place]]
        if soft.leader != NONE:
            body, (now, before) = state.bodies[soft.leader], _unrest(state, soft)
            distance = still_distance(state, body.size, length(body.acceleration))
            body.path, body.last_path = max(body.path, now * distance), max(body.last_path, before * distance)


@kernel
def rest_softs(state: State) -> None:
    """And after."""
    for place in range(state.soft.awake_count):
        soft = state.soft.bodies[state.soft.awake[place]]
        now, before = _unrest(state, soft)
        soft.awake = not is_calm(now, before) if soft.leader == NONE else state.bodies[soft.leader].awake
        soft.path, soft.last_path, particles = 0.0, soft.path, particles_of(state, soft)
        for i in range(0 if soft.awake else len(particles)):
            particles[i].velocity = ZERO
