"""Waking soft bodies, and putting them to sleep with their islands."""

from __future__ import annotations

from math import inf

from ..bodies.sleep import is_still, still_distance
from ..broadphase.search import share_layers
from ..bvh.tree import next_overlap, start_traversal
from ..geometry.scratch import scratch_of
from ..runtime.decorators import inline, kernel
from ..runtime.maths import length
from ..runtime.vectors import ZERO
from ..state import NONE, PLACED, Collider, Soft, State
from .collision.pairs import aabb_of, faces_near, resting_distance
from .rows import body_pins_of, particles_of

SLEEP_SIZE = 0.25  # of its size: what stands for a rigid body's size in the test for sleep


@inline
def _wake(soft: Soft) -> None:
    soft.awake, soft.path, soft.last_path = True, inf, inf


@inline
def _is_near(state: State, soft: Soft, collider: Collider) -> bool:
    return faces_near(state, soft, collider, resting_distance(soft), 1)[0] > 0


@kernel
def wake_near_edits(state: State) -> None:
    """Wake the sleepers near edited bodies, while those bodies' AABBs are still where a sleeper may have rested."""
    for index in range(state.soft.body_count):
        soft = state.soft.bodies[index]
        for i in range(state.edited_count if soft.enabled else 0):
            body = state.bodies[state.edited[i]]
            for found in range(body.first_collider, body.first_collider + body.collider_count):
                collider = state.colliders[found]
                may_touch = share_layers(soft, collider) or body.edits & PLACED != 0  # its layers may be new
                if not soft.awake and collider.leaf != NONE and may_touch and _is_near(state, soft, collider):
                    _wake(soft)


@inline
def _is_moving(state: State, body: int) -> bool:
    return state.bodies[body].awake and state.bodies[body].moving


@inline
def _is_disturbed(state: State, soft: Soft) -> bool:
    """Whether a moving body holds one of its pins or is near its faces."""
    pins = body_pins_of(state, soft)
    for i in range(len(pins)):
        holder = state.soft.particles[pins[i]].holder
        if holder >= 0 and _is_moving(state, holder):
            return True
    (low, high), stack = aabb_of(state, soft, resting_distance(soft)), scratch_of(state, 0).outer_stack
    for tree in (state.static_tree, state.moving_tree):
        top = start_traversal(stack, tree.node_count)
        while top:
            found, top = next_overlap(tree.nodes, low, high, stack, top)
            if found == NONE:
                break
            collider = state.colliders[found]
            if _is_moving(state, collider.body) and share_layers(soft, collider) and _is_near(state, soft, collider):
                return True
    return False


@kernel
def list_awake(state: State) -> None:
    """Wake the soft bodies that are disturbed, and list all that are awake."""
    world = state.soft
    world.awake_count = 0
    for index in range(world.body_count):
        soft = world.bodies[index]
        if soft.enabled and not soft.awake and state.awake_count and _is_disturbed(state, soft):
            _wake(soft)
        if soft.enabled and soft.awake:
            world.awake[world.awake_count] = index
            world.awake_count += 1


@inline
def _sleep_motion(state: State, soft: Soft) -> tuple[float, float]:
    """Its motion in this sleep window and the last, as fractions of what counts as still."""
    distance = still_distance(state, SLEEP_SIZE * soft.size, length(state.gravity * soft.gravity_scale))
    return soft.path / distance, soft.last_path / distance


@kernel
def pass_motion_to_leaders(state: State) -> None:
    """Before the rigid bodies are tested for sleep, so that a moving soft body keeps its island awake."""
    for place in range(state.soft.awake_count):
        soft = state.soft.bodies[state.soft.awake[place]]
        if soft.leader != NONE:
            body, (now, before) = state.bodies[soft.leader], _sleep_motion(state, soft)
            distance = still_distance(state, body.size, length(body.acceleration))
            body.path, body.last_path = max(body.path, now * distance), max(body.last_path, before * distance)


@kernel
def sleep_soft_bodies(state: State) -> None:
    """After the rigid bodies' test. A soft body sleeps with its island, or by its own motion if it is alone."""
    for place in range(state.soft.awake_count):
        soft = state.soft.bodies[state.soft.awake[place]]
        now, before = _sleep_motion(state, soft)
        soft.awake = not is_still(now, before) if soft.leader == NONE else state.bodies[soft.leader].awake
        soft.path, soft.last_path, particles = 0.0, soft.path, particles_of(state, soft)
        for i in range(0 if soft.awake else len(particles)):
            particles[i].velocity = ZERO
