"""The soft bodies' part of a step. A world without any never calls it."""

from __future__ import annotations

import numpy as np

from ...common.arrays import Rows
from ..runtime.decorators import callback, inline
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from ..solver.stage import solve_islands
from ..state import State
from .collision import pairs
from .layout import lay_out_soft_bodies
from .sleep import list_awake
from .store import store_soft_bodies


def reserve(tables: Tables, threads: int) -> None:
    """Whenever the world has grown."""
    head = tables.head["soft"]
    particles = int(head["particle_count"])
    for name in ("solver_particles", "particle_forces", "samples", "force_sums", "volume_gradients"):
        tables.reserve(f"soft.{name}", particles)
    for name in ("particle_blocks", "squared_speeds"):
        tables.reserve(f"soft.{name}", particles // WIDTH)
    tables.reserve("soft.awake", int(head["body_count"]))
    tables.reserve("soft.edge_blocks", int(head["edge_count"]))
    tables.reserve("soft.slot_regions", len(tables["slot_bodies"]))
    head["workers"] = threads
    head["sample_capacity"] = capacity = WIDTH * int(tables["soft.bodies"]["blocks"]["count"].max()) + 1
    tables.resize("soft.distance_samples", threads * capacity, keep=0)


@inline
def work(state: State) -> int:
    """An estimate for deciding on threads: two awake particles count as one rigid body."""
    blocks = 0
    for i in range(state.soft.body_count):
        body = state.soft.bodies[i]
        blocks += body.blocks.count if body.awake and body.enabled else 0
    return blocks * WIDTH // 2


@callback
def find_pairs(tables: Tables) -> None:
    """Find the pairs, and link their dynamic bodies into islands. It may wake rigid bodies."""
    list_awake(tables.address)
    pairs.find_soft_pairs(tables.address)
    count = int(tables.head["soft"]["pair_count"])
    if count > len(tables["soft.pairs"]):
        for name in ("pairs", "pair_order", "stale_pairs"):
            tables.reserve(f"soft.{name}", count)
        pairs.find_soft_pairs(tables.address)
    # The order of a BVH search depends on bodies far away, and no result may.
    _sort(tables["soft.pairs"][:count], "soft", "first_face", "collider")
    tables.reserve("soft.island_links", count + int(tables["soft.bodies"]["pins"]["count"].sum()))
    pairs.link_islands(tables.address)


@callback
def solve(tables: Tables) -> None:
    """Solve the step, rigid bodies too, and again with more capacity if some pair's contacts did not fit."""
    awake, placed_until = tables["awake"][: tables.head["awake_count"]], tables["body_nodes"]["placed_until"]
    saved = placed_until[awake]
    while True:
        tables.reserve("soft.contacts", lay_out_soft_bodies(tables.address), keep=0)
        solve_islands(tables.address)
        if not tables.head["soft"]["full_count"]["value"]:
            return
        placed_until[awake] = saved


@callback
def store(tables: Tables) -> None:
    count = int(tables.head["soft"]["pair_count"])
    tables.reserve("soft.kept_contacts", int(tables["soft.pairs"][:count]["contacts"]["count"].sum()), keep=0)
    tables.reserve("soft.kept_pairs", count)
    store_soft_bodies(tables.address)
    _sort(tables["soft.kept_pairs"][:count], "key")


def _sort(rows: Rows, *fields: str) -> None:
    whole = rows.view((np.void, rows.itemsize))  # copied as bytes, which is far quicker than by fields
    whole[:] = whole[np.lexsort([rows[field] for field in reversed(fields)])]
