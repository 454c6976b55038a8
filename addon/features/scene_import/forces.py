"""Fields as force fields, and areas as marked objects."""

import math
from functools import partial
from typing import Any

from bpy.types import Object

import physcore as pc

from ...bake.read.conventions import AREA_LAYER, FIELD_LAYER
from ...bake.read.fields import GUST, KINDS, SIDES
from .building import Builder, Settings, blender_damping, pose, under

TYPES = {KINDS[name][0]: name for name in ("WIND", "FORCE", "VORTEX", "HARMONIC", "DRAG", "TURBULENCE", "MAGNET")}
DIRECTIONS = {side: name for name, side in SIDES.items()}
AREA_SHAPES = {pc.Box: "BOX", pc.Sphere: "SPHERE"}
EVERY_LAYER = 2**32 - 1
UNMATCHED = "Fields from surfaces, points and grids, and Lennard-Jones fields, are left out"
MASKED = "Masks are dropped, so these act on every body"


def make_fields(builder: Builder, objects: dict[pc.Body, Object]) -> None:
    fps = round(builder.fps)  # Blender's fields leave out its base
    for field in (field for field in builder.world.fields if not field.is_removed):
        name = field.name or f"{type(field).__name__} {field.index}"
        if type(field) not in TYPES or field.source in ("surface", "points"):
            builder.warn(builder.new_object(name, None, pose(field.position, field.rotation)), {UNMATCHED: True})
            continue
        describe, carried = partial(_field_settings, field, fps), {"parent": objects.get(field.body)}  # type: ignore[arg-type]
        obj = builder.new_object(name, None, describe() | carried, builder.sample_tracks(field, describe))
        builder.warn(obj, _field_losses(field, fps))


def make_areas(builder: Builder) -> None:
    for area in builder.world.areas:
        if not area.is_removed:
            name, describe = area.name or f"Area {area.index}", partial(_area_settings, area)
            mesh = builder.new_mesh(name, *area.shape.surface())
            obj = builder.new_object(name, mesh, describe(), builder.sample_tracks(area, describe))
            is_partial = (area.linear_damping is None) != (area.angular_damping is None) and area.mode == "replace"
            losses = {
                MASKED: area.mask & EVERY_LAYER not in (EVERY_LAYER, AREA_LAYER),
                "An area's attraction does not fall with distance": area.attraction_radius < math.inf,
                "An area replaces both kinds of damping, or neither": is_partial,
            }
            builder.warn(obj, losses)


def _field_settings(field: Any, fps: float) -> Settings:
    across = math.degrees(1) if field.spread == "cone" else 1.0
    native = {
        "type": TYPES[type(field)],
        "apply_to_location": field.enabled,
        "shape": field.source.upper(),
        "falloff_type": field.spread.upper(),
        "z_direction": DIRECTIONS[field.side],
        "falloff_power": field.falloff,
        "use_min_distance": field.min_distance > 0,
        "distance_min": field.min_distance,
        "use_max_distance": field.max_distance < math.inf,
        "distance_max": field.max_distance if field.max_distance < math.inf else 0.0,
        "radial_falloff": field.radial_falloff,
        "use_radial_min": field.min_radius > 0,
        "radial_min": field.min_radius * across,
        "use_radial_max": field.max_radius < math.inf,
        "radial_max": field.max_radius * across if field.max_radius < math.inf else 0.0,
        "noise": 0.0,
        "strength": field.strength * fps,
        "flow": field.drag + field.steady_drag,
        "use_absorption": field.sheltering,
    }
    return pose(field.position, field.rotation) | under("field", native | _force(field, fps))


def _force(field: pc.Field, fps: float) -> Settings:
    match field:
        case pc.Radial():
            return {"use_gravity_falloff": field.inverse_square}
        case pc.Vortex() if field.source != "point":
            return {"flow": max(field.drag + field.steady_drag - 1, 0.0)}
        case pc.Harmonic():
            damping = (
                (field.drag + field.steady_drag) / (2 * math.sqrt(abs(field.strength * fps))) if field.strength else 0.0
            )
            return {"rest_length": field.rest_length, "harmonic_damping": damping, "flow": 0.0}
        case pc.Drag():  # Blender's two names are swapped
            return {"quadratic_drag": field.strength + field.drag, "linear_drag": field.quadratic / fps, "flow": 0.0}
        case pc.Magnetic():
            return {"strength": field.strength, "shape": "POINT" if field.circular else "PLANE"}
        case pc.Turbulence():
            return {"strength": field.strength * fps / GUST, "size": field.size / 2, "seed": (field.seed - 1) % 128 + 1}
    return {}


def _field_losses(field: Any, fps: float) -> dict[str, Any]:
    inflow = 0 if field.source == "point" else field.strength**2 * fps
    is_scaled = field.falloff or field.radial_falloff or getattr(field, "inverse_square", False)
    return {
        MASKED: field.mask & EVERY_LAYER not in (EVERY_LAYER, FIELD_LAYER),
        "Fields push in newtons, and not for each kilogram": field.per_mass,
        "A field's falloff is counted in metres": is_scaled and field.falloff_scale != 1,
        "A vortex's inflow follows from its strength": not math.isclose(
            getattr(field, "inflow", inflow), inflow, rel_tol=1e-4
        ),
        "A vortex grows with the distance from its centre, and not from its axis": field.source == "point"
        and not getattr(field, "from_center", True),
        "Turbulence has other gusts": isinstance(field, pc.Turbulence)
        and (field.frequency or not 1 <= field.seed <= 128),
    }


def _area_settings(area: pc.Area) -> Settings:
    own = {
        "use": True,
        "enabled": area.enabled,
        "shape": AREA_SHAPES.get(type(area.shape), "CONVEX_HULL"),
        "use_gravity": area.gravity is not None or area.attraction is not None,
        "gravity": (0.0, 0.0, 0.0) if area.gravity is None else tuple(area.gravity),
        "attraction": area.attraction or 0.0,
        "use_damping": area.linear_damping is not None or area.angular_damping is not None,
        "linear_damping": blender_damping(area.linear_damping or 0),
        "angular_damping": blender_damping(area.angular_damping or 0),
        "lets_go": area.lets_go,
        "mode": area.mode,
        "priority": round(min(max(area.priority, -1e9), 1e9)),
    }
    shown = {"display_type": "WIRE", "hide_render": True}
    return pose(area.position, area.rotation) | shown | under("physcore.area", own)
