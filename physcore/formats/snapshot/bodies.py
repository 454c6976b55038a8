"""The state of the world as a whole, of its bodies and their parts, of glue and of areas."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..._engine import state
from ..._engine.state import capacity
from ...common.arrays import Flags, Ints, Rows
from ...common.linalg import norm
from ...geometry.rotations import inverse, products, rotate
from ...results.statistics import bodies_by_level, gather_statistics
from ...storage.storage import Storage
from .columns import Arrays, Columns, gather, length, require, scatter
from .layouts import EVENTS, STATE
from .lists import in_order, places_in

HEAD = np.zeros(1, np.int64)  # its one row
MAX_SPARE = 256  # rows of a table, for each part and area
UNIT = 1e-6  # how far a rotation's length may be from 1


def capture(storage: Storage) -> Arrays:
    tables, head, count = storage.tables, storage.tables.head, len(storage.bodies)
    everyone, colliders, bonds = np.arange(count), np.arange(head["collider_count"]), np.arange(head["bond_count"])
    leads = np.zeros(count, np.int64)
    leads[: len(tables["body_nodes"])] = tables["body_nodes"]["leader_offset"][:count]
    orders = {
        "edit_order": places_in(tables["edited"][: head["edited_count"]], count),
        "glue_order": places_in(tables["glued"][: head["glued_count"]], count),
        "chunk_leader": everyone - leads,
    }
    sizes = {
        "bodies_by_level": bodies_by_level(tables).astype(np.int32),
        "colors": gather_statistics(tables).colors,
        "area_hit_capacity": len(tables["area_hits"]),
        "free_manifolds": head["free_manifold_count"]["value"],
    }
    return {
        "world": gather(tables, STATE["world"], HEAD) | {name: np.array([size]) for name, size in sizes.items()},
        "bodies": gather(tables, STATE["bodies"], everyone) | orders,
        "parts": gather(tables, STATE["parts"], colliders) | {"body": tables["colliders"]["body"][colliders]},
        "bonds": gather(tables, STATE["bonds"], bonds)
        | {"glue": tables["bonds"]["glue"][bonds], "bodies": tables["bonds"]["bodies"][bonds]},
        "occupants": {"area": tables["occupants"] & 0xFFFFFFFF, "body": tables["occupants"] >> 32},
        "events": gather(tables, EVENTS, np.arange(head["event_count"]["value"])),
    }


def restore(storage: Storage, arrays: Arrays, counts: Mapping[str, int]) -> None:
    tables = storage.tables
    capacity.for_bodies(tables)
    capacity.for_glue(tables)
    _restore_world(storage, arrays["world"], counts)
    _restore_bodies(storage, arrays["bodies"])
    _restore_glue(storage, arrays["bodies"], arrays["bonds"])
    _restore_sleep(storage)
    _restore_parts(storage, arrays["parts"])

    occupants = np.unique(arrays["occupants"]["body"] << 32 | arrays["occupants"]["area"])
    tables.resize("occupants", len(occupants))
    tables["occupants"][:] = occupants
    tables.head["event_count"]["value"] = count = length(arrays["events"])
    tables.reserve("events", count)
    scatter(tables, EVENTS, np.arange(count), arrays["events"])
    require_known(tables["events"][:count], counts)


def require_known(events: Rows, counts: Mapping[str, int]) -> None:
    """An event's `a` is an area, a joint or a body, by its kind."""
    most = np.where(np.isin(events["kind"], (state.AREA_ENTER, state.AREA_EXIT)), counts["areas"], counts["bodies"])
    most[events["kind"] == state.JOINT_BREAK] = counts["joints"]
    require((events["a"] < most) & (events["b"] < counts["bodies"]), "an event is of something that is not there")


def spare_rows(storage: Storage, world: Columns, column: str) -> int:
    """As many as the cache asks for, within reason."""
    most = MAX_SPARE * int(storage.tables.head["collider_count"] + storage.tables.head["area_count"] + 1)
    return min(int(world[column][0]), most) if column in world else 0


def colliders_at(storage: Storage, bodies: Ints, parts: Ints) -> Ints:
    require(parts < storage.bodies["collider_count"][bodies], "a contact is on a part that its body lacks")
    return storage.bodies["first_collider"][bodies] + parts


def parts_at(storage: Storage, colliders: Ints) -> tuple[Ints, Ints]:
    """The body that each is on, and its number among that body's parts."""
    bodies = storage.tables["colliders"]["body"][colliders]
    return bodies, colliders - storage.bodies["first_collider"][bodies]


def _restore_world(storage: Storage, columns: Columns, counts: Mapping[str, int]) -> None:
    """The counts are only for `World.statistics`: the next step finds its islands and its layout again."""
    head = storage.tables.head
    require(length(columns) == 1, "world has the wrong length")
    require(columns["joints"] <= counts["joints"] + head["bond_count"], "more joints are awake than there are")
    scatter(storage.tables, STATE["world"], HEAD, columns)
    head["substep_groups"]["bodies"][: state.SUBSTEP_LEVELS] = columns["bodies_by_level"][0]
    starts = head["substep_groups"]["batches"]["starts"][0, 0]
    starts[:] = np.minimum(np.arange(len(starts)), columns["colors"])
    storage.tables.resize("area_hits", spare_rows(storage, columns, "area_hit_capacity"))
    head["touches_stale"] = head["layout_stale"] = True


