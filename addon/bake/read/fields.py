"""Force fields. Blender's push with their strength over the whole frame rate, in newtons."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

import physcore as pc

from ...blender.actions import is_keyed
from ...common.arrays import Array
from . import field_sources
from .channels import Channel, Values, may_move
from .conventions import FIELD_LAYER, Conventions
from .effectors import Effector
from .field_grids import TextureGrid, side_for, smoke_values
from .field_reach import is_reached
from .meshes import check_vertex_keys, may_deform
from .poses import matrix_on, pose_of, quaternions

# Each type's class, and its slider among the field weights. A rigid body has no charge, so that leaves only Flow.
KINDS: dict[str, tuple[Any, str]] = {
    "WIND": (pc.Wind, "wind"),
    "FORCE": (pc.Radial, "force"),
    "VORTEX": (pc.Vortex, "vortex"),
    "HARMONIC": (pc.Harmonic, "harmonic"),
    "DRAG": (pc.Drag, "drag"),
    "TURBULENCE": (pc.Turbulence, "turbulence"),
    "MAGNET": (pc.Magnetic, "magnetic"),
    "LENNARDJ": (pc.LennardJones, "lennardjones"),
    "TEXTURE": (pc.Sampled, "texture"),
    "FLUID_FLOW": (pc.Sampled, "smokeflow"),
    "CHARGE": (pc.Radial, "charge"),
    "GUIDE": (pc.Harmonic, "curve_guide"),
}
SOURCES = {"LINE": "line", "PLANE": "plane"}
SIDES = {"BOTH": "both", "POSITIVE": "front", "NEGATIVE": "back"}
NOISY = ("strength", "drag", "steady_drag", "quadratic", "inflow")
UNFADED = {"falloff": 0.0, "radial_falloff": 0.0}
MAX_DRAG = 2.0  # Blender's cap on either term
GUST = 0.31  # the root mean square of Blender's turbulence, for a strength of 1
LEAD = 1.0  # s: a surface acts from its nearest point to where a body would be by then


def _noise(seed: int) -> Iterator[float]:
    """Blender's draws for a Noise Amount of 1. They are from drand48, and the same for all bodies on a frame."""
    state = (seed << 16) + 0x330E
    while True:
        first = (state * 0x5DEECE66D + 0xB) % 2**48
        state = (first * 0x5DEECE66D + 0xB) % 2**48
        size = ((first >> 17) + 1) % 128
        yield (size if size > 64 else -size) / 128 / (1 + (state >> 17) / 2**31)


