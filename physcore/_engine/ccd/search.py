"""Finding each CCD body's earliest time of impact."""

from __future__ import annotations

from math import inf

from ..bodies.motion import surface_spin
from ..bodies.paths import deflection_time, is_ccd_body, is_checked, sweep_interval, swept_aabb
from ..broadphase.search import share_layers
from ..bvh.tree import next_overlap, start_traversal
from ..graph.chunks import last_crack
from ..graph.joints import is_collision_disabled
from ..graph.pairs import goes_first
from ..narrowphase.dispatch import closing, find_without_pair
from ..narrowphase.ghosts import is_ghost_hit
from ..narrowphase.ground import Plane, goes_through
from ..narrowphase.reduction import set_single_point
from ..narrowphase.thin_surfaces import first_crossing, is_from_far_side, is_thin_surface, without_far_side
from ..runtime.decorators import inline, kernel, routine
from ..runtime.intrinsics import part
from ..runtime.maths import TINY, clamp, cross, dot, length, length_squared, rotate, turned, unrotate
from ..runtime.vectors import ZERO, Vec
from ..state import (
    DYNAMIC,
    MAX_CANDIDATES,
    MESH,
    NONE,
    STACKS,
    STATIC,
    TREE_STACK,
    CcdSweep,
    Collider,
    ManifoldCandidate,
    State,
)

MAX_DYNAMIC_IMPACTS = 32  # on one body in a step; then it stops at the next body, and is swept only against walls
MAX_IMPACTS = 256  # and after these, against nothing
MAX_INTERVAL_ANGLE, MAX_INTERVALS = 0.4, 128  # rad, and intervals in a step
MIN_HIT_DEPTH = 0.1  # sizes; a shallower hit is left to the next step's contacts
CENTER_FEATURE = -1
MIN_HIT_APPROACH = 0.1  # of that: a slower approach is no hit, however deep they already are


@inline
def swept_copies(
    state: State, one: int, other: int, begin: float, end: float, worker: int
) -> tuple[Collider, Collider]:
    """Copies of two colliders that sweep that interval, as A and B, in the worker's scratch space."""
    spares = state.collide_results[worker].spare_colliders
    in_order = goes_first(state.colliders[one], state.colliders[other])
    for side in range(2):
        spares[side] = state.colliders[one if in_order == (side == 0) else other]
        sweep_interval(state, spares[side], begin, end)
    return spares[0], spares[1]


@inline
def _center_hit(state: State, a: Collider, b: Collider, found: ManifoldCandidate, worker: int) -> float:
    """When B's centre comes within a slop of crossing a thin wall, or infinity. Fills a candidate with a point there.

    A needle can whirl through a wall between the hits on its ends, but its centre's path is straight.
    """
    start, slop = unrotate(a.rotation, b.position - a.position), state.tuning.slop * min(a.size, b.size)
    path = unrotate(turned(a.rotation, a.spin), b.position + b.travel - a.position - a.travel) - start
    fraction, normal, deformation = first_crossing(state, a, start, start + path, 1.0, worker)
    closes = dot(normal, deformation - path)
    if fraction == inf or closes < slop:
        return inf
    if b.shape_kind == MESH:
        center = a.position + rotate(a.rotation, start + path * fraction)
        if not goes_through(state, b, center, Plane(center, rotate(a.rotation, normal)), worker):
            return inf
    set_single_point(found, normal, start + path * fraction, fraction * closes, CENTER_FEATURE)
    found.points[0].arm, found.deformation = ZERO, deformation
    return max(fraction - slop / closes, 0.0)


@inline
def _bend(spin: Vec, arm: Vec) -> float:
    """How far a turning point leaves its tangent: ½ |θ| |θ × r|. A stick's spin about its own axis adds little."""
    return 0.5 * length(spin) * length(cross(spin, arm))


@inline
def _was_hit(state: State, index: int) -> bool:
    return is_ccd_body(state, index) and state.ccd_sweeps[index].impacts > 0


