"""What the last step did, and how long it took."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .._engine.runtime.tables import Tables


@dataclass(frozen=True, kw_only=True)
class Statistics:
    seconds: dict[str, float]
    """The time in each stage, in the order they run."""
    awake_bodies: int
    """Dynamic bodies that were solved."""
    islands: int
    """Groups of those that touch each other."""
    starved_islands: int
    """Those that needed more substeps than `Settings` allows, and so may sag or stretch."""
    substeps: dict[int, int]
    """For each number of substeps, the bodies that took it."""
    pairs: int
    """Pairs of colliders with overlapping AABBs and an awake body."""
    examined_pairs: int
    """Those whose contact was found afresh, not recycled."""
    manifolds: int
    contact_points: int
    joints: int
    colors: int
    """Batches of contacts and joints that share no dynamic body, at the substep level with the most."""


def gather_statistics(tables: Tables, seconds: dict[str, float]) -> Statistics:
    head = tables.head
    groups, substeps = head["substep_groups"], int(head["tuning"]["substeps"])
    return Statistics(
        seconds=dict(seconds),
        awake_bodies=int(groups["bodies"].sum()),
        islands=int(head["island_count"]),
        starved_islands=int(head["starved_count"]["value"]),
        substeps={substeps << level: count for level, count in enumerate(groups["bodies"].tolist()) if count},
        pairs=int(head["active_count"]),
        examined_pairs=int(head["examined_count"]["value"]),
        manifolds=int(head["manifold_count"]),
        contact_points=int(head["point_count"]),
        joints=int(head["awake_joint_count"]),
        colors=int(np.count_nonzero(np.diff(groups["batches"]["starts"]).sum(axis=1), axis=1).max()),
    )
