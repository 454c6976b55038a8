"""Objects that are marked as triggers or blasts, and what those share with emitters."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

import physcore as pc

from .areas import region_of
from .channels import Channel, Values, may_move
from .conventions import AREA_LAYER, own_settings
from .fitting import fit
from .members import by_name
from .poses import Pose, matrix_on, pose_of
from .timing import frame_seconds
from .warnings import Warnings

MIN_SCALE = 1e-3  # of a trigger or an emitter that is keyed to nothing


def marked(scene: Scene, kind: str) -> list[Object]:
    """Those that are an "emitter", a "trigger" or a "blast"."""
    return by_name(obj for obj in scene.objects if getattr(own_settings(obj), kind).use)


def without_zeros(scale: np.ndarray) -> np.ndarray:
    sizes = np.abs(scale)
    return np.copysign(np.maximum(sizes, MIN_SCALE * (sizes.max() or 1)), scale)


class CueReader:
    """Its pose is in the frame of `carrier`, the simulated body that it goes with, if there is one."""

    kind: str

    def __init__(self, obj: Object, carrier: Object | None, scene: Scene, unit: float) -> None:
        self.obj, self.carrier, self._unit, self._frame_seconds = obj, carrier, unit, frame_seconds(scene)
        self.channel = Channel(self._values, {obj: (f"physcore.{self.kind}.",)}, may_move(obj))

    @property
    def settings(self) -> Any:
        return getattr(own_settings(self.obj), self.kind)

    def _pose(self, depsgraph: Depsgraph) -> Pose:
        return pose_of(self.obj, depsgraph, matrix_on(self.obj, self.carrier, depsgraph))

    def _keywords(self, bodies: Mapping[Object, pc.Body]) -> Values:
        return self.channel.samples[0] | {"name": self.obj.name_full, "body": bodies.get(self.carrier)}

    def _values(self, depsgraph: Depsgraph) -> Values:
        raise NotImplementedError


class TriggerReader(CueReader):
    kind = "trigger"

    def read_start(self, depsgraph: Depsgraph) -> None:
        self._shape = fit(self.settings.shape, region_of(self.obj, depsgraph), np.full(3, self._unit))

    def trigger(self, bodies: Mapping[Object, pc.Body], warnings: Warnings) -> pc.Trigger | None:
        if self._shape is None:
            warnings.add("Left out, being a trigger with no size", [self.obj])
            return None
        return pc.Trigger(self._shape, mask=AREA_LAYER, **self._keywords(bodies))

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings, pose = self.settings, self._pose(depsgraph)
        return pose.values(self._unit) | {
            "enabled": settings.enabled and bool(pose.scale.any()),
            "scale": tuple(without_zeros(pose.scale)),
            "releases": settings.releases,
            "breaks_glue": settings.breaks_glue,
            "delay": settings.delay * self._frame_seconds,
            "spread": settings.spread * self._frame_seconds,
            "seed": settings.seed,
        }


class BlastReader(CueReader):
    kind = "blast"

    def blast(self, bodies: Mapping[Object, pc.Body], frames: range, times: np.ndarray) -> pc.Blast | None:
        if self.settings.frame < frames[0]:
            return None
        time = times[min(self.settings.frame - frames[0], len(times) - 1)]
        return pc.Blast(time=time, mask=AREA_LAYER, **self._keywords(bodies))

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings = self.settings
        return {
            "position": tuple(self._pose(depsgraph).position * self._unit),
            "impulse": settings.strength,
            "per_mass": settings.per_mass,
            "radius": settings.radius * self._unit,
            "falloff": settings.falloff,
        }
