"""Force fields. Blender's push with their strength over the frame rate, in newtons."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from bpy.types import Context, Depsgraph, Object, Scene
from mathutils import Quaternion

import physcore as pc

from .channels import Channel, Values, may_move
from .conventions import FIELD_LAYER, Conventions
from .members import by_name, has_simulated_ancestor, is_dynamic_body
from .poses import pose_of
from .warnings import Warnings

KINDS = {
    "WIND": pc.Wind,
    "FORCE": pc.Radial,
    "VORTEX": pc.Vortex,
    "HARMONIC": pc.Harmonic,
    "DRAG": pc.Drag,
    "TURBULENCE": pc.Turbulence,
}
SOURCES = {"LINE": "line", "PLANE": "plane"}
SIDES = {"BOTH": "both", "POSITIVE": "front", "NEGATIVE": "back"}
MAX_DRAG = 2.0  # Blender's cap on either term
GUST = 0.31  # the root mean square of Blender's turbulence, for a strength of 1

CHECKS: dict[str, Callable[[Object], bool]] = {
    "A field's Surface or Every Point shape is taken as Point": lambda obj: obj.field.shape in ("SURFACE", "POINTS"),
    "A field's Noise Amount is ignored": lambda obj: obj.field.noise > 0,
    "A field's Absorption is ignored": lambda obj: obj.field.use_absorption,
    "Fields do not follow a simulated body": lambda obj: (
        has_simulated_ancestor(obj) or bool(obj.rigid_body and is_dynamic_body(obj))
    ),
}


def field_objects(context: Context, warnings: Warnings) -> list[Object]:
    """As in Blender, a field that is disabled in viewports, or excluded from the view layer, does not act."""
    collection = context.scene.rigidbody_world.effector_weights.collection
    candidates = collection.all_objects if collection else context.view_layer.objects
    holders = by_name(obj for obj in candidates if obj.field and obj.field.type != "NONE" and not obj.hide_viewport)
    unknown = (obj for obj in holders if obj.field.type not in KINDS)
    warnings.add("Only Wind, Force, Vortex, Harmonic, Drag and Turbulence fields act, so these are ignored", unknown)
    holders = [obj for obj in holders if obj.field.type in KINDS]
    for cause, applies in CHECKS.items():
        warnings.add(cause, filter(applies, holders))
    return holders


def _in_range(values: Values, positions: np.ndarray) -> np.ndarray:
    local = (positions - values["position"]) @ np.array(Quaternion(values["rotation"]).to_matrix())
    aside, height = np.hypot(local[:, 0], local[:, 1]), local[:, 2]
    distance = {"point": np.hypot(aside, height), "line": aside, "plane": abs(height)}[values["source"]]
    radius = {"sphere": 0, "tube": aside, "cone": np.arctan2(aside, height)}[values["spread"]]
    is_near = (distance if values["spread"] == "sphere" else abs(height)) <= values["max_distance"]
    return (
        is_near & (radius <= values["max_radius"]) & (height * {"both": 0, "front": 1, "back": -1}[values["side"]] >= 0)
    )


class FieldReader:
    def __init__(self, holder: Object, scene: Scene, conventions: Conventions) -> None:
        self.obj, self._kind, self._conventions = holder, holder.field.type, conventions
        self._weights = scene.rigidbody_world.effector_weights
        watched = {holder: ("field.",), scene: ("rigidbody_world.effector_weights.",)}
        self.channel = Channel(self._values, watched, may_move(holder))

    def field(self) -> pc.Field:
        return KINDS[self._kind](mask=FIELD_LAYER, name=self.obj.name_full, **self.channel.samples[0])

    def first_push(self, positions: np.ndarray, times: np.ndarray) -> np.ndarray:
        """When it first reaches each of some points, or infinity."""
        first = np.full(len(positions), np.inf)
        for frame, values in reversed(list(enumerate(self.channel.samples))):
            if values["enabled"] and values["strength"] and self._kind != "DRAG":
                first[_in_range(values, positions)] = times[max(frame - 1, 0)]
        return first

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings, unit = self.obj.field, self._conventions.unit
        weight = max(self._weights.all * getattr(self._weights, self._kind.lower()), 0.0)
        values = pose_of(self.obj, depsgraph).values(unit) | self._falloff()
        values |= {"enabled": settings.apply_to_location and weight > 0, "drag": settings.flow * weight}
        return values | self._force(settings, weight, values["drag"])

    def _falloff(self) -> Values:
        settings, unit = self.obj.field, self._conventions.unit
        across = math.radians(1) if settings.falloff_type == "CONE" else unit
        source = SOURCES.get(settings.shape, "point")
        return {
            "source": "line" if self._kind == "VORTEX" and source == "plane" else source,
            "spread": settings.falloff_type.lower(),
            "side": SIDES[settings.z_direction],
            "falloff": settings.falloff_power,
            "falloff_scale": unit,
            "min_distance": settings.distance_min * unit * settings.use_min_distance,
            "max_distance": settings.distance_max * unit if settings.use_max_distance else math.inf,
            "radial_falloff": settings.radial_falloff,
            "min_radius": settings.radial_min * across * settings.use_radial_min,
            "max_radius": settings.radial_max * across if settings.use_radial_max else math.inf,
        }

    def _force(self, settings: Any, weight: float, flow: float) -> Values:
        unit, fps = self._conventions.unit, self._conventions.fps
        strength = settings.strength * weight / fps
        match self._kind:
            case "FORCE":
                return {"strength": strength, "inverse_square": settings.use_gravity_falloff}
            case "VORTEX" if settings.shape != "POINT":
                inflow = strength * settings.strength * weight
                return {"strength": strength / unit, "inflow": inflow / unit, "drag": flow + 1.0}
            case "VORTEX":
                return {"strength": strength / unit, "inflow": 0.0}
            case "HARMONIC":
                damping = max(2 * settings.harmonic_damping * math.sqrt(abs(settings.strength)), 0.0)
                return {"strength": strength / unit, "rest_length": settings.rest_length * unit, "drag": damping}
            case "DRAG":  # Blender's two names are swapped
                linear, quadratic = np.clip([settings.quadratic_drag, settings.linear_drag], 0, MAX_DRAG) * weight
                return {"strength": float(linear), "quadratic": float(quadratic * fps), "drag": 0.0}
            case "TURBULENCE":
                size = 2 * (settings.size or 1.0) * unit
                return {"strength": strength * GUST, "size": size, "frequency": 0.0, "seed": settings.seed}
        return {"strength": strength}
