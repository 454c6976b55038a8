"""The state of the constraint graph: pairs, manifolds and joints. Its pools, lists and color masks are made anew."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..._engine import state
from ..._engine.glue.yielding import add_joints
from ..._engine.state import capacity
from ...common.arrays import Ints, Rows
from ...destruction.glue.bonds import present_bonds
from ...joints import rows as joint_rows
from ...storage.storage import Storage
from ...world.world import World
from .bodies import colliders_at, parts_at, spare_rows
from .columns import Arrays, Columns, gather, length, require, scatter
from .layouts import CACHE, STATE
from .lists import chained, edge_ranks, in_order, linked_edges, places_in

PAIRS, MANIFOLDS, JOINTS = ({**STATE[name], **CACHE[name]} for name in ("pairs", "manifolds", "joints"))


def capture(storage: Storage) -> Arrays:
    tables, head, pairs, joints = storage.tables, storage.tables.head, storage.tables["pairs"], storage.tables["joints"]
    live = np.setdiff1d(np.arange(len(pairs)), tables["free_pairs"][: head["free_pair_count"]])
    live = live[np.argsort(_keys(pairs["colliders"][live]))]
    manifolds, owners = chained(pairs["manifold"][live], tables["manifold_nodes"]["next"])
    rows, attached = np.arange(1, head["joint_count"]), np.flatnonzero(joints["attached"])
    rows = rows[(joints["bond"][rows] == 0) | joints["attached"][rows]]
    order = np.zeros((len(joints), 2), np.int64)
    order[attached] = edge_ranks(joints["previous_edge"], attached)
    edit_order = places_in(tables["edited_joints"][: head["edited_joint_count"]], len(joints))
    return {
        "pairs": gather(tables, PAIRS, live)
        | {"parts": parts_at(storage, pairs["colliders"][live])[1], "order": edge_ranks(pairs["previous_edge"], live)},
        "manifolds": gather(tables, MANIFOLDS, manifolds) | {"pair": owners},
        "joints": gather(tables, JOINTS, rows)
        | {"joint": joints["serial"][rows], "bodies": joints["bodies"][rows], "bond": joints["bond"][rows]}
        | {"order": order[rows], "edit_order": edit_order[rows]},
    }


def rows_of_joints(world: World, columns: Columns) -> Ints:
    """A collision exception that was undone is in no scene, but keeps its row and its place."""
    storage, serials, ends = world._storage, columns["joint"], columns["bodies"].tolist()
    require(np.array_equal(serials[serials >= 0], np.arange(len(world.joints))), "its joints are not its scene's")
    rows, exceptions, of_bonds = [], {}, _rows_of_bonds(storage, columns)
    for serial, (a, b), bond in zip(serials.tolist(), ends, columns["bond"].tolist(), strict=True):
        if serial >= 0 or bond:
            rows.append(next(of_bonds) if bond else world.joints[serial]._row)
            continue
        require(a != b and (pair := frozenset((a, b))) not in exceptions, "a collision exception is there twice")
        exceptions[pair] = world._exceptions.get(pair) or joint_rows.add(storage, a, b)
        rows.append(exceptions[pair])
    require(world._exceptions.keys() <= exceptions.keys(), "its collision exceptions are not its scene's")
    world._exceptions = exceptions
    places = dict(zip(rows, range(len(rows)), strict=True))
    for listed in storage.joint_rows.values():
        listed.sort(key=places.__getitem__)
    return np.array(rows, np.int64)


def _rows_of_bonds(storage: Storage, columns: Columns) -> Iterator[int]:
    """A bond that yielded at the end of the last step has no joint yet."""
    is_bond, bonds = columns["bond"] > 0, present_bonds(storage)
    chosen, yielded = columns["bond"][is_bond] - 1, np.flatnonzero(bonds["condition"] == state.YIELDED)
    is_sound = np.isin(chosen, yielded) & (columns["joint"][is_bond] < 0) & (len(np.unique(chosen)) == len(chosen))
    require(is_sound, "a joint stands for no bond that has yielded")
    add_joints(storage.tables, chosen)
    return iter(bonds["joint"][chosen].tolist())


def restore(storage: Storage, arrays: Arrays, joints: Ints) -> None:
    """After the bodies and their parts."""
    pairs = _restore_pairs(storage, arrays["pairs"])
    _restore_manifolds(storage, pairs, arrays["manifolds"], spare_rows(storage, arrays["world"], "free_manifolds"))
    _list_active(storage, pairs)
    _restore_joints(storage, joints, arrays["joints"])


def _keys(colliders: Ints) -> Ints:
    return colliders.min(axis=1).astype(np.int64) << 32 | colliders.max(axis=1)


def _restore_pairs(storage: Storage, columns: Columns) -> Rows:
    tables, rows = storage.tables, np.arange(length(columns))
    colliders = colliders_at(storage, columns["bodies"], columns["parts"])
    require(np.diff(_keys(colliders)) > 0, "its pairs are out of order")
    _require_may_collide(storage, colliders, columns["bodies"])
    capacity.for_pairs(tables, len(rows))
    tables.head["free_pair_count"] -= len(rows)  # a pool gives out its lowest rows first
    scatter(tables, PAIRS, rows, columns)
    pairs = tables["pairs"][: len(rows)]
    pairs["colliders"], pairs["manifold"], pairs["stamp"] = colliders, state.NONE, state.NONE
    pairs["next_edge"], pairs["previous_edge"], storage.bodies["first_edge"] = linked_edges(
        rows, columns["bodies"], columns["order"], len(storage.bodies)
    )
    _drop_unknown_axes(pairs, tables["shapes"][tables["colliders"]["shape"][colliders]])
    return pairs


def _require_may_collide(storage: Storage, colliders: Ints, bodies: Ints) -> None:
    """The narrow phase takes only what the broad phase would pair, with A and B as `goes_first` orders them.

    A pair whose body was placed is dropped before it gets there.
    """
    require(bodies[:, 0] != bodies[:, 1], "a body is paired with itself")
    kept = colliders[~(storage.bodies["edits"][bodies] & state.PLACED).any(axis=1)]
    role, is_anchored, kind, is_concave = (
        storage.tables["colliders"][name][kept] for name in ("role", "is_anchored", "shape_kind", "is_concave")
    )
    may_come_free = (role.max(axis=1) == state.WAITING) | (is_anchored[:, 0] != is_anchored[:, 1])
    may_collide = (role == state.DYNAMIC).any(axis=1) | (role.min(axis=1) == state.KINEMATIC) & may_come_free
    may_collide |= (role.min(axis=1) == state.STATIC) & (is_anchored & (role == state.KINEMATIC)).any(axis=1)
    require(may_collide & (role != state.REMOVED).all(axis=1), "two bodies are paired that cannot collide")
    precedence = np.where((kind == state.ROUND) | (kind == state.MESH) & is_concave, state.HULL, kind)
    require(precedence[:, 0] >= precedence[:, 1], "a pair's bodies are the wrong way round")


def _drop_unknown_axes(pairs: Rows, shapes: Rows) -> None:
    """The cached separating axis is a face of either hull, or an edge of each."""
    features, faces = pairs["features"], shapes["face_count"] * (shapes["kind"] != state.MESH)
    is_face = (features[:, :1] >= 0) & (features[:, :1] < faces)
    are_edges = ((features >= 0) & (features < shapes["edge_count"])).all(axis=1)
    axes = [pairs["axis"] == axis for axis in (state.FACE_A, state.FACE_B, state.EDGES)]
    pairs["axis"][~np.select(axes, [*is_face.T, are_edges], False)] = state.NO_AXIS


def _restore_manifolds(storage: Storage, pairs: Rows, columns: Columns, spare: int) -> None:
    tables, owners = storage.tables, columns["pair"]
    require(np.diff(owners, append=len(pairs) - 1) >= 0, "its manifolds are out of order")
    rows, free = state.SPARE_MANIFOLD + 1 + np.arange(len(owners)), tables.head["free_manifold_count"]
    free["value"] = -(state.SPARE_MANIFOLD + len(rows) + spare)  # as if the pool had run dry by that many
    capacity.for_manifolds(tables)
    free["value"] -= len(rows)
    scatter(tables, MANIFOLDS, rows, {"features": np.full((len(rows), state.MAX_POINTS), state.NONE)} | columns)
    tables["manifold_nodes"]["next"][rows] = np.where(np.diff(owners, append=len(pairs)) == 0, rows + 1, state.NONE)
    touched, firsts = np.unique(owners, return_index=True)
    pairs["manifold"][touched] = rows[firsts]
    require(pairs["manifold"][pairs["touching"]] != state.NONE, "a pair touches without a manifold")
    _mark_colors(storage, pairs["bodies"][owners], columns["color"])


def _list_active(storage: Storage, pairs: Rows) -> None:
    bodies = storage.bodies
    pairs["active"] = bodies["awake"][pairs["bodies"]].any(axis=1)
    rows = np.flatnonzero(pairs["active"])
    active, storage.tables.head["active_count"] = storage.tables["active"][: len(rows)], len(rows)
    active["key"], active["pair"] = _keys(pairs["colliders"][rows]), rows
    active["body_a"], active["body_b"] = ends = pairs["bodies"][rows].T
    active["manifold"], active["touching"] = pairs["manifold"][rows], pairs["touching"][rows]
    active["has_siblings"] = bodies["collider_count"][ends].sum(axis=0) > 2


def _restore_joints(storage: Storage, rows: Ints, columns: Columns) -> None:
    tables, joints, nodes = storage.tables, storage.tables["joints"], storage.tables["body_nodes"]
    scatter(tables, JOINTS, rows, columns)
    is_edited, is_attached, ends = columns["edit_order"] >= 0, columns["is_attached"], joints["bodies"][rows]
    is_wanted = joints["enabled"][rows] & ~joints["broken"][rows]
    require(is_edited | (is_attached == is_wanted), "a joint is not as its scene has it")
    edited = rows[in_order(np.flatnonzero(is_edited), columns["edit_order"])]
    joints["edited"][rows], tables.head["edited_joint_count"] = is_edited, 0
    storage.append("edited_joints", "edited_joint_count", edited)

    rows, ends, colors = rows[is_attached], ends[is_attached], columns["color"][is_attached]
    joints["next_edge"][rows], joints["previous_edge"][rows], nodes["first_joint"] = linked_edges(
        rows, ends, columns["order"][is_attached], len(nodes)
    )
    nodes["joint_count"] = np.bincount(ends.ravel(), minlength=len(nodes))
    _mark_colors(storage, ends[colors != state.NONE], colors[colors != state.NONE])


def _mark_colors(storage: Storage, ends: Ints, colors: Ints) -> None:
    """A dynamic body, or the leader of its chunk, has a bit for the color of each of its constraints."""
    nodes = storage.tables["body_nodes"]
    rows, sides = np.nonzero((nodes["role"][ends] == state.DYNAMIC) & (colors[:, None] != state.OVERFLOW))
    np.bitwise_or.at(storage.bodies["colors"], (ends - nodes["leader_offset"][ends])[rows, sides], 1 << colors[rows])
