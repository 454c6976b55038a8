"""One impact between two bodies. The solver's own kernels solve it, in a block with one live lane."""

from __future__ import annotations

from math import inf

from ..bodies.motion import freeze, limit_speed
from ..bodies.paths import add_ccd_body, motion_at
from ..bodies.precession import rotate_freely
from ..graph.chunks import is_glued, load_bonds, prepare_chunk_impact, set_solved_velocity
from ..graph.events import report, report_ccd_impact
from ..graph.waking import add_edit
from ..narrowphase.dispatch import closing
from ..narrowphase.manifolds import clear_force, write_manifold
from ..runtime.decorators import inline
from ..runtime.intrinsics import call
from ..runtime.maths import dot, length_squared, rotate, shortened
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO, Vec
from ..solver.groups import slot_count
from ..state import (
    DYNAMIC,
    KINEMATIC,
    MAX_POINTS,
    NONE,
    PLACED,
    SPARE_MANIFOLD,
    STATIC,
    WAITING,
    WAKE,
    WOKEN,
    Body,
    CcdSweep,
    Collider,
    State,
)
from .search import MAX_DYNAMIC_IMPACTS, swept_copies, time_of_impact

MAX_JOINTED_MOVE = 0.25  # sizes that an impact may move a jointed body, whose joints are not solved here
GRAZE_SKIP = 0.1  # of its interval, by which the search moves on from a hit that needed no impulse
IMPACT_SUBSTEP = 1e-6  # of the step: the substep in which an impact is solved


@inline
def _pass_to_glue(state: State, index: int, impulse: Vec) -> None:
    if is_glued(state.body_nodes[index]) and length_squared(impulse) > 0.0:
        load_bonds(state, index, impulse)
        add_edit(state, index, WOKEN)


@inline
def _rotates_freely(state: State, index: int) -> bool:
    return not (state.body_nodes[index].joint_count or is_glued(state.body_nodes[index]))


