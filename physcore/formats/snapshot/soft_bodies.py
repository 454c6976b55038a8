"""The state of soft bodies, by vertex. An edge, a hinge or a face that its mesh does not have is passed over."""

from __future__ import annotations

import numpy as np

from ..._engine import state
from ..._engine.runtime.records import WIDTH, Record
from ..._engine.runtime.tables import Tables
from ...common.arrays import Ints, Rows
from ...geometry.groups import first_equal, ranges
from ...world.world import World
from .bodies import colliders_at, parts_at
from .columns import Arrays, Columns, gather, length, require, scatter
from .layouts import STATE
from .meshes import set_bounds

# For each array: the tables of its particles and of its constraints, their record, the field kept, and its column.
CONSTRAINTS: dict[str, tuple[str, str, type[Record], str, str]] = {
    "edges": ("soft.edge_ends", "soft.stretch_constraints", state.StretchConstraint, "force", "force"),
    "hinges": ("soft.hinge_ends", "soft.hinges", state.Hinge, "torque", "torque"),
}


class Numbering:
    """The engine's particles as the vertices of soft bodies, and back."""

    def __init__(self, world: World) -> None:
        self._tables, fabrics = world._storage.tables, [soft._topology for soft in world.soft_bodies]
        self._vertices = np.zeros(len(self._tables["soft.particles"]), np.int64)
        self._counts = np.array([len(fabric.particles) for fabric in fabrics], np.int64)
        particles = [np.zeros(0, np.int64)]
        for first, fabric in zip(WIDTH * world._storage.softs["blocks"]["first"], fabrics, strict=True):
            self._vertices[first : first + len(fabric.sources)] = fabric.sources
            particles.append(np.where(fabric.particles < 0, state.NONE, first + fabric.particles))
        self._particles = np.concatenate(particles)

    def vertices(self, particles: Ints) -> Columns:
        """For rows of particles that are each on one body."""
        return {
            "soft_body": self._tables["soft.particles"]["soft"][particles[:, 0]],
            "vertices": self._vertices[particles],
        }

    def particles(self, softs: Ints, vertices: Ints) -> Ints:
        require(vertices < self._counts[softs, None], "a soft body lacks a vertex that is named")
        return self._particles[(np.cumsum(self._counts) - self._counts)[softs, None] + vertices]


def capture(world: World) -> Arrays:
    storage, tables, numbering = world._storage, world._storage.tables, Numbering(world)
    softs, head, holders = storage.softs, tables.head["soft"], tables["soft.particles"]["holder"]
    pins = WIDTH + np.flatnonzero(holders[WIDTH : head["particle_count"]] != state.UNPINNED)
    soft_body, vertices = numbering.vertices(pins[:, None]).values()
    last = WIDTH * (softs["blocks"]["first"] + softs["blocks"]["count"]) - 1
    arrays = {
        "soft_bodies": gather(tables, STATE["soft_bodies"], np.arange(len(softs)))
        | {"padding_position": tables["soft.particles"]["position"][last]}
        | {"gas_pressure": tables["soft.chambers"]["pressure"][softs["chambers"]["first"]]},
        "chambers": gather(tables, STATE["chambers"], np.arange(head["chamber_count"])),
        "pins": gather(tables, STATE["pins"], pins)
        | {"soft_body": soft_body, "vertex": vertices[:, 0], "body": np.maximum(holders[pins], state.NONE)},
        "soft_nodes": {"bounds": tables["soft.nodes"]["bounds"][: head["node_count"]]},
    }
    for name, (*_, column) in CONSTRAINTS.items():
        particles, values, lanes = _constraints(tables, name)
        is_first = _places(particles, particles) == np.arange(len(particles))  # copies fill a block's spare lanes
        arrays[name] = numbering.vertices(particles[is_first]) | {column: values[lanes][is_first]}

    rows = np.arange(head["kept_self_contact_count"])
    soft_body, vertices = numbering.vertices(
        tables["soft.kept_self_contacts"]["particles"][rows].reshape(-1, 1)
    ).values()
    named = {"soft_bodies": soft_body.reshape(-1, 4), "vertices": vertices.reshape(-1, 4)}
    arrays["self_contacts"] = gather(tables, STATE["self_contacts"], rows) | named

    kept = tables["soft.kept_pairs"][: head["kept_pair_count"]]
    rows, owners = ranges(kept["contacts"]["first"], kept["contacts"]["count"])
    faces = WIDTH * softs["faces"]["first"][kept["key"][owners] >> 32] + tables["soft.kept_contacts"]["face"][rows]
    body, part = parts_at(storage, kept["key"][owners] & 0xFFFFFFFF)
    corners, touching = _corners(tables)[faces], tables["soft.kept_contacts"][rows]
    weighted = np.where(np.arange(3) < touching["count"][:, None], touching["particles"], state.NONE)
    has_weight = (corners[:, :, None] == weighted[:, None]).any(axis=2)
    contacts = gather(tables, STATE["soft_contacts"], rows) | numbering.vertices(corners)
    return arrays | {"soft_contacts": contacts | {"body": body, "part": part, "has_weight": has_weight}}


