"""Deciding in each substep whose contacts must be found again, and the order in which to solve them.

As in a Verlet list, contacts are found within a margin, and last until the pair may have closed by that much.
"""

from __future__ import annotations

from math import inf

from ...bodies.motion import visible_spin
from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import call, part
from ...runtime.maths import clamp, cross, length, rotate, sqrt
from ...state import MESH, Soft, SoftPair, State
from ..contacts import motion_since, separation_of
from ..regions import NOWHERE, WHOLE, common_region, starts_of
from ..rows import contacts_in, end_of
from .candidates import center_of

TRAVEL_ALLOWANCE = 2.0  # the margin is this times the travel in the rest of the step, within its limits
MAX_TURNING_ERROR = 0.4  # of half the thickness
MIN_MARGIN = 0.1  # of the pair's `max_margin`


@inline
def _closing_speed(state: State, soft: Soft, pair: SoftPair, fastest: float) -> float:
    """A bound on the speed of any particle against the collider's surface, in m/s."""
    collider, velocity = state.colliders[pair.collider], state.velocities[pair.slot]
    if not pair.slot:
        return fastest + length(soft.linear_velocity)
    body, turn = state.bodies[collider.body], state.delta_poses[pair.slot].turn
    arm = rotate(turn, collider.position - center_of(state, pair.slot, collider.body))
    rim_speed = length(visible_spin(collider, turn * body.rotation, velocity.angular)) * collider.radius
    relative = velocity.linear + cross(velocity.angular, arm) - soft.linear_velocity
    return fastest + length(relative) + rim_speed + pair.deform_speed


@inline
def _straight_travel(state: State, soft: Soft, pair: SoftPair) -> float:
    """How far a pair may close while fixed planes stand for a collider that turns. They err by angle × travel."""
    spin = length(state.velocities[pair.slot].angular) * pair.spin_moves_surface
    return sqrt(MAX_TURNING_ERROR * soft.radius * pair.closing_speed / spin) if spin > 0.0 else inf


@inline
def list_stale_pairs(state: State, soft: Soft) -> int:
    """List the pairs that may have used up their margins, and return how many."""
    world, fastest, count = state.soft, 0.0, 0
    for block in range(soft.blocks.first, end_of(soft.blocks) if soft.pairs.count else 0):
        fastest = max(fastest, world.squared_speeds[block])
    soft.max_closing_speed = 0.0
    for index in range(soft.pairs.first, end_of(soft.pairs)):
        pair = world.pairs[index]
        pair.closing_speed = _closing_speed(state, soft, pair, sqrt(fastest))
        soft.max_closing_speed = max(soft.max_closing_speed, pair.closing_speed)
        pair.travel += pair.closing_speed * state.substep
        pair.is_new = not pair.is_full and (world.substep == 0 or pair.travel > pair.margin)
        if pair.is_new:
            foreseen = TRAVEL_ALLOWANCE * pair.closing_speed * (state.timestep - world.substep * state.substep)
            pair.margin = clamp(
                min(foreseen, _straight_travel(state, soft, pair)), MIN_MARGIN * pair.max_margin, pair.max_margin
            )
            world.stale_pairs[count], pair.travel = index, pair.closing_speed * state.substep
            count += 1
    return count


@inline
def update_separations(state: State, pair: SoftPair, time: float) -> None:
    """Before a pair's contacts are retired, for those that may matter to the next."""
    contacts, motion = contacts_in(state, pair.contacts), motion_since(state, pair, time)
    for i in range(len(contacts)):
        if contacts[i].impulse > 0.0 or contacts[i].separation < pair.travel:
            contacts[i].separation = separation_of(state, contacts[i], motion)


@inline
def _own_region(state: State, pair: SoftPair) -> int:
    contacts, particles = contacts_in(state, pair.contacts), state.soft.particles
    if not len(contacts):
        return NOWHERE
    low = high = contacts[0].particles[0]
    for i in range(len(contacts)):
        for k in range(contacts[i].count):
            low, high = min(low, contacts[i].particles[k]), max(high, contacts[i].particles[k])
    first_patch = 1 << state.soft.bodies[pair.soft].depth
    return common_region(first_patch + particles[low].patch, first_patch + particles[high].patch)


@kernel
def find_soft_contacts(state: State, begin: int, end: int, worker: int) -> None:
    """The narrow phase for a range of stale pairs. Each swaps its two buffers, so the old contacts can be matched."""
    for i in range(begin, end):
        pair, time = state.soft.pairs[state.soft.stale_pairs[i]], state.soft.substep * state.substep
        contacts, delta = pair.contacts, state.delta_poses[pair.slot]
        if state.soft.substep:
            update_separations(state, pair, time)
            pair.old = contacts
        contacts.first, contacts.count = pair.first + pair.capacity * (contacts.first == pair.first), 0
        pair.found_at, pair.offset, pair.turn = time, delta.offset, delta.turn
        is_mesh = state.colliders[pair.collider].shape_kind == MESH
        call(state.stages.collide_soft_mesh if is_mesh else state.stages.collide_soft_convex, state, pair, worker)
        region = _own_region(state, pair)
        pair.own_region, pair.region = region, common_region(region, pair.own_region if state.soft.substep else NOWHERE)


@inline
def _region_of(state: State, pair: SoftPair) -> int:
    """A collider that is not dynamic comes last, so that nothing is pushed through it."""
    return state.soft.slot_regions[pair.slot] if pair.is_dynamic else WHOLE


@inline
def order_pairs(state: State, soft: Soft) -> None:
    """Counting sort of the pairs that have contacts, by region. Those of one rigid body share a region."""
    world, starts = state.soft, starts_of(state, soft, soft.pair_regions)
    pairs = part(world.pairs, soft.pairs.first, soft.pairs.count)
    for region in range(len(starts)):
        starts[region] = 0
    for i in range(len(pairs)):
        world.slot_regions[pairs[i].slot] = NOWHERE
    for i in range(len(pairs)):
        world.slot_regions[pairs[i].slot] = common_region(world.slot_regions[pairs[i].slot], pairs[i].region)
    for i in range(len(pairs)):
        starts[_region_of(state, pairs[i])] += pairs[i].region != NOWHERE
    starts[0] = soft.pairs.first
    for region in range(1, len(starts)):
        starts[region] += starts[region - 1]
    for is_dynamic in (False, True):
        for i in range(len(pairs) - 1, -1, -1):
            if pairs[i].region != NOWHERE and pairs[i].is_dynamic == is_dynamic:
                region = _region_of(state, pairs[i])
                starts[region] -= 1
                world.pair_order[starts[region]] = soft.pairs.first + i
