"""Easing apart two bodies that are tangled: one is concave, and they go through each other's walls.

Their contacts then point every way, and hold them together. If the overlap stops shrinking, all give way to one,
between the centres of mass, along the shortest translation that frees the bodies. It is start overlap, and so adds no
speed.
"""

from __future__ import annotations

from math import inf, pi

from ..geometry.scratch import scratch_of
from ..graph.adjacency import first_manifold, next_manifold
from ..runtime.decorators import inline, kernel, routine
from ..runtime.elementary import cos, sin
from ..runtime.maths import Pose, conjugate, dot, length, matrix, rotate, sqrt, unrotate
from ..runtime.vectors import IDENTITY, ZERO, Vec
from ..state import CROSSING_FEATURE, ESCAPE_FEATURE, MAX_POINTS, NONE, PLANE, Body, Pair, State
from .intersection import colliders_intersect
from .manifolds import clear_force, disable_manifold, was_just_placed

DIRECTIONS = 64  # that are tried, on a Fibonacci sphere
GOLDEN_ANGLE = pi * (3.0 - float(sqrt(5.0)))
GROWTH = 1.3  # from one distance that is tried to the next
BISECTIONS = 5
FREED = 2.0  # slops of overlap, which the ordinary contacts can take over
PATIENCE = 0.3  # s that the ordinary contacts have to shrink an overlap
PROGRESS = 0.9  # to this share of it
MAX_DETOUR = 5.0  # overlaps; a longer way out would undo a tight fit, not a tangle
MAX_TIGHT_FIT = 0.07  # overlap, in radii of the smaller body
OPPOSED_COSINE = -0.2


@routine
def _is_clear(state: State, a: Body, b: Body, shift: Vec) -> bool:
    """Whether B would be clear of A if it moved."""
    for i in range(a.first_collider, a.first_collider + a.collider_count):
        for j in range(b.first_collider, b.first_collider + b.collider_count):
            one, other = state.colliders[i], state.colliders[j]
            offset = other.position + shift - one.position
            if length(offset) < one.radius + other.radius and PLANE not in (one.shape_kind, other.shape_kind):
                pose = Pose(matrix(conjugate(one.rotation) * other.rotation), unrotate(one.rotation, offset))
                if colliders_intersect(state, one, other, pose, scratch_of(state, 0)):
                    return False
    return True


@inline
def _direction(i: int) -> Vec:
    z = 1.0 - (2 * i + 1) / DIRECTIONS
    across = sqrt(1.0 - z * z)
    return Vec(across * cos(GOLDEN_ANGLE * i), across * sin(GOLDEN_ANGLE * i), z)


@inline
def _way_out(
    state: State, a: Body, b: Body, guess: Vec, directions: int, least: float, most: float
) -> tuple[Vec, float]:
    """B's shortest clear translation in a range, along the guess or so many other directions. `least` if none."""
    blocked, clear = least, least
    while clear < GROWTH * min(most, a.radius + b.radius + length(b.center - a.center)):
        for i in range(-1, directions):
            direction = guess if i < 0 else _direction(i)
            if _is_clear(state, a, b, direction * clear):
                for _ in range(BISECTIONS if clear > least else 0):
                    middle = 0.5 * (blocked + clear)
                    blocked, clear = (
                        (blocked, middle) if _is_clear(state, a, b, direction * middle) else (middle, clear)
                    )
                return direction, clear
        blocked, clear = clear, GROWTH * clear
    return guess, least


@inline
def _normal(state: State, edge: int, index: int) -> Vec:
    """Away from the body whose edge it is."""
    return rotate(state.manifolds[index].frame, state.manifolds[index].normal) * (-1.0 if edge & 1 else 1.0)


