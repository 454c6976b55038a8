"""A soft body's topology as rows of the engine's tables."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .._engine import state
from .._engine.runtime.records import WIDTH, Record
from .._engine.runtime.tables import Tables
from ..common.arrays import Flags, Floats, Ints, Rows
from .ordering import EMPTY, pack_blocks
from .topology import Topology


class Placement(NamedTuple):
    """The edge or the hinge in each lane of a body's blocks, and the first of those blocks and of its ring edges."""

    edge_lanes: Ints
    first_edge: int
    hinge_lanes: Ints
    first_hinge: int
    first_ring_edge: int


def particle_rows(topology: Topology, vertices: Floats) -> Rows:
    """In whole blocks. The spare ones have no mass, and stay where the first starts."""
    count = len(topology.mass_fractions)
    rows = np.zeros(-(-count // WIDTH) * WIDTH, state.Particle.dtype)
    rows["position"], rows["holder"] = vertices[topology.sources[0]], state.UNPINNED
    own = rows[:count]
    own["position"], own["mass_fraction"] = vertices[topology.sources], topology.mass_fractions
    own["patch"], own["hinge_count"] = topology.patches, topology.hinge_counts
    own["rest"], own["chamber"] = topology.points.T, topology.chambers
    own["weld"] = topology.welds
    rows["ring"]["count"] = np.bincount(topology.faces.ravel(), minlength=len(rows))
    rows["ring"]["first"] = np.cumsum(rows["ring"]["count"]) - rows["ring"]["count"]
    return rows


def add_rows(tables: Tables, topology: Topology, particles: Rows) -> Placement:
    head, row = tables.head["soft"], np.zeros(1, state.Soft.dtype)
    head["particle_count"] = first = max(int(head["particle_count"]), WIDTH)
    is_whole, particles = np.ones(len(topology.faces), bool), particles.copy()
    first_ring_edge = _append(tables, "ring_edge_count", ring_edges=ring_edges(topology, first, is_whole))
    chambers = _records(state.Chamber, share=topology.shares)
    row["chambers"] = _append(tables, "chamber_count", chambers=chambers), len(chambers)
    particles["soft"] = head["body_count"]
    particles["ring"]["first"] += first_ring_edge
    particles["chamber"] += row["chambers"]["first"]
    particles["weld"] += first
    sweeps = np.zeros(len(particles), state.ParticleSweep.dtype)
    row["blocks"] = (
        _append(tables, "particle_count", particles=particles, sweeps=sweeps) // WIDTH,
        len(particles) // WIDTH,
    )
    row["pins"]["first"] = first
    tables.reserve("soft.pins", first + len(particles))

    edge_lanes, starts = pack_blocks(topology.edge_ends, topology.patches, together=2)
    ends = _ends(state.EdgeEnds, topology.edge_ends + first, edge_lanes)
    edges = _wide(state.StretchConstraint, edge_lanes, length=topology.lengths, stiffness_scale=topology.edge_scales)
    first_edge = _append(tables, "edge_count", edge_ends=ends, stretch_constraints=edges)
    row["edge_regions"] = _append(tables, "region_count", region_starts=starts + first_edge)

    hinge_lanes, starts = pack_blocks(topology.hinges, topology.patches)
    ends = _ends(state.HingeEnds, topology.hinges + first, hinge_lanes)
    angles = {"rest_cosine": topology.cosines, "rest_sine": topology.sines}
    hinges = _wide(state.Hinge, hinge_lanes, stiffness_scale=topology.hinge_scales, **angles)
    first_hinge = _append(tables, "hinge_count", hinge_ends=ends, hinges=hinges)
    row["hinge_regions"] = _append(tables, "region_count", region_starts=starts + first_hinge)
    row["pair_regions"] = _append(tables, "region_count", region_starts=np.zeros_like(starts))
    row["depth"] = int(topology.patches[-1]).bit_length()

    faces = face_blocks(topology, first, is_whole)
    nodes = _bvh(len(faces))
    row["faces"] = _append(tables, "face_count", faces=faces), len(faces)
    row["nodes"] = _append(tables, "node_count", nodes=nodes), len(nodes)
    for kind, blocks in enumerate(primitive_blocks(topology, first, is_whole)):
        first_block, nodes = _append(tables, "primitive_count", primitives=blocks), _bvh(len(blocks))
        first_node = _append(tables, "primitive_node_count", primitive_nodes=nodes)
        row["trees"][0, kind] = first_block, len(blocks), first_node, len(nodes)
    _append(tables, "body_count", bodies=row, sorted_bodies=np.array([head["body_count"]]))
    tables.head["has_grown"] = True
    return Placement(edge_lanes, first_edge, hinge_lanes, first_hinge, first_ring_edge)


def _append(tables: Tables, counter: str, **parallel: Rows) -> int:
    """Add rows to soft tables that share a counter, and return the index of the first."""
    head = tables.head["soft"]
    first = int(head[counter])
    for name, rows in parallel.items():
        tables.reserve(f"soft.{name}", first + len(rows))
        tables[f"soft.{name}"][first : first + len(rows)] = rows
        head[counter] = first + len(rows)
    return first


def _records(record: type[Record], **fields: Any) -> Rows:
    rows = np.zeros(len(next(iter(fields.values()))), record.dtype)
    for name, values in fields.items():
        rows[name] = values
    return rows


def _lanes(values: Rows, lanes: Ints) -> Rows:
    """Each column of the values by block and lane, with zero in the empty ones."""
    return np.where(lanes != EMPTY, values.T[..., lanes], 0)


def _ends(record: type[Record], particles: Ints, lanes: Ints) -> Rows:
    return _records(record, **dict(zip(record.fields, _lanes(particles, lanes), strict=True)))


def _wide(record: type[Record], lanes: Ints, **fields: Floats) -> Rows:
    """Blocks of a record of floats, with each field's eight lanes together."""
    rows = _records(record, **{name: _lanes(values, lanes).ravel() for name, values in fields.items()})
    return rows.view(np.float32).reshape(len(lanes), WIDTH, record.dtype.itemsize // 4).swapaxes(1, 2)


def ring_edges(topology: Topology, first: int, is_whole: Flags) -> Rows:
    """Particle by particle. That of a torn face has no length."""
    edges, around = topology.edges, np.argsort(topology.faces.ravel(), kind="stable")
    one = edges.ends[around] + first
    return _records(state.RingEdge, one=one, other=np.where(is_whole[around // 3], edges.apexes[around] + first, one))


def face_blocks(topology: Topology, first: int, is_whole: Flags) -> Rows:
    """The first whole face with a corner or a side owns it. A torn one is a point, and spare lanes repeat the last."""
    count, places = len(topology.faces), np.flatnonzero(np.repeat(is_whole, 3))
    owns = state.OWNS_INSIDE * is_whole
    for features, bit in (topology.faces.ravel(), state.OWNS_CORNER), (topology.side_edges, state.OWNS_SIDE):
        owners = places[np.unique(features[places], return_index=True)[1]]
        np.bitwise_or.at(owns, owners // 3, bit << owners % 3)
    spare, faces = -count % WIDTH, np.where(is_whole[:, None], topology.faces, topology.faces[:, :1])
    a, b, c = np.pad(faces + first, ((0, spare), (0, 0)), "edge").T.reshape(3, -1, WIDTH)
    return _records(state.FaceBlock, a=a, b=b, c=c, owns=np.pad(owns, (0, spare)).reshape(-1, WIDTH))


def primitive_blocks(topology: Topology, first: int, is_whole: Flags) -> list[Rows]:
    """Of its vertices, edges and faces."""
    vertices, edges = topology.vertex_order, topology.edge_order
    kinds = (
        (vertices[:, None].repeat(3, axis=1), topology.vertices_of(is_whole)[vertices]),
        (topology.edge_ends[edges][:, [0, 1, 1]], topology.edges_of(is_whole)[edges]),
        (topology.faces, is_whole),
    )
    blocks = []
    for particles, is_kept in kinds:
        rows = (np.hstack([particles, topology.welds[particles]]) + first) * is_kept[:, None]
        a, b, c, *welds = np.pad(rows, ((0, -len(rows) % WIDTH), (0, 0))).T.reshape(6, -1, WIDTH)
        blocks.append(_records(state.PrimitiveBlock, a=a, b=b, c=c, welds=np.stack(welds, axis=1)))
    return blocks


def _bvh(leaves: int) -> Rows:
    """An empty BVH, level by level from the root, in which each node has the next eight of the level below."""
    levels = [leaves]
    while levels[0] > 1:
        levels.insert(0, -(-levels[0] // WIDTH))
    firsts = np.cumsum([0, *levels])
    nodes = np.zeros(firsts[-1], state.BvhNode.dtype)
    nodes["bounds"][:, :3], nodes["bounds"][:, 3:], nodes["parent"] = state.FAR, -state.FAR, state.NONE
    for above, first, count in zip(firsts, firsts[1:], levels[1:], strict=False):
        places = np.arange(count)
        nodes["parent"][first + places] = WIDTH * above + places
        nodes["children"][above + places // WIDTH, places % WIDTH] = first + places
    nodes["children"][-leaves:] = ~np.arange(WIDTH * leaves).reshape(-1, WIDTH)
    return nodes
