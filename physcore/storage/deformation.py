"""Meshes whose vertices move through keys."""

from __future__ import annotations

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from .._engine.state.deforming import vertices_and_moves
from ..common import keyframes
from ..common.arrays import Floats, Rows
from ..common.linalg import inner, norm
from ..geometry.tables import Geometry
from .colliders import add_shape, append

TELEPORT = 1e-9  # of the radius; new keys that start nearer than this carry on from the old ones


class Deformation:
    """A body's own copy of its mesh, and the keys that move it."""

    times: Floats
    keys: Floats  # (times, vertices, 3), as given

    def __init__(self, tables: Tables, body: int, geometry: Geometry) -> None:
        self._tables, self._body, self._geometry = tables, body, geometry
        self.shape = add_shape(tables, geometry)
        first = append(tables, "moves", "move_count", np.zeros((len(geometry.rows["vertices"]), 3)))
        tables["shapes"]["first_move"][self.shape] = first

    @property
    def positions(self) -> Floats:
        """Of the vertices now, about the mesh's centre."""
        return self._vertices()[0]

    def rekey(self, times: Floats, keys: Floats) -> bool:
        """Returns whether the vertices were teleported onto the new keys."""
        self.times, self.keys, positions = times, keys, self.positions
        now = self._at(float(self._tables.head["time"]))
        if jumps := bool(np.abs(now - positions).max() > TELEPORT * self._tables["bodies"]["radius"][self._body]):
            positions[:] = now
            self._fit_bounds(now, now)
        return jumps

    def begin_step(self, end: float) -> bool:
        """Set each vertex's displacement for the step that ends at time `end`. Returns whether any moves."""
        (positions, displacements), goal = self._vertices(), self._at(end)
        if moves := bool((goal != positions).any()):
            displacements[:] = goal - positions
            self._fit_bounds(positions, goal)
            if self._tables["bodies"]["kind"][self._body] == state.DYNAMIC:
                self._collider()["swell"] = norm(displacements).max()
        return moves

    def end_step(self, end: float) -> None:
        if (body := self._tables["bodies"][self._body])["deforms"]:
            positions, displacements = self._vertices()
            positions[:], displacements[:], body["deforms"] = self._at(end), 0, False
            self._collider()["swell"] = 0

    def _collider(self) -> Rows:
        return self._tables["colliders"][self._tables["bodies"]["first_collider"][self._body]]

    def _vertices(self) -> tuple[Rows, Rows]:
        return vertices_and_moves(self._tables, self.shape)

    def _at(self, time: float) -> Floats:
        return keyframes.interpolate(self.times, time, self._key)

    def _key(self, index: int) -> Floats:
        return self.keys[index].take(self._geometry.sources, axis=0) - self._geometry.center  # type: ignore[arg-type]

    def _fit_bounds(self, start: Floats, end: Floats) -> None:
        """The local AABB and the bounding spheres, around the vertices at both ends of a step."""
        tables, body, points = self._tables, self._tables["bodies"][self._body], np.concatenate([start, end])
        shape, collider = tables["shapes"][self.shape], self._collider()
        low, high = points.min(axis=0), points.max(axis=0)
        shape["middle"], shape["half"] = (high + low) / 2, (high - low) / 2
        shape["radius"] = collider["radius"] = np.sqrt(inner(points, points).max())
        body["radius"] = shape["radius"] + norm(collider["offset"])
