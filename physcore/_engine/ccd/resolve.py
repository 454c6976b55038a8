"""One hit between two bodies. It is solved by the solver's own kernels, in a block with one live lane."""

from __future__ import annotations

from math import inf

from ..bodies.motion import freeze, limit_speed
from ..bodies.paths import enlist, motion_at
from ..graph.chunks import is_glued, load_bonds, prepare_chunk_impact, set_solved_velocity
from ..graph.events import report, report_passing_hit
from ..graph.waking import add_edit
from ..narrowphase.dispatch import closing
from ..narrowphase.manifolds import clear_force, write_manifold
from ..runtime.atomics import call
from ..runtime.jit import inline
from ..runtime.maths import length_squared, rotate, shortened, spun
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO, Vec
from ..state import (
    DYNAMIC,
    KINEMATIC,
    MAX_POINTS,
    NONE,
    PLACED,
    SPARE_MANIFOLD,
    STATIC,
    SUBSTEP_LEVELS,
    WAITING,
    WAKE,
    WOKEN,
    CcdSweep,
    State,
)
from .search import MAX_STRIKES, first_hit, stand_ins

TETHER = 0.25  # sizes that a hit may move a jointed body, whose joints are not solved here
INSTANT = 1e-6  # of the step: the substep in which a hit is solved


@inline
def _pass_to_glue(state: State, index: int, impulse: Vec) -> None:
    if is_glued(state.body_nodes[index]) and length_squared(impulse) > 0.0:
        load_bonds(state, index, impulse)
        add_edit(state, index, WOKEN)


@inline
def _turns_alone(state: State, index: int) -> bool:
    return not (state.body_nodes[index].joint_count or is_glued(state.body_nodes[index]))


@inline
def _solve(state: State, a: int, b: int, points: int) -> int:
    """Returns the slot that holds A's new velocity. B's is the next."""
    slot, block = state.substep_groups[SUBSTEP_LEVELS - 1].end_slot, state.contact_layout.block_count
    seats = state.contact_layout.indices[block]
    for lane in range(WIDTH):
        state.slot_bodies[slot + lane] = NONE
        seats.constraint[lane] = seats.first_row[lane] = seats.a[lane] = seats.b[lane] = 0
    for side in range(2):
        index = b if side else a
        state.slot_bodies[slot + side] = NONE if state.bodies[index].role == STATIC else index
    seats.form, seats.constraint[0], seats.first_row[0] = points, SPARE_MANIFOLD, MAX_POINTS * SPARE_MANIFOLD
    seats.a[0], seats.b[0] = slot, slot + 1
    prepare_chunk_impact(state, a, b)
    state.substep, state.bounce_sweep = INSTANT * state.timestep, NONE
    call(state.stages.load_bodies, state, slot // WIDTH, slot // WIDTH + 1, 0)
    call(state.stages.prepare_contacts, state, block, block + 1, 0)
    call(state.stages.apply_restitution, state, block, block + 1, 0)
    call(state.stages.store_contacts, state, block, block + 1, 0)
    return slot


@inline
def _rouse(state: State, index: int) -> None:
    body = state.bodies[index]
    if body.role == WAITING:
        body.role, body.waits = KINEMATIC if body.is_anchored else DYNAMIC, 0
        add_edit(state, index, PLACED)
        body.is_waiting = False
        report(state, WAKE, index, 0)
    elif state.body_nodes[index].asleep:
        add_edit(state, index, WOKEN)


@inline
def _turn_back(state: State, index: int, time: float) -> None:
    """To its rotation at the hit, about its own spin, which leaves its energy as it is."""
    body = state.bodies[index]
    if body.role == DYNAMIC:
        _, rotation, travel, spin = motion_at(state, index, 0.0)
        enlist(state, index, travel, rotation, spin)
    if body.role == DYNAMIC and _turns_alone(state, index):
        body.rotation = spun(body.rotation, body.angular_velocity * ((time - 1.0) * state.timestep))


@inline
def _go_on(state: State, index: int, slot: int, time: float, center: Vec, other: int) -> None:
    """From its pose at the hit, with its new velocity, for the rest of the step."""
    body = state.bodies[index]
    if body.role != DYNAMIC:
        return
    flight, velocity = state.ccd_sweeps[index], state.velocities[slot]
    flight.impacts, body.path = flight.impacts + 1, inf
    set_solved_velocity(state, index, velocity.linear + ZERO, velocity.angular + ZERO)
    if not length_squared(velocity.linear) + length_squared(velocity.angular) < inf:
        freeze(state, body)
    limit_speed(state, body, 0.0)
    is_jammed = flight.impacts >= MAX_STRIKES and state.bodies[other].role == DYNAMIC
    left = 0.0 if is_jammed else (1.0 - time) * state.timestep
    end = center + body.linear_velocity * left
    if _turns_alone(state, index):
        body.rotation = spun(body.rotation, body.angular_velocity * left)
    elif left > 0.0 and state.body_nodes[index].joint_count:
        end = body.center + shortened(end - body.center, TETHER * body.size)
    body.center, body.position = end, end - rotate(body.rotation, body.local_center)
    flight.kink, flight.since, flight.travel = time, time, (end - center) / (1.0 - time)


@inline
def strike(state: State, flight: CcdSweep) -> None:
    time = flight.hit_time
    a, b = stand_ins(state, flight.own, flight.other, flight.leg_begin, flight.leg_end, 0)
    share, which = first_hit(state, a, b, 0)
    patch, frame = state.candidates[which], state.collide_results[0].frame
    for k in range(patch.count):
        point = patch.points[k]
        point.separation -= share * closing(a, b, frame, patch, point) + state.tuning.slop * min(a.size, b.size)
    write_manifold(state, SPARE_MANIFOLD, a, b, frame, patch)
    clear_force(state.forces[SPARE_MANIFOLD])

    center_a, center_b = motion_at(state, a.body, time)[0], motion_at(state, b.body, time)[0]
    _rouse(state, a.body)
    _rouse(state, b.body)
    _turn_back(state, a.body, time)
    _turn_back(state, b.body, time)
    slot = _solve(state, a.body, b.body, patch.count)
    _go_on(state, a.body, slot, time, center_a, b.body)
    _go_on(state, b.body, slot + 1, time, center_b, a.body)
    outcome, normal = state.contact_results[SPARE_MANIFOLD], rotate(frame, patch.normal)
    _pass_to_glue(state, a.body, normal * -outcome.impulse)
    _pass_to_glue(state, b.body, normal * outcome.impulse)
    report_passing_hit(state, a.body, b.body, center_a + outcome.anchor_a, normal, outcome)
