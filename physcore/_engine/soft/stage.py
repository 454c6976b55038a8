"""The soft bodies' part of a step, as Python runs it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...common.arrays import Rows
from ..runtime.jit import kernel
from ..runtime.jobs import run_job
from ..runtime.pool import Pool
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from . import bend, contacts, integrate, load, pins, regions, schedule, sleep, stretch, volume
from .collision import bvh, pairs, refresh
from .collision.convex import find_on_solid
from .collision.mesh import find_on_triangles
from .layout import seat_softs
from .store import keep_softs

JOBS = (
    *(find_on_solid, refresh.find_soft_contacts, load.load_particles, bend.bend, bvh.fit_leaves),
    regions.sweep_regions,
    *(
        schedule.load_soft,
        schedule.begin_soft_substep,
        schedule.end_soft_substep,
        schedule.move_small,
        schedule.flex_small,
    ),
    *(
        integrate.drift,
        integrate.kick,
        integrate.drift_and_kick,
        integrate.sample,
        stretch.load_edges,
        stretch.warm_edges,
        stretch.pull_edges,
    ),
    *(volume.find_bulges, volume.inflate, contacts.warm_soft_contacts, contacts.press, pins.hold_pins),
)


class SoftStage:
    """Made anew whenever the world has grown."""

    CALLED = (
        *(pairs.list_partners, pairs.tie_bodies, seat_softs, keep_softs),
        *(sleep.notice_edits, sleep.list_awake, sleep.share_unrest, sleep.rest_softs),
    )

    def __init__(self, tables: Tables, pool: Pool) -> None:
        self.tables, self.head, self.state, self.pool = tables, tables.head["soft"], tables.address, pool
        self._make_room()

    def work(self) -> int:
        bodies = self.tables["soft.bodies"]
        return int(bodies["blocks"]["count"][bodies["awake"] & bodies["enabled"]].sum()) * WIDTH // 2

    def jobs(self) -> tuple[kernel, ...]:
        return JOBS + (find_on_triangles,) * bool(self.tables.head["mesh_count"])

    def _make_room(self) -> None:
        tables, head, particles = self.tables, self.head, int(self.head["particle_count"])
        tables.head["stages"]["run_job"], tables.head["stages"]["board"] = run_job.address, self.pool.board.address
        for name in ("solver_particles", "particle_forces", "samples", "bends", "bulges"):
            tables.reserve(f"soft.{name}", particles)
        head["workers"] = self.pool.threads
        head["sample_capacity"] = room = WIDTH * int(tables["soft.bodies"]["blocks"]["count"].max()) + 1
        tables.resize("soft.distance_samples", self.pool.threads * room, keep=0)
        sizes = {
            "awake": head["body_count"],
            "slot_regions": len(tables["slot_bodies"]),
            "particle_blocks": particles // WIDTH,
            "speeds": particles // WIDTH,
            "edge_blocks": head["edge_count"],
        }
        for name, count in sizes.items():
            tables.reserve(f"soft.{name}", int(count))

    def notice_edits(self) -> None:
        sleep.notice_edits(self.state)

    def find_partners(self) -> None:
        """It may wake rigid bodies."""
        tables, head = self.tables, self.head
        sleep.list_awake(self.state)
        pairs.list_partners(self.state)
        count = int(head["pair_count"])
        if count > len(tables["soft.pairs"]):
            for name in ("pairs", "pair_order", "due"):
                tables.reserve(f"soft.{name}", count)
            pairs.list_partners(self.state)
        # The trees' order depends on bodies far away.
        _sort(tables["soft.pairs"][:count], "soft", "first_face", "collider")
        tables.reserve("soft.island_links", count + int(tables["soft.bodies"]["pins"]["count"].sum()))
        pairs.tie_bodies(self.state)

    def solve(self, solve_all: Callable[[], None]) -> None:
        """Again, with more room, if some partner's contacts did not fit."""
        tables = self.tables
        awake, excuses = tables["awake"][: tables.head["awake_count"]], tables["body_nodes"]["placed_until"]
        excused = excuses[awake]
        while True:
            tables.reserve("soft.contacts", seat_softs(self.state), keep=0)
            solve_all()
            if not self.head["full_count"]["value"]:
                return
            excuses[awake] = excused

    def keep(self) -> None:
        tables, count = self.tables, int(self.head["pair_count"])
        tables.reserve("soft.kept_contacts", int(tables["soft.pairs"][:count]["contacts"]["count"].sum()), keep=0)
        tables.reserve("soft.kept_pairs", count)
        keep_softs(self.state)
        _sort(tables["soft.kept_pairs"][:count], "key")

    def fall_asleep(self, rigid_bodies: Callable[[int], None]) -> None:
        sleep.share_unrest(self.state)
        rigid_bodies(self.state)
        sleep.rest_softs(self.state)


def _sort(rows: Rows, *fields: str) -> None:
    whole = rows.view((np.void, rows.itemsize))  # copied as bytes, which is far quicker than by fields
    whole[:] = whole[np.lexsort([rows[field] for field in reversed(fields)])]
