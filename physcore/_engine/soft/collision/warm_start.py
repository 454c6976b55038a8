"""Going through the faces near a collider, and warm-starting their contacts from those that they had before.

Faces always come in falling order, so the old contacts are read once, alongside.
"""

from __future__ import annotations

from typing import NamedTuple

from ...bvh.tree import next_overlap_below, rounded_out, start_traversal
from ...geometry.scratch import scratch_of
from ...runtime.decorators import inline, routine
from ...runtime.intrinsics import fetch_add, part
from ...runtime.maths import box_reach, dot, highest, lowest, transform
from ...runtime.records import Span
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import MAX_FACE_CONTACTS, NONE, PLANE, BvhNode, SoftContact, SoftPair, State
from ..rows import contacts_in, nodes_of
from .candidates import ColliderFrame, Face, prepare_contact

MATCH_COSINE = 0.7  # the least between the normals of an old contact and the new one that takes its impulse


class Search(NamedTuple):
    """A BVH query for the faces in an AABB and below a plane."""

    nodes: Span[BvhNode]
    stack: Span[int]
    low: Vec
    high: Vec
    normal: Vec
    level: float


@inline
def begin_search(state: State, pair: SoftPair, frame: ColliderFrame, worker: int) -> tuple[Search, int]:
    soft, shape = state.soft.bodies[pair.soft], state.shapes[state.colliders[pair.collider].shape]
    origin, reach = frame.pose.origin - soft.origin, frame.speculative_distance + frame.radius
    middle, half = transform(frame.pose, shape.middle) - soft.origin, box_reach(frame.pose.axes, shape.half)
    low = highest(middle - half, origin - ONES * shape.radius)
    high = lowest(middle + half, origin + ONES * shape.radius)
    low, high = rounded_out(low - ONES * reach, high + ONES * reach)
    normal, stack = frame.pose.axes.z if shape.kind == PLANE else ZERO, scratch_of(state, worker).outer_stack
    return Search(nodes_of(state, soft), stack, low, high, normal, dot(normal, origin) + reach), start_traversal(
        stack, 1
    )


@inline
def next_face(search: Search, top: int) -> tuple[int, int]:
    return next_overlap_below(search.nodes, search.low, search.high, search.normal, search.level, search.stack, top)


@inline
def begin_face(state: State, pair: SoftPair, number: int) -> bool:
    """Whether there is a face, and capacity for its contacts. Without capacity, the step is solved again with more."""
    if number != NONE and pair.contacts.count + MAX_FACE_CONTACTS > pair.capacity:
        pair.is_full = True
        fetch_add(state.soft.full_count, 1)
    return number != NONE and not pair.is_full


@inline
def _old_contacts(state: State, pair: SoftPair) -> Span[SoftContact]:
    table = state.soft.contacts if state.soft.substep else state.soft.kept_contacts
    return part(table, pair.old.first, pair.old.count)


@inline
def old_contacts_of(state: State, pair: SoftPair, number: int, cursor: int) -> tuple[Span[SoftContact], int]:
    """Those of one face, given how far they have been read, and how far that now is."""
    olds = _old_contacts(state, pair)
    while cursor < len(olds) and olds[cursor].face > number:
        cursor += 1
    end = cursor
    while end < len(olds) and olds[end].face == number:
        end += 1
    return part(olds, cursor, end - cursor), end


@inline
def least_dip(frame: ColliderFrame, olds: Span[SoftContact]) -> float:
    """How much nearer than its corners a face's side or inside must be, to have a contact.

    One that bore a load stays for any dip, or the face would lose it as it was pushed out, and tremble.
    """
    was_pushed = False
    for i in range(len(olds)):
        was_pushed |= olds[i].count > 1 and olds[i].impulse > 0.0
    return 0.0 if was_pushed else frame.slop


@inline
def _pass_impulse(state: State, radius: float, old: SoftContact, contacts: Span[SoftContact]) -> None:
    """Give an old contact's impulse to the most similar new one on the same feature.

    A point that was pushed through a thin wall keeps the old contact's side. `old.separation` must be up to date.
    """
    match, best = NONE, -1.0
    for i in range(len(contacts)):
        contact = contacts[i]
        if contact.feature != old.feature:
            continue
        if old.separation < -radius and dot(contact.normal, old.normal) < -MATCH_COSINE:
            contact.normal, contact.separation = -contact.normal, old.separation
        cosine, last = dot(contact.normal, old.normal), old.count - 1
        likeness = cosine - abs(contact.weights[0] - old.weights[0]) - abs(contact.weights[last] - old.weights[last])
        if cosine > MATCH_COSINE and likeness > best and contact.count == old.count:
            match, best = i, likeness
    if match != NONE:
        contact, scale = contacts[match], 1.0 if state.soft.substep else state.substep
        contact.impulse += old.impulse * scale
        friction = old.friction_impulse
        contact.friction_impulse += (friction - contact.normal * dot(contact.normal, friction)) * scale


@routine
def end_face(state: State, pair: SoftPair, face: Face, olds: Span[SoftContact]) -> None:
    """Warm-start and prepare a face's contacts."""
    contacts = part(contacts_in(state, pair.contacts), face.first, pair.contacts.count - face.first)
    for i in range(len(olds)):
        if olds[i].impulse > 0.0 or olds[i].separation < 0.0:
            _pass_impulse(state, state.soft.bodies[pair.soft].radius, olds[i], contacts)
    for i in range(len(contacts)):
        prepare_contact(state, pair, contacts[i])
