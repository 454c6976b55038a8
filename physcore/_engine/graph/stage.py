"""The constraint graph's part of a step."""

from __future__ import annotations

from ..driving import ask, reserve_events, run
from ..runtime.decorators import callback, inline
from ..runtime.tables import Tables
from ..state import State, capacity
from .compaction import compact_manifolds, is_worth_compacting
from .contacts import link_contacts
from .events import report_compound_contacts, report_contacts
from .impacts import find_stiff_impacts
from .islands import find_islands, list_touches
from .joints import list_joints, wake_joined
from .systems import plan_systems


@inline
def add_contacts(state: State) -> None:
    """Color the manifolds that are new, and wake what they touch."""
    reserve_events(state)
    if state.change_count.value:
        link_contacts(state)


@inline
def wake_through_joints(state: State, begin: int) -> None:
    if state.joint_count and (state.any_kinematic_joint or state.touches_stale):
        wake_joined(state, begin)


@callback
def _sort_awake(tables: Tables) -> None:
    tables["awake"][: tables.head["awake_count"]].sort(kind="stable")


@inline
def _is_awake_sorted(state: State) -> bool:
    descents = 0
    for i in range(1, state.awake_count):
        descents += state.awake[i] < state.awake[i - 1]
    return descents == 0


@inline
def build_islands(state: State) -> None:
    """They are found again only in a step where something began or ended touching."""
    list_touches(state)
    if is_worth_compacting(state):
        ask(state, compact_manifolds)
    if state.touches_stale:
        if not _is_awake_sorted(state):
            ask(state, _sort_awake)
        if state.joint_count:
            list_joints(state)
        find_islands(state)


@inline
def find_systems(state: State) -> None:
    if find_stiff_impacts(state) or state.awake_joint_count:
        lacks_bodies = len(state.system_plans) < state.body_count or len(state.systems) < state.awake_count
        if lacks_bodies or len(state.system_links) < state.awake_joint_count + len(state.manifolds):
            ask(state, capacity.for_systems)
        plan_systems(state)
        if len(state.system_rows) < state.system_row_count:
            ask(state, capacity.for_system_rows)


@inline
def report_contact_events(state: State) -> None:
    run(state, report_contacts, 0, state.touch_count, 256)
    if state.compound_count:
        report_compound_contacts(state)
