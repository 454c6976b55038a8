"""Where a frame's overlays come from: the live preview, a bake's trace, or else the scene as it stands."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from bpy.types import Context, Object, Scene

from ..bake import record
from ..bake.read.members import world_objects
from ..bake.write.report import by_baked_name, object_name
from ..features.preview.preview import Preview
from ..worker import trace
from ..worker.packing import Unpacked

NO_TRACE = "This bake's solver data is not on this computer: bake again to see it"
LEFT_OUT = "This frame's solver data was left out, as the bake is very large"


class ObjectUids:
    """The session_uid of the object behind each row of a world, or 0 if it is gone."""

    def __init__(self, names: trace.Names, scene: Scene) -> None:
        self.names, self._scene = names, scene

    @cached_property
    def _objects(self) -> dict[str, Object]:
        return by_baked_name(list({*self._scene.objects, *world_objects(self._scene)}))

    def _ids(self, names: list[str]) -> np.ndarray:
        found = (self._objects.get(object_name(name, self._objects)) for name in names)
        return np.array([obj.session_uid if obj else 0 for obj in found], int)

    @cached_property
    def bodies(self) -> np.ndarray:
        return self._ids(self.names.bodies)

    @cached_property
    def joints(self) -> np.ndarray:
        return self._ids(self.names.joints)

    @cached_property
    def areas(self) -> np.ndarray:
        return self._ids(self.names.areas)

    @cached_property
    def soft_bodies(self) -> np.ndarray:
        return self._ids(self.names.soft_bodies)

    @cached_property
    def cues(self) -> np.ndarray:
        return self._ids(self.names.cues)


class OverlayData(NamedTuple):
    """`unpacked` is the same object for as long as it would be drawn the same."""

    unpacked: Unpacked
    uids: ObjectUids
    unit: float  # metres in a Blender unit
    title: str
    trails: Callable[[int], list[np.ndarray]] = lambda frames: []  # centres, which are fewer before a birth
    notes: tuple[str, ...] = ()


class PreviewSource:
    def __init__(self) -> None:
        self._uids: ObjectUids | None = None

    def fetch(self, preview: Preview) -> OverlayData | None:
        if preview.unpacked is None:
            return None
        if self._uids is None or self._uids.names is not preview.names:
            self._uids = ObjectUids(preview.names, preview.scene)

        def trails(frames: int) -> list[np.ndarray]:
            return [centers for _, centers in preview.history]

        return OverlayData(
            preview.unpacked, self._uids, preview.reading.unit, f"Live preview, {preview.time:.2f} s", trails
        )


class TraceSource:
    def __init__(self) -> None:
        self.notes: tuple[str, ...] = ()  # why `fetch` returned nothing
        self._name: str | None = None
        self._opened: tuple[trace.Trace, ObjectUids] | None = None
        self._read: tuple[int, Unpacked] | None = None

    def fetch(self, context: Context) -> OverlayData | None:
        """On the starting frame there is none: that shows the scene, with any edits made since the bake."""
        scene, self.notes = context.scene, ()
        stored, frame = scene.get(record.KEY), round(scene.frame_current_final)
        if not record.is_readable(scene) or frame <= stored["frame_start"]:
            return None
        try:
            return self._fetch(scene, str(stored.get("trace", "")), frame)
        except trace.READ_ERRORS:
            self._opened, self.notes = None, (NO_TRACE,)
            return None

    def _fetch(self, scene: Scene, name: str, frame: int) -> OverlayData | None:
        if name != self._name or self._opened is None:
            opened = trace.Trace(trace.path_of(name))
            self._name, self._opened, self._read = name, (opened, ObjectUids(opened.names, scene)), None
        opened, uids = self._opened
        if (offset := opened.offset_of(frame)) is None:
            self.notes = (LEFT_OUT,)
            return None
        if self._read is None or self._read[0] != offset:
            self._read = offset, opened.read(offset)
        return OverlayData(self._read[1], uids, opened.unit, f"Bake, frame {frame}", lambda n: opened.trails(frame, n))