def restore_pins(world: World, columns: Columns) -> None:
    """A pin on a body that was just removed is in no scene, and lets go in the next step."""
    storage, particles = world._storage, world._storage.tables["soft.particles"]
    rows = Numbering(world).particles(columns["soft_body"], columns["vertex"][:, None])[:, 0]
    require(rows != state.NONE, "a vertex without a face is pinned")
    scatter(storage.tables, STATE["pins"], rows, columns)
    is_leaving = np.isin(columns["body"], np.flatnonzero(storage.bodies["kind"] == state.REMOVED))
    particles["holder"][rows[is_leaving]] = columns["body"][is_leaving]
    for index in np.unique(columns["soft_body"][is_leaving]):
        world.soft_bodies[index]._list_pins()


def restore(world: World, arrays: Arrays) -> None:
    storage, tables, numbering = world._storage, world._storage.tables, Numbering(world)
    softs, columns = storage.softs, arrays["soft_bodies"]
    require(length(columns) == len(softs), "its soft bodies are not those of its scene")
    scatter(tables, STATE["soft_bodies"], np.arange(len(softs)), columns)
    for name, (*_, column) in CONSTRAINTS.items():
        particles, values, lanes = _constraints(tables, name)
        saved = numbering.particles(arrays[name]["soft_body"], arrays[name]["vertices"])
        is_saved = (places := _places(particles, saved)) < len(saved)
        values[tuple(each[is_saved] for each in lanes)] = arrays[name][column][places[is_saved]]
    _restore_contacts(world, numbering, arrays["soft_contacts"])
    _restore_self_contacts(tables, numbering, arrays["self_contacts"])
    pressures = np.repeat(columns["gas_pressure"], softs["chambers"]["count"])  # for a file that has only one for each
    is_listed = length(arrays["chambers"]) == len(pressures)
    scatter(
        tables,
        STATE["chambers"],
        np.arange(len(pressures)),
        arrays["chambers"] if is_listed else {"gas_pressure": pressures},
    )

    if "padding_position" in columns:  # the massless particles that fill a body's last block drift along with it
        rows, owners = ranges(WIDTH * softs["blocks"]["first"], WIDTH * softs["blocks"]["count"])
        is_padding = tables["soft.particles"]["ring"]["count"][rows] == 0
        tables["soft.particles"]["position"][rows[is_padding]] = columns["padding_position"][owners[is_padding]]
    nodes = tables["soft.nodes"][: tables.head["soft"]["node_count"]]
    if "soft_nodes" in arrays:
        require(length(arrays["soft_nodes"]) == len(nodes), "a soft body's tree is not that of its scene")
        set_bounds(nodes, arrays["soft_nodes"]["bounds"])
    else:
        for soft in softs[~softs["awake"]]:
            _refit(tables, soft)


def _places(wanted: Ints, known: Ints) -> Ints:
    """Where each row first comes among the known rows. One that does not is past their end."""
    return first_equal(np.vstack([known, wanted]).T.copy())[len(known) :] if len(wanted) else wanted[:, 0]


