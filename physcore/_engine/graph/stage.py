"""The constraint graph's part of a step."""

from __future__ import annotations

from ..runtime.pool import Pool
from ..runtime.tables import Tables
from ..state import capacity
from .compaction import compact_manifolds
from .contacts import link_contacts
from .events import report_compound_contacts, report_contacts
from .impacts import find_stiff_impacts
from .islands import find_islands, list_touches
from .joints import list_joints, wake_joined
from .systems import plan_systems


def add_contacts(tables: Tables) -> None:
    """Color the manifolds that are new, and wake what they touch."""
    capacity.for_events(tables)
    if tables.head["change_count"]["value"]:
        link_contacts(tables.address)


def wake_through_joints(tables: Tables, begin: int) -> None:
    head = tables.head
    if head["joint_count"] and (head["any_kinematic_joint"] or head["touches_stale"]):
        wake_joined(tables.address, begin)


def build_islands(tables: Tables) -> None:
    """They are found again only in a step where something began or ended touching."""
    head = tables.head
    list_touches(tables.address)
    compact_manifolds(tables)
    if head["touches_stale"]:
        tables["awake"][: head["awake_count"]].sort(kind="stable")
        if head["joint_count"]:
            list_joints(tables.address)
        find_islands(tables.address)


def find_systems(tables: Tables) -> None:
    if find_stiff_impacts(tables.address) or tables.head["awake_joint_count"]:
        capacity.for_systems(tables)
        plan_systems(tables.address)
        tables.reserve("system_rows", int(tables.head["system_row_count"]), keep=0)


def report_contact_events(tables: Tables, pool: Pool) -> None:
    pool.run(report_contacts, tables, 0, int(tables.head["touch_count"]), 256)
    if tables.head["compound_count"]:
        report_compound_contacts(tables.address)
