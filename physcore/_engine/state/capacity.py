"""Growing the tables. Kernels allocate nothing: they say what they need, and these reserve it."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..runtime.decorators import callback
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from . import (
    AXES,
    GROUPS,
    MAX_CANDIDATES,
    MAX_FILL,
    MAX_POINTS,
    NONE,
    RIM_POINTS,
    SPARE_MANIFOLD,
    STACKS,
    TREE_STACK,
)

SCRATCH_PADDING = 16  # elements, which keep a worker's scratch space off its neighbour's cache line
MANIFOLD_TABLES = ("forces", "contact_results", "manifold_nodes", "contact_loads")  # with a row for each manifold
BODY_TABLES = (
    *("body_nodes", "sleep_states", "stack_loads", "island_stats", "ccd_sweeps"),
    *("pass_nodes", "pass_starts", "pass_ends"),
)


def has_concave(head: Any) -> bool:
    """Whether `concave_anchors` is in use."""
    return bool(head["compound_count"] or head["dynamic_mesh_count"])


def for_bodies(tables: Tables) -> None:
    bodies, colliders = int(tables.head["body_count"]), int(tables.head["collider_count"])
    known = len(tables["body_nodes"])
    for name in ("edited", "awake", "awake_islands", "ccd_bodies", "open_clusters", "parked", *BODY_TABLES):
        tables.reserve(name, bodies)
    tables.reserve("accelerations", bodies if tables.head["joint_count"] else 0)
    tables.reserve("gearings", bodies if tables.head["transmission_count"] else 0)
    tables["body_nodes"]["first_joint"][known:] = NONE
    if len(tables["body_nodes"]) > known:
        tables.resize("hit_queue", 2 << len(tables["body_nodes"]).bit_length())
    for name in ("moved", "leaves", "node_queue", "static_tree.nodes", "moving_tree.nodes"):
        tables.reserve(name, colliders + 1)
    tables.reserve("node_queue", len(tables["moving_tree.nodes"]))
    for name in ("slot_bodies", "velocities", "free_velocities", "delta_poses", "inverse_masses", "body_forces"):
        tables.reserve(name, bodies + WIDTH * (GROUPS + 2))


def for_joints(tables: Tables, count: int) -> None:
    for name in ("joints", "joint_loads", "limbs", "awake_joints", "solved_ends"):
        tables.reserve(name, count)
    for name in ("joint_axes", "axis_forces"):
        tables.reserve(name, count * AXES)


def for_glue(tables: Tables) -> None:
    glued, bonds, manifolds = int(tables.head["glued_count"]), int(tables.head["bond_count"]), len(tables["manifolds"])
    if bonds:
        for name, count in ("chunks", glued + 1), ("chunk_pieces", glued), ("chunk_bonds", bonds):
            tables.reserve(name, count)
        tables.reserve("pieces", int(tables.head["body_count"]))
        for name in ("chunk_offsets", "trial_results"):
            tables.resize(name, manifolds)


@callback
def for_networks(tables: Tables) -> None:
    nodes, springs = int(tables.head["stress_node_count"]), int(tables.head["stress_spring_count"])
    for name, count in ("stress_nodes", nodes), ("clusters", 2 * nodes), ("stress_springs", springs):
        tables.reserve(name, count, keep=0)


def for_workers(tables: Tables, workers: int) -> None:
    head = tables.head
    head["face_capacity"] = faces = int(head["most_faces"]) + SCRATCH_PADDING
    head["edge_capacity"] = edges = (
        max(int(head["most_edges"]), RIM_POINTS) + SCRATCH_PADDING
    )  # and vertices, and faces
    shares = {
        "heights": 4 * edges,
        "corner_heights": faces,
        "edge_lists": 2 * edges,
        "planes": 2 * edges,
        "polygons": 2 * edges,
        "segments": 2 * edges,
        "candidates": MAX_CANDIDATES,
        "stacks": STACKS * TREE_STACK,
        "nearest_stacks": TREE_STACK,
        "collide_results": 1,
        "joint_poses": WIDTH,
    }
    for name, share in shares.items():
        tables.reserve(name, workers * share)


@callback
def for_arrivals(tables: Tables, count: int) -> None:
    for name in ("arrival_keys", "arrival_pairs", "arrival_order"):
        tables.reserve(name, count, keep=int(tables.head["arrival_count"]["value"]))


def for_pairs(tables: Tables, new: int) -> None:
    free, old = int(tables.head["free_pair_count"]), len(tables["pairs"])
    if new > free:
        tables.reserve("pairs", old + new - free)
        tables.head["free_pair_count"] = _refill(tables, "free_pairs", free, old, len(tables["pairs"]))
        tables.reserve("active", len(tables["pairs"]), keep=int(tables.head["active_count"]))
        for name in ("touches", "touch_islands"):
            tables.reserve(name, len(tables["pairs"]), keep=int(tables.head["touch_count"]))
        for name in ("siblings", "sibling_keys", "pair_errors"):
            tables.reserve(name, len(tables["pairs"]), keep=0)
        for_arrivals(tables, len(tables["pairs"]))  # every pair may wake at once


@callback
def for_manifolds(tables: Tables) -> None:
    """Called when the pool has run out. Its negative count is the shortage."""
    counter, old = tables.head["free_manifold_count"], len(tables["manifolds"])
    tables.reserve("manifolds", old + 1 - int(counter["value"]))
    count = len(tables["manifolds"])
    tables.resize("points", MAX_POINTS * count)
    for name in MANIFOLD_TABLES:
        tables.resize(name, count)
    for name in ("supports", "manifold_order"):
        tables.resize(name, count, keep=0)
    tables.resize("landings", count, keep=int(tables.head["landing_count"]))
    tables.resize("concave_anchors", count, keep=None if has_concave(tables.head) else 0)
    counter["value"] = _refill(tables, "free_manifolds", 0, max(old, SPARE_MANIFOLD + 1), count)
    for_glue(tables)


@callback
def for_block_indices(tables: Tables) -> None:
    for layout in ("contact_layout", "joint_layout"):
        tables.reserve(f"{layout}.indices", int(tables.head[layout]["block_count"]) + 1, keep=0)  # and a spare


@callback
def for_blocks(tables: Tables, contact_blocks: int) -> None:
    tables.reserve("blocks", contact_blocks, keep=0)
    tables.reserve("joint_blocks", int(tables.head["joint_layout"]["block_count"]), keep=0)


@callback
def for_systems(tables: Tables) -> None:
    """All but their rows, which are counted as they are planned."""
    bodies, links = int(tables.head["awake_count"]), int(tables.head["awake_joint_count"]) + len(tables["manifolds"])
    tables.reserve("system_plans", int(tables.head["body_count"]), keep=0)
    tables.reserve("system_links", links, keep=0)
    tables.reserve("systems", bodies, keep=0)
    for name, each in (
        ("due_systems", 1),
        ("system_nodes", 1),
        ("couplings", MAX_FILL),
        ("system_neighbours", 2 * MAX_FILL),
    ):
        tables.reserve(name, each * len(tables["systems"]), keep=0)


@callback
def for_system_rows(tables: Tables) -> None:
    tables.reserve("system_rows", int(tables.head["system_row_count"]), keep=0)


@callback
def for_events(tables: Tables, more: int) -> None:
    count = int(tables.head["event_count"]["value"])
    tables.reserve("events", count + more, keep=count)


def _refill(tables: Tables, stack: str, height: int, first: int, end: int) -> int:
    """Push new slots on a free list so that the lowest is taken first, and return its height."""
    tables.resize(stack, end, keep=height)
    tables[stack][height : height + end - first] = np.arange(end - 1, first - 1, -1)
    return height + end - first
