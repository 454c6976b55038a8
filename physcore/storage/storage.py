"""A world's rows, and the edits to them that the engine hears of at the next step. Arguments are already checked.

Here an index is a body's row. Users know a body by its serial number, which is the same until rows have been dropped.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from .._engine.state.compaction import drop_bodies
from ..common import keyframes
from ..common.arrays import Flags, Floats, Ints, Rows
from ..common.linalg import norm
from ..geometry import rotations
from ..geometry.groups import numbered, ranges
from ..geometry.materials import OVERRIDES
from ..shapes.base import Piece, Shape
from . import resizing
from .colliders import SHAPE_FIELDS, Catalogue, add_shape, append, body_fields, describe_pieces, write_field
from .deformation import Deformation
from .journal import Journal
from .soft_events import SoftEvents

KINDS = {"static": state.STATIC, "kinematic": state.KINEMATIC, "dynamic": state.DYNAMIC}
COLLIDER_FIELDS = {*OVERRIDES, "surface_velocity", "shape"}  # that a body sets on all its colliders
SOFT_REACH = 2  # sizes from its centre, within which even a stretched soft body lies
FEWEST_DROPPED = 256  # rows
TENSOR_ROWS, TENSOR_COLUMNS = (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)  # the order of Sym


class Storage:
    def __init__(self) -> None:
        self.tables = Tables(state.State)
        self.names: list[str | None] = []  # by serial number, as is the next
        self.shapes: list[Shape] = []
        self.fixed_rows = 0  # so many are never dropped or moved
        self.removals = 0  # since rows were last dropped
        self.next_birth_or_death = np.inf  # none is before this time
        self.followers_stale = False
        self.joint_rows: defaultdict[int, list[int]] = defaultdict(list)  # by body
        self.next_release = np.inf  # no body is released before this time
        self.catalogue = Catalogue(self.tables)
        self.deformations: dict[int, Deformation] = {}  # by body
        self.scale_keys: dict[int, resizing.ScaleKeys] = {}  # by body
        self.parents: dict[int, int] = {}  # by body: the one in whose frame its track is
        self.stale_meshes: set[int] = set()  # shapes whose BVH needs a refit
        self.journal = Journal(self.tables)
        self.has_softs = False  # quicker to ask than the tables
        self.soft_events = SoftEvents(self.tables)

    @property
    def bodies(self) -> Rows:
        return self.tables["bodies"][: self.tables.head["body_count"]]

    @property
    def serials(self) -> Ints:
        return self.tables["serials"][: self.tables.head["body_count"]]

    @property
    def has_dropped(self) -> bool:
        return bool(self.tables.head["body_count"] < len(self.names))

    @property
    def softs(self) -> Rows:
        return self.tables["soft.bodies"][: self.tables.head["soft"]["body_count"]]

    def label(self, body: Any) -> str:
        return self.label_of(self.serials[body])

    def label_of(self, serial: Any) -> str:
        name = self.names[serial]
        return f"body {serial}" if name is None else f"body {name!r}"

    def shape_at(self, body: Any) -> Shape:
        return self.shapes[self.serials[body]]

    def nodes(self) -> Rows:
        """The bodies' rows in the constraint graph, with room for those that no step has seen."""
        state.capacity.for_bodies(self.tables)
        return self.tables["body_nodes"]

    def rows_of(self, serials: Ints) -> Ints:
        """NONE for one whose row has been dropped."""
        if not self.has_dropped:
            return serials
        known = self.serials
        rows = np.searchsorted(known, serials.astype(known.dtype))
        return np.where(self.tables["serials"].take(rows, mode="clip") == serials, rows, state.NONE)

    def serials_at(self, indices: Ints) -> Ints:
        """NONE stays as it is."""
        if not self.has_dropped:
            return indices
        return np.where(indices < 0, state.NONE, self.tables["serials"][indices].astype(np.int64))

    def by_serial(self, values: Rows, blank: Any) -> Rows:
        """From a value for each row, one for each body that was ever added."""
        if not self.has_dropped:
            return values
        whole = np.full((len(self.names), *values.shape[1:]), blank, values.dtype)
        whole[self.serials] = values
        return whole

    def column(self, field: str) -> Floats:
        """A field of every body that was ever added. It is NaN for those that do not exist."""
        values = self.bodies[field].copy()
        values[~self.existing()] = np.nan
        return self.by_serial(values, np.nan)

    def existing(self) -> Flags:
        """By row: whether it is born, and not removed."""
        return (self.bodies["kind"] != state.REMOVED) & (self.bodies["birth_time"] == 0)

    def fix_rows(self, indices: Any) -> None:
        """For bodies whose rows something else is to hold, such as a joint."""
        self.fixed_rows = max(self.fixed_rows, int(np.max(indices, initial=-1)) + 1)

    def drop_removed(self) -> None:
        """Once they are a third of the rows, so that the cost for each is constant."""
        if self.removals < FEWEST_DROPPED or self.removals < self.tables.head["body_count"] // 3:
            return
        is_removed = self.bodies["kind"] == state.REMOVED
        is_recent = is_removed & (self.bodies["awake"] | (self.bodies["edits"] != 0))  # the engine has yet to hear
        is_kept, self.removals = ~is_removed | is_recent, int(np.count_nonzero(is_recent))
        is_kept[: self.fixed_rows] = True
        if not is_kept.all():
            drop_bodies(self.tables, is_kept)
            self._list("absorbers", self.bodies["absorption"])
            self.journal.note_all()
            self.followers_stale = True

    def add(self, shapes: Sequence[Shape], which: Ints, names: Sequence[str | None], values: dict[str, Any]) -> Ints:
        """New bodies, of which body i has `shapes[which[i]]`. `values` holds an array for each field."""
        solids, indices = [shape._solid for shape in shapes], len(self.bodies) + np.arange(len(which))
        bodies, is_dynamic = np.zeros(len(which), state.Body.dtype), values["kind"] == state.DYNAMIC
        bodies["local_center"] = values.pop("local_center", np.array([solid.center for solid in solids])[which])
        bodies["unit_inertia"] = np.array([solid.inertia[TENSOR_ROWS, TENSOR_COLUMNS] for solid in solids])[which]
        colliders, fields = self.catalogue.colliders_for(shapes, which, is_dynamic, bodies["local_center"])
        counts = fields["collider_count"]
        bodies["first_collider"] = self.tables.head["collider_count"] + np.cumsum(counts) - counts
        bodies["first_edge"], bodies["track"], colliders["body"] = state.NONE, state.NONE, np.repeat(indices, counts)
        for field, value in (fields | values).items():
            if _is_on_body(field):
                bodies[field] = value
        for field in values.keys() & COLLIDER_FIELDS:
            write_field(colliders, np.arange(len(colliders)), field, np.repeat(values[field], counts, axis=0))
        self.tables.head["compound_count"] += np.count_nonzero(counts > 1)
        bodies["center"] = bodies["position"] + rotations.rotate(bodies["rotation"], bodies["local_center"])

        self.append("bodies", "body_count", bodies)
        self.append("colliders", "collider_count", colliders)
        self.next_release = min(self.next_release, bodies["release_time"].min())
        lives = np.where(bodies["birth_time"] > 0, bodies["birth_time"], bodies["death_time"])
        self.next_birth_or_death = min(self.next_birth_or_death, lives.min())
        self.followers_stale |= bool(bodies["follow_strength"].any())
        self.tables.reserve("serials", len(self.bodies))
        self.serials[indices] = len(self.names) + np.arange(len(which))
        self.names += names
        self.shapes += map(shapes.__getitem__, which.tolist())
        self.mark_edited(indices, state.PLACED)
        if bodies["absorption"].any():
            self._list("absorbers", self.bodies["absorption"])
        return indices

    def read(self, field: str, indices: Ints) -> Rows:
        bodies = self.tables["bodies"]
        if field in state.Body.fields:
            return bodies[field][indices]
        return self.tables["colliders"][field][bodies["first_collider"][indices]]

    def write(self, field: str, indices: Ints, values: Any, edit: int) -> None:
        bodies = self.bodies
        if _is_on_body(field):
            bodies[field][indices] = values
        if field in COLLIDER_FIELDS:
            each = np.broadcast_to(values, (len(indices), *state.Collider.dtype[field].shape))
            counts = bodies["collider_count"][indices]
            write_field(self.tables["colliders"], self.colliders_of(indices), field, np.repeat(each, counts, axis=0))
        if field == "absorption":
            self._list("absorbers", self.bodies["absorption"])
        self.followers_stale |= field == "follow_strength"
        if field in ("position", "rotation"):
            arms = rotations.rotate(bodies["rotation"][indices], bodies["local_center"][indices])
            bodies["center"][indices] = bodies["position"][indices] + arms
        self.mark_edited(indices, edit)

    def sleeping(self, indices: Ints) -> Flags:
        kind, awake, edits, waits = (self.read(field, indices) for field in ("kind", "awake", "edits", "waits"))
        return (kind == state.DYNAMIC) & (~awake & (edits == 0) | (waits != 0))

    def colliders_of(self, indices: Ints) -> Ints:
        return ranges(self.bodies["first_collider"][indices], self.bodies["collider_count"][indices])[0]

    def set_kinds(self, indices: Ints, kinds: Rows) -> None:
        """A mesh gets new colliders, since it collides as something else while dynamic."""
        is_own = np.array([body in self.deformations or body in self.scale_keys for body in indices.tolist()], bool)
        has_mesh = np.array([self.shape_at(body)._has_mesh for body in indices.tolist()], bool)
        special, has_mesh = indices[has_mesh & is_own], has_mesh & ~is_own
        if has_mesh.any():
            bodies = indices[has_mesh]
            shapes, which = numbered([self.shape_at(body) for body in bodies])
            centers = self.bodies["local_center"][bodies]
            colliders, fields = self.catalogue.colliders_for(shapes, which, kinds[has_mesh] == state.DYNAMIC, centers)
            for field in SHAPE_FIELDS:
                self.tables["colliders"][field][self.colliders_of(bodies)] = colliders[field]
            for field, value in fields.items():
                self.bodies[field][bodies] = value
        self.write("kind", indices, kinds, state.PLACED)
        for body in special.tolist():
            if body in self.scale_keys:
                self.resize(body, self.scale_keys[body])
            else:
                self._count_dynamic_meshes(body)

    def remove(self, indices: Ints) -> None:
        for body in indices.tolist() if self.deformations or self.scale_keys or self.parents else ():
            for table in (self.deformations, self.scale_keys, self.parents):
                table.pop(body, None)
        gone = set(indices.tolist()) if self.parents else ()
        for child in [child for child, parent in self.parents.items() if parent in gone]:
            self.write("track", np.array([child]), state.NONE, state.WOKEN)
            if self.bodies["kind"][child] != state.DYNAMIC:
                self.bodies["linear_velocity"][child] = self.bodies["angular_velocity"][child] = 0
            del self.parents[child]
        for field in ("position", "center", "rotation", "linear_velocity", "angular_velocity"):
            self.bodies[field][indices] = np.nan
        self.write("kind", indices, state.REMOVED, state.PLACED)
        self.removals += len(indices)

    def set_track(self, body: int, times: Floats, positions: Floats, turns: Floats, parent: int | None) -> None:
        keys = np.zeros(len(times), state.PoseKey.dtype)
        keys["time"], keys["position"], keys["rotation"] = times, positions, turns
        track = np.zeros(1, state.Track.dtype)
        track["first_key"], track["key_count"] = self.append("keys", "key_count", keys), len(keys)
        self.parents.pop(body, None)
        if parent is not None:
            track["has_parent"], track["parent"], self.parents[body] = True, parent, parent
            self.fix_rows([body, parent])
        self.bodies["has_let_go"][body] = False
        self.write("track", np.array([body]), self.append("tracks", "track_count", track), state.WOKEN)
        if self.bodies["kind"][body] == state.KINEMATIC:
            self.jump_to_track(body)

    def pulled(self, indices: Ints) -> Ints:
        """Of some bodies with a `follow_strength` or a `tone`, those that their tracks pull."""
        bodies = self.bodies
        is_on_track = (bodies["track"][indices] != state.NONE) & ~bodies["has_let_go"][indices]
        return indices[is_on_track & (bodies["role"][indices] == state.DYNAMIC)]

    def pose_keys(self, body: Any) -> Rows:
        track = self.tables["tracks"][self.bodies["track"][body]]
        return self.tables["keys"][track["first_key"] :][: track["key_count"]]

    def jump_to_track(self, body: Any) -> None:
        """Teleport a body to its track's pose at the world's time."""
        keys = self.pose_keys(body)
        key, share = keyframes.locate(keys["time"], self.tables.head["time"])
        before, after = keys[key], keys[min(key + 1, len(keys) - 1)]
        position = before["position"] + share * (after["position"] - before["position"])
        rotation = rotations.slerp(before["rotation"], after["rotation"], share)
        if int(body) in self.parents:
            origin, frame = self.pose_after(self.parents[int(body)], 0)
            position, rotation = origin + rotations.rotate(frame, position), rotations.product(frame, rotation)
        self.write("position", np.array([body]), position, state.PLACED)
        self.write("rotation", np.array([body]), rotation, state.PLACED)

    def deform(self, body: int, times: Floats, keys: Floats) -> None:
        self.fix_rows(body)
        if body not in self.deformations:
            self.deformations[body] = Deformation(self.tables, body, self.shape_at(body)._geometry)
            self._replace_colliders(body, self.shape_at(body)._pieces(False), [self.deformations[body].shape])
        if self.deformations[body].rekey(times, keys):
            self.stale_meshes.add(self.deformations[body].shape)
            self.mark_edited(np.array([body]), state.PLACED)

    def resized_parts(self) -> tuple[Ints, Ints, Floats, Floats]:
        """The colliders of bodies with keyed scale: their rows, unscaled shapes, places, and their bodies' scales."""
        tables, bodies = self.tables, np.array(list(self.scale_keys), np.int64)
        resizings = tables["resizings"][self.bodies["resizing"][bodies]]
        scales = resizings["scale"].copy()
        for place in np.flatnonzero(~scales.any(axis=1)):  # the engine has yet to see it
            scales[place] = self.scale_keys[bodies[place]].at(float(tables.head["time"]))
        places, owners = ranges(resizings["first_part"], self.bodies["collider_count"][bodies])
        parts, poses = tables["resized_parts"][places], self.bodies[bodies[owners]]
        positions = poses["position"] + rotations.rotate(poses["rotation"], parts["center"] * scales[owners])
        return self.colliders_of(bodies), parts["shape"], positions, scales[owners]

    def resize(self, body: int, keys: resizing.ScaleKeys) -> None:
        is_dynamic = self.bodies["kind"][body] == state.DYNAMIC
        pieces = [resizing.stretchable(piece, keys.scales) for piece in self.shape_at(body)._pieces(is_dynamic)]
        sources = np.array([self.catalogue.row_of(piece.geometry) for piece in pieces])
        copies = [add_shape(self.tables, piece.geometry) for piece in pieces]
        self.tables["shapes"]["is_box"][copies] &= [not resizing.is_sheared(piece, keys.scales) for piece in pieces]
        self.scale_keys[body] = keys
        self.fix_rows(body)
        resizing.add_resizing(self.tables, body, keys, pieces, sources)
        self._replace_colliders(body, pieces, copies)

    def pose_after(self, body: int, seconds: float) -> tuple[Floats, Floats]:
        """Where its origin and rotation will be, if it goes on as it is going."""
        row = self.bodies[body]
        if not seconds or row["role"] not in (state.DYNAMIC, state.KINEMATIC) or not row["awake"]:
            return row["position"].copy(), row["rotation"].copy()
        is_falling = row["role"] == state.DYNAMIC and row["is_flying"]
        velocity = row["linear_velocity"] + row["acceleration"] * row["linear_freedom"] * (is_falling * seconds / 2)
        rotation = rotations.product(rotations.from_vector(row["angular_velocity"] * seconds), row["rotation"])
        return row["center"] + velocity * seconds - rotations.rotate(rotation, row["local_center"]), rotation

    def is_moving(self, bodies: Ints) -> Flags:
        """Whether they were placed, or go fast enough to stay awake. Being awake is not enough, as it would spread."""
        rows, tuning = self.bodies[bodies], self.tables.head["tuning"]
        speeds = norm(rows["linear_velocity"])
        speeds += norm(rows["angular_velocity"]) * rows["radius"]
        is_fast = speeds * tuning["sleep_time"] > tuning["sleep_distance"] * rows["size"]
        return (rows["awake"] & is_fast) | (rows["edits"] & state.PLACED != 0)

    def begin_step(self, now: float, end: float) -> None:
        for body, deformation in self.deformations.items():
            if deformation.begin_step(end):
                self.stale_meshes.add(deformation.shape)
                self.write("deforms", np.array([body]), True, state.WOKEN)
        if self.scale_keys:
            self.write("deforms", resizing.changing(self.tables, now, end), True, state.WOKEN)
        if self.parents:
            self._aim_children(end - now)
        if self.followers_stale:
            self._list("followers", self.bodies["follow_strength"])
            self.tables.head["has_fields_or_areas"] |= len(self.tables["followers"]) > 0
            self.followers_stale = False
        if self.has_softs:
            self.soft_events.begin_step()

    def end_step(self, end: float) -> None:
        if self.has_softs:
            self.soft_events.end_step()
        self.stale_meshes.clear()
        self.journal.note_step()
        for deformation in self.deformations.values():
            deformation.end_step(end)
        if self.scale_keys:
            self.bodies["deforms"][self.tables["resizings"]["body"][1 : self.tables.head["resizing_count"]]] = False

    def release(self, indices: Ints) -> None:
        """Wake bodies, and release those that were waiting."""
        self.mark_edited(indices, state.WOKEN)
        waiting = indices[self.bodies["waits"][indices] != 0]
        if len(waiting):
            self.write("waits", waiting, 0, state.PLACED)

    def release_due(self, time: float) -> None:
        if time >= self.next_release:
            times = np.where(self.bodies["waits"] != 0, self.bodies["release_time"], np.inf)
            self.release(np.flatnonzero(times <= time))
            self.next_release = times[times > time].min(initial=np.inf)

    def wake_near(self, position: Floats, distance: float) -> None:
        """Wake whatever has its bounding sphere within `distance` (m) of a point."""
        reach = norm(self.bodies["center"] - position) - self.bodies["radius"]
        self.mark_edited(np.flatnonzero((reach <= distance) & (self.bodies["kind"] != state.STATIC)), state.WOKEN)
        if len(softs := self.softs):
            self.wake_softs(norm(softs["origin"] - position) - SOFT_REACH * softs["size"] <= distance)

    def wake_softs(self, which: Any) -> None:
        softs, self.journal.softs_changed = self.softs, True
        self.has_softs = len(softs) > 0  # each is woken as it is added
        softs["awake"][which], softs["path"][which], softs["last_path"][which] = True, np.inf, np.inf

    def mark_edited(self, indices: Ints, edit: int) -> None:
        """Queue bodies for the next step, with the bits of `edit` saying what it must redo for them."""
        edits = self.bodies["edits"]
        self.append("edited", "edited_count", np.unique(indices[edits[indices] == 0]))
        edits[indices] |= edit
        if edit & state.PLACED:
            self.journal.note(indices)

    def mark_all_edited(self, edit: int) -> None:
        self.mark_edited(np.flatnonzero(self.bodies["kind"] == state.DYNAMIC), edit)
        self.wake_softs(slice(None))

    def append(self, table: str, counter: str, rows: Rows) -> int:
        return append(self.tables, table, counter, rows)

    def _aim_children(self, seconds: float) -> None:
        """The kinematic ones. The engine aims those that are dynamic."""
        bodies, children = self.bodies, np.fromiter(self.parents, np.int64)
        for child in children[
            (bodies["kind"][children] == state.KINEMATIC) & (bodies["track"][children] >= 0)
        ].tolist():
            parent = self.parents[child]
            if bodies["edits"][parent] & state.PLACED:
                self.jump_to_track(child)
            track = self.tables["tracks"][bodies["track"][child]]
            track["origin"], track["frame"] = self.pose_after(parent, seconds)
            if bodies["awake"][parent] or bodies["edits"][parent]:
                self.mark_edited(np.array([child]), state.WOKEN)

    def _replace_colliders(self, body: int, pieces: list[Piece], shapes: list[int]) -> None:
        """With pieces whose geometry is the body's own, in those rows."""
        row, indices, colliders = self.bodies[body], self.colliders_of(np.array([body])), describe_pieces(pieces)
        colliders["shape"], colliders["offset"] = shapes, colliders["offset"] - row["local_center"]
        for field in SHAPE_FIELDS:
            self.tables["colliders"][field][indices] = colliders[field]
        for field, [value] in body_fields(colliders, np.array([len(pieces)])).items():
            row[field] = value
        self._count_dynamic_meshes(body)
        self.mark_edited(np.array([body]), state.PLACED)

    def _count_dynamic_meshes(self, body: int) -> None:
        kinds = self.tables["colliders"]["shape_kind"][self.colliders_of(np.array([body]))]
        if self.bodies["kind"][body] == state.DYNAMIC and (kinds == state.MESH).any():
            self.tables.head["dynamic_mesh_count"] += 1
            self.tables.head["has_grown"] = True

    def _list(self, table: str, values: Rows) -> None:
        """The bodies whose value is not zero."""
        chosen = np.flatnonzero(values)
        self.tables.resize(table, len(chosen), keep=0)
        self.tables[table][:] = chosen


def _is_on_body(field: str) -> bool:
    """Whether a field that is set on a body is stored in its own row. It must be there or on its colliders."""
    if field not in state.Body.fields and field not in COLLIDER_FIELDS:
        raise KeyError(f"{field!r} is no field of a body, nor one that it sets on its colliders")
    return field in state.Body.fields