@routine
def time_of_impact(state: State, own: int, other: int, a: Collider, b: Collider, worker: int) -> tuple[float, int]:
    """For A and B, which are copies of two colliders: the fraction of their sweeps, or infinity, and the candidate.

    After a test of bounding spheres, it is the least gap / closing distance of any point that would end up deep.
    """
    is_unchecked = _was_hit(state, a.body) or _was_hit(state, b.body)  # since the pass's overlaps were measured
    depth = min(MIN_HIT_DEPTH, 0.5 * state.tuning.max_overlap if is_unchecked else inf) * min(a.size, b.size)
    offset, travel = b.position - a.position, b.travel - a.travel
    nearest = offset + travel * clamp(-dot(offset, travel) / (length_squared(travel) + TINY), 0.0, 1.0)
    move = length(travel) + length(a.spin) * a.radius + length(b.spin) * b.radius
    if length(nearest) > a.radius + b.radius or (move < MIN_HIT_APPROACH * depth and not state.bodies[a.body].deforms):
        return inf, NONE
    candidates, earliest, which = find_without_pair(state, a, b, worker), inf, NONE
    frame, origin = state.collide_results[worker].frame, unrotate(a.rotation, offset)
    candidates = without_far_side(state, a, b, origin, candidates, worker)
    for i in range(len(candidates)):
        found, time = candidates[i], inf
        for k in range(found.count):
            point = found.points[k]
            gap, closes = max(point.separation, 0.0), closing(a, b, frame, found, point)
            least = depth + _bend(a.spin, rotate(frame, point.position)) + _bend(b.spin, rotate(frame, point.arm))
            if closes - point.separation > least and closes > max(gap, MIN_HIT_APPROACH * least):
                time = min(time, gap / closes)
        is_false = time < earliest and is_from_far_side(state, own, other, found.normal)
        if time < earliest and not (is_false or is_ghost_hit(state, a, b, found, worker)):
            earliest, which = time, i
    if a.role != DYNAMIC and is_thin_surface(state, a, b):
        spare = min(len(candidates), MAX_CANDIDATES - 1)
        found = state.candidates[worker * MAX_CANDIDATES + spare]
        time = _center_hit(state, a, b, found, worker)
        is_real = time <= earliest and time < inf and not is_from_far_side(state, own, other, found.normal)
        if is_real and not is_ghost_hit(state, a, b, found, worker):
            earliest, which = time, spare
    return earliest, which


@inline
def _spin(state: State, index: int) -> float:
    body = state.bodies[state.colliders[index].body]
    return 0.0 if body.role == STATIC else surface_spin(state, body, body.angular_velocity) * state.timestep


@inline
def _was_solved(state: State, own: int, other: int) -> bool:
    """Whether two convex colliders pushed on each other in a pass that was measured, and neither has been hit since.

    A hit between them would only replace that result by a rougher one.
    """
    a, b = state.colliders[own], state.colliders[other]
    if not is_checked(state, a.body) or _was_hit(state, a.body) or _was_hit(state, b.body):
        return False
    edge = NONE if MESH in (a.shape_kind, b.shape_kind) else state.bodies[a.body].first_edge
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        if pair.colliders[edge & 1] == own and pair.colliders[1 - (edge & 1)] == other:
            return pair.manifold != NONE and state.contact_results[pair.manifold].speed > 0.0
        edge = pair.next_edge[edge & 1]
    return False


@inline
def _sweep_pair(state: State, sweep: CcdSweep, own: int, other: int, worker: int) -> None:
    """In intervals over which both paths are straight and neither body rotates far. Keeps the earliest hit."""
    body, begin = state.colliders[other].body, sweep.search_from
    spin = _spin(state, own) + _spin(state, other)
    while begin < 1.0 and begin <= sweep.hit_time:
        end = min(begin + max(MAX_INTERVAL_ANGLE / (spin + TINY), 1.0 / MAX_INTERVALS), 1.0)
        end = min(end, deflection_time(state, body)) if deflection_time(state, body) > begin else end
        a, b = swept_copies(state, own, other, begin, end, worker)
        time = begin + (end - begin) * time_of_impact(state, own, other, a, b, worker)[0]
        if time < inf and _was_solved(state, own, other):
            return
        if time < sweep.hit_time or (time == sweep.hit_time < inf and other < sweep.other):
            sweep.hit_time, sweep.interval_begin, sweep.interval_end = time, begin, end
            sweep.own, sweep.other = own, other
            sweep.other_impacts = state.ccd_sweeps[body].impacts if is_ccd_body(state, body) else 0
        begin = end


@kernel
def find_ccd_hits(state: State, begin: int, end: int, worker: int) -> None:
    """Query both BVHs with each CCD body's swept AABB, and sweep it against what they hold."""
    stack = part(state.stacks, STACKS * worker * TREE_STACK, TREE_STACK)
    for i in range(begin, end):
        index = state.ccd_bodies[i]
        body, sweep = state.bodies[index], state.ccd_sweeps[index]
        sweep.hit_time = inf
        low, high = swept_aabb(state, index)
        for which in range(2):
            tree = state.static_tree if which else state.moving_tree
            other, top = next_overlap(tree.nodes, low, high, stack, start_traversal(stack, tree.node_count))
            while other != NONE:
                found = state.colliders[other]
                for own in range(body.first_collider, body.first_collider + body.collider_count):
                    may_collide = found.body != index and share_layers(state.colliders[own], found)
                    may_collide &= sweep.impacts < MAX_DYNAMIC_IMPACTS or found.role != DYNAMIC
                    may_collide &= last_crack(state, index, found.body) != state.step  # they are crumbling
                    if may_collide and not is_collision_disabled(state, index, found.body):
                        _sweep_pair(state, sweep, own, other, worker)
                other, top = next_overlap(tree.nodes, low, high, stack, top)
