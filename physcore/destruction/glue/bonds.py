"""Bonds, as the engine's rows, for the bodies that touch."""

from __future__ import annotations

import numpy as np

from ..._engine import state
from ...common.arrays import Flags, Floats, Ints, Rows
from ...common.linalg import inner, matmul, norm
from ...geometry.groups import components
from ...geometry.neighbours import neighbourly_order
from ...geometry.rotations import inverse, matrices, products, rotate
from ...storage.storage import Storage
from .faces import shared_faces
from .patches import COLUMNS, ROWS, Patches, joined, merged, pair_keys
from .surfaces import BoundingSphere, faces_of, hulls_of, placed
from .volumes import shared_volumes

DEFAULT_GAP = 0.04  # of a piece's size
BOND = np.dtype(
    [
        *(("body_a", "i8"), ("body_b", "i8"), ("point", "f8", 3), ("normal", "f8", 3)),
        *(("area", "f8"), ("load", "f8"), ("is_broken", "?"), ("has_yielded", "?")),
        *(("speed", "f8"), ("velocity", "f8", 3)),
    ]
)


def present_bonds(storage: Storage) -> Rows:
    return storage.tables["bonds"][: storage.tables.head["bond_count"]]


def _is_broken(storage: Storage, rows: Rows) -> Flags:
    return (rows["condition"] == state.BROKEN) | (storage.bodies["kind"][rows["bodies"]] == state.REMOVED).any(axis=1)


def holding(storage: Storage, rows: Rows) -> Flags:
    return ~_is_broken(storage, rows) & storage.tables["glues"]["enabled"][rows["glue"]]


def described(storage: Storage, rows: Rows) -> Rows:
    """The public rows, in world coordinates. A bond that has broken stays on its first body."""
    bonds, a = np.zeros(len(rows), BOND), rows["bodies"][:, 0]
    turns = storage.bodies["rotation"][a]
    bonds["body_a"], bonds["body_b"] = storage.serials_at(rows["bodies"]).T
    bonds["area"], bonds["load"] = rows["area"], rows["load"]
    bonds["point"] = storage.bodies["center"][a] + rotate(turns, rows["anchor_a"])
    bonds["normal"], bonds["is_broken"] = rotate(turns, rows["normal"]), _is_broken(storage, rows)
    bonds["has_yielded"] = (rows["condition"] == state.YIELDED) & ~bonds["is_broken"]
    on_a, on_b = (
        _velocities(storage.bodies, rows["bodies"][:, i], rows[f"anchor_{end}"]) for i, end in enumerate("ab")
    )
    bonds["speed"], bonds["velocity"] = norm(on_b - on_a), (on_a + on_b) / 2
    return bonds


def _velocities(bodies: Rows, ends: Ints, anchors: Floats) -> Floats:
    arms = rotate(bodies["rotation"][ends], anchors)
    return np.nan_to_num(bodies["linear_velocity"][ends] + np.cross(bodies["angular_velocity"][ends], arms))


def find_bonds(storage: Storage, pieces: Ints, anchors: Ints, gap: float | None) -> Rows:
    """One bond for each two bodies that share faces, or else volume, unless some glue holds them already."""
    bodies, everyone, old = storage.bodies, np.concatenate([pieces, anchors]), present_bonds(storage)
    is_piece, gaps = np.zeros(len(bodies), bool), np.zeros(len(bodies))
    is_piece[pieces], gaps[pieces] = True, DEFAULT_GAP * bodies["size"][pieces] if gap is None else gap
    gaps[anchors] = np.median(gaps[pieces])
    taken = old["bodies"][holding(storage, old)].T
    centers = bodies["center"][pieces]
    middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
    radii = norm(centers - middle) + bodies["radius"][pieces] + gaps[pieces]
    sphere = BoundingSphere(middle, radii.max())

    def may_bond(a: Ints, b: Ints) -> Flags:
        return (a != b) & (is_piece[a] | is_piece[b]) & ~np.isin(pair_keys(a, b), pair_keys(*taken))

    flat = shared_faces(placed(storage, everyone, faces_of, sphere), gaps, may_bond)
    links = np.concatenate([flat.bodies, taken], axis=1)
    groups = components(len(bodies), *links[:, is_piece[links].all(axis=0)])

    def is_unconnected(a: Ints, b: Ints) -> Flags:
        """The slow search for shared volume skips the pieces that faces hold together anyway."""
        return may_bond(a, b) & (groups[a] != groups[b]) & ~np.isin(pair_keys(a, b), flat.keys)

    overlaps = shared_volumes(placed(storage, everyone, hulls_of, sphere), gaps, is_unconnected, bodies["center"])
    return _rows(bodies, merged(joined([flat, overlaps])), middle)


def _rows(bodies: Rows, patches: Patches, origin: Floats) -> Rows:
    """Patches, which are measured from `origin`, as bonds in their bodies' own axes."""
    rows, (a, b) = np.zeros(len(patches.areas), state.Bond.dtype), patches.bodies
    rows["bodies"], rows["area"] = patches.bodies.T, patches.areas
    turn_a, turn_b = bodies["rotation"][a], bodies["rotation"][b]
    axes, spreads = matrices(turn_a), np.empty((len(rows), 3, 3))
    for field, body, frame in ("anchor_a", a, axes), ("anchor_b", b, matrices(turn_b)):
        rows[field] = inner(frame.swapaxes(1, 2), (patches.centers.T - (bodies["center"][body] - origin))[:, None])
    spreads[:, ROWS, COLUMNS] = spreads[:, COLUMNS, ROWS] = patches.spreads.T
    rows["spread"] = matmul(axes.swapaxes(1, 2), spreads, axes)[:, ROWS, COLUMNS]
    rows["normal"] = inner(axes.swapaxes(1, 2), patches.normals.T[:, None])
    rows["turn"] = products(inverse(turn_a), turn_b)
    return rows


def add_bonds(storage: Storage, rows: Rows) -> None:
    """New pieces are listed with neighbours together, since the stress solver clusters them in that order."""
    tables = storage.tables
    storage.append("bonds", "bond_count", rows)
    tables.head["yielding_count"] += np.count_nonzero(rows["condition"] == state.YIELDED)
    tables.reserve("pieces", len(storage.bodies))
    bodies = np.unique(rows["bodies"])
    new = bodies[~tables["pieces"]["is_listed"][bodies]]
    tables["pieces"]["is_listed"][new] = True
    storage.append("glued", "glued_count", new[neighbourly_order(np.nan_to_num(storage.bodies["center"][new].T))])


def cut_bonds(storage: Storage, bodies: Ints) -> None:
    """All bonds of these bodies break as the next step begins."""
    rows = present_bonds(storage)
    is_cut = np.isin(rows["bodies"], bodies).any(axis=1) & holding(storage, rows)
    if is_cut.any():
        rows["is_cut"] |= is_cut
        storage.tables.head["chunks_stale"] = True
        storage.mark_edited(bodies, state.WOKEN)
