"""The order of a step's stages. Each folder's `stage.py` has its part, and `step.py` calls the drivers here."""

from __future__ import annotations

from .bodies.edits import apply_edits
from .bodies.following import aim_followers, let_go_when_hit
from .bodies.muscles import aim_muscles
from .bodies.resizing import fit_sizes, resize_bodies
from .bodies.sleep import fall_asleep, retire_idle
from .bodies.stage import advance_clock
from .broadphase.stage import find_pairs
from .ccd.defer import defer_later_hits
from .ccd.stage import resolve_impacts
from .driving import (
    BROAD_PHASE,
    EDITS,
    EVENTS,
    FORCES,
    GLUE,
    IMPACTS,
    ISLANDS,
    NARROW_PHASE,
    PASSES,
    SLEEP,
    SOFT,
    SOLVER,
    ask,
    lap,
    reserve_events,
    run,
)
from .forces.stage import apply_forces, prepare_fields, report_areas
from .glue import stage as glue
from .glue.motion import prepare_chunks, realign_pieces
from .glue.split import break_rammed_bonds, spare_rejected_chunks
from .gpu import stage as gpu
from .graph import stage as graph
from .graph.joints import apply_joint_edits, break_joints
from .narrowphase.compounds import reduce_compound_contacts
from .narrowphase.landings import merge_landings, share_landings
from .narrowphase.stage import correct_manifolds, update_manifolds
from .passes.control import end_pass
from .passes.parking import begin_next_pass, regroup
from .passes.stage import controls_error, reject_deep_overlaps, restore_graph
from .passes.trial import begin_trial
from .runtime.decorators import driver, inline, routine
from .runtime.intrinsics import clock
from .soft import stage as soft
from .soft.collision.ccd import note_starts, stop_passing_bodies
from .soft.islands import begin_soft_pass, link_islands, list_solved_bodies
from .soft.sleep import pass_motion_to_leaders, sleep_soft_bodies, wake_near_edits
from .solver import stage as solver
from .state import State
from .substeps.stage import choose_levels


@routine
def _apply_edits(state: State) -> None:
    if state.edited_joint_count:
        apply_joint_edits(state)
    if state.edited_count:
        reserve_events(state)
        if state.soft.body_count:
            wake_near_edits(state)
        if state.bond_count:
            glue.notice_edits(state)
        apply_edits(state)
        state.any_stray_pair = True
    lap(state, EDITS)


@driver
def begin_step(state: State, timestep: float, aims: int) -> int:
    """Returns the work ahead: about how many bodies and pairs are awake. Only if it `aims` are tracks followed."""
    for stage in range(len(state.stage_seconds)):
        state.stage_seconds[stage] = 0.0
    state.last_lap = clock()
    state.timestep = state.whole_step = timestep
    state.step_began, state.step, state.pass_number = state.time, state.step + 1, state.pass_number + 1
    state.examined_count.value = state.event_count.value = 0
    reserve_events(state)
    _apply_edits(state)
    if state.bond_count:
        glue.begin_step(state)
        lap(state, GLUE)
        _apply_edits(state)
    if state.resizing_count:
        ask(state, fit_sizes)
        lap(state, EDITS)
    if state.any_stale_field:
        ask(state, prepare_fields)
        lap(state, FORCES)
    if aims and len(state.followers):
        aim_followers(state)
        lap(state, FORCES)
        _apply_edits(state)
    if aims and state.has_limbs:
        aim_muscles(state)
        lap(state, FORCES)
        _apply_edits(state)
    if state.soft.body_count:
        note_starts(state)
    return state.awake_count + state.active_count + soft.work(state)


@routine
def _find_contacts(state: State, seen: int) -> int:
    """For the awake bodies from `seen` on, and again for whatever that wakes. Returns how many there then are."""
    while seen < state.awake_count:
        awake = state.awake_count
        if state.resizing_count:
            resize_bodies(state, True)
            lap(state, EDITS)
        apply_forces(state, seen, awake)
        lap(state, FORCES)
        find_pairs(state, seen, awake)
        lap(state, BROAD_PHASE)
        if state.is_split:
            seen, awake = 0, regroup(state, False)
            lap(state, PASSES)
            if awake < state.awake_count:  # parked bodies have joined in
                seen = awake
                continue
        update_manifolds(state)
        lap(state, NARROW_PHASE)
        graph.add_contacts(state)
        if state.bond_count:
            break_rammed_bonds(state)
        graph.wake_through_joints(state, seen)
        lap(state, ISLANDS)
        seen = 0 if state.edited_count else awake  # a waiting body that was hit takes a new role
        _apply_edits(state)
    return seen


