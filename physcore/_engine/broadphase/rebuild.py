"""Making the BVHs that a world lacks: those of new meshes, and those of a world that was loaded from a snapshot."""

from __future__ import annotations

import numpy as np

from ..bvh.build import build_meshes
from ..runtime.tables import Tables
from ..state import NO_TREE
from .update import update_trees


def build_missing_trees(tables: Tables) -> None:
    shapes = tables["shapes"][tables.head["indexed_shapes"] : tables.head["shape_count"]]
    loaded = np.flatnonzero(shapes["node_count"])  # a deforming mesh brings its tree, whose shape orders its contacts
    firsts, counts = shapes["first_node"][loaded], shapes["node_count"][loaded]
    build_meshes(tables)
    shapes["first_node"][loaded], shapes["node_count"][loaded] = firsts, counts
    if not (tables.head["static_tree"]["node_count"] or tables.head["moving_tree"]["node_count"]):
        _insert_colliders(tables)


def _insert_colliders(tables: Tables) -> None:
    """With the AABBs that they have, as if every body were awake and had moved. No result depends on a tree's shape."""
    head, colliders = tables.head, tables["colliders"][: tables.head["collider_count"]]
    colliders["moved"] = colliders["tree"] != NO_TREE
    if colliders["moved"].any():
        awake, count = tables["awake"][: head["awake_count"]].copy(), int(head["body_count"])
        tables["awake"][:count], head["awake_count"] = np.arange(count), count
        update_trees(tables.address, 0)
        tables["awake"][: len(awake)], head["awake_count"] = awake, len(awake)
        colliders["moved"], head["moved_count"] = False, 0
