"""Bodies whose scale moves through keys."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from ..common.arrays import Floats, Ints, Rows
from ..common.linalg import matmul
from ..geometry import rotations, round
from ..shapes.base import Piece
from .colliders import append

EVEN = 1e-5  # relative: factors that differ by less are the same one

_faceted = lru_cache(maxsize=64)(round.faceted)


class ScaleKeys(NamedTuple):
    times: Floats
    scales: Floats  # (times, 3)

    def at(self, time: float) -> Floats:
        """With the engine's own arithmetic."""
        after = int(np.searchsorted(self.times, time, side="right"))
        if after in (0, len(self.times)):
            return self.scales[max(after - 1, 0)]
        share = (time - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        return self.scales[after - 1] + (self.scales[after] - self.scales[after - 1]) * share

    def span(self) -> tuple[float, float]:
        """The times between which it changes."""
        changes = np.flatnonzero(np.diff(self.scales, axis=0).any(axis=1))
        return (self.times[changes[0]], self.times[changes[-1] + 1]) if len(changes) else (np.inf, -np.inf)


def _stretches(piece: Piece, scales: Floats) -> Floats:
    """(keys, 3, 3), in the piece's own axes, and over their first entry."""
    axes = rotations.matrix(piece.rotation)
    stretches = matmul(axes.T * scales[:, None], axes)
    return stretches / stretches[:, :1, :1]


def stretchable(piece: Piece, scales: Floats) -> Piece:
    """A round shape that would not stay round becomes a hull."""
    if piece.geometry.kind > state.ROUND:
        return piece
    errors = np.abs(_stretches(piece, scales) - np.eye(3))
    errors[:, 2, 2] *= piece.geometry.skin > 0
    return piece._replace(geometry=_faceted(piece.geometry)) if errors.max() > EVEN else piece


def is_sheared(piece: Piece, scales: Floats) -> bool:
    return bool(np.abs(np.triu(_stretches(piece, scales), 1)).max() > EVEN)


def stretched_inertia(inertia: Floats, scale: Floats) -> Floats:
    """Of a tensor in the order of `Sym`, with the engine's own arithmetic."""
    moments = (0.5 * (inertia[0] + inertia[1] + inertia[2]) - inertia[:3]) * scale * scale
    firsts, seconds = [0, 0, 1], [1, 2, 2]
    return np.append(moments[[1, 0, 0]] + moments[[2, 2, 1]], inertia[3:] * scale[firsts] * scale[seconds])


def add_resizing(tables: Tables, body: int, keys: ScaleKeys, pieces: list[Piece], shapes: Ints) -> None:
    """`shapes` are the rows of the unscaled pieces. The body's origin stays where it is."""
    row, old = tables["bodies"][body], unscaled(tables, np.array([body]))
    rows = np.zeros(1 if tables.head["resizing_count"] else 2, state.Resizing.dtype)  # 0 means none
    rows["body"], (rows["begin"], rows["end"]) = body, keys.span()
    rows["local_center"], rows["unit_inertia"] = old["local_center"], old["unit_inertia"]
    parts, table = np.zeros(len(pieces), state.ResizedPart.dtype), np.zeros(len(keys.times), state.ScaleKey.dtype)
    parts["center"], parts["shape"] = [piece.center for piece in pieces], shapes
    table["time"], table["scale"] = keys
    rows["first_part"] = append(tables, "resized_parts", "resized_part_count", parts)
    rows["first_key"], rows["key_count"] = append(tables, "scale_keys", "scale_key_count", table), len(table)
    row["resizing"] = append(tables, "resizings", "resizing_count", rows) + len(rows) - 1

    scale = keys.at(float(tables.head["time"]))
    row["local_center"] = old["local_center"][0] * scale
    row["unit_inertia"] = stretched_inertia(old["unit_inertia"][0], scale)
    row["center"] = row["position"] + rotations.rotate(row["rotation"], row["local_center"])


def unscaled(tables: Tables, bodies: Ints) -> dict[str, Rows]:
    """Their centres of mass and inertias, as they were before any resizing."""
    rows = tables["bodies"]["resizing"][bodies]
    columns = {field: tables["bodies"][field][bodies] for field in ("local_center", "unit_inertia")}
    for field, values in columns.items():
        values[rows > 0] = tables["resizings"][field][rows[rows > 0]]
    return columns


def changing(tables: Tables, begin: float, end: float) -> Ints:
    """The bodies whose scale may change between two times."""
    rows = tables["resizings"][1 : tables.head["resizing_count"]]
    places = np.flatnonzero((rows["begin"] < end) & (rows["end"] > begin))
    bodies, table = rows["body"][places], tables["bodies"]
    exists = (table["kind"][bodies] != state.REMOVED) & (table["birth_time"][bodies] == 0)
    return bodies[(table["resizing"][bodies] == places + 1) & exists]
