"""A rigid body's settings as a Physcore body."""

import math
from itertools import cycle, groupby
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

import physcore as pc

from ...common.materials import DENSITIES
from . import scales
from .authored import Authored, may_rescale
from .channels import Channel, Values, animate
from .colliders import Colliders, collision_mesh
from .conventions import AREA_LAYER, FIELD_LAYER, Conventions, damping_rate, own_settings
from .fitting import fit
from .following import Goals, follow_values, moving_guide, watched_guide
from .members import Member, collection_bits
from .meshes import Geometry
from .paths import Motion, Path
from .poses import pose_of
from .props import absorption_of
from .timing import motion_times
from .warnings import Warnings

WATCHED = ("rigid_body.", "physcore.", "collision.", "lock_location", "lock_rotation")
MAX_BOUNCE = 100.0
SHAPELESS_RADIUS = 0.1  # Blender units
AT_REST = {
    "linear_velocity": (0, 0, 0),
    "angular_velocity": (0, 0, 0),
    "asleep": False,
    "held": False,
    "release_time": math.inf,
}


class BodyReader:
    """Made on the starting frame. Once its `channel` and `path` have seen every frame, it can describe the body."""

    def __init__(
        self, member: Member, colliders: Colliders, depsgraph: Depsgraph, conventions: Conventions, frames: range
    ) -> None:
        self.member, self.obj, self._conventions, self._frames = member, member.obj, conventions, frames
        self.pose = pose_of(self.obj, depsgraph)
        self.authored = Authored.at_start(self.obj, self.pose, frames[0])
        self._shape, self._scale = colliders.shape_of(member, self.pose.scale), self.pose.scale
        self.channel = Channel(self._values, {self.obj: WATCHED} | watched_guide(self.obj))
        self.guide = moving_guide(self.obj) if member.follows and not member.carrier else None
        self.path = Path(member, self.pose, frames)
        may_warp = self.path.deforms or (self.path.is_animated and may_rescale(self.obj))
        self._mesh = collision_mesh(self.obj, depsgraph) if may_warp and not member.parts else None
        self._whole_size: pc.Shape | None = None  # to grow it from, if it starts as next to nothing
        if self.path.may_change and frames[1:] and scales.is_collapsed(self.pose.scale):
            self._whole_size = colliders.shape_of(member, np.copysign(1.0, self.pose.scale))
        self._factors: np.ndarray | None = None
        self._motion: Motion | None = None
        self._vertices: np.ndarray | None = None
        self.is_asleep = self.obj.rigid_body.use_deactivation and self.obj.rigid_body.use_start_deactivated

    @property
    def is_simulated(self) -> bool:
        return self.channel.ever("kind", "dynamic")

    def keywords(self, times: np.ndarray, woken_at: float, is_jointed: bool, warnings: Warnings) -> Values | None:
        """For `add_body`, or None if it is left out. `woken_at` is the time at which a field first reaches it."""
        self._motion = motion = self.path.motion() if self.path.may_change else None
        shape, self._vertices = self._final_shape(motion, warnings)
        if shape is None and (is_jointed or own_settings(self.obj).use_inertia):
            shape, self._vertices = pc.Shapeless(SHAPELESS_RADIUS * self._conventions.unit), None
        if shape is None:
            warnings.add("Left out, having no surface to collide with (check the mesh and its scale)", [self.obj])
            return None
        placed = {
            "shape": shape,
            "name": self.obj.name_full,
            "position": self.pose.position * self._conventions.unit,
            "rotation": self.pose.rotation if motion is None or self.member.carrier else motion.rotations[0],
            "center_of_mass": shape.center_of_mass,
            "kind": "kinematic" if self.path.is_animated or self._vertices is not None else "static",
        }
        if self._factors is not None and own_settings(self.obj).material != "MASS":
            placed["mass"] = self._mass(shape.volume * self._factors.prod(axis=1).max())
        return self.channel.samples[0] | AT_REST | placed | (self._start(times, woken_at) if self.is_simulated else {})

    def animate(self, world: pc.World, bodies: dict[Object, pc.Body], goals: Goals, times: np.ndarray) -> None:
        body, carrier, motion = bodies[self.obj], bodies.get(self.member.carrier), self._motion
        moves_at, samples = motion_times(times), self.channel.samples
        if self._factors is not None:
            scales.resize(body, moves_at, self._factors)
        if self.member.follows and self.is_simulated and not self.member.carrier:
            poses = motion[:2] if motion else (self.pose.position[None], self.pose.rotation[None])
            goals.give(body, *poses, self.guide)
        elif motion is not None and self.path.is_animated and (carrier or not self.member.carrier):
            body.follow(moves_at, motion.positions * self._conventions.unit, motion.rotations, parent=carrier)
        if carrier and not self.is_simulated:  # or it could push the body that moves it
            world.set_collision(carrier, body, False)
        if self._vertices is not None:
            body.deform(moves_at, self._vertices)
        if motion is not None or self.channel.may_change:
            kinds = [sample["kind"] for sample in samples]
            kinds = kinds if self._vertices is None else [kind.replace("static", "kinematic") for kind in kinds]
            body.kind = kinds[0]
            if len(set(kinds)) > 1:
                animate(world, body, "kind", times, kinds, is_held=True)
        self.channel.animate(world, body, times, skip=("kind",))
        if self._factors is not None and (is_gone := scales.is_gone(self._factors)).any():
            frames = zip(cycle(samples), is_gone)  # one that is simulated still needs its floor
            masks = [0 if gone and sample["kind"] != "dynamic" else sample["mask"] for sample, gone in frames]
            animate(world, body, "mask", moves_at, masks, is_held=True)

    def _final_shape(self, motion: Motion | None, warnings: Warnings) -> tuple[pc.Shape | None, np.ndarray | None]:
        """And its vertices on each frame, if they move."""
        if self.path.changes_topology:
            warnings.add("A Deforming collider holds still while its number of vertices differs", [self.obj])
        if (
            motion is not None
            and self._mesh is not None
            and (self.path.deforms or (motion.warps and not self.is_simulated))
        ):
            vertices = self.path.vertices(self._mesh, motion) * self._conventions.unit
            fullest = vertices[np.ptp(vertices, axis=1).sum(axis=1).argmax()] if vertices.size else vertices[0]
            if not self.is_simulated or (vertices != vertices[0]).any():
                return fit("MESH", Geometry(fullest, self._mesh.triangles), np.ones(3)), vertices
        if self.pose.sheared:
            warnings.add("Shear from an unevenly scaled parent is dropped", [self.obj])
        if motion is not None and scales.changes(motion.sizes):
            if self._whole_size is not None:
                self._shape, self._scale = self._whole_size, np.copysign(1.0, self._scale)
            self._factors = None if self._shape is None else motion.sizes / np.abs(self._scale)
        return self._shape, None

    def _mass(self, volume: float) -> float:
        own = own_settings(self.obj)
        return max(volume * DENSITIES.get(own.material, own.density), 1e-15)

    def _values(self, depsgraph: Depsgraph) -> Values:
        obj, settings, own = self.obj, self.obj.rigid_body, own_settings(self.obj)
        collections = collection_bits(obj.rigid_body)
        has_field = obj.field is not None and obj.field.type != "NONE"  # then no field acts on it, as in Blender
        mass = settings.mass if own.material == "MASS" or self._shape is None else self._mass(self._shape.volume)
        return {
            "kind": self.member.kind,
            "mass": mass,
            "friction": settings.friction,
            "restitution": min(settings.restitution, 1.0),
            "bounce_gain": min(max(settings.restitution, 1.0), MAX_BOUNCE),
            "absorption": absorption_of(obj),
            "linear_damping": damping_rate(settings.linear_damping),
            "angular_damping": damping_rate(settings.angular_damping),
            "lock_position": tuple(obj.lock_location),
            "lock_rotation": tuple(obj.lock_rotation),
            "layers": collections | AREA_LAYER | (0 if has_field else FIELD_LAYER),
            "mask": collections,
            "rolling_resistance": own.rolling_resistance,
            "surface_velocity": tuple(own.surface_velocity * self._conventions.unit),
        } | follow_values(obj, self._conventions.unit)

    def _start(self, times: np.ndarray, woken_at: float) -> dict[str, Any]:
        """The keywords that only a simulated body has."""
        own, unit = own_settings(self.obj), self._conventions.unit
        release = woken_at if self.is_asleep else math.inf
        if own.use_release_frame:
            release = min(release, float(np.interp(own.release_frame, self._frames, times)))
        start = {
            "kind": "dynamic",
            "linear_velocity": np.multiply(own.linear_velocity, unit),
            "angular_velocity": tuple(own.angular_velocity),
            "asleep": self.is_asleep,
            "held": own.held,
            "release_time": release,
        }
        if own.use_inertia:
            (xx, yy, zz), (xy, xz, yz) = own.inertia, own.inertia_products
            start["inertia"] = (xx, xy, xz), (xy, yy, yz), (xz, yz, zz)
        if own.center == "CUSTOM":
            start["center_of_mass"] = self._scale * own.center_of_mass * unit
        elif own.center == "ORIGIN" or self._conventions.match_blender:
            start["center_of_mass"] = np.zeros(3)
        return start


def add_bodies(world: pc.World, keywords: list[Values]) -> list[pc.Body]:
    """Many at once, which is far faster than one by one."""
    bodies: list[pc.Body] = []
    for names, run in groupby(keywords, dict.keys):
        rows = list(run)
        columns = {name: [values[name] for values in rows] for name in names}
        bodies += world.add_bodies(columns.pop("shape"), positions=columns.pop("position"), **columns)
    return bodies
