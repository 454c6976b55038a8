"""Tearing, by eroding faces: those at a broken edge go, with the edges and hinges that only they held."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.records import WIDTH, Record
from .._engine.runtime.tables import Tables
from ..common.arrays import Flags, Ints, Rows
from . import rows
from .ordering import EMPTY
from .topology import Topology


def _lanes(tables: Tables, name: str, record: type[Record], field: str, first: int, count: int) -> Rows:
    """A view of one field of some wide records, as (blocks, floats, lanes)."""
    start = record.fields[field].offset // 4
    return tables[f"soft.{name}"][first : first + count, start : start + record.dtype[field].itemsize // 4]


def broken_faces(tables: Tables, topology: Topology, placement: rows.Placement) -> Flags:
    """Those with an edge that has broken."""
    lanes, first = placement.edge_lanes, placement.first_edge
    scales = _lanes(tables, "stretch_constraints", state.StretchConstraint, "stiffness_scale", first, len(lanes))
    return np.isin(topology.side_edges, lanes[scales[:, 0] == 0]).reshape(-1, 3).any(axis=1)


def keep_faces(tables: Tables, row: Any, topology: Topology, placement: rows.Placement, is_whole: Flags) -> None:
    """Take all others out of a body's rows. A particle that is left with no face gives its mass to the rest."""
    first, has_face = WIDTH * int(row["blocks"]["first"]), topology.vertices_of(is_whole)
    masses = topology.mass_fractions * has_face if has_face.any() else topology.mass_fractions
    _write(tables["soft.particles"]["mass_fraction"], first, masses / masses.sum())
    _write(tables["soft.ring_edges"], placement.first_ring_edge, rows.ring_edges(topology, first, is_whole))
    _write(tables["soft.faces"], row["faces"]["first"], rows.face_blocks(topology, first, is_whole))
    for tree, blocks in zip(row["trees"], rows.primitive_blocks(topology, first, is_whole), strict=True):
        _write(tables["soft.primitives"], tree["first_block"], blocks)
    constraints = (
        ("stretch_constraints", state.StretchConstraint, "force", *placement[:2], topology.edges_of(is_whole)),
        ("hinges", state.Hinge, "torque", *placement[2:4], is_whole[topology.hinge_faces].all(axis=1)),
    )
    for name, record, load, lanes, first_block, is_kept in constraints:
        for field in ("stiffness_scale", load):
            values = _lanes(tables, name, record, field, first_block, len(lanes))
            values *= ((lanes != EMPTY) & is_kept[lanes])[:, None]

    burst = tables["soft.chambers"][row["chambers"]["first"] :]
    for field in ("share", "pressure"):
        burst[field][topology.chambers[topology.faces[~is_whole, 0]]] = 0


def drop_contacts(tables: Tables, particles: Ints) -> None:
    """Those with other soft faces, at the particles of faces that have just torn."""
    head = tables.head["soft"]
    contacts = tables["soft.kept_self_contacts"][: head["kept_self_contact_count"]]
    kept = contacts[~np.isin(contacts["particles"], particles).any(axis=1)]
    contacts[: len(kept)], head["kept_self_contact_count"] = kept, len(kept)


def _write(table: Rows, first: int, values: Rows) -> None:
    table[first : first + len(values)] = values
