"""Objects that are marked as areas."""

from itertools import product

import numpy as np
from bpy.types import Depsgraph, Object, Scene

import physcore as pc

from ...blender.actions import is_keyed
from .channels import Channel, Values, may_move
from .conventions import AREA_LAYER, damping_rate, own_settings
from .fitting import fit
from .members import SOLID_TYPES, by_name
from .meshes import Geometry, read_geometry
from .poses import pose_of
from .warnings import Warnings


def area_objects(scene: Scene) -> list[Object]:
    return by_name(obj for obj in scene.objects if own_settings(obj).area.use)


def region_of(holder: Object, depsgraph: Depsgraph) -> Geometry:
    """Its mesh, or the corners of an empty."""
    if holder.type in SOLID_TYPES:
        return read_geometry(holder, "FINAL", depsgraph)
    corners = np.array(list(product((-1.0, 1.0), repeat=3))) * holder.empty_display_size
    return Geometry(corners, np.zeros((0, 3), int))


def area_shape(holder: Object, depsgraph: Depsgraph, unit: float) -> pc.Shape | None:
    geometry = region_of(holder, depsgraph)
    return fit(own_settings(holder).area.shape, geometry, pose_of(holder, depsgraph).scale * unit)


class AreaReader:
    def __init__(self, holder: Object, depsgraph: Depsgraph, unit: float) -> None:
        self.obj, self._unit, self._shape = holder, unit, area_shape(holder, depsgraph, unit)
        self.channel = Channel(self._values, {holder: ("physcore.area.",)}, may_move(holder))

    def area(self, warnings: Warnings) -> pc.Area | None:
        if self._shape is None:
            warnings.add("Left out, being an area with no size", [self.obj])
            return None
        if is_keyed(self.obj, "scale", "delta_scale"):
            warnings.add("Areas keep their starting size", [self.obj])
        return pc.Area(self._shape, mask=AREA_LAYER, name=self.obj.name_full, **self.channel.samples[0])

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings = own_settings(self.obj).area
        return pose_of(self.obj, depsgraph).values(self._unit) | {
            "enabled": settings.enabled,
            "gravity": tuple(settings.gravity) if settings.use_gravity else None,
            "attraction": settings.attraction if settings.use_gravity else None,
            "linear_damping": damping_rate(settings.linear_damping) if settings.use_damping else None,
            "angular_damping": damping_rate(settings.angular_damping) if settings.use_damping else None,
            "lets_go": settings.lets_go,
            "mode": settings.mode,
            "priority": settings.priority,
        }