def _unpacked(blocks: Rows) -> Ints:
    """A row of particles for each lane of blocks of indices."""
    return np.stack([blocks[name].ravel() for name in blocks.dtype.names or ()], axis=1).astype(np.int64)


def _corners(tables: Tables) -> Ints:
    return _unpacked(tables["soft.faces"])[:, :3]


def _constraints(tables: Tables, name: str) -> tuple[Ints, Rows, tuple[Ints, Ints]]:
    """The particles of each, a view of their values by block and lane, and the block and lane of each."""
    ends, table, record, field, _ = CONSTRAINTS[name]
    particles, first, shape = _unpacked(tables[ends]), record.fields[field].offset // 4, record.dtype[field].shape
    used = np.flatnonzero(particles[:, 0])  # an empty lane has particle 0
    by_lane = tables[table].swapaxes(1, 2)
    return (
        particles[used],
        by_lane[..., first : first + shape[0]] if shape else by_lane[..., first],
        np.divmod(used, WIDTH),
    )


def _restore_contacts(world: World, numbering: Numbering, columns: Columns) -> None:
    """They go by soft body and collider, and then by falling face."""
    tables, corners = world._storage.tables, _corners(world._storage.tables)
    softs = columns["soft_body"]
    places = _places(numbering.particles(softs, columns["vertices"]), corners)
    keys = softs << 32 | colliders_at(world._storage, columns["body"], columns["part"])
    order = np.lexsort((-places, keys))
    order = order[places[order] < len(corners)]
    rows = np.arange(len(order))
    tables.reserve("soft.kept_contacts", len(rows))
    scatter(tables, STATE["soft_contacts"], rows, {name: values[order] for name, values in columns.items()})
    tables["soft.kept_contacts"]["face"][rows] = (places - WIDTH * world._storage.softs["faces"]["first"][softs])[order]
    weighted_first = np.argsort(~columns["has_weight"][order], axis=1, kind="stable")
    tables["soft.kept_contacts"]["particles"][rows] = np.take_along_axis(corners[places[order]], weighted_first, 1)
    keys, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    tables.reserve("soft.kept_pairs", len(keys))
    kept, tables.head["soft"]["kept_pair_count"] = tables["soft.kept_pairs"][: len(keys)], len(keys)
    kept["key"], kept["contacts"]["first"], kept["contacts"]["count"] = keys, firsts, counts


def _restore_self_contacts(tables: Tables, numbering: Numbering, columns: Columns) -> None:
    softs = columns["soft_bodies"]
    particles = numbering.particles(softs.ravel(), columns["vertices"].reshape(-1, 1)).reshape(-1, 4)
    is_paired = (softs[:, 2] == softs[:, 3]) & (softs[:, 1] == np.where(columns["is_edges"], softs[:, 0], softs[:, 3]))
    require(is_paired & (particles != state.NONE).all(axis=1), "a contact is of no faces of soft bodies")
    tables.reserve("soft.kept_self_contacts", len(particles))
    scatter(tables, STATE["self_contacts"], np.arange(len(particles)), columns)
    tables["soft.kept_self_contacts"]["particles"][: len(particles)] = particles
    tables.head["soft"]["kept_self_contact_count"] = len(particles)


def _refit(tables: Tables, soft: Rows) -> None:
    """No step does this for a sleeper, which its tree is to wake. Its last nodes are its blocks of faces."""
    nodes = tables["soft.nodes"][soft["nodes"]["first"] :][: soft["nodes"]["count"]]
    corners = _unpacked(tables["soft.faces"][soft["faces"]["first"] :][: soft["faces"]["count"]])[:, :3]
    points = (tables["soft.particles"]["position"][corners] - soft["origin"]).reshape(-1, WIDTH, 3, 3)
    bounds = nodes["bounds"]
    bounds[-len(points) :] = np.concatenate([points.min(axis=2), points.max(axis=2)], axis=2).swapaxes(1, 2)
    for index in range(len(nodes) - 1, 0, -1):
        parent, lane = divmod(nodes["parent"][index], WIDTH)
        bounds[parent, :3, lane], bounds[parent, 3:, lane] = (
            bounds[index, :3].min(axis=1),
            bounds[index, 3:].max(axis=1),
        )
