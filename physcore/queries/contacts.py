"""The last step's manifolds, as a row for each point."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..arrays import Floats, Ints, Rows, frozen
from ..geometry.groups import ranges
from ..geometry.rotations import inverse, rotate
from ..storage import Storage
from .results import INDEX, VECTOR

CONTACT = np.dtype(
    [(name, INDEX) for name in ("body_a", "body_b", "part_a", "part_b")]
    + [("point", VECTOR), ("normal", VECTOR), ("separation", np.float64), ("force", VECTOR)]
)


def contact_rows(storage: Storage, body: int | None) -> Rows:
    tables = storage.tables
    pairs, manifolds = _manifolds(storage, _touching_pairs(storage, body))
    counts = tables["links"]["points"][manifolds].astype(np.int64)
    slots, owners = ranges(state.MAX_POINTS * manifolds, counts)
    pairs, manifolds = pairs[owners], manifolds[owners]
    manifold, points = tables["manifolds"][manifolds], tables["points"][slots]
    bodies, colliders = tables["pairs"]["bodies"][pairs], tables["pairs"]["colliders"][pairs]

    # The points as the step began, then carried to its end as the solver does.
    frame, anchor_b = manifold["frame"].astype(float), rotate(manifold["turn"].astype(float), points["anchor_b"])
    drift, normal = manifold["drift"] + anchor_b - points["anchor_b"], rotate(frame, manifold["normal"])
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    _, move_a = _carried(storage, colliders[:, 0], rotate(frame, points["anchor_a"] + drift))
    point, move_b = _carried(storage, colliders[:, 1], rotate(frame, anchor_b))
    separation = points["separation"] + manifold["swell"] * tables.head["timestep"]
    separation = separation + (normal * (rotate(frame, drift) + move_b - move_a)).sum(axis=1)

    # Friction belongs to the whole manifold, and is shared out by load.
    loads = tables["forces"]["normal"][manifolds, slots % state.MAX_POINTS].astype(float)
    totals = np.repeat(np.add.reduceat(loads, np.cumsum(counts) - counts), counts)
    shares = np.divide(loads, totals, out=np.zeros(len(loads)), where=totals > 0)
    force = normal * loads[:, None] + tables["forces"]["friction"][manifolds] * shares[:, None]

    parts, in_order = colliders - storage.bodies["first_collider"][bodies], bodies[:, :1] < bodies[:, 1:]
    rows, sign = np.empty(len(slots), CONTACT), np.where(in_order, 1, -1)
    rows["body_a"], rows["body_b"] = np.where(in_order, bodies, bodies[:, ::-1]).T
    rows["part_a"], rows["part_b"] = np.where(in_order, parts, parts[:, ::-1]).T
    rows["point"], rows["separation"] = point - normal * separation[:, None] / 2, separation
    rows["normal"], rows["force"] = normal * sign, force * sign
    rows = rows[(loads > 0) | (separation <= tables.head["tuning"]["slop"] * manifold["size"])]
    return frozen(rows[np.lexsort([rows[name] for name in ("part_b", "part_a", "body_b", "body_a")])])


def _carried(storage: Storage, colliders: Ints, anchors: Floats) -> tuple[Floats, Floats]:
    """Where points of colliders are now, and how far the step moved them. Turning that moves no surface is left out."""
    table = storage.tables["colliders"]
    bodies, kinds = table["body"][colliders], table["shape_kind"][colliders, None]
    rotation, levers = storage.bodies["rotation"][bodies], anchors - table["arm"][colliders]
    center = storage.bodies["center"][bodies] + rotate(rotation, table["offset"][colliders])

    def turned(vectors: Floats) -> Floats:
        return rotate(rotation, rotate(table["turn"][colliders], rotate(inverse(before), vectors)))

    before = table["rotation"][colliders]
    axis = rotate(before, np.array([0.0, 0.0, 1.0]))
    tilting = np.cross(np.cross(axis, turned(axis)), levers)
    swing = np.where(kinds > state.ROUND, turned(levers) - levers, tilting * (kinds == state.ROUND))
    return center + levers + swing, center - table["position"][colliders] + swing


def _touching_pairs(storage: Storage, body: int | None) -> Ints:
    """Without those of a body that has been placed or removed since."""
    table = storage.tables["pairs"]
    if body is None:
        pairs = np.flatnonzero(table["touching"])
    else:
        edges, edge, following = [], int(storage.bodies["first_edge"][body]), table["next_edge"]
        while edge != state.NONE:
            edges.append(edge)
            edge = int(following[edge >> 1, edge & 1])
        pairs = np.array(edges, np.int64) >> 1
        pairs = pairs[table["touching"][pairs]]
    return pairs[~(storage.bodies["edits"][table["bodies"][pairs]] & state.PLACED).any(axis=1)]


def _manifolds(storage: Storage, pairs: Ints) -> tuple[Ints, Ints]:
    """Each manifold of these pairs that has points, after its pair."""
    links, manifolds = storage.tables["links"], storage.tables["pairs"]["manifold"][pairs]
    found = [np.zeros((2, 0), np.int64)]
    while len(pairs):
        pairs, manifolds = pairs[manifolds != state.NONE], manifolds[manifolds != state.NONE]
        found.append(np.array([pairs, manifolds])[:, links["points"][manifolds] > 0])
        manifolds = links["next"][manifolds]
    pairs, manifolds = np.concatenate(found, axis=1)
    return pairs, manifolds
