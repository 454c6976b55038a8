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
from .errors import measure_soft_errors
from .islands import link_islands, list_solved_bodies
from .layout import lay_out_groups, lay_out_soft_bodies
from .rigid_loads import sum_rigid_loads
from .sleep import wake_disturbed
from .store import store_soft_bodies

MIN_HITS = 4096  # rows for each worker


def reserve(tables: Tables, threads: int) -> None:
    """Whenever the world has grown."""
    head = tables.head["soft"]
    particles = int(head["particle_count"])
    for name in ("solver_particles", "particle_forces", "samples", "force_sums", "volume_gradients"):
        tables.reserve(f"soft.{name}", particles)
    for name in ("particle_blocks", "squared_speeds", "deviations"):
        tables.reserve(f"soft.{name}", particles // WIDTH)
    for name in ("supports", "zones", "first_contacts"):
        tables.reserve(f"soft.{name}", particles)
    for name in ("awake", "groups", "partners"):
        tables.reserve(f"soft.{name}", int(head["body_count"]))
    tables.reserve("soft.hit_ranges", int(head["primitive_count"]))
    tables.reserve("soft.search_scratch", threads)
    tables.reserve("soft.rigid_bodies", len(tables["bodies"]))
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
    wake_disturbed(tables.address)
    pairs.find_soft_pairs(tables.address)
    count = int(tables.head["soft"]["pair_count"])
    if count > len(tables["soft.pairs"]):
        for name in ("pairs", "pair_order", "stale_pairs"):
            tables.reserve(f"soft.{name}", count)
        pairs.find_soft_pairs(tables.address)
    # The order of a BVH search depends on bodies far away, and no result may.
    _sort(tables["soft.pairs"][:count], "soft", "first_face", "collider")
    tables.reserve("soft.island_links", count + int(tables["soft.bodies"]["pins"]["count"].sum()))
    link_islands(tables.address)


@callback
def solve(tables: Tables) -> int:
    """Solve the step, rigid bodies too, and again with more capacity if some contacts did not fit.

    Returns whether it must be solved again with more substeps.
    """
    awake, placed_until = tables["awake"][: tables.head["awake_count"]], tables["body_nodes"]["placed_until"]
    saved, head = placed_until[awake], tables.head["soft"]
    while True:
        tables.reserve("soft.contacts", lay_out_soft_bodies(tables.address))
        tables.reserve("soft.self_contacts", lay_out_groups(tables.address))
        tables.reserve("soft.due_substeps", len(tables["soft.self_contacts"]), keep=0)
        tables.reserve("soft.hits", int(head["workers"] * (2 * head["needed_hits"] + MIN_HITS)), keep=0)
        solve_islands(tables.address)
        if not head["full_count"]["value"] and not measure_soft_errors(tables.address):
            if tables.head["bond_count"]:
                sum_rigid_loads(tables.address)
            return False
        placed_until[awake] = saved
        if not head["full_count"]["value"]:
            return True


@callback
def store(tables: Tables) -> None:
    """Keep the result of the bodies whose pass was not rejected."""
    head = tables.head["soft"]
    count, parked = int(head["pair_count"]), _contacts_of_parked(tables) if tables.head["is_split"] else None
    tables.reserve("soft.kept_contacts", int(tables["soft.pairs"][:count]["contacts"]["count"].sum()), keep=0)
    tables.reserve("soft.kept_pairs", count)
    tables.reserve("soft.kept_self_contacts", len(tables["soft.self_contacts"]), keep=0)
    store_soft_bodies(tables.address)
    if parked:
        _keep_again(tables, *parked)
    _sort(tables["soft.kept_pairs"][: head["kept_pair_count"]], "key")


def _contacts_of_parked(tables: Tables) -> tuple[Rows, Rows, Rows]:
    """Copies of the kept pairs, their contacts and the self-contacts of the awake bodies that are not in this pass."""
    head, is_parked = tables.head["soft"], tables["soft.bodies"]["awake"].copy()
    is_parked[tables["soft.awake"][: list_solved_bodies(tables.address, True)]] = False
    kept, own = (
        tables["soft.kept_pairs"][: head["kept_pair_count"]],
        tables["soft.kept_self_contacts"][: head["kept_self_contact_count"]],
    )
    kept = kept[is_parked[kept["key"] >> 32]]
    counts = kept["contacts"]["count"]
    rows = np.repeat(kept["contacts"]["first"] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    return (
        kept,
        tables["soft.kept_contacts"][rows],
        own[is_parked[tables["soft.particles"]["soft"][own["particles"][:, 0]]]],
    )


def _keep_again(tables: Tables, kept: Rows, contacts: Rows, self_contacts: Rows) -> None:
    head, counts = tables.head["soft"], kept["contacts"]["count"]
    pair_count, self_count = int(head["kept_pair_count"]), int(head["kept_self_contact_count"])
    contact_count = int(tables["soft.kept_pairs"]["contacts"]["count"][:pair_count].sum())
    kept["contacts"]["first"] = contact_count + np.cumsum(counts) - counts
    for name, first, rows in (
        ("pairs", pair_count, kept),
        ("contacts", contact_count, contacts),
        ("self_contacts", self_count, self_contacts),
    ):
        tables.reserve(f"soft.kept_{name}", first + len(rows))
        tables[f"soft.kept_{name}"][first : first + len(rows)] = rows
    head["kept_pair_count"], head["kept_self_contact_count"] = pair_count + len(kept), self_count + len(self_contacts)


def _sort(rows: Rows, *fields: str) -> None:
    whole = rows.view((np.void, rows.itemsize))  # copied as bytes, which is far quicker than by fields
    whole[:] = whole[np.lexsort([rows[field] for field in reversed(fields)])]
