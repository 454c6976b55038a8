"""What the last step did, and how long it took."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._engine.gpu.solver import GpuSolver
from .._engine.runtime.tables import Tables
from .._engine.state import SUBSTEP_LEVELS
from .._engine.step import Stepper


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
    gpu_bodies: int = 0
    """Dynamic bodies that were solved on the GPU, in any pass."""
    gpu_steps: int = 0
    """Steps in which it solved any, since `World.device` was set."""
    gpu_dispatches: int = 0
    gpu_bytes_sent: int = 0
    gpu_bytes_read: int = 0


def _groups(tables: Tables) -> NDArray[np.void]:
    return tables.head["substep_groups"][: SUBSTEP_LEVELS + tables.head["gpu"]["groups"]]


def bodies_by_level(tables: Tables) -> NDArray[np.int64]:
    return _groups(tables)["bodies"].reshape(-1, SUBSTEP_LEVELS).sum(axis=0)


def _gpu_counts(gpu: GpuSolver) -> dict[str, int]:
    return {
        "gpu_bodies": gpu.bodies,
        "gpu_steps": gpu.steps,
        "gpu_dispatches": gpu.traffic.dispatches,
        "gpu_bytes_sent": gpu.traffic.sent_bytes,
        "gpu_bytes_read": gpu.traffic.read_bytes,
    }


def gather_statistics(tables: Tables, stepper: Stepper | None = None, gpu: GpuSolver | None = None) -> Statistics:
    head, groups, bodies = tables.head, _groups(tables), bodies_by_level(tables).tolist()
    substeps = int(head["tuning"]["substeps"])
    return Statistics(
        seconds=stepper.seconds if stepper else {},
        awake_bodies=sum(bodies),
        islands=int(head["island_count"]),
        starved_islands=int(head["starved_count"]["value"]),
        substeps={substeps << level: count for level, count in enumerate(bodies) if count},
        pairs=int(head["active_count"]),
        examined_pairs=int(head["examined_count"]["value"]),
        manifolds=int(head["manifold_count"]),
        contact_points=int(head["point_count"]),
        joints=int(head["awake_joint_count"]),
        colors=int(np.count_nonzero(np.diff(groups["batches"]["starts"]).sum(axis=1), axis=1).max()),
        **(_gpu_counts(gpu) if gpu else {}),
    )
