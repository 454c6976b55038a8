"""Waking soft bodies, and putting them to sleep with their islands."""

from __future__ import annotations

from ..bodies.sleep import MAX_SLOWING_RATIO, ROUNDING_MOVEMENT, is_still, still_distance
from ..broadphase.search import share_layers
from ..bvh.tree import next_overlap, start_traversal
from ..geometry.scratch import scratch_of
from ..runtime.decorators import inline, kernel
from ..runtime.maths import length
from ..runtime.vectors import ZERO
from ..state import NONE, PLACED, Collider, Soft, State
from ..substeps.levels import level_for, max_error_ratio, max_level
from .collision.pairs import aabb_of, faces_near, resting_distance, wake_soft_body
from .islands import material_substeps
from .rows import body_pins_of, particles_of
from .self_collision.groups import group_of

SLEEP_SIZE = 0.25  # of its size: what stands for a rigid body's size in the test for sleep
MAX_TREMBLING = 20.0  # times the movement that counts as still
CALMING_LEVELS = 2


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
                    wake_soft_body(soft)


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
def wake_disturbed(state: State) -> None:
    """Wake the sleepers that a rigid body disturbs."""
    for index in range(state.soft.body_count if state.awake_count else 0):
        soft = state.soft.bodies[index]
        if soft.enabled and not soft.awake and _is_disturbed(state, soft):
            wake_soft_body(soft)


@inline
def _still_distance(state: State, soft: Soft) -> float:
    return still_distance(state, SLEEP_SIZE * soft.size, length(state.gravity * soft.gravity_scale))


@kernel
def pass_motion_to_leaders(state: State) -> None:
    """Before the rigid bodies are tested for sleep, so that a moving soft body keeps its group and its island awake."""
    for place in range(state.soft.awake_count):
        soft = state.soft.bodies[state.soft.awake[place]]
        group = group_of(state, soft)
        if soft.group == state.soft.awake[place]:
            group.motion = group.last_motion = 0.0
        distance = _still_distance(state, soft)
        group.motion, group.last_motion = (
            max(group.motion, soft.path / distance),
            max(group.last_motion, soft.last_path / distance),
        )
        if group.leader != NONE:
            body = state.bodies[group.leader]
            distance = still_distance(state, body.size, length(body.acceleration))
            body.path, body.last_path = (
                max(body.path, group.motion * distance),
                max(body.last_path, group.last_motion * distance),
            )


@inline
def _is_trembling(state: State, soft: Soft) -> bool:
    """Whether it moves a little, and no less than before. The give of its contacts can keep a swing going."""
    distance = _still_distance(state, soft)
    return (
        MAX_SLOWING_RATIO * soft.last_path < soft.path < MAX_TREMBLING * distance
        and soft.path > ROUNDING_MOVEMENT * distance
    )


@inline
def _calmer_ratio(state: State, soft: Soft) -> float:
    """The error ratio of one more level, up to a few more than its material needs."""
    own = (material_substeps(state, soft) / state.tuning.substeps) ** 2
    return max_error_ratio(min(soft.substep_level + 1, level_for(state, own) + CALMING_LEVELS, max_level(state)))


@kernel
def sleep_soft_bodies(state: State) -> None:
    """After the rigid bodies' test. A group sleeps with its island, or by its own motion if it has none."""
    for place in range(state.soft.awake_count):
        soft = state.soft.bodies[state.soft.awake[place]]
        group = group_of(state, soft)
        soft.awake = (
            not is_still(group.motion, group.last_motion) if group.leader == NONE else state.bodies[group.leader].awake
        )
        if soft.awake and group.leader == NONE and _is_trembling(state, soft):
            soft.held_error_ratio = max(soft.held_error_ratio, _calmer_ratio(state, soft))
        soft.path, soft.last_path, particles = 0.0, soft.path, particles_of(state, soft)
        for i in range(0 if soft.awake else len(particles)):
            particles[i].velocity = ZERO
