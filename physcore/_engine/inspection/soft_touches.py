"""What each soft body touched in the last step, and how fast the two met."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.maths import cross, dot
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO, Vec
from ..state import DYNAMIC, KINEMATIC, SelfContact, SoftContact, SoftPair, State
from ..state.soft_events import PAIR, SoftTouch, SoftTouchSheet

NEAR = 2.0  # times the distance at which two soft bodies rest: where their contact ends


@inline
def _note_body(state: State, sheet: SoftTouchSheet, index: int) -> None:
    body, start = state.bodies[index], sheet.body_velocities[index]
    start.step, start.linear, start.angular = state.step + 1, body.linear_velocity, body.angular_velocity


@kernel
def note_start_velocities(state: State, sheet: SoftTouchSheet) -> None:
    """Before a step, of all that may be moving."""
    for i in range(state.awake_count):
        _note_body(state, sheet, state.awake[i])
    for i in range(state.edited_count):
        _note_body(state, sheet, state.edited[i])
    for index in range(state.soft.body_count):
        soft = state.soft.bodies[index]
        if soft.enabled and soft.awake:
            sheet.soft_steps[index] = state.step + 1
            for i in range(WIDTH * soft.blocks.first, WIDTH * (soft.blocks.first + soft.blocks.count)):
                sheet.particle_velocities[i] = state.soft.particles[i].velocity


@inline
def _particle_velocity(state: State, sheet: SoftTouchSheet, index: int) -> Vec:
    is_noted = sheet.soft_steps[state.soft.particles[index].soft] == state.step
    return sheet.particle_velocities[index] * (1.0 if is_noted else 0.0)


@inline
def _body_velocity(state: State, sheet: SoftTouchSheet, index: int, arm: Vec) -> Vec:
    """A kinematic body gets its velocity from its track within the step."""
    body, start = state.bodies[index], sheet.body_velocities[index]
    if body.role == KINEMATIC:
        return body.linear_velocity + cross(body.angular_velocity, arm)
    return start.linear + cross(start.angular, arm) if body.role == DYNAMIC and start.step == state.step else ZERO


@inline
def _approach(state: State, sheet: SoftTouchSheet, body: int, contact: SoftContact) -> float:
    relative = _body_velocity(state, sheet, body, contact.arm)
    for i in range(contact.count):
        relative -= _particle_velocity(state, sheet, contact.particles[i]) * contact.weights[i]
    return dot(contact.normal, relative) + contact.deform_speed


@inline
def _locate(state: State, contact: SoftContact, radius: float, touch: SoftTouch) -> None:
    point, heaviest = contact.normal * -radius, 0
    for i in range(contact.count):
        point += state.soft.particles[contact.particles[i]].position * contact.weights[i]
        heaviest = i if contact.weights[i] > contact.weights[heaviest] else heaviest
    touch.point, touch.normal, touch.particle = point, -contact.normal, contact.particles[heaviest]
    touch.other_particle = touch.particle


@inline
def _measure_pair(state: State, sheet: SoftTouchSheet, pair: SoftPair, touch: SoftTouch) -> bool:
    """Whether they pushed in the step, or have no gap wider than the slop."""
    soft, collider, contacts = state.soft.bodies[pair.soft], state.colliders[pair.collider], state.soft.contacts
    best, speed = pair.contacts.first, 0.0
    for i in range(pair.contacts.first, pair.contacts.first + pair.contacts.count):
        if contacts[i].impulse > 0.0:
            speed = max(speed, _approach(state, sheet, collider.body, contacts[i]))
        if (contacts[i].impulse, -contacts[i].separation) > (contacts[best].impulse, -contacts[best].separation):
            best = i
    touch.key, touch.impulse = pair.soft << 32 | state.serials[collider.body], pair.step_impulse
    touch.speed = max(speed, _approach(state, sheet, collider.body, contacts[best]))
    _locate(state, contacts[best], soft.radius, touch)
    slop = max(state.tuning.slop * min(soft.size, collider.size), soft.radius)
    return pair.step_impulse > 0.0 or contacts[best].separation <= slop


@inline
def _locate_between(state: State, contact: SelfContact, is_first: bool, touch: SoftTouch) -> None:
    """`is_first` if the touch's soft body is the one with the positive weights, which the normal points at."""
    point, most, least = ZERO, 0, 0
    for i in range(4):
        point += state.soft.particles[contact.particles[i]].position * (0.5 * abs(contact.weights[i]))
        most = i if contact.weights[i] > contact.weights[most] else most
        least = i if contact.weights[i] < contact.weights[least] else least
    touch.point, touch.normal = point, contact.normal * (-1.0 if is_first else 1.0)
    touch.particle = contact.particles[most if is_first else least]
    touch.other_particle = contact.particles[least if is_first else most]


@inline
def _add_between(state: State, sheet: SoftTouchSheet, contact: SelfContact, first: int, count: int) -> int:
    """To the row of its two soft bodies, which is a new one unless it is from `first` on. Returns the new count."""
    one, other = state.soft.particles[contact.particles[0]].soft, state.soft.particles[contact.particles[3]].soft
    if one == other or not (contact.impulse > 0.0 or contact.distance <= NEAR * contact.thickness):
        return count
    key, row = min(one, other) << 32 | PAIR | max(one, other), count - 1
    while row >= first and sheet.touches[row].key != key:
        row -= 1
    touch = sheet.touches[count if row < first else row]
    if row < first:
        touch.key, touch.impulse, touch.speed = key, -1.0, 0.0
    if contact.impulse > touch.impulse:
        touch.impulse = contact.impulse
        _locate_between(state, contact, one < other, touch)
    parting = ZERO
    for i in range(4 if contact.impulse > 0.0 else 0):
        parting += _particle_velocity(state, sheet, contact.particles[i]) * contact.weights[i]
    touch.speed = max(touch.speed, -dot(contact.normal, parting))
    return count + (row < first)


@kernel
def list_soft_touches(state: State, sheet: SoftTouchSheet) -> int:
    """After a step, a row for each collider or soft body that a soft body touches. Returns their number."""
    count = 0
    for index in range(state.soft.pair_count):
        pair = state.soft.pairs[index]
        if pair.contacts.count and _measure_pair(state, sheet, pair, sheet.touches[count]):
            count += 1
    for place in range(state.soft.awake_count):
        index, first = state.soft.awake[place], count
        group = state.soft.groups[index]
        if state.soft.bodies[index].group == index and group.last != index:
            for i in range(group.first, group.first + group.count):
                count = _add_between(state, sheet, state.soft.self_contacts[i], first, count)
    return count
