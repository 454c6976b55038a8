"""Going through the faces near a collider, and passing forces on from the contacts that they had before.

Faces always come in falling order, so the old contacts are read once, alongside.
"""

from __future__ import annotations

from typing import NamedTuple

from ...bvh.tree import next_hit_below, rounded_out, start_search
from ...geometry.scratch import scratch_of
from ...runtime.access import part
from ...runtime.atomics import fetch_add
from ...runtime.jit import inline, routine
from ...runtime.maths import box_reach, dot, highest, lowest, transform
from ...runtime.records import Span
from ...runtime.vectors import ONES, ZERO, Vec
from ...state import MAX_FACE_CONTACTS, NONE, PLANE, BvhNode, SoftContact, SoftPair, State
from ..rows import contacts_in, nodes_of
from .candidates import Face, View, prepare

AGREES = 0.7  # cosine between the normals of a contact and its heir


class Search(NamedTuple):
    """For the faces in a box and below a plane."""

    nodes: Span[BvhNode]
    stack: Span[int]
    low: Vec
    high: Vec
    normal: Vec
    level: float


@inline
def begin_search(state: State, partner: SoftPair, view: View, worker: int) -> tuple[Search, int]:
    soft, shape = state.soft.bodies[partner.soft], state.shapes[state.colliders[partner.collider].shape]
    origin, reach = view.pose.origin - soft.origin, view.reach + view.radius
    middle, half = transform(view.pose, shape.middle) - soft.origin, box_reach(view.pose.axes, shape.half)
    low, high = (
        highest(middle - half, origin - ONES * shape.radius),
        lowest(middle + half, origin + ONES * shape.radius),
    )
    low, high = rounded_out(low - ONES * reach, high + ONES * reach)
    normal, stack = view.pose.axes.z if shape.kind == PLANE else ZERO, scratch_of(state, worker).outer_stack
    return Search(nodes_of(state, soft), stack, low, high, normal, dot(normal, origin) + reach), start_search(stack, 1)


@inline
def next_face(search: Search, top: int) -> tuple[int, int]:
    return next_hit_below(search.nodes, search.low, search.high, search.normal, search.level, search.stack, top)


@inline
def begin_face(state: State, partner: SoftPair, number: int) -> bool:
    """Whether there is a face, and room for it. If there is no room, the step is solved again with more."""
    if number != NONE and partner.contacts.count + MAX_FACE_CONTACTS > partner.room:
        partner.is_full = True
        fetch_add(state.soft.full_count, 1)
    return number != NONE and not partner.is_full


@inline
def _old_contacts(state: State, partner: SoftPair) -> Span[SoftContact]:
    return part(
        state.soft.contacts if state.soft.substep else state.soft.kept_contacts, partner.old.first, partner.old.count
    )


@inline
def _inherit(state: State, radius: float, old: SoftContact, contacts: Span[SoftContact]) -> None:
    """`old.slack` is its gap now. A point that was pushed through a thin wall is still held from its own side."""
    heir, best = NONE, -1.0
    for i in range(len(contacts)):
        contact = contacts[i]
        if contact.feature != old.feature:
            continue
        if old.slack < -radius and dot(contact.normal, old.normal) < -AGREES:
            contact.normal, contact.slack = -contact.normal, old.slack
        likeness = (
            dot(contact.normal, old.normal)
            - abs(contact.weights[0] - old.weights[0])
            - abs(contact.weights[old.count - 1] - old.weights[old.count - 1])
        )
        if dot(contact.normal, old.normal) > AGREES and likeness > best and contact.count == old.count:
            heir, best = i, likeness
    if heir != NONE:
        contact, scale = contacts[heir], 1.0 if state.soft.substep else state.substep
        contact.impulse += old.impulse * scale
        contact.friction += (old.friction - contact.normal * dot(contact.normal, old.friction)) * scale


@routine
def end_face(state: State, partner: SoftPair, face: Face, cursor: int) -> int:
    """Returns how far the old contacts have been read."""
    olds = _old_contacts(state, partner)
    contacts = part(contacts_in(state, partner.contacts), face.first, partner.contacts.count - face.first)
    while cursor < len(olds) and olds[cursor].face >= face.number:
        if olds[cursor].face == face.number and (olds[cursor].impulse > 0.0 or olds[cursor].slack < 0.0):
            _inherit(state, state.soft.bodies[partner.soft].radius, olds[cursor], contacts)
        cursor += 1
    for i in range(len(contacts)):
        prepare(state, partner, contacts[i])
    return cursor
