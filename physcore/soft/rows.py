"""A fabric as rows of the engine's tables."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.records import WIDTH, Record
from .._engine.runtime.tables import Tables
from ..common.arrays import Floats, Ints, Rows
from .ordering import EMPTY, seated
from .topology import Fabric


def particle_rows(fabric: Fabric, vertices: Floats) -> Rows:
    """In whole blocks. The spare ones have no mass, and stay where the first starts."""
    count = len(fabric.shares)
    rows = np.zeros(-(-count // WIDTH) * WIDTH, state.Particle.dtype)
    rows["position"], rows["holder"] = vertices[fabric.sources[0]], state.UNPINNED
    own = rows[:count]
    own["position"], own["share"], own["hinges"] = vertices[fabric.sources], fabric.shares, fabric.hinge_counts
    own["patch"] = fabric.patches
    rows["spokes"]["count"] = np.bincount(fabric.faces.ravel(), minlength=len(rows))
    rows["spokes"]["first"] = np.cumsum(rows["spokes"]["count"]) - rows["spokes"]["count"]
    return rows


def add_rows(tables: Tables, fabric: Fabric, particles: Rows) -> None:
    head, row = tables.head["soft"], np.zeros(1, state.Soft.dtype)
    head["particle_count"] = first = max(int(head["particle_count"]), WIDTH)
    particles = particles.copy()
    particles["soft"], around = head["body_count"], np.argsort(fabric.faces.ravel(), kind="stable")
    spokes = _records(state.Spoke, one=fabric.edges.ends[around] + first, other=fabric.edges.apexes[around] + first)
    particles["spokes"]["first"] += _append(tables, "spoke_count", spokes=spokes)
    row["blocks"] = _append(tables, "particle_count", particles=particles) // WIDTH, len(particles) // WIDTH
    row["pins"]["first"] = first
    tables.reserve("soft.pins", first + len(particles))

    seats, starts = seated(fabric.threads, fabric.patches, together=2)
    ends = _records(state.EdgeEnds, **dict(zip("ab", _lanes(fabric.threads + first, seats), strict=True)))
    threads = _wide(state.StretchConstraint, seats, length=fabric.lengths, breadth=fabric.thread_breadths)
    starts += _append(tables, "edge_count", edge_ends=ends, stretch_constraints=threads)
    row["edge_regions"] = _append(tables, "region_count", region_starts=starts)

    seats, starts = seated(fabric.hinges, fabric.patches)
    ends = _records(
        state.HingeEnds, **dict(zip(state.HingeEnds.fields, _lanes(fabric.hinges + first, seats), strict=True))
    )
    hinges = _wide(state.Hinge, seats, cosine=fabric.cosines, sine=fabric.sines, breadth=fabric.hinge_breadths)
    starts += _append(tables, "hinge_count", hinge_ends=ends, hinges=hinges)
    row["hinge_regions"] = _append(tables, "region_count", region_starts=starts)
    row["pair_regions"] = _append(tables, "region_count", region_starts=np.zeros_like(starts))
    row["depth"] = int(fabric.patches[-1]).bit_length()

    faces = _face_blocks(fabric, first)
    nodes = _tree(len(faces))
    row["faces"], row["nodes"] = (
        (_append(tables, "face_count", faces=faces), len(faces)),
        (_append(tables, "node_count", nodes=nodes), len(nodes)),
    )
    _append(tables, "body_count", bodies=row)
    tables.head["has_grown"] = True


def _append(tables: Tables, counter: str, **parallel: Rows) -> int:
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


def _lanes(values: Rows, seats: Ints) -> Rows:
    """Each column of the values by block and lane, with zero in the empty ones."""
    return np.where(seats != EMPTY, values.T[..., seats], 0)


def _wide(record: type[Record], seats: Ints, **fields: Floats) -> Rows:
    rows = _records(record, **{name: _lanes(values, seats).ravel() for name, values in fields.items()})
    return rows.view(np.float32).reshape(len(seats), WIDTH, record.dtype.itemsize // 4).swapaxes(1, 2)


def _face_blocks(fabric: Fabric, first: int) -> Rows:
    count, edges = len(fabric.faces), fabric.edges
    owns = np.full(count, state.OWNS_INSIDE)
    for places, bit in (
        (np.unique(fabric.faces, return_index=True)[1], state.OWNS_CORNER),
        (edges.sides[edges.firsts], state.OWNS_SIDE),
    ):
        np.bitwise_or.at(owns, places // 3, bit << places % 3)
    spare = -count % WIDTH
    a, b, c = np.pad(fabric.faces + first, ((0, spare), (0, 0)), "edge").T.reshape(3, -1, WIDTH)
    return _records(state.FaceBlock, a=a, b=b, c=c, owns=np.pad(owns, (0, spare)).reshape(-1, WIDTH))


def _tree(leaves: int) -> Rows:
    """Level by level from the root, in which each node has the next eight of the level below."""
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
