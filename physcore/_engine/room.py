"""Growing the tables. Kernels allocate nothing: they say what they need, and these make the room."""

from __future__ import annotations

import numpy as np

from .runtime.records import WIDTH
from .runtime.tables import Tables
from .state import MAX_PATCHES, MAX_POINTS, NONE, RIM_POINTS, RUNGS, SPARE_MANIFOLD, STACKS, TREE_STACK

APART = 16  # spare elements in a worker's scratch space, which keep it off its neighbour's cache line


def for_bodies(tables: Tables) -> None:
    bodies, colliders = int(tables.head["body_count"]), int(tables.head["collider_count"])
    known = len(tables["members"])
    for name in ("edited", "awake", "members", "calms", "loads", "load_queue", "efforts", "flights", "strays"):
        tables.reserve(name, bodies)
    tables["members"]["first_joint"][known:] = NONE
    if len(tables["members"]) > known:
        tables.resize("hit_queue", 2 << len(tables["members"]).bit_length())
    for name in ("moved", "leaves", "node_queue", "static_tree.nodes", "moving_tree.nodes"):
        tables.reserve(name, colliders + 1)
    tables.reserve("node_queue", len(tables["moving_tree.nodes"]))
    for name in ("slot_bodies", "velocities", "free_velocities", "shifts", "mobilities", "drives"):
        tables.reserve(name, bodies + WIDTH * (RUNGS + 2))


def for_workers(tables: Tables, workers: int) -> None:
    head = tables.head
    head["face_room"] = faces = int(head["most_faces"]) + APART
    head["edge_room"] = edges = int(head["most_edges"]) + APART
    head["polygon_room"] = points = 2 * max(int(head["most_corners"]), RIM_POINTS) + APART
    shares = {
        "heights": 2 * faces,
        "corner_heights": faces,
        "edge_lists": edges,
        "polygons": 3 * points,
        "patches": MAX_PATCHES,
        "stacks": STACKS * TREE_STACK,
        "findings": 1,
        "joint_poses": WIDTH,
    }
    for name, share in shares.items():
        tables.reserve(name, workers * share)


def for_arrivals(tables: Tables, count: int) -> None:
    for name in ("arrival_keys", "arrival_pairs", "arrival_order"):
        tables.reserve(name, count)


def for_pairs(tables: Tables, new: int) -> None:
    free, old = int(tables.head["free_pair_count"]), len(tables["pairs"])
    if new > free:
        tables.reserve("pairs", old + new - free)
        tables.head["free_pair_count"] = _refill(tables, "free_pairs", free, old, len(tables["pairs"]))
        for name in ("active", "touches", "siblings", "sibling_keys"):
            tables.reserve(name, len(tables["pairs"]))
        for_arrivals(tables, len(tables["pairs"]))  # every pair may wake at once


def for_manifolds(tables: Tables) -> None:
    """Called when the pool has run dry."""
    counter, old = tables.head["free_manifold_count"], len(tables["manifolds"])
    tables.reserve("manifolds", old + 1 - int(counter["value"]))
    count = len(tables["manifolds"])
    tables.resize("points", MAX_POINTS * count)
    for name in ("forces", "outcomes", "pivots", "links", "bearings", "supports"):
        tables.resize(name, count)
    counter["value"] = _refill(tables, "free_manifolds", 0, max(old, SPARE_MANIFOLD + 1), count)


def for_blocks(tables: Tables) -> None:
    for seating, blocks in ("contact_seating", "blocks"), ("joint_seating", "joint_blocks"):
        for name in (f"{seating}.seats", blocks):
            tables.reserve(name, int(tables.head[seating]["block_count"]) + 1, keep=0)  # and a spare


def for_events(tables: Tables, extra: int = 0) -> None:
    """Enough for whatever the stages can report before this is next called: a change in every pair, body and joint."""
    head, count = tables.head, int(tables.head["event_count"]["value"])
    most = 2 * len(tables["pairs"]) + 3 * int(head["body_count"]) + int(head["joint_count"])
    tables.reserve("events", count + extra + most, keep=count)


def _refill(tables: Tables, stack: str, height: int, first: int, end: int) -> int:
    """Push new slots on a free list so that the lowest is taken first, and return its height."""
    tables.resize(stack, end)
    tables[stack][height : height + end - first] = np.arange(end - 1, first - 1, -1)
    return height + end - first
