"""A world's rows, and the edits to them that the engine hears of at the next step. Arguments are already checked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._engine import state
from ._engine.runtime.tables import Tables
from .arrays import Floats, Ints, Rows
from .geometry import rotations
from .shapes import Shape

KINDS = {"static": state.STATIC, "kinematic": state.KINEMATIC, "dynamic": state.DYNAMIC}
# A table, its counter in State, and the stem of its range in Shape.
GEOMETRY_TABLES = (
    ("vertices", "vertex_count", "vertex"),
    ("faces", "face_count", "face"),
    ("triangles", "triangle_count", "face"),
    ("edges", "edge_count", "edge"),
    ("corners", "corner_count", "corner"),
    ("neighbours", "neighbour_count", "neighbour"),
)
TENSOR_ROWS, TENSOR_COLUMNS = (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)  # the order of Sym


class Storage:
    def __init__(self) -> None:
        self.tables = Tables(state.State)
        self.names: list[str | None] = []
        self.shapes: list[Shape] = []  # by body
        self.joint_rows: defaultdict[int, list[int]] = defaultdict(list)  # by body
        self.next_release = np.inf  # no body is released before this time
        self._shape_rows: dict[Shape, int] = {}

    @property
    def bodies(self) -> Rows:
        return self.tables["bodies"][: len(self.names)]

    def label(self, body: Any) -> str:
        name = self.names[body]
        return f"body {body}" if name is None else f"body {name!r}"

    def add(self, shapes: Sequence[Shape], names: Sequence[str | None], values: dict[str, Any]) -> Ints:
        """New bodies, each with one collider. `values` holds an array for each property."""
        distinct = {shape: place for place, shape in enumerate(dict.fromkeys(shapes))}
        which = np.fromiter(map(distinct.__getitem__, shapes), np.int64, len(shapes))

        def each(value: Any) -> Any:
            return np.array([value(shape._geometry) for shape in distinct])[which]

        bodies, colliders = np.zeros(len(shapes), state.Body.dtype), np.zeros(len(shapes), state.Collider.dtype)
        indices = len(self.names) + np.arange(len(shapes))
        bodies["local_center"] = values.pop("local_center", each(lambda g: g.solid.center))
        bodies["unit_inertia"] = each(lambda g: g.solid.inertia[TENSOR_ROWS, TENSOR_COLUMNS])
        bodies["first_collider"] = self.tables.head["collider_count"] + np.arange(len(shapes))
        bodies["collider_count"], bodies["first_edge"], bodies["track"] = 1, state.NONE, state.NONE
        colliders["body"], colliders["leaf"] = indices, state.NONE
        colliders["shape"] = np.array([self.shape_row(shape) for shape in distinct])[which]
        colliders["shape_kind"] = each(lambda g: g.kind)
        colliders["offset"] = each(lambda g: g.center) - bodies["local_center"]
        colliders["radius"] = each(lambda g: g.radius)
        colliders["size"] = bodies["size"] = each(lambda g: g.size)
        bodies["radius"] = colliders["radius"] + np.linalg.norm(colliders["offset"], axis=1)
        for field, value in values.items():
            (bodies if field in state.Body.fields else colliders)[field] = value
        bodies["center"] = bodies["position"] + rotations.rotate(bodies["rotation"], bodies["local_center"])

        self.append("bodies", "body_count", bodies)
        self.append("colliders", "collider_count", colliders)
        self.next_release = min(self.next_release, bodies["release_time"].min())
        self.names += names
        self.shapes += shapes
        self.touch(indices, state.PLACED)
        return indices

    def read(self, field: str, indices: Ints) -> Rows:
        if field in state.Body.fields:
            return self.bodies[field][indices]
        return self.tables["colliders"][field][self.bodies["first_collider"][indices]]

    def write(self, field: str, indices: Ints, values: Any, edit: int) -> None:
        bodies = self.bodies
        if field in state.Body.fields:
            bodies[field][indices] = values
        else:
            self.tables["colliders"][field][bodies["first_collider"][indices]] = values
        if field in ("position", "rotation"):
            arms = rotations.rotate(bodies["rotation"][indices], bodies["local_center"][indices])
            bodies["center"][indices] = bodies["position"][indices] + arms
        self.touch(indices, edit)

    def remove(self, indices: Ints) -> None:
        for field in ("position", "center", "rotation", "linear_velocity", "angular_velocity"):
            self.bodies[field][indices] = np.nan
        self.write("kind", indices, state.REMOVED, state.PLACED)

    def set_track(self, body: int, times: Floats, positions: Floats, turns: Floats) -> None:
        keys = np.zeros(len(times), state.PoseKey.dtype)
        keys["time"], keys["position"], keys["rotation"] = times, positions, turns
        track = np.zeros(1, state.Track.dtype)
        track["first_key"], track["key_count"] = self.append("keys", "key_count", keys), len(keys)
        self.write("track", np.array([body]), self.append("tracks", "track_count", track), state.WOKEN)
        if self.bodies["kind"][body] == state.KINEMATIC:
            self.jump_to_track(body)

    def jump_to_track(self, body: Any) -> None:
        track = self.tables["tracks"][self.bodies["track"][body]]
        keys = self.tables["keys"][track["first_key"] :][: track["key_count"]]
        key, share = divmod(float(np.interp(self.tables.head["time"], keys["time"], np.arange(len(keys)))), 1)
        before, after = keys[int(key)], keys[min(int(key) + 1, len(keys) - 1)]
        position = before["position"] + share * (after["position"] - before["position"])
        self.write("position", np.array([body]), position, state.PLACED)
        self.write(
            "rotation", np.array([body]), rotations.slerp(before["rotation"], after["rotation"], share), state.PLACED
        )

    def rouse(self, indices: Ints) -> None:
        """Wake bodies, and release those that were waiting."""
        self.touch(indices, state.WOKEN)
        waiting = indices[self.bodies["waits"][indices] != 0]
        if len(waiting):
            self.write("waits", waiting, 0, state.PLACED)

    def release_due(self, time: float) -> None:
        if time >= self.next_release:
            times = np.where(self.bodies["waits"] != 0, self.bodies["release_time"], np.inf)
            self.rouse(np.flatnonzero(times <= time))
            self.next_release = times[times > time].min(initial=np.inf)

    def wake_near(self, position: Floats, distance: float) -> None:
        reach = np.linalg.norm(self.bodies["center"] - position, axis=1) - self.bodies["radius"]
        self.touch(np.flatnonzero((reach <= distance) & (self.bodies["kind"] != state.STATIC)), state.WOKEN)

    def touch(self, indices: Ints, edit: int) -> None:
        edits = self.bodies["edits"]
        self.append("edited", "edited_count", np.unique(indices[edits[indices] == 0]))
        edits[indices] |= edit

    def touch_all(self, edit: int) -> None:
        self.touch(np.flatnonzero(self.bodies["kind"] == state.DYNAMIC), edit)

    def append(self, table: str, counter: str, rows: Rows) -> int:
        """Add rows to a table, and return the index of the first."""
        first = int(self.tables.head[counter])
        self.tables.reserve(table, first + len(rows))
        self.tables[table][first : first + len(rows)] = rows
        self.tables.head[counter] = first + len(rows)
        self.tables.head["has_grown"] |= not table.startswith("edited")
        return first

    def shape_row(self, shape: Shape) -> int:
        if shape in self._shape_rows:
            return self._shape_rows[shape]
        geometry, head, row = shape._geometry, self.tables.head, np.zeros(1, state.Shape.dtype)
        row["kind"], row["is_box"] = geometry.kind, geometry.is_box
        row["radius"], row["inner_radius"], row["half"] = geometry.radius, geometry.inner_radius, geometry.radius
        for table, counter, stem in GEOMETRY_TABLES:
            if table in geometry.rows:
                row[f"first_{stem}"] = self.append(table, counter, geometry.rows[table])
                row[f"{stem}_count"] = len(geometry.rows[table])
        if geometry.kind != state.SPHERE:
            points = geometry.rows["vertices"]["position"]
            row["middle"], row["half"] = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0) / 2
        if geometry.kind == state.HULL:
            head["most_faces"] = max(head["most_faces"], len(geometry.rows["faces"]))
            head["most_edges"] = max(head["most_edges"], len(geometry.rows["edges"]))
            head["most_corners"] = max(head["most_corners"], geometry.rows["faces"]["corner_count"].max())
        head["mesh_count"] += geometry.kind == state.MESH
        self._shape_rows[shape] = self.append("shapes", "shape_count", row)
        return self._shape_rows[shape]
