"""The jobs over systems. Each follows a sweep, and takes its impulses as a warm start."""

from __future__ import annotations

from ...runtime.jit import inline, kernel
from ...state import CONTACTS, NONE, State, System
from .active_set import excess, guess_bounds, revise_bounds, take_step
from .contacts import add_contact, bound_friction, contact_of, fix_contact, is_unresolved, store_contact
from .joints import add_joint, store_joint
from .rows import finish_rows, load_node, store_node

OPEN_STEPS = 10  # in which groups may come to be held, and friction's bounds follow the loads
MAX_STEPS = 24
MAX_EXCESS = 0.1  # of the contacts' impulses, by which a solution that has not settled may pass their bounds


@kernel
def prepare_systems(state: State, begin: int, end: int, worker: int) -> None:
    """A jointed one's contacts are rigid in the sweeps, which then leave its solution as it is."""
    for i in range(begin, end):
        system = state.systems[state.due_systems[i]]
        index = system.first_link
        while index != NONE:
            link = state.system_links[index]
            if link.family == CONTACTS:
                block = contact_of(state, link)[0]
                block.impulse_scale = block.gentle_impulse_scale = 0.0 if system.has_joints else block.impulse_scale
            index = link.next


@inline
def _is_needed(state: State, system: System) -> bool:
    """Without joints, only in the substeps of an impact that the sweeps have not stopped."""
    if state.is_relaxing:
        return system.row_count > 0
    index, system.row_count = system.first_link, 0
    while index != NONE and not (system.has_joints or is_unresolved(state, state.system_links[index])):
        index = state.system_links[index].next
    return index != NONE


@inline
def _load(state: State, system: System) -> None:
    for i in range(system.first_node, system.first_node + system.node_count):
        load_node(state, system, state.system_nodes[i])
    system.row_count, system.is_factored, index = 0, system.is_factored and state.is_relaxing, system.first_link
    while index != NONE:
        link = state.system_links[index]
        link.first_row, index = system.first_row + system.row_count, link.next
        if link.family == CONTACTS:
            add_contact(state, system, link)
        else:
            add_joint(state, system, link)
    finish_rows(state, system)


@inline
def _bound_friction(state: State, system: System) -> None:
    index = system.first_link
    while index != NONE:
        if state.system_links[index].family == CONTACTS:
            bound_friction(state, state.system_links[index])
        index = state.system_links[index].next


@inline
def _store(state: State, system: System) -> None:
    for i in range(system.first_node, system.first_node + system.node_count):
        store_node(state, state.system_nodes[i])
    index = system.first_link
    while index != NONE:
        link = state.system_links[index]
        if link.family == CONTACTS:
            store_contact(state, link)
        else:
            store_joint(state, link)
        index = link.next


@inline
def _fix_contacts(state: State, system: System) -> None:
    index = system.first_link
    while index != NONE:
        if state.system_links[index].family == CONTACTS:
            fix_contact(state, state.system_links[index])
        index = state.system_links[index].next


@inline
def _solve(state: State, system: System, has_contacts: bool) -> bool:
    """Returns whether the result can be used."""
    for step in range(MAX_STEPS):
        if step < OPEN_STEPS and has_contacts:
            _bound_friction(state, system)
        if step == 0:
            guess_bounds(state, system)
        elif not revise_bounds(state, system, step < OPEN_STEPS):
            return step < OPEN_STEPS or excess(state, system) < MAX_EXCESS
        take_step(state, system)
    return False


@kernel
def solve_systems(state: State, begin: int, end: int, worker: int) -> None:
    """With bias before positions move, or without if `is_relaxing`.

    Contacts with friction need not settle. If they do not, they keep the sweep's impulses, and only joints are solved.
    """
    for i in range(begin, end):
        system = state.systems[state.due_systems[i]]
        for attempt in range(_is_needed(state, system) * (1 + system.has_joints)):
            _load(state, system)
            if attempt:
                _fix_contacts(state, system)
            if _solve(state, system, attempt == 0) or attempt:
                _store(state, system)
                break
