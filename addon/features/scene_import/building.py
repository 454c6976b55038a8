"""Making objects, and giving them settings and keys. Settings are a dict by data path."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Mesh, Object

import physcore as pc

from ...bake.read.warnings import Warnings
from ...blender.actions import new_curve

Settings = dict[str, Any]
CONSTANT, LINEAR = 0, 1  # as foreach_set numbers the interpolation modes
LAST_FRAME = 1_048_574
FAR = 1e9  # frames


class SampledTrack(NamedTuple):
    """What one track makes of some settings."""

    frames: np.ndarray
    states: list[Any]
    is_smooth: bool


class Builder:
    def __init__(self, world: pc.World, name: str) -> None:
        self.world, self.warnings = world, Warnings()
        self.made: list[ID] = []
        self._pending: list[tuple[Object, Settings, list[SampledTrack]]] = []
        self.objects, self.bodies, self.joints = (self._collection(name + end) for end in ("", " Bodies", " Joints"))

        count = min(max(world.frames, 1), LAST_FRAME - 1)
        self.rates = np.atleast_1d(world.fps)[np.minimum(np.arange(count), np.size(world.fps) - 1)]
        self.frames, self.times = np.arange(1, count + 2), world.time + np.cumsum([0, *1 / self.rates])
        self.fps = float(np.clip(np.median(self.rates), 1, 240))  # of playback
        self._tracks: defaultdict[Any, list[pc.Track]] = defaultdict(list)
        for track in world.tracks:
            for target in track.target if isinstance(track.target, pc.Bodies) else [track.target]:
                self._tracks[target].append(track)
            track.play(world.time)

    def new_mesh(self, name: str, vertices: np.ndarray, triangles: np.ndarray) -> Mesh:
        self.made.append(mesh := bpy.data.meshes.new(name))
        mesh.from_pydata(vertices.tolist(), [], triangles.tolist())
        return mesh

    def new_object(
        self, name: str, mesh: Mesh | None, settings: Settings, tracks: Iterable[SampledTrack] = ()
    ) -> Object:
        """It gets the settings at the end, since it has a rigid body only once it is in the scene's world."""
        self.made.append(obj := bpy.data.objects.new(name.replace("\0", " "), mesh))
        self.objects.objects.link(obj)
        for prefix, collection in ("rigid_body.", self.bodies), ("rigid_body_constraint.", self.joints):
            if any(path.startswith(prefix) for path in settings):
                collection.objects.link(obj)
        obj.rotation_mode = "QUATERNION"
        self.add_settings(obj, settings, tracks)
        return obj

    def add_settings(self, obj: Object, settings: Settings, tracks: Iterable[SampledTrack] = ()) -> None:
        self._pending.append((obj, settings, list(tracks)))

    def keyed(self, target: Any) -> set[str]:
        return {track.name for track in self._tracks.get(target, ())}

    def sample_tracks(self, target: Any, describe: Callable[[], Any]) -> list[SampledTrack]:
        """What `describe` returns as each of the target's tracks plays."""
        tracks = []
        for track in self._tracks.get(target, ()):
            is_within = (self.times > track.times[0]) & (self.times < track.times[-1]) & track.smooth
            times, states = np.union1d(track.times, self.times[is_within]), []
            for time in times:
                track.play(time)
                states.append(describe())
            track.play(self.world.time)
            # As in Blender, a frame's setting governs the way to that frame.
            tracks.append(SampledTrack(self.frames_at(times) + (not track.smooth), states, track.smooth))
        return tracks

    def frames_at(self, times: Any) -> np.ndarray:
        ends = self.times[[0, -1]] + np.array([-FAR, FAR]) / self.rates[[0, -1]]
        frames = np.interp(times, [ends[0], *self.times, ends[1]], [1 - FAR, *self.frames, self.frames[-1] + FAR])
        return np.round(frames, 3)

    def warn(self, obj: Object, losses: dict[str, Any]) -> None:
        for cause, applies in losses.items():
            if applies:
                self.warnings.add(cause, [obj])

    def apply_pending(self, force_field: Callable[[Object], object]) -> None:
        for obj, settings, tracks in self._pending:
            if "field.type" in settings:
                force_field(obj)
            self.apply(obj, settings, tracks)

    def apply(self, owner: ID, settings: Settings, tracks: Iterable[SampledTrack] = ()) -> None:
        for path, value in settings.items():
            parent, _, name = path.rpartition(".")
            holder = owner.path_resolve(parent) if parent else owner
            setattr(holder, name, value)
            if isinstance(value, float) and not np.isclose(getattr(holder, name), value, rtol=1e-4):
                self.warnings.add(f"{holder.bl_rna.properties[name].name} is limited to Blender's range", [owner])
        keyed = {path: (track, values) for track in tracks for path, values in _varying(track, settings)}
        for path, (track, values) in keyed.items():
            if isinstance(values[0], str | ID):
                self.warnings.add("Keys that change a type or a mode are left out", [owner])
            else:
                self.key(owner, path, track.frames, np.array(values), track.is_smooth)

    def key(self, owner: ID, path: str, frames: np.ndarray, values: np.ndarray, is_smooth: bool = True) -> None:
        animation = owner.animation_data_create()
        if animation.action is None:
            animation.action = bpy.data.actions.new(f"{owner.name}Action")
            self.made.append(animation.action)
        blend = LINEAR if is_smooth and values.dtype.kind == "f" else CONSTANT
        for index, column in enumerate(values.reshape(len(frames), -1).T):
            curve = new_curve(owner, path, index)
            curve.keyframe_points.add(len(frames))
            curve.keyframe_points.foreach_set("co", np.column_stack([frames, column]).astype(np.float32).ravel())
            curve.keyframe_points.foreach_set("interpolation", np.full(len(frames), blend, np.int32))
            curve.update()

    def _collection(self, name: str) -> Any:
        self.made.append(bpy.data.collections.new(name))
        return self.made[-1]


def _varying(track: SampledTrack, settings: Settings) -> Iterator[tuple[str, list[Any]]]:
    for path, first in settings.items():
        values = [state.get(path, first) for state in track.states]
        if any(value != first for value in values):
            yield path, values


def pose(position: Any, rotation: Any) -> Settings:
    return {"location": tuple(map(float, position)), "rotation_quaternion": tuple(map(float, rotation))}


def under(prefix: str, settings: Settings) -> Settings:
    return {f"{prefix}.{name}": value for name, value in settings.items()}


def blender_damping(damping: float) -> float:
    """In a second, which is how Blender gives damping."""
    return float(-np.expm1(-damping))
