"""The order of the solver's jobs. It calls them by address, so each is compiled alone, and a GPU can take them."""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import call, lowest_bit
from ..runtime.jobs import ALONE, Board, share
from ..runtime.records import WIDTH
from ..state import COLORS, CONTACTS, JOINTS, OVERFLOW, SUBSTEP_LEVELS, WARM_START_PERIOD, Batches, State, SubstepGroup
from .groups import group_count

BLOCK_GRAIN = 8  # fewer blocks are not worth handing to another thread
SYSTEM_GRAIN = 2
MIN_DEPENETRATION_SWEEPS = 12  # or as many as the substeps take: a tall stack needs more of both
CLOSING_SWEEPS = 32  # of joints alone, after those: overlap that is left does no harm, but an open joint snaps shut
MAX_RESTITUTION_SWEEPS = 64  # in a substep; what still approaches after that is stopped like any contact


@inline
def _each_block(board: Board, job: int, address: int, batches: Batches) -> None:
    share(board, job, address, batches.starts[0], batches.starts[COLORS], BLOCK_GRAIN)


@inline
def _sweep(board: Board, job: int, address: int, batches: Batches) -> None:
    """One Gauss-Seidel sweep: the overflow on one thread, then each color in parallel."""
    starts = batches.starts
    if starts[COLORS] == starts[0]:
        return
    share(board, job, address, starts[OVERFLOW], starts[OVERFLOW + 1], ALONE)
    colors = batches.colors
    while colors:
        color = lowest_bit(colors)
        share(board, job, address, starts[color], starts[color + 1], BLOCK_GRAIN)
        colors &= colors - 1


@inline
def _each_transmission(state: State, board: Board, job: int, address: int) -> None:
    if state.awake_transmission_count and state.substep_group < SUBSTEP_LEVELS:
        share(board, job, address, 0, state.awake_transmission_count, ALONE)


@inline
def _solve_systems(state: State, board: Board, address: int, begin: int, end: int) -> None:
    if end > begin:
        share(board, state.stages.solve_systems, address, begin, end, SYSTEM_GRAIN)


@inline
def _list_systems(state: State, count: int, is_early: bool) -> int:
    """Add the group's to `due_systems`. An assembly with contacts outside its system is solved early, before those."""
    for i in range(state.system_count):
        system = state.systems[i]
        node = state.body_nodes[state.system_nodes[system.first_node].body]
        if node.substep_level == state.substep_group and is_early == (system.has_joints and not system.is_whole):
            state.due_systems[count] = i
            count += 1
    return count


@inline
def _substep(state: State, board: Board, address: int, group: SubstepGroup, early: int, systems: int) -> None:
    """Catto's soft step: integrate velocities, warm start, solve with bias, integrate positions, relax.

    Joints come before contacts, so that it is the joint that gives when the two disagree. The other way round, loads on
    a light seesaw would shake ever harder.
    """
    stages, contacts, joints = state.stages, group.batches[CONTACTS], group.batches[JOINTS]
    kinematic, first, end = state.first_dynamic_slot // WIDTH, group.first_slot // WIDTH, group.end_slot // WIDTH
    if state.any_precessing:
        _sweep(board, stages.roll_rims, address, contacts)
    share(board, stages.integrate_velocities, address, first, end, 2 * BLOCK_GRAIN)
    if state.is_full_warm_start:
        _sweep(board, stages.warm_start, address, contacts)
    _sweep(board, stages.linearize_joints, address, joints)
    _each_transmission(state, board, stages.linearize_transmissions, address)
    if group.softs:
        call(stages.begin_soft_substep, address)
    for sweep in range(MAX_RESTITUTION_SWEEPS if state.any_restitution else state.any_landing):
        state.restitution_sweep, state.bounce_count.value = sweep, 0
        _sweep(board, stages.apply_restitution, address, contacts)
        if state.bounce_count.value == 0:
            break
    state.is_relaxing = False
    _sweep(board, stages.solve_joints_biased, address, joints)
    _each_transmission(state, board, stages.solve_transmissions, address)
    _solve_systems(state, board, address, 0, early)
    _sweep(board, stages.solve_biased, address, contacts)
    _solve_systems(state, board, address, early, systems)
    if group.softs:
        call(stages.end_soft_substep, address)
    share(board, stages.integrate_positions, address, 0, kinematic, 4 * BLOCK_GRAIN)
    share(board, stages.integrate_positions, address, first, end, 4 * BLOCK_GRAIN)
    if state.any_slender:
        _sweep(board, stages.turn_slender, address, contacts)
    state.is_relaxing = True
    _sweep(board, stages.relax_joints, address, joints)
    _each_transmission(state, board, stages.solve_transmissions, address)
    _solve_systems(state, board, address, 0, early)
    _sweep(board, stages.relax, address, contacts)
    _solve_systems(state, board, address, early, systems)
    if state.any_breakable:
        _sweep(board, stages.break_overloaded, address, joints)


