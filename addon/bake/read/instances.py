"""The instances of an object as bodies."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Context, Depsgraph, Object

import physcore as pc

from ...blender import marks
from ...blender.attributes import Attribute
from ...common.errors import BakeError
from . import scales
from .conventions import AREA_LAYER, FIELD_LAYER, can_instance, damping_rate, own_settings
from .instance_attributes import instance_attributes
from .instance_frames import InstanceFrames, depends_on_time
from .instance_shapes import InstanceColliders, fit_colliders, join_groups
from .instance_tree import FlatInstances, instancers, locked_outputs, read_instances
from .members import collection_bits
from .poses import nearest_rotations, quaternions, rotation_matrices, world_matrix
from .timing import motion_times
from .warnings import Warnings

MAX_POSES = 50_000_000  # instances times frames: 1.8 GB
BATCH = 5000  # bodies
VISIBLE_ERROR = 0.02  # of a size
MAX_VALUE = 1e12  # of an attribute
NO_INSTANCES = "Left out, as they show no instances on the starting frame"
NO_SURFACE = "Instances with no surface to collide with stay where they are"


class InstanceSet(NamedTuple):
    """One object's instances in a world."""

    obj: Object
    rows: range  # of its bodies
    bodies: np.ndarray  # of each instance, counted from the first of `rows`; -1 for one that stands still
    offsets: np.ndarray  # each instance's matrix, from its body's centre of mass and axes
    prototypes: np.ndarray  # of each instance
    attributes: dict[str, Attribute]
    randoms: np.ndarray  # of each instance
    scales: np.ndarray | None  # (frames, bodies, 3), if any changes


def find_instances(context: Context, frames: range, unit: float, warnings: Warnings) -> list["InstancerReader"]:
    """On the starting frame."""
    enabled = instancers(context.scene)
    owners = [obj for obj in enabled if can_instance(obj)]
    for obj in (obj for obj in owners if obj.library or obj.override_library):
        raise BakeError(f"'{obj.name}' is linked, so its instances cannot be baked. Make it local first.")
    owners += locked_outputs(context.scene)
    found = read_instances(context.evaluated_depsgraph_get(), owners) if owners else {}
    warnings.add(NO_INSTANCES, (obj for obj in enabled if obj not in found))
    if (count := sum(len(instances.matrices) for instances in found.values())) * len(frames) > MAX_POSES:
        raise BakeError(
            f"With '{max(found, key=lambda obj: len(found[obj].matrices)).name}' there are {count:,} instances, and "
            f"{len(frames):,} frames of them are over {MAX_POSES:,} poses. Make fewer, or bake fewer frames."
        )
    return [InstancerReader(context, obj, instances, frames, unit) for obj, instances in found.items()]