@inline
def _solve(state: State, a: int, b: int, points: int) -> int:
    """Returns the slot that holds A's new velocity. B's is the next."""
    slot, block = slot_count(state), state.contact_layout.block_count
    indices = state.contact_layout.indices[block]
    for lane in range(WIDTH):
        state.slot_bodies[slot + lane] = NONE
        indices.constraint[lane] = indices.first_row[lane] = indices.a[lane] = indices.b[lane] = 0
    for side in range(2):
        index = b if side else a
        state.body_nodes[index].constraints = 1
        state.slot_bodies[slot + side] = NONE if state.bodies[index].role == STATIC else index
    indices.form, indices.constraint[0], indices.first_row[0] = points, SPARE_MANIFOLD, MAX_POINTS * SPARE_MANIFOLD
    indices.a[0], indices.b[0] = slot, slot + 1
    prepare_chunk_impact(state, a, b)
    state.substep, state.restitution_sweep = IMPACT_SUBSTEP * state.timestep, NONE
    call(state.stages.load_bodies, state, slot // WIDTH, slot // WIDTH + 1, 0)
    call(state.stages.prepare_contacts, state, block, block + 1, 0)
    call(state.stages.apply_restitution, state, block, block + 1, 0)
    call(state.stages.store_contacts, state, block, block + 1, 0)
    return slot


@inline
def _wake_or_release(state: State, index: int) -> None:
    body = state.bodies[index]
    if body.role == WAITING:
        body.role, body.waits = KINEMATIC if body.is_anchored else DYNAMIC, 0
        add_edit(state, index, PLACED)
        body.is_waiting = False
        report(state, WAKE, index, 0)
    elif state.body_nodes[index].asleep:
        add_edit(state, index, WOKEN)


@inline
def _rotate(body: Body, seconds: float) -> None:
    body.rotation, body.angular_velocity = rotate_freely(body, body.rotation, body.angular_velocity, seconds)


@inline
def _rewind_rotation(state: State, index: int, time: float) -> None:
    """Make it a CCD body, and rotate it back to the time of impact."""
    body = state.bodies[index]
    if body.role == DYNAMIC:
        _, rotation, travel, spin = motion_at(state, index, 0.0)
        add_ccd_body(state, index, travel, rotation, spin)
    if body.role == DYNAMIC and _rotates_freely(state, index):
        _rotate(body, (time - 1.0) * state.timestep)


@inline
def _advance(state: State, index: int, slot: int, time: float, center: Vec, other: int) -> None:
    """Move it from its pose at the impact, with its new velocity, for the rest of the step."""
    body = state.bodies[index]
    if body.role != DYNAMIC:
        return
    sweep, velocity = state.ccd_sweeps[index], state.velocities[slot]
    sweep.impacts, sweep.impact_step, body.path = sweep.impacts + 1, state.step, inf
    set_solved_velocity(state, index, velocity.linear + ZERO, velocity.angular + ZERO)
    if not length_squared(velocity.linear) + length_squared(velocity.angular) < inf:
        freeze(state, body)
    limit_speed(state, body, 0.0)
    is_jammed = sweep.impacts >= MAX_DYNAMIC_IMPACTS and state.bodies[other].role == DYNAMIC
    remaining = 0.0 if is_jammed else (1.0 - time) * state.timestep
    end = center + body.linear_velocity * remaining
    if _rotates_freely(state, index):
        _rotate(body, remaining)
    elif state.body_nodes[index].joint_count:
        is_checked = state.tuning.max_overlap < MAX_JOINTED_MOVE and not state.body_nodes[index].is_too_deep
        if is_checked:  # its pass has left it no deeper than that in anything
            allowed = state.tuning.max_overlap * (sweep.impacts == 1)
            end = body.center + shortened(end - body.center, allowed * body.size)
        elif remaining > 0.0:
            end = body.center + shortened(end - body.center, MAX_JOINTED_MOVE * body.size)
    body.center, body.position = end, end - rotate(body.rotation, body.local_center)
    sweep.deflection_time, sweep.search_from, sweep.travel = time, time, (end - center) / (1.0 - time)


@inline
def _allow_for_gravity(state: State, a: Collider, b: Collider, normal: Vec, time: float) -> None:
    """Velocities are those of the step's end. Bouncing what gravity adds after the impact would gain energy."""
    one, other, manifold = state.bodies[a.body], state.bodies[b.body], state.manifolds[SPARE_MANIFOLD]
    pull = one.acceleration * (1.0 * (one.role == DYNAMIC)) - other.acceleration * (1.0 * (other.role == DYNAMIC))
    added = max(dot(pull, normal), 0.0) * (1.0 - time) * state.timestep
    if added > 0.0:
        approach = max(dot(one.linear_velocity - other.linear_velocity, normal), added)
        manifold.restitution = max(manifold.restitution - (1.0 + manifold.restitution) * added / approach, 0.0)


@inline
def resolve_impact(state: State, sweep: CcdSweep) -> None:
    """Make the manifold at the sweep's time of impact, apply restitution and friction, and move both bodies on."""
    time = sweep.hit_time
    a, b = swept_copies(state, sweep.own, sweep.other, sweep.interval_begin, sweep.interval_end, 0)
    fraction, which = time_of_impact(state, sweep.own, sweep.other, a, b, 0)
    candidate, frame = state.candidates[which], state.collide_results[0].frame
    for k in range(candidate.count):
        point = candidate.points[k]
        point.separation -= fraction * closing(a, b, frame, candidate, point) + state.tuning.slop * min(a.size, b.size)
    write_manifold(state, SPARE_MANIFOLD, a, b, frame, candidate)
    normal = rotate(frame, candidate.normal)
    _allow_for_gravity(state, a, b, normal, time)
    clear_force(state.forces[SPARE_MANIFOLD])
    state.contact_results[SPARE_MANIFOLD].impulse = 0.0

    center_a, center_b = motion_at(state, a.body, time)[0], motion_at(state, b.body, time)[0]
    _wake_or_release(state, a.body)
    _wake_or_release(state, b.body)
    _rewind_rotation(state, a.body, time)
    _rewind_rotation(state, b.body, time)
    slot = _solve(state, a.body, b.body, candidate.count)
    _advance(state, a.body, slot, time, center_a, b.body)
    _advance(state, b.body, slot + 1, time, center_b, a.body)
    result = state.contact_results[SPARE_MANIFOLD]
    if result.impulse == 0.0:  # a spinning rim only seemed to close, and would be found again and again
        sweep.search_from += GRAZE_SKIP * (sweep.interval_end - sweep.interval_begin)
    _pass_to_glue(state, a.body, normal * -result.impulse)
    _pass_to_glue(state, b.body, normal * result.impulse)
    report_ccd_impact(state, a.body, b.body, center_a + result.anchor_a, normal, result)