def _restore_bodies(storage: Storage, columns: Columns) -> None:
    """A body's role follows from its scene, unless it was placed and the next step is to give it a new one."""
    tables, bodies = storage.tables, storage.bodies
    require(length(columns) == len(bodies), "its bodies are not those of its scene")
    scatter(tables, STATE["bodies"], np.arange(len(bodies)), columns)
    is_removed = bodies["kind"] == state.REMOVED
    require(_is_unit(bodies["rotation"][~is_removed]), "a body's rotation is not a unit quaternion")
    for field in ("position", "center", "rotation"):
        bodies[field][is_removed] = np.nan

    nodes, is_placed = tables["body_nodes"][: len(bodies)], columns["was_placed"]
    waits = (bodies["kind"] == state.DYNAMIC) & (bodies["waits"] != 0)
    bodies["is_waiting"] = np.where(is_placed, bodies["is_waiting"], waits)
    bodies["role"] = nodes["role"] = np.select(
        [
            is_placed,
            bodies["birth_time"] > 0,
            waits & (bodies["waits"] & state.UNTIL_HIT != 0),
            waits,
            bodies["is_anchored"],
        ],
        [nodes["role"], state.REMOVED, state.WAITING, state.STATIC, state.KINEMATIC],
        bodies["kind"],
    )
    edited = in_order(np.flatnonzero(bodies["edits"]), columns["edit_order"])
    tables["edited"][: len(edited)], tables.head["edited_count"] = edited, len(edited)


def _restore_glue(storage: Storage, bodies: Columns, bonds: Columns) -> None:
    """The chunks are found again from the bonds, which corrects any leader or anchoring that is wrong."""
    tables, head, everyone = storage.tables, storage.tables.head, np.arange(len(storage.bodies))
    rows, glued = tables["bonds"][: head["bond_count"]], tables["glued"][: head["glued_count"]]
    require(np.array_equal(bonds["bodies"], rows["bodies"]), "its bonds are not those of its scene")
    scatter(tables, STATE["bonds"], np.arange(len(rows)), bonds)
    glued[:] = in_order(glued, bodies["glue_order"])
    leaders = bodies["chunk_leader"]
    claims = np.flatnonzero((leaders != everyone) | bodies["is_anchored"] | bodies["was_glued"])
    require(np.isin([claims, leaders[claims]], glued), "a body without bonds is glued")
    tables["body_nodes"]["leader_offset"][everyone] = everyone - leaders


def _restore_sleep(storage: Storage) -> None:
    """Each sleeping island is a ring, from its highest body down."""
    tables, bodies = storage.tables, storage.bodies
    nodes, awake = tables["body_nodes"][: len(bodies)], np.flatnonzero(bodies["awake"])
    tables["awake"][: len(awake)], tables.head["awake_count"] = awake, len(awake)
    nodes["asleep"] = (nodes["role"] == state.DYNAMIC) & ~bodies["awake"]
    islands = np.where(nodes["asleep"], nodes["island"], state.NONE)
    require(islands == islands[np.arange(len(bodies)) - nodes["leader_offset"]], "only part of a glued chunk sleeps")
    sleepers = in_order(np.flatnonzero(nodes["asleep"]), islands)
    _, firsts, sizes = np.unique(islands[sleepers], return_index=True, return_counts=True)
    bodies["next_asleep"][sleepers] = np.roll(sleepers, 1)
    bodies["next_asleep"][sleepers[firsts]] = sleepers[firsts + sizes - 1]


def _restore_parts(storage: Storage, columns: Columns) -> None:
    """They have no leaves yet: `broadphase.rebuild` makes the BVHs from these AABBs."""
    tables, colliders = storage.tables, storage.tables["colliders"][: storage.tables.head["collider_count"]]
    require(np.array_equal(columns["body"], colliders["body"]), "its parts are not those of its scene")
    scatter(tables, STATE["parts"], np.arange(len(colliders)), columns)
    require(_is_unit(colliders["rotation"]), "a part's rotation is not a unit quaternion")
    role, is_anchored, count = (
        storage.bodies[name][colliders["body"]] for name in ("role", "is_anchored", "collider_count")
    )
    is_absent, is_dynamic = role == state.REMOVED, (role >= state.DYNAMIC) | is_anchored
    require((colliders["low"] <= colliders["high"])[~is_absent], "a part's bounds are inside out")
    colliders["low"][is_absent], colliders["high"][is_absent] = state.FAR, -state.FAR
    colliders["old_low"], colliders["old_high"] = colliders["low"], colliders["high"]
    colliders["role"], colliders["is_anchored"] = role, is_anchored
    colliders["tree"] = np.select(
        [is_absent, role == state.STATIC], [state.NO_TREE, state.STATIC_TREE], state.MOVING_TREE
    )
    colliders["is_concave"] = is_dynamic & ((colliders["shape_kind"] == state.MESH) | (count > 1))


def align_round_parts(storage: Storage) -> None:
    """A round part's frame has its axis as Z. In another release the part may have been a hull, with no axis."""
    colliders = storage.tables["colliders"][: storage.tables.head["collider_count"]]
    rows = np.flatnonzero((colliders["shape_kind"] == state.ROUND) & (colliders["role"] != state.REMOVED))
    rows = rows[colliders["is_turned"][rows]]
    colliders["rotation"][rows] = products(storage.bodies["rotation"][colliders["body"][rows]], colliders["turn"][rows])


def center_mesh_parts(storage: Storage) -> None:
    """A part's pose is that of its centre. In another release, a mesh's may have been elsewhere in it."""
    colliders = storage.tables["colliders"][: storage.tables.head["collider_count"]]
    rows = np.flatnonzero(colliders["is_concave"] & (colliders["shape_kind"] == state.MESH))
    arms = rotate(products(colliders["rotation"][rows], inverse(colliders["turn"][rows])), colliders["offset"][rows])
    colliders["position"][rows] += arms - colliders["arm"][rows]
    colliders["arm"][rows] = arms


def _is_unit(rotations: Rows) -> Flags:
    return np.abs(norm(rotations) - 1) < UNIT