class FieldReader:
    """`carrier` is the simulated body that it goes with. `places` are those of the bodies, on the starting frame."""

    def __init__(
        self,
        effector: Effector,
        scene: Scene,
        conventions: Conventions,
        carrier: Object | None,
        places: np.ndarray,
        frames: int,
    ) -> None:
        self.obj, self._settings, self._effector = effector.obj, effector.settings, effector
        self._kind, self._scene, self._conventions = effector.settings.type, scene, conventions
        self.carrier = carrier if effector.particles is None else None
        self._places, self._frames = places, frames
        self._texture: TextureGrid | None = None
        self._source = self._find_source()
        owner, self._is_noisy = effector.settings.id_data, effector.settings.noise > 0
        watched = {self.obj: ("hide_viewport", "field."), scene: ("rigidbody_world.effector_weights.",)}
        watched |= {} if owner == self.obj else {owner: ("force_field_",)}
        self._restyles = self._kind == "TEXTURE" and bool(self._settings.texture.animation_data)
        self._reshapes = effector.particles is not None or (
            self._source in ("surface", "points") and may_deform(self.obj)
        )
        moves = may_move(self.obj) or self._reshapes or self._restyles or self._is_noisy or self._kind == "FLUID_FLOW"
        self.channel = Channel(self._values, watched, moves, self._is_held)
        self._last: dict[str, Array] = {}

    @property
    def may_be_absorbed(self) -> bool:
        return bool(self._settings.use_absorption) or is_keyed(self.obj, "field.use_absorption")

    def field(self) -> pc.Field:
        return KINDS[self._kind][0](mask=FIELD_LAYER, name=self.obj.name_full, **self.channel.start())

    def first_push(self, positions: np.ndarray, times: np.ndarray) -> np.ndarray:
        """When it first reaches each of some points, or infinity."""
        first, last = np.full(len(positions), np.inf), None
        for frame, values in enumerate(self.channel.samples):
            if values is not last and values["enabled"] and values["strength"] and self._kind not in ("DRAG", "MAGNET"):
                waiting = np.flatnonzero(first == np.inf)
                first[waiting[is_reached(values, positions[waiting])]] = times[max(frame - 1, 0)]
            last = values
        return first

    def _is_held(self, name: str) -> bool:
        """Blender holds all of a field for a frame at a time, which matters only for its noise."""
        return self._conventions.match_blender or (self._is_noisy and name in NOISY)

    def _find_source(self) -> str:
        shape = self._settings.shape
        if self._effector.particles is not None or shape == "POINTS":
            return "points"
        if shape == "SURFACE" and field_sources.has_surface(self.obj):
            return "surface"
        return "line" if self._kind == "VORTEX" and shape == "PLANE" else SOURCES.get(shape, "point")

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings, weights = self._settings, self._scene.rigidbody_world.effector_weights
        weight = max(weights.all * getattr(weights, KINDS[self._kind][1]), 0.0)
        values = self._placement(depsgraph) | self._falloff()
        values |= {"enabled": settings.apply_to_location and weight > 0 and not self.obj.hide_viewport}
        values |= {"drag": settings.flow * weight, "sheltering": settings.use_absorption}
        values |= self._force(depsgraph, weight, values)
        for name, value in values.items():  # so that an array that stays the same is held once
            if isinstance(value, Array):
                values[name] = self._last[name] = self._last[name] if self._last.get(name) == value else value
        return values

    def _placement(self, depsgraph: Depsgraph) -> Values:
        """Its z is where its object's points, even if that is mirrored."""
        matrix, unit = matrix_on(self.obj, self.carrier, depsgraph), self._conventions.unit
        pose = pose_of(self.obj, depsgraph, matrix)
        axes = pose.axes * (1, *[math.copysign(1, pose.scale[2])] * 2)
        if self._kind == "TURBULENCE" and self._settings.use_global_coords and self._is_endless():
            return {"position": (0.0, 0.0, 0.0), "rotation": (1.0, 0.0, 0.0, 0.0), "source": "point"}
        values: Values = {
            "position": tuple(pose.position * unit),
            "rotation": tuple(quaternions(axes)),
            "source": self._source,
        }
        if self.carrier:  # without the rounding errors that would pass for motion
            values |= {name: tuple(round(x, 5) + 0.0 for x in values[name]) for name in ("position", "rotation")}
        stretch = field_sources.stretch_of(axes, matrix).T
        if self._source == "surface":
            elements = field_sources.read_surface(self.obj, depsgraph) @ stretch * unit
            values |= {"surface": Array(elements), "lead": LEAD}
        elif self._source == "points":
            values["points"] = Array(elements := self._points(depsgraph, pose.position, axes, stretch))
        if self._reshapes:
            check_vertex_keys(self.obj, elements.size // 3, self._frames)
        return values

    def _is_endless(self) -> bool:
        settings = self._settings
        has_falloff = settings.falloff_power or settings.use_max_distance or settings.falloff_type != "SPHERE"
        return not (has_falloff or settings.use_absorption or self.carrier or settings.z_direction != "BOTH") and (
            self._source not in ("surface", "points")
        )

    def _points(self, depsgraph: Depsgraph, origin: np.ndarray, axes: np.ndarray, stretch: np.ndarray) -> np.ndarray:
        is_one = self._kind == "HARMONIC"  # Blender ties every rigid body to the first
        if self._effector.particles is None:
            points, mapping = field_sources.read_vertices(self.obj, depsgraph), stretch
        else:
            points, mapping = (
                field_sources.read_particles(self._effector, depsgraph, self._conventions.match_blender),
                axes,
            )
            points[:, :3] -= origin
            is_one = is_one and not self._settings.use_multiple_springs
        points[:, :3], points[:, 3:6] = points[:, :3] @ mapping * self._conventions.unit, points[:, 3:6] @ mapping
        return points[: 1 if is_one else None] * (points[: 1 if is_one else None, 6:] > 0)

    def _falloff(self) -> Values:
        settings, unit = self._settings, self._conventions.unit
        across = math.radians(1) if settings.falloff_type == "CONE" else unit
        return {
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

    def _noisy(self, values: Values) -> tuple[float, float]:
        """Its Strength and its damping on the present frame. Blender draws anew for each point; these are the means."""
        settings, has_damping = self._settings, self._kind in ("HARMONIC", "DRAG")
        if not settings.noise or self._kind == "TEXTURE":
            return settings.strength, settings.harmonic_damping
        count = max(int((values["points"].values[:, 6] > 0).sum()), 1) if "points" in values else 1
        draws = _noise(settings.seed + abs(int(self._scene.frame_current_final)))
        means = np.fromiter(draws, float, count * (1 + has_damping)).reshape(count, -1).mean(axis=0) * settings.noise
        return settings.strength + float(means[0]), settings.harmonic_damping + float(means[-1])

    def _force(self, depsgraph: Depsgraph, weight: float, values: Values) -> Values:
        settings, unit, fps = self._settings, self._conventions.unit, self._scene.render.fps
        given, damping = self._noisy(values)
        strength = given * weight / fps
        match self._kind:
            case "FORCE":
                return {"strength": strength, "inverse_square": settings.use_gravity_falloff}
            case "VORTEX" if settings.shape == "POINT":
                return {"strength": strength / unit, "from_center": True}
            case "VORTEX":
                swirl = {"inflow": strength * given * weight / unit, "inflow_falloff": 1.0, "steady_drag": 1.0}
                return {"strength": strength / unit} | swirl
            case "HARMONIC":
                drags = {"drag": 0.0, "steady_drag": 2 * damping * math.sqrt(abs(given))}
                return {"strength": strength / unit, "rest_length": settings.rest_length * unit} | drags
            case "DRAG":  # Blender's two names are swapped
                linear, quadratic = (min(term, MAX_DRAG) * weight for term in (damping, given))
                return {"strength": max(linear, 0.0), "quadratic": quadratic * fps, "drag": min(linear, 0.0)}
            case "TURBULENCE":
                size = 2 * (settings.size or 1.0) * unit
                return {"strength": strength * GUST, "size": size, "frequency": 0.0, "seed": settings.seed}
            case "MAGNET":
                return {"strength": given * weight, "circular": settings.shape in ("POINT", "LINE")}
            case "LENNARDJ" if self._effector.particles is not None:  # only a particle has a size
                return {"strength": given / fps, "rest_length": settings.id_data.particle_size * unit} | UNFADED
            case "LENNARDJ" | "CHARGE":
                return {"strength": 0.0}
            case "GUIDE":  # with no path to follow, Blender pushes a rigid body away by its distance
                return {"strength": -1 / fps / unit, "rest_length": 0.0} | UNFADED
            case "TEXTURE":
                return {"strength": given * weight, "drag": 0.0} | self._texture_values(depsgraph)
            case "FLUID_FLOW":
                grid = smoke_values(settings, depsgraph, unit, side_for(self._frames))
                return {"strength": strength, "drag": values["drag"] * given} | grid
        return {"strength": strength}

    def _texture_values(self, depsgraph: Depsgraph) -> Values:
        if self._texture is None:
            frames = self._frames if self._restyles else 1
            self._texture = TextureGrid(self.obj, self._settings, self._places, depsgraph, frames)
        return self._texture.values(depsgraph, self._conventions.unit)