@inline
def _depenetrate_group(state: State, board: Board, address: int, group: SubstepGroup, substeps: int) -> None:
    stages, contacts, joints = state.stages, group.batches[CONTACTS], group.batches[JOINTS]
    kinematic, first, end = state.first_dynamic_slot // WIDTH, group.first_slot // WIDTH, group.end_slot // WIDTH
    state.is_depenetrating = True
    share(board, stages.begin_depenetration, address, 0, kinematic, 4 * BLOCK_GRAIN)
    share(board, stages.begin_depenetration, address, first, end, 4 * BLOCK_GRAIN)
    _each_block(board, stages.prepare_joints, address, joints)
    _sweep(board, stages.linearize_joints, address, joints)
    for _ in range(max(MIN_DEPENETRATION_SWEEPS, 2 * substeps)):
        _sweep(board, stages.depenetrate, address, contacts)
        _sweep(board, stages.relax_joints, address, joints)
    for _ in range(CLOSING_SWEEPS):
        _sweep(board, stages.relax_joints, address, joints)
    share(board, stages.end_depenetration, address, 0, kinematic, 4 * BLOCK_GRAIN)
    share(board, stages.end_depenetration, address, first, end, 4 * BLOCK_GRAIN)
    _each_block(board, stages.allow_start_overlap, address, contacts)
    state.is_depenetrating = False


@inline
def _solve_group(state: State, board: Board, address: int, group: SubstepGroup) -> None:
    substeps = state.tuning.substeps << state.substep_group % SUBSTEP_LEVELS - state.pass_level
    stages, first, end = state.stages, group.first_slot // WIDTH, group.end_slot // WIDTH
    state.substep = state.timestep / substeps
    state.any_restitution = state.any_landing = state.any_overlapped = False
    state.any_concave = state.any_slender = state.any_precessing = state.any_breakable = False
    share(board, stages.load_bodies, address, 0, state.first_dynamic_slot // WIDTH, BLOCK_GRAIN)
    share(board, stages.load_bodies, address, first, end, BLOCK_GRAIN)
    _each_block(board, stages.prepare_contacts, address, group.batches[CONTACTS])
    if state.any_overlapped:
        _depenetrate_group(state, board, address, group, substeps)
    _each_block(board, stages.prepare_joints, address, group.batches[JOINTS])
    early = _list_systems(state, 0, True)
    systems = _list_systems(state, early, False)
    share(board, stages.prepare_systems, address, 0, systems, BLOCK_GRAIN)
    if group.softs:
        call(stages.load_soft, address)
    for substep in range(substeps):
        state.is_first_substep, state.is_full_warm_start = substep == 0, substep % WARM_START_PERIOD == 0
        state.since_middle = (substep + 0.5 * (1 - substeps)) * state.substep
        if state.is_full_warm_start and state.any_concave and substeps > WARM_START_PERIOD:
            _each_block(board, stages.rotate_anchors, address, group.batches[CONTACTS])
        _substep(state, board, address, group, early, systems)


@kernel
def solve(state: State, board: Board, address: int, first_group: int) -> None:
    """The whole pass, for each of one device's groups in turn: they share no dynamic body. `address` is the state's."""
    for index in range(first_group, first_group + SUBSTEP_LEVELS):
        group = state.substep_groups[index]
        if group.bodies or group.softs:
            state.substep_group = index
            _solve_group(state, board, address, group)
            if state.any_overlapped and index < SUBSTEP_LEVELS:  # a GPU's bodies have yet to move
                call(state.stages.note_depenetration, address, group.first_slot // WIDTH, group.end_slot // WIDTH, 0)


@kernel
def store_results(state: State, board: Board, address: int) -> None:
    """Write forces and poses back. Until now they are only in the solver's tables, so a step can be solved again."""
    stages = state.stages
    if state.awake_joint_count:
        share(board, stages.synchronize_systems, address, 0, state.system_count, BLOCK_GRAIN)
    for index in range(group_count(state)):
        group = state.substep_groups[index]
        if group.bodies:
            state.substep = state.whole_step / (state.tuning.substeps << index % SUBSTEP_LEVELS)
            if index < SUBSTEP_LEVELS or not state.gpu.min_island:  # a GPU has done this for its own
                _each_block(board, stages.store_contacts, address, group.batches[CONTACTS])
            _each_block(board, stages.store_joints, address, group.batches[JOINTS])
            share(board, stages.store_bodies, address, group.first_slot // WIDTH, group.end_slot // WIDTH, BLOCK_GRAIN)
    share(board, stages.store_bodies, address, 0, state.first_dynamic_slot // WIDTH, BLOCK_GRAIN)
