"""Contact events. Threads append in any order, and readers sort."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import fetch_add, prefetch
from ..runtime.maths import cross, dot, rotate
from ..runtime.vectors import ZERO, Vec
from ..state import (
    CONTACT_BEGIN,
    CONTACT_END,
    DYNAMIC,
    MAX_POINTS,
    NONE,
    SPARE_MANIFOLD,
    ActivePair,
    ContactResult,
    Event,
    Pair,
    State,
)
from .islands import manifold_ahead


@inline
def report(state: State, kind: int, a: int, b: int) -> Event:
    """Append an event, with its other fields zero. `reserve_events` has reserved the row."""
    event = state.events[fetch_add(state.event_count, 1)]
    event.kind, event.a, event.b = kind, a, b
    event.point, event.normal, event.impulse, event.speed = ZERO, ZERO, 0.0, 0.0
    return event


@inline
def _report_contact(state: State, kind: int, a: int, b: int, point: Vec, normal: Vec) -> Event:
    """The lower body comes first, and the normal points away from it."""
    event = report(state, kind, min(a, b), max(a, b))
    event.point, event.normal = point, normal if a < b else -normal
    return event


@inline
def has_siblings(state: State, a: int, b: int) -> bool:
    return state.bodies[a].collider_count + state.bodies[b].collider_count > 2


@inline
def _sum_pairs(state: State, a: int, b: int) -> tuple[bool, float]:
    """Whether any pair between two bodies is reported as touching, and the impulse of them all."""
    body, other = (b, a) if state.bodies[b].role == DYNAMIC else (a, b)
    edge, is_touching, impulse = state.bodies[body].first_edge, False, 0.0
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        index = pair.manifold if pair.bodies[1 - (edge & 1)] == other else NONE
        is_touching |= index != NONE and pair.touching
        while index != NONE:
            impulse, index = impulse + state.contact_results[index].impulse, state.manifold_nodes[index].next
        edge = pair.next_edge[edge & 1]
    return is_touching, impulse


@inline
def end_contact(state: State, pair: Pair) -> None:
    """End a pair's contact, with an event unless other parts of the two bodies still touch."""
    pair.touching, body_a, body_b = False, pair.bodies[0], pair.bodies[1]
    if has_siblings(state, body_a, body_b) and _sum_pairs(state, body_a, body_b)[0]:
        return
    manifold, on_a = state.manifolds[pair.manifold], state.colliders[pair.colliders[0]]
    a, b = state.bodies[body_a], state.bodies[body_b]
    anchors, normal = state.points[MAX_POINTS * pair.manifold], rotate(manifold.frame, manifold.normal)
    arm_a, arm_b = rotate(manifold.frame, anchors.anchor_a), rotate(manifold.frame, anchors.anchor_b)
    parting = b.linear_velocity + cross(b.angular_velocity, arm_b)
    parting -= a.linear_velocity + cross(a.angular_velocity, arm_a)
    event = _report_contact(state, CONTACT_END, body_a, body_b, on_a.position - on_a.arm + arm_a, normal)
    event.speed = dot(parting, normal) if dot(parting, normal) > 0.0 else 0.0  # a removed body's is NaN


@inline
def _update_touching(state: State, entry: ActivePair) -> None:
    """A contact begins with its first impulse, and ends when it has none and a gap wider than the slop."""
    index = hardest = entry.manifold
    impulse, speed, gap = 0.0, 0.0, state.contact_results[index].gap
    while index != NONE:
        result = state.contact_results[index]
        if result.impulse > state.contact_results[hardest].impulse:
            hardest = index
        impulse, speed, gap = impulse + result.impulse, max(speed, result.speed), min(gap, result.gap)
        index = state.manifold_nodes[index].next
    pair, manifold = state.pairs[entry.pair], state.manifolds[hardest]
    if impulse > 0.0 and not entry.touching:
        is_known, impulse = _sum_pairs(state, entry.body_a, entry.body_b) if entry.has_siblings else (False, impulse)
        entry.touching = pair.touching = True
        if not is_known:
            point = state.bodies[entry.body_a].center + state.contact_results[hardest].anchor_a
            normal = rotate(manifold.frame, manifold.normal)
            event = _report_contact(state, CONTACT_BEGIN, entry.body_a, entry.body_b, point, normal)
            event.impulse, event.speed = impulse, speed
    elif impulse == 0.0 and entry.touching and gap > state.tuning.slop * manifold.size:
        end_contact(state, pair)
        entry.touching = False


@kernel
def report_contacts(state: State, begin: int, end: int, worker: int) -> None:
    """Begin and end events for bodies of one collider each, whose pairs are independent."""
    for i in range(begin, end):
        prefetch(state.contact_results, manifold_ahead(state, i, end))
        if not state.active[state.touches[i]].has_siblings:
            _update_touching(state, state.active[state.touches[i]])


@kernel
def report_compound_contacts(state: State) -> None:
    """Two bodies touch while any of their parts do. Serial, and beginnings first, so that rolling on is no event."""
    for was_touching in range(2):
        for i in range(state.touch_count):
            entry = state.active[state.touches[i]]
            if entry.has_siblings and entry.touching == was_touching:
                _update_touching(state, entry)


@inline
def report_ccd_impact(state: State, a: int, b: int, point: Vec, normal: Vec, result: ContactResult) -> None:
    """A CCD impact begins and ends within the step, unless the two are touching anyway."""
    if result.impulse > 0.0 and not _sum_pairs(state, a, b)[0]:
        begin = _report_contact(state, CONTACT_BEGIN, a, b, point, normal)
        begin.impulse, begin.speed = result.impulse, result.speed
        end = _report_contact(state, CONTACT_END, a, b, point, normal)
        end.speed = result.speed * state.manifolds[SPARE_MANIFOLD].restitution
