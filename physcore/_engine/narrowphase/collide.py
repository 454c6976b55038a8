"""The narrow phase for every active pair of convex shapes, and the steps that mesh pairs share."""

from __future__ import annotations

from ..broadphase.tree import overlap
from ..runtime.access import part, prefetch
from ..runtime.atomics import fetch_add
from ..runtime.jit import inline, kernel
from ..runtime.maths import length
from ..runtime.vectors import ZERO
from ..state import NONE, PARTED, RESHAPED, SPHERE, UNCHANGED, ActivePair, Pair, State
from ..tolerances import contact_margin
from .convex import hull_of
from .hulls import collide_hulls
from .manifolds import recycle, store_patches
from .scratch import Scratch, scratch_of
from .spheres import collide_hull_and_sphere, collide_spheres
from .sweep import Meeting, Sweep, gap_at_start, sweep_at

LOOKAHEAD = 6  # pairs; they lie scattered in their pool


@inline
def meeting_of(state: State, pair: Pair) -> Meeting:
    a, b = state.colliders[pair.colliders[0]], state.colliders[pair.colliders[1]]
    size = min(a.size, b.size)
    side = ZERO if pair.manifold == NONE else state.manifolds[pair.manifold].normal
    return Meeting(a, b, state.tuning.slop * size, contact_margin(state, size), side)


@inline
def is_settled(entry: ActivePair, pair: Pair, meeting: Meeting) -> bool:
    """Whether bounds alone decide the pair."""
    a, b = meeting.a, meeting.b
    if not overlap(a.low, a.high, b.low, b.high):
        entry.change = PARTED
        return True
    gap = length(b.position - a.position) - a.radius - b.radius
    return pair.manifold == NONE and gap > meeting.margin + length(b.travel - a.travel)


@inline
def remember(state: State, pair: Pair, meeting: Meeting, start: Sweep, may_recycle: bool, clearance: float) -> None:
    pair.origin, pair.turn = start.pose.origin, start.turn
    distance = state.tuning.recycle_distance * min(meeting.a.size, meeting.b.size)
    pair.leeway = max(distance, clearance - meeting.margin) if may_recycle and distance > 0.0 else 0.0


@inline
def finish(state: State, entry: ActivePair, pair: Pair) -> bool:
    """Returns whether `link_contacts` has anything to do here."""
    pair.stamp = state.step
    wakes = pair.manifold != NONE and (state.members[entry.body_a].asleep or state.members[entry.body_b].asleep)
    if wakes and entry.change == UNCHANGED:
        entry.change = RESHAPED
    return entry.change != UNCHANGED


@inline
def _examine(state: State, entry: ActivePair, meeting: Meeting, start: Sweep, scratch: Scratch) -> bool:
    pair, patch, a, b = state.pairs[entry.pair], scratch.patches[0], meeting.a, meeting.b
    patch.count = 0
    if a.shape_kind == SPHERE:
        sweep, gap = collide_spheres(state.shapes[a.shape].radius, state.shapes[b.shape].radius, meeting, start, patch)
    elif b.shape_kind == SPHERE:
        sweep, gap = collide_hull_and_sphere(
            hull_of(state, a.shape), state.shapes[b.shape].radius, meeting, start, patch
        )
    else:
        sweep, gap = collide_hulls(hull_of(state, a.shape), hull_of(state, b.shape), pair, meeting, start, scratch)
    for i in range(patch.count):
        point = patch.points[i]
        point.arm = point.position - sweep.pose.origin
        point.position -= patch.normal * point.separation
        point.separation = gap_at_start(sweep, point.separation, patch.normal, point.arm)
    patches = part(scratch.patches, 0, min(patch.count, 1))
    if (patch.count or pair.manifold != NONE) and not store_patches(state, entry, meeting, sweep.frame, patches):
        return False
    may_recycle = sweep.time == 0.0 and (b.shape_kind != SPHERE if patch.count else gap > meeting.margin)
    remember(state, pair, meeting, start, may_recycle, 0.0 if patch.count else gap)
    return True


@kernel
def collide_convex(state: State, begin: int, end: int, worker: int) -> None:
    scratch, examined, changes = scratch_of(state, worker), 0, 0
    for i in range(begin, end):
        coming = state.active[min(i + LOOKAHEAD, end - 1)]
        prefetch(state.pairs, coming.pair)
        prefetch(state.manifolds, coming.manifold)
        entry = state.active[i]
        pair = state.pairs[entry.pair]
        if entry.has_mesh or pair.stamp == state.step:
            continue
        meeting = meeting_of(state, pair)
        if not is_settled(entry, pair, meeting):
            start = sweep_at(meeting, 0.0)
            if not (pair.leeway > 0.0 and recycle(state, pair, meeting, start)):
                if not _examine(state, entry, meeting, start, scratch):
                    continue  # until the pool has grown
                examined += 1
        changes += finish(state, entry, pair)
    fetch_add(state.examined_count, examined)
    fetch_add(state.change_count, changes)