class InstancerReader:
    """Call `read_start` on the starting frame, `sample` on each if it `may_change`, and then `add`.

    The object may be a locked output, whose instances are then animated bodies.
    """

    def __init__(self, context: Context, obj: Object, instances: FlatInstances, frames: range, unit: float) -> None:
        self.obj, self._context, self._instances, self._frames, self._unit = obj, context, instances, frames, unit
        self._axes = world_matrix(obj, context.evaluated_depsgraph_get())[:3, :3]
        self._is_locked = marks.is_locked(obj)
        source = marks.lock_of(obj).get("source") if self._is_locked else None
        self._settings = own_settings(source or obj).instances
        self._later, self.may_change = InstanceFrames(obj, instances, self._is_locked), depends_on_time(obj)

    def read_start(self) -> Generator[None]:
        self._attributes = {} if self._is_locked else instance_attributes(self._context, self.obj, self._instances)
        yield

    def sample(self, depsgraph: Depsgraph) -> None:
        self._later.sample(depsgraph)

    def add(self, world: pc.World, times: np.ndarray, warnings: Warnings) -> Generator[None, None, InstanceSet | None]:
        """Returns those that are simulated."""
        self._instances = instances = replace(self._instances, matrices=self._later.references())
        self._colliders = colliders = yield from self._fit(warnings)
        if not (count := len(colliders.shapes)):
            return None
        own, common = self._own_keywords(self._settings, colliders), _common_keywords(self._settings)
        release, rows = own.pop("release_frame"), range(len(world.bodies), len(world.bodies) + count)
        own["release_time"] = np.where(release > self._frames[0], np.interp(release, self._frames, times), math.inf)
        own["name"] = np.array([f"{self.obj.name_full}[{index}]" for index in range(count)], object)
        for start in range(0, count, BATCH):
            batch = {name: values[start : start + BATCH] for name, values in own.items()}
            world.add_bodies(batch.pop("shape").tolist(), **batch, **common)
            yield
        bodies, factors = world.bodies[rows.start : rows.stop], self._later.factors()
        moves_at = motion_times(times)
        if factors is not None:
            factors = factors[:, self._firsts()]
            for place in np.flatnonzero(scales.changes(factors)).tolist():
                scales.resize(bodies[place], moves_at, factors[:, place])
                yield
        if self._is_locked:
            yield from self._animate(bodies, moves_at)
            return None
        table = colliders.bodies, self._offsets(), instances.prototypes, self._attributes, instances.randoms
        return InstanceSet(self.obj, rows, *table, factors)

    def _fit(self, warnings: Warnings) -> Generator[None, None, InstanceColliders]:
        colliders = yield from fit_colliders(self._instances, self._settings, self._unit)
        if self._settings.whole and len(colliders.shapes) and not self._is_locked:
            colliders = yield from join_groups(colliders, self._instances.groups)
        if (colliders.bodies < 0).any() and not self._is_locked:
            warnings.add(NO_SURFACE, [self.obj])
        if colliders.size_error > VISIBLE_ERROR:
            cause = f"Sizes differ so much that shared colliders are up to {colliders.size_error:.0%} off"
            warnings.add(f"{cause} (raise Most Shapes)", [self.obj])
        return colliders

    def _animate(self, bodies: pc.Bodies, times: np.ndarray) -> Generator[None]:
        """Have each follow its instance."""
        bodies.linear_velocities, bodies.kinds = (0, 0, 0), "kinematic"
        matrices = np.array(self._later.matrices or [self._instances.matrices])
        for body, row in zip(bodies, self._firsts(), strict=True):
            moves = matrices[:, row, :3, :3] @ np.linalg.inv(self._instances.matrices[row, :3, :3])
            turns = quaternions(nearest_rotations(moves) @ rotation_matrices(body.rotation[None]))
            body.follow(times[: len(moves)], matrices[:, row, :3, 3] * self._unit, turns)
            yield

    def _firsts(self) -> np.ndarray:
        """The first instance of each body."""
        bodies, is_mesh = self._colliders.bodies, np.array([bool(mesh) for mesh in self._instances.meshes])
        instances = np.flatnonzero((bodies >= 0) & is_mesh[self._instances.prototypes])
        return instances[np.unique(bodies[instances], return_index=True)[1]]

    def _own_keywords(self, settings: Any, colliders: InstanceColliders) -> dict[str, np.ndarray]:
        """Vectors in attributes are in the instancer's own space, as they are everywhere in its nodes."""
        masses = self._values("mass", 1)[:, 0]
        for row in np.flatnonzero(masses < 0)[:1]:
            raise BakeError(f"Instance {row} of '{self.obj.name}' has a mass of {masses[row]:g}. Store one above 0.")
        velocities = self._values("velocity", 3) @ self._axes.T + np.array(settings.linear_velocity)
        handedness = np.copysign(1, np.linalg.det(self._axes))  # a mirrored spin runs the other way
        factors = self._later.factors()
        volumes = colliders.volumes * (
            1 if factors is None else np.abs(factors[:, self._firsts()]).prod(axis=2).max(axis=0)
        )
        return {
            "shape": colliders.shapes,
            "positions": colliders.positions,
            "rotations": colliders.rotations,
            "mass": np.clip(np.where(masses > 0, masses, volumes * settings.density), 1e-15, 1e15),
            "linear_velocity": velocities * self._unit,
            "angular_velocity": self._values("angular_velocity", 3) @ nearest_rotations(self._axes * handedness).T,
            "release_frame": self._values("release_frame", 1, -math.inf)[:, 0],
        }

    def _values(self, name: str, width: int, default: float = 0) -> np.ndarray:
        """An attribute, for each body."""
        if name not in self._attributes:
            return np.full((len(self._colliders.shapes), width), default, float)
        values = self._attributes[name].values[self._firsts()].astype(float)
        if values.shape[1] != width:
            kind = "a Float" if width == 1 else "a Vector"
            raise BakeError(f"The instances of '{self.obj.name}' have a '{name}' of another type. Store it as {kind}.")
        for row in np.flatnonzero(~(np.abs(values) < MAX_VALUE).all(axis=1))[:1]:
            raise BakeError(f"Instance {row} of '{self.obj.name}' has a '{name}' that is not finite. Check its nodes.")
        return values

    def _offsets(self) -> np.ndarray:
        colliders, offsets = self._colliders, self._instances.matrices.copy()
        centers = {shape: shape.center_of_mass for shape in set(colliders.shapes)}
        moving, bodies = colliders.bodies >= 0, colliders.bodies[colliders.bodies >= 0]
        offsets[moving, :3, 3] -= colliders.positions[bodies] / self._unit
        offsets[moving, :3] = rotation_matrices(colliders.rotations[bodies]).transpose(0, 2, 1) @ offsets[moving, :3]
        offsets[moving, :3, 3] -= np.array([centers[shape] for shape in colliders.shapes])[bodies] / self._unit
        return offsets


def _common_keywords(settings: Any) -> dict[str, Any]:
    collections = collection_bits(settings)
    return {
        "friction": settings.friction,
        "restitution": settings.restitution,
        "rolling_resistance": settings.rolling_resistance,
        "linear_damping": damping_rate(settings.linear_damping),
        "angular_damping": damping_rate(settings.angular_damping),
        "layers": collections | AREA_LAYER | FIELD_LAYER,
        "mask": collections,
    }
