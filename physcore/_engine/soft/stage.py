"""The soft bodies' part of a step."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...common.arrays import Rows
from ..runtime.pool import Pool
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from . import sleep
from .collision import pairs
from .layout import lay_out_soft_bodies
from .store import store_soft_bodies


class SoftStage:
    """Made anew whenever the world has grown."""

    def __init__(self, tables: Tables, pool: Pool) -> None:
        self.tables, self.head, self.state, self.pool = tables, tables.head["soft"], tables.address, pool
        self._reserve()

    def work(self) -> int:
        """An estimate for deciding on threads: two awake particles count as one rigid body."""
        bodies = self.tables["soft.bodies"]
        return int(bodies["blocks"]["count"][bodies["awake"] & bodies["enabled"]].sum()) * WIDTH // 2

    def _reserve(self) -> None:
        tables, head, particles = self.tables, self.head, int(self.head["particle_count"])
        for name in ("solver_particles", "particle_forces", "samples", "force_sums", "volume_gradients"):
            tables.reserve(f"soft.{name}", particles)
        for name in ("particle_blocks", "squared_speeds"):
            tables.reserve(f"soft.{name}", particles // WIDTH)
        tables.reserve("soft.awake", int(head["body_count"]))
        tables.reserve("soft.edge_blocks", int(head["edge_count"]))
        tables.reserve("soft.slot_regions", len(tables["slot_bodies"]))
        head["workers"] = self.pool.threads
        head["sample_capacity"] = capacity = WIDTH * int(tables["soft.bodies"]["blocks"]["count"].max()) + 1
        tables.resize("soft.distance_samples", self.pool.threads * capacity, keep=0)

    def notice_edits(self) -> None:
        sleep.wake_near_edits(self.state)

    def find_pairs(self) -> None:
        """Find the pairs, and link their dynamic bodies into islands. It may wake rigid bodies."""
        tables, head = self.tables, self.head
        sleep.list_awake(self.state)
        pairs.find_soft_pairs(self.state)
        count = int(head["pair_count"])
        if count > len(tables["soft.pairs"]):
            for name in ("pairs", "pair_order", "stale_pairs"):
                tables.reserve(f"soft.{name}", count)
            pairs.find_soft_pairs(self.state)
        # The order of a BVH search depends on bodies far away, and no result may.
        _sort(tables["soft.pairs"][:count], "soft", "first_face", "collider")
        tables.reserve("soft.island_links", count + int(tables["soft.bodies"]["pins"]["count"].sum()))
        pairs.link_islands(self.state)

    def solve(self, solve_all: Callable[[], None]) -> None:
        """Solve the step, and again with more capacity if some pair's contacts did not fit."""
        tables = self.tables
        awake, placed_until = tables["awake"][: tables.head["awake_count"]], tables["body_nodes"]["placed_until"]
        saved = placed_until[awake]
        while True:
            tables.reserve("soft.contacts", lay_out_soft_bodies(self.state), keep=0)
            solve_all()
            if not self.head["full_count"]["value"]:
                return
            placed_until[awake] = saved

    def store(self) -> None:
        tables, count = self.tables, int(self.head["pair_count"])
        tables.reserve("soft.kept_contacts", int(tables["soft.pairs"][:count]["contacts"]["count"].sum()), keep=0)
        tables.reserve("soft.kept_pairs", count)
        store_soft_bodies(self.state)
        _sort(tables["soft.kept_pairs"][:count], "key")

    def fall_asleep(self, rigid_bodies: Callable[[int], None]) -> None:
        sleep.pass_motion_to_leaders(self.state)
        rigid_bodies(self.state)
        sleep.sleep_soft_bodies(self.state)


def _sort(rows: Rows, *fields: str) -> None:
    whole = rows.view((np.void, rows.itemsize))  # copied as bytes, which is far quicker than by fields
    whole[:] = whole[np.lexsort([rows[field] for field in reversed(fields)])]
