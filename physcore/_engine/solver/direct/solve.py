"""The jobs over systems. Each follows a sweep, and takes its impulses as a warm start."""

from __future__ import annotations

from ...graph.impacts import CHAIN_LEVEL
from ...runtime.decorators import inline, kernel, routine
from ...state import CONTACTS, JOINTS, NONE, State, System
from ..synchronize import take_back_half_kick
from .active_set import clear_changes, guess_bounds, revise_bounds, take_step
from .contacts import (
    add_contact,
    bound_friction,
    clamp_contact,
    contact_of,
    fix_contact,
    grip,
    is_unresolved,
    pushing_and_excess,
    report_impact,
    stiffen_contact,
    store_contact,
)
from .joints import add_joint, misfit_of, store_joint
from .rows import finish_rows, is_kept, load_node, store_impact, store_node
from .transmissions import add_transmission, store_transmission

ASSEMBLY_STEPS, IMPACT_STEPS = 32, 16  # in which groups may come to be held on their bounds
RETRY_STEPS = 6  # the same, for an assembly's joints once its contacts are fixed
CLOSING_STEPS = 6  # after those, in which they are only freed: in an assembly, or an impact that passes fail to stop
MAX_EXCESS = 0.15  # of such an impact's normal impulses, by which it may then pull and grip
NORMAL_STEPS = 4  # of an impact, before friction has its turn whether or not the normals have settled


@inline
def _next_contact(state: State, index: int) -> int:
    """The first link from that one on that is a manifold."""
    while index != NONE and state.system_links[index].family != CONTACTS:
        index = state.system_links[index].next
    return index


@kernel
def prepare_systems(state: State, begin: int, end: int, worker: int) -> None:
    """After its bodies, contacts and joints."""
    for i in range(begin, end):
        system = state.systems[state.due_systems[i]]
        if system.has_joints:
            take_back_half_kick(state, system)
        index = _next_contact(state, system.first_link if system.has_joints else NONE)
        while index != NONE:
            stiffen_contact(state, system, state.system_links[index])
            index = _next_contact(state, state.system_links[index].next)


@routine
def _load(state: State, system: System, fixes_contacts: bool) -> None:
    for i in range(system.first_node, system.first_node + system.node_count):
        load_node(state, system, state.system_nodes[i])
    system.row_count, system.is_factored, index = 0, system.is_factored and is_kept(state, system), system.first_link
    while index != NONE:
        link = state.system_links[index]
        link.first_row, index = system.first_row + system.row_count, link.next
        if link.family == CONTACTS:
            add_contact(state, system, link)
            if not system.has_joints:
                bound_friction(state, link)
        elif link.family == JOINTS:
            add_joint(state, system, link)
        else:
            add_transmission(state, system, link)
    finish_rows(state, system)
    index = _next_contact(state, system.first_link if fixes_contacts else NONE)
    while index != NONE:
        clamp_contact(state, state.system_links[index])
        fix_contact(state, state.system_links[index])
        index = _next_contact(state, state.system_links[index].next)


@inline
def _is_nearly_within_bounds(state: State, system: System) -> bool:
    """Groups that were freed regardless might stop a body that should slide past."""
    index, pushing, excess = system.first_link, 0.0, 0.0
    while index != NONE:
        own_pushing, own_excess = pushing_and_excess(state, state.system_links[index])
        pushing, excess, index = pushing + own_pushing, excess + own_excess, state.system_links[index].next
    return excess <= MAX_EXCESS * pushing


@routine
def _solve(state: State, system: System, fixes_contacts: bool) -> bool:
    """Returns whether the bounds settled. Where bodies may be pinched, the normals settle before friction."""
    guess_bounds(state, system)
    run, open_steps = 0, RETRY_STEPS if fixes_contacts else ASSEMBLY_STEPS if system.has_joints else IMPACT_STEPS
    contacts = _next_contact(state, NONE if system.has_joints else system.first_link)
    is_last_resort = not system.has_joints and state.pass_level >= CHAIN_LEVEL
    for step in range(open_steps + CLOSING_STEPS * (system.has_joints or is_last_resort)):
        take_step(state, system)
        clear_changes(state, system)
        may_hold = step < open_steps
        is_needed = revise_bounds(state, system, False, may_hold)
        run = (run + 1) % NORMAL_STEPS if is_needed and not system.has_joints else 0
        index = contacts if run == 0 and may_hold else NONE
        while index != NONE:
            bound_friction(state, state.system_links[index])
            index = _next_contact(state, state.system_links[index].next)
        if run == 0 and not (revise_bounds(state, system, True, may_hold) or is_needed):
            return may_hold or (is_last_resort and _is_nearly_within_bounds(state, system))
        index = contacts if is_needed else NONE
        while index != NONE:
            grip(state, system, state.system_links[index])
            index = _next_contact(state, state.system_links[index].next)
    return False


@routine
def _store(state: State, system: System) -> None:
    for i in range(system.first_node, system.first_node + system.node_count):
        store_node(state, state.system_nodes[i])
    index = system.first_link
    while index != NONE:
        link = state.system_links[index]
        if link.family == CONTACTS:
            store_contact(state, link)
        elif link.family == JOINTS:
            store_joint(state, link)
        else:
            store_transmission(state, link)
        index = link.next


@inline
def _measure_misfit(state: State, system: System) -> None:
    system.misfit, index = 0.0, system.first_link if system.is_redundant and state.any_breakable else NONE
    while index != NONE:
        link = state.system_links[index]
        if link.family == JOINTS:
            system.misfit = max(system.misfit, misfit_of(state, link))
        index = link.next


@inline
def _solve_assembly(state: State, system: System) -> None:
    """If its bounds do not settle, its contacts are clamped, and the joints are solved again."""
    if not state.is_relaxing:
        _measure_misfit(state, system)
    _load(state, system, False)
    if not _solve(state, system, False):
        _store(state, system)
        _load(state, system, True)
        _solve(state, system, True)
    _store(state, system)


@inline
def _fastest_approach(state: State, system: System) -> float:
    index, speed = system.first_link, 0.0
    while index != NONE:
        speed, index = max(speed, contact_of(state, state.system_links[index])[0].speed), state.system_links[index].next
    return speed


@inline
def _stop_impact(state: State, system: System) -> None:
    """If the sweep has not. Should that not settle, it is left to the sweeps after all."""
    index = system.first_link
    while index != NONE and not is_unresolved(state, state.system_links[index]):
        index = state.system_links[index].next
    if index == NONE:
        return
    _load(state, system, False)
    if _solve(state, system, False):
        for i in range(system.first_node, system.first_node + system.node_count):
            store_impact(state, state.system_nodes[i])
        index, speed = system.first_link, _fastest_approach(state, system)
        while index != NONE:
            report_impact(state, state.system_links[index], speed)
            index = state.system_links[index].next


@kernel
def solve_systems(state: State, begin: int, end: int, worker: int) -> None:
    """With bias before positions move, or without if `is_relaxing`."""
    for i in range(begin, end):
        system = state.systems[state.due_systems[i]]
        if system.has_joints:
            _solve_assembly(state, system)
        else:
            _stop_impact(state, system)