@inline
def _find_all_contacts(state: State) -> None:
    seen = _find_contacts(state, 0)
    while state.soft.body_count:  # they may wake rigid bodies, and those other soft ones
        reserve_events(state)
        if state.pass_level:
            begin_soft_pass(state)
        else:
            ask(state, soft.find_pairs)
        lap(state, SOFT)
        if state.is_split:
            count = state.awake_count
            if regroup(state, True) != seen or state.awake_count != count:
                seen = 0
            lap(state, PASSES)
        if seen == state.awake_count:
            break
        seen = _find_contacts(state, seen)
    if state.soft.body_count and state.is_split and not state.pass_level:
        begin_soft_pass(state)


@inline
def _build_islands(state: State, retries: int) -> None:
    if state.bond_count or controls_error(state):
        run(state, begin_trial, 0, state.awake_count, 256)
    graph.build_islands(state)
    if state.bond_count:
        prepare_chunks(state, retries)
    correct_manifolds(state)
    if state.any_fast:
        defer_later_hits(state)
    merge_landings(state)
    if state.compound_count:
        ask(state, reduce_compound_contacts)
    graph.find_systems(state)
    choose_levels(state)
    gpu.choose_islands(state)
    solver.pack_blocks(state)
    lap(state, ISLANDS)


@inline
def _solve(state: State) -> None:
    """From the contacts on: once, unless a glued chunk splits."""
    for retries in range(glue.MAX_RETRIES + 1):
        _find_all_contacts(state)
        _build_islands(state, retries)
        if state.soft.awake_count:
            while ask(state, soft.solve):
                solver.pack_blocks(state)
        else:
            solver.solve_islands(state)
        gpu.solve(state)
        lap(state, SOLVER)
        if not state.bond_count:
            return
        has_split = glue.split_overloaded(state, retries)
        lap(state, GLUE)
        if not has_split:
            return
        _apply_edits(state)


@inline
def _store(state: State) -> None:
    if state.soft.body_count and (state.soft.awake_count or not state.pass_level):
        ask(state, soft.store)
    gpu.store(state)
    solver.store(state)
    share_landings(state)
    if state.bond_count:
        glue.store(state)
    lap(state, SOLVER)


@driver
def take_pass(state: State) -> int:
    """Advance the clusters that are due by `State.timestep`. Returns 0 if that was all of the step for them all."""
    _solve(state)
    if controls_error(state) and reject_deep_overlaps(state) and state.bond_count:
        spare_rejected_chunks(state)
    lap(state, PASSES)
    _store(state)
    graph.report_contact_events(state)
    if state.any_joint_broke:
        break_joints(state)
    lap(state, EVENTS)
    if state.ccd_count.value:
        resolve_impacts(state)
        if state.bond_count:
            realign_pieces(state)
        state.ccd_count.value = 0
    lap(state, IMPACTS)
    return state.is_split


@driver
def choose_next_pass(state: State) -> int:
    """Returns 0 if every cluster has reached the end of the step."""
    solved, state.last_lap = state.awake_count, clock()
    if state.edited_count:
        _apply_edits(state)
    end_pass(state, solved)
    is_due = begin_next_pass(state)
    lap(state, PASSES)
    return is_due


@driver
def rejoin(state: State) -> None:
    """After the last pass of a split step."""
    if state.soft.body_count:
        list_solved_bodies(state, False)
        link_islands(state)
    restore_graph(state)
    lap(state, PASSES)


@driver
def end_step(state: State, sleeping: int) -> None:
    if state.soft.body_count:
        stop_passing_bodies(state)
        lap(state, SOFT)
    if state.area_count and state.awake_count:
        ask(state, report_areas)
        reserve_events(state)
    if len(state.followers):
        let_go_when_hit(state)
    lap(state, EVENTS)
    if advance_clock(state) and sleeping:
        if state.soft.body_count:
            pass_motion_to_leaders(state)
        fall_asleep(state)
        if state.soft.body_count:
            sleep_soft_bodies(state)
    if state.any_idle:
        retire_idle(state)
    lap(state, SLEEP)
    if state.resizing_count:
        ask(state, fit_sizes)
        lap(state, EDITS)


@driver
def find_contacts(state: State) -> None:
    """And no more of the step."""
    _find_contacts(state, 0)