@inline
def _survey(state: State, pair: Pair, slop: float) -> tuple[bool, bool, float]:
    """Whether a pair's two bodies are on their way out, whether their contacts are missing or at odds, and how deep.

    The depth is 0 if contacts are missing, since it is then unknown.
    """
    normal, is_escaping, is_stuck, is_crossed, depth = _normal(state, 0, pair.manifold), False, False, False, 0.0
    edge, index = first_manifold(state, state.bodies[pair.bodies[0]].first_edge)
    while index != NONE:
        if state.pairs[edge >> 1].bodies[1 - (edge & 1)] == pair.bodies[1]:
            point = state.points[MAX_POINTS * index]
            is_opposed = point.separation < slop and dot(normal, _normal(state, edge, index)) < OPPOSED_COSINE
            depth = max(depth, -point.separation)
            is_escaping |= point.feature == ESCAPE_FEATURE
            is_stuck, is_crossed = is_stuck or is_opposed, is_crossed or point.feature == CROSSING_FEATURE
        edge, index = next_manifold(state, edge, index)
    return is_escaping, is_stuck or is_crossed, 0.0 if is_crossed and not was_just_placed(state, pair) else depth


@inline
def _replace_contacts(state: State, pair: Pair, normal: Vec, depth: float, size: float, goes_on: bool) -> None:
    """Every manifold between the two bodies takes the normal and is disabled, but for one point of this pair's."""
    edge, index = first_manifold(state, state.bodies[pair.bodies[0]].first_edge)
    while index != NONE:
        sibling = state.pairs[edge >> 1]
        if sibling.bodies[1 - (edge & 1)] == pair.bodies[1]:
            sibling.recycle_limit = min(sibling.recycle_limit, 0.0)
            manifold, load = state.manifolds[index], state.contact_loads[index]
            manifold.frame = state.colliders[sibling.colliders[0]].rotation
            manifold.normal = unrotate(manifold.frame, -normal if edge & 1 else normal)
            manifold.turn, manifold.drift, manifold.size, load.hit_time, load.breadth = IDENTITY, ZERO, size, inf, 0.0
            state.points[MAX_POINTS * index].feature = ESCAPE_FEATURE if goes_on else 0
            load.untangled_at = state.pass_number
            disable_manifold(state, index)
            clear_force(state.forces[index])
        edge, index = next_manifold(state, edge, index)
    point = state.points[MAX_POINTS * pair.manifold]
    point.anchor_a, point.anchor_b, point.separation = ZERO, ZERO, -depth
    state.forces[pair.manifold].start_overlap = depth


@inline
def _has_lost_patience(state: State, pair: Pair, depth: float) -> bool:
    """Count the time since the overlap last shrank. The pair is looked at in every step meanwhile."""
    load, pair.recycle_limit = state.contact_loads[pair.manifold], min(pair.recycle_limit, 0.0)
    if load.stuck_time == 0.0 or depth < PROGRESS * load.stuck_depth:
        load.stuck_time, load.stuck_depth = 0.0, depth
    load.stuck_time += state.timestep
    if load.stuck_time < PATIENCE:
        return False
    load.stuck_time = 0.0
    return True


@inline
def _untangle(state: State, pair: Pair) -> None:
    a, b = state.bodies[pair.bodies[0]], state.bodies[pair.bodies[1]]
    size = min(a.size, b.size)
    slop = state.tuning.slop * size
    is_escaping, is_stuck, overlap = _survey(state, pair, slop)
    if is_escaping or (is_stuck and _has_lost_patience(state, pair, overlap)):
        least = FREED * slop if is_escaping else state.tuning.margin * size
        may_fit = slop <= overlap < MAX_TIGHT_FIT * min(a.radius, b.radius) and not is_escaping
        most = MAX_DETOUR * overlap if may_fit else inf
        normal, depth = _way_out(
            state, a, b, _normal(state, 0, pair.manifold), 0 if is_escaping else DIRECTIONS, least, most
        )
        if is_escaping or depth > least:
            _replace_contacts(state, pair, normal, depth, min(a.radius, b.radius), depth > least)


@kernel
def untangle(state: State) -> None:
    """For the pairs that `may_be_tangled`: first those on their way out, whose normal is the way to go on."""
    for is_new in range(2):
        for i in range(state.touch_count):
            entry = state.active[state.touches[i]]
            pair = state.pairs[entry.pair]
            if entry.may_be_tangled and (is_new or state.points[MAX_POINTS * entry.manifold].feature == ESCAPE_FEATURE):
                entry.may_be_tangled = False
                if state.contact_loads[entry.manifold].untangled_at != state.pass_number:
                    _untangle(state, pair)
    state.any_tangled = False
