"""Kinematic meshes whose vertices move through keys."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._engine import state
from ..common import checks
from ..common.arrays import Floats, Rows, frozen
from ..common.errors import InvalidValueError
from ..shapes import TriangleMesh
from .colliders import add_shape

if TYPE_CHECKING:
    from .storage import Storage

JUMP = 1e-9  # of the radius; new keys that start nearer than this carry on from the old ones


class Deformation:
    """A body's own copy of its mesh, and the keys that move it."""

    times: Floats
    keys: Floats  # (times, vertices, 3), as given

    def __init__(self, storage: Storage, body: int) -> None:
        geometry = storage.shapes[body]._geometry
        self._storage, self._body, self._geometry = storage, body, geometry
        self.shape = add_shape(storage.tables, geometry)
        first = storage.append("moves", "move_count", np.zeros((len(geometry.rows["vertices"]), 3)))
        storage.tables["shapes"]["first_move"][self.shape] = first
        storage.write("shape", np.array([body]), self.shape, state.PLACED)

    @property
    def positions(self) -> Floats:
        """Of the vertices now, about the mesh's centre."""
        return self._vertices()[0]

    def rekey(self, times: Floats, keys: Floats) -> None:
        self.times, self.keys, (positions, _) = times, keys, self._vertices()
        now = self._at(float(self._storage.tables.head["time"]))
        if np.abs(now - positions).max() > JUMP * self._storage.bodies["radius"][self._body]:
            positions[:] = now
            self._enclose(now, now)
            self._storage.touch(np.array([self._body]), state.PLACED)

    def begin_step(self, end: float) -> None:
        (positions, moves), goal = self._vertices(), self._at(end)
        if (goal != positions).any():
            moves[:] = goal - positions
            self._enclose(positions, goal)
            self._storage.write("deforms", np.array([self._body]), True, state.WOKEN)

    def end_step(self, end: float) -> None:
        if self._storage.bodies["deforms"][self._body]:
            positions, moves = self._vertices()
            positions[:], moves[:], self._storage.bodies["deforms"][self._body] = self._at(end), 0, False

    def _vertices(self) -> tuple[Rows, Rows]:
        tables = self._storage.tables
        first, count, first_move = tables["shapes"][["first_vertex", "vertex_count", "first_move"]][self.shape]
        return tables["vertices"]["position"][first : first + count], tables["moves"][first_move : first_move + count]

    def _at(self, time: float) -> Floats:
        key, share = divmod(float(np.interp(time, self.times, np.arange(len(self.times)))), 1)
        before = self._key(int(key))
        return before + share * (self._key(int(key) + 1) - before) if share else before

    def _key(self, index: int) -> Floats:
        return self.keys[index].take(self._geometry.sources, axis=0) - self._geometry.center  # type: ignore[arg-type]

    def _enclose(self, start: Floats, end: Floats) -> None:
        tables, body, points = self._storage.tables, self._storage.bodies[self._body], np.concatenate([start, end])
        shape, collider = tables["shapes"][self.shape], tables["colliders"][body["first_collider"]]
        low, high = points.min(axis=0), points.max(axis=0)
        shape["middle"], shape["half"] = (high + low) / 2, (high - low) / 2
        shape["radius"] = collider["radius"] = np.sqrt(np.einsum("na,na->n", points, points).max())
        body["radius"] = shape["radius"] + np.linalg.norm(collider["offset"])
        self._storage.stale_meshes.add(self.shape)


def deform(storage: Storage, body: int, times: Any, vertices: Any) -> None:
    label, shape = storage.label(body), storage.shapes[body]
    if not isinstance(shape, TriangleMesh) or storage.bodies["kind"][body] != state.KINEMATIC:
        raise InvalidValueError(f"{label} cannot deform; give it a TriangleMesh and kind='kinematic'")
    moments, count = checks.times(times, label), len(shape._given_vertices)
    advice = f"the mesh's {count} vertices, each three finite coordinates within 1e7 m"
    frames = checks.Quantity((count, 3), advice, checks.POINT.low, checks.POINT.high)
    keys = frozen(frames.rows(vertices, label, "vertices", len(moments)))
    if body not in storage.deformations:
        storage.deformations[body] = Deformation(storage, body)
    storage.deformations[body].rekey(frozen(moments), keys)
