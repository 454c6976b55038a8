"""A soft body's topology as rows of the engine's tables."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.records import WIDTH, Record
from .._engine.runtime.tables import Tables
from ..common.arrays import Floats, Ints, Rows
from .ordering import EMPTY, pack_blocks
from .topology import Topology


def particle_rows(topology: Topology, vertices: Floats) -> Rows:
    """In whole blocks. The spare ones have no mass, and stay where the first starts."""
    count = len(topology.mass_fractions)
    rows = np.zeros(-(-count // WIDTH) * WIDTH, state.Particle.dtype)
    rows["position"], rows["holder"] = vertices[topology.sources[0]], state.UNPINNED
    own = rows[:count]
    own["position"], own["mass_fraction"] = vertices[topology.sources], topology.mass_fractions
    own["patch"], own["hinge_count"] = topology.patches, topology.hinge_counts
    rows["ring"]["count"] = np.bincount(topology.faces.ravel(), minlength=len(rows))
    rows["ring"]["first"] = np.cumsum(rows["ring"]["count"]) - rows["ring"]["count"]
    return rows


def add_rows(tables: Tables, topology: Topology, particles: Rows) -> None:
    head, row = tables.head["soft"], np.zeros(1, state.Soft.dtype)
    head["particle_count"] = first = max(int(head["particle_count"]), WIDTH)
    particles = particles.copy()
    particles["soft"], around = head["body_count"], np.argsort(topology.faces.ravel(), kind="stable")
    one, other = topology.edges.ends[around] + first, topology.edges.apexes[around] + first
    ring = _records(state.RingEdge, one=one, other=other)
    particles["ring"]["first"] += _append(tables, "ring_edge_count", ring_edges=ring)
    row["blocks"] = _append(tables, "particle_count", particles=particles) // WIDTH, len(particles) // WIDTH
    row["pins"]["first"] = first
    tables.reserve("soft.pins", first + len(particles))

    lanes, starts = pack_blocks(topology.edge_ends, topology.patches, together=2)
    ends = _ends(state.EdgeEnds, topology.edge_ends + first, lanes)
    edges = _wide(state.StretchConstraint, lanes, length=topology.lengths, stiffness_scale=topology.edge_scales)
    starts += _append(tables, "edge_count", edge_ends=ends, stretch_constraints=edges)
    row["edge_regions"] = _append(tables, "region_count", region_starts=starts)

    lanes, starts = pack_blocks(topology.hinges, topology.patches)
    ends = _ends(state.HingeEnds, topology.hinges + first, lanes)
    angles = {"rest_cosine": topology.cosines, "rest_sine": topology.sines}
    hinges = _wide(state.Hinge, lanes, stiffness_scale=topology.hinge_scales, **angles)
    starts += _append(tables, "hinge_count", hinge_ends=ends, hinges=hinges)
    row["hinge_regions"] = _append(tables, "region_count", region_starts=starts)
    row["pair_regions"] = _append(tables, "region_count", region_starts=np.zeros_like(starts))
    row["depth"] = int(topology.patches[-1]).bit_length()

    faces = _face_blocks(topology, first)
    nodes = _bvh(len(faces))
    row["faces"] = _append(tables, "face_count", faces=faces), len(faces)
    row["nodes"] = _append(tables, "node_count", nodes=nodes), len(nodes)
    _append(tables, "body_count", bodies=row)
    tables.head["has_grown"] = True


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


def _face_blocks(topology: Topology, first: int) -> Rows:
    """The first face with a corner or a side owns it. Spare lanes repeat the last face, and own nothing."""
    count, edges = len(topology.faces), topology.edges
    owns = np.full(count, state.OWNS_INSIDE)
    corners, sides = np.unique(topology.faces, return_index=True)[1], edges.sides[edges.firsts]
    for places, bit in (corners, state.OWNS_CORNER), (sides, state.OWNS_SIDE):
        np.bitwise_or.at(owns, places // 3, bit << places % 3)
    spare = -count % WIDTH
    a, b, c = np.pad(topology.faces + first, ((0, spare), (0, 0)), "edge").T.reshape(3, -1, WIDTH)
    return _records(state.FaceBlock, a=a, b=b, c=c, owns=np.pad(owns, (0, spare)).reshape(-1, WIDTH))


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
