"""The last step's manifolds, as a row for each point."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..arrays import Ints, Rows, frozen
from ..geometry.rotations import rotate
from ..storage import Storage
from .results import INDEX, VECTOR

CONTACT = np.dtype(
    [(name, INDEX) for name in ("body_a", "body_b", "part_a", "part_b")]
    + [("point", VECTOR), ("normal", VECTOR), ("separation", np.float64), ("force", VECTOR)]
)


def contact_rows(storage: Storage, body: int | None) -> Rows:
    tables = storage.tables
    pairs, manifolds = _manifolds(storage, _touching_pairs(storage, body))
    manifold, stored = tables["manifolds"][manifolds], tables["forces"][manifolds]
    points = tables["points"].reshape(-1, state.MAX_POINTS)[manifolds]
    is_real = np.arange(state.MAX_POINTS) < tables["links"]["points"][manifolds, None]
    points[~is_real] = 0
    frame, turn = manifold["frame"].astype(float)[:, None], manifold["turn"].astype(float)[:, None]
    normal = rotate(frame, manifold["normal"][:, None])
    normal /= np.linalg.norm(normal, axis=2, keepdims=True)

    # The solver keeps only a manifold's least gap. The other points lie above it as they did when the step began.
    anchors = rotate(turn, points["anchor_b"])
    heights = points["separation"] + np.einsum("mpa,ma->mp", anchors - points["anchor_b"], manifold["normal"])
    heights = np.where(is_real, heights, np.inf)
    gaps = tables["outcomes"]["gap"][manifolds, None]
    separations = heights - heights.min(axis=1, keepdims=True) + gaps
    loads = np.where(is_real, stored["normal"], 0).astype(float)
    separations = np.where(loads > 0, np.minimum(separations, np.maximum(gaps, 0)), separations)
    shares = loads / np.maximum(loads.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    forces = normal * loads[..., None] + stored["friction"][:, None] * shares[..., None]

    row, point = np.nonzero((loads > 0) | (separations <= tables.head["tuning"]["slop"] * manifold["size"][:, None]))
    bodies = tables["pairs"]["bodies"][pairs[row]]
    parts = tables["pairs"]["colliders"][pairs[row]] - storage.bodies["first_collider"][bodies]
    in_order = bodies[:, :1] < bodies[:, 1:]
    rows, sign = np.empty(len(row), CONTACT), np.where(in_order, 1, -1)
    rows["body_a"], rows["body_b"] = np.where(in_order, bodies, bodies[:, ::-1]).T
    rows["part_a"], rows["part_b"] = np.where(in_order, parts, parts[:, ::-1]).T
    rows["point"] = storage.bodies["center"][bodies[:, 1]] + rotate(frame[row, 0], anchors[row, point])
    rows["normal"], rows["force"] = normal[row, 0] * sign, forces[row, point] * sign
    rows["separation"] = separations[row, point]
    return frozen(rows[np.lexsort([rows[name] for name in ("part_b", "part_a", "body_b", "body_a")])])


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
