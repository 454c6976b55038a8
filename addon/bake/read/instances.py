"""The instances of an object as bodies."""

import math
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Context, Object

import physcore as pc

from ...blender import marks
from ...common.errors import BakeError
from ..instance_table import InstanceTable
from . import scales
from .channels import Channel
from .conventions import AREA_LAYER, FIELD_LAYER, damping_rate, follows, own_settings
from .following import Goals, follow_values, moving_guide, watched_guide
from .instance_attributes import AttributeHistory
from .instance_history import InstanceHistory, Sighting, deletes_without_ids, depends_on_time
from .instance_shapes import InstanceColliders, fit_colliders, join_groups
from .members import collection_bits
from .poses import nearest_rotations, quaternions, rotation_matrices, world_matrix
from .timing import motion_times
from .warnings import Warnings

BATCH = 5000  # bodies
VISIBLE_ERROR = 0.02  # of a size
MAX_VALUE = 1e12  # of an attribute
NO_IDS = "New instances are taken for deleted ones, as nothing tells them apart (use Set ID)"
NO_SURFACE = "Instances with no surface to collide with stay where they are"


class InstanceSet(NamedTuple):
    """One object's instances in a world."""

    obj: Object
    rows: range  # of its bodies
    births: np.ndarray  # their first frames, counted from the start, which never decrease
    scales: np.ndarray | None  # (frames, bodies, 3), if any changes
    table: InstanceTable
    sightings: list[Sighting]  # of each prototype
    randoms: np.ndarray  # of each instance


class InstancerReader:
    """Its `history` and `channel` see the starting frame, and the others if they may change. Then call `add`.

    The object may be a bake's output. If that is locked, its instances are animated bodies.
    """

    def __init__(self, context: Context, obj: Object, frames: range, unit: float, with_attributes: bool) -> None:
        self.obj, self._context, self._frames, self._unit = obj, context, frames, unit
        self._is_locked, self._follows = marks.is_locked(obj), follows(obj) and marks.OUTPUT not in obj
        source = marks.lock_of(obj).get("source") or context.scene.objects.get(marks.source_of(obj)) or obj
        self._settings = own_settings(source).emitter if marks.is_emitted(obj) else own_settings(source).instances
        self._with_attributes, self._attribute_history = with_attributes, AttributeHistory(obj, self._follows)
        self._axes: list[np.ndarray] = []  # the object's, on each frame
        self.may_change, self.guide = depends_on_time(obj), moving_guide(obj) if self._follows else None
        self.history = InstanceHistory(obj, self.may_change, self._is_locked or self._follows)
        self.channel = Channel(lambda _: follow_values(obj, unit), {obj: ("physcore.",)} | watched_guide(obj))

    def end_frame(self) -> None:
        """It adds an object to the scene for a moment."""
        self.history.end_frame()
        self._axes.append(world_matrix(self.obj, self._context.evaluated_depsgraph_get())[:3, :3])
        if self._with_attributes and not self._is_locked:
            self._attribute_history.sample(self._context, self.history)

    def add(
        self, world: pc.World, goals: Goals, times: np.ndarray, warnings: Warnings
    ) -> Generator[None, None, InstanceSet | None]:
        """Returns those that are simulated."""
        if not len(self.history):
            return None
        self._instances, births, randoms = self.history.as_born()
        self._attributes = self._attribute_history.at_birth()
        self._colliders = colliders = yield from self._fit(warnings)
        if not (count := len(colliders.shapes)):
            return None
        firsts, factors = self._firsts(), self.history.factors()
        rows = range(len(world.bodies), len(world.bodies) + count)
        lives = np.column_stack(
            [births, self.history.lasts if self.may_change else np.full(len(births), len(times) - 1)]
        )
        lives = np.where(colliders.bodies[:, None] >= 0, lives[firsts[colliders.bodies]], lives)
        factors = None if factors is None else factors[:, firsts]
        own = self._own_keywords(times, lives[firsts], factors)
        common = material_keywords(self._settings) | {"held": own_settings(self.obj).held} | self.channel.samples[0]
        for start in range(0, count, BATCH):
            batch = {name: values[start : start + BATCH] for name, values in own.items()}
            world.add_bodies(batch.pop("shape").tolist(), **batch, **common)
            yield
        bodies = world.bodies[rows.start : rows.stop]
        for place in np.flatnonzero(scales.changes(factors)).tolist() if factors is not None else ():
            scales.resize(bodies[place], motion_times(times), factors[:, place])  # type: ignore[index]
            yield
        if self._is_locked:
            bodies.linear_velocities, bodies.kinds = (0, 0, 0), "kinematic"
        if self._is_locked or self._follows:
            yield from self._give_tracks(bodies, goals)
        if self._is_locked:
            return None
        if self._follows:
            self._key_following(world, bodies, times)
        table = InstanceTable(colliders.bodies, self._offsets(), self._instances.prototypes, lives, self._attributes)
        return InstanceSet(self.obj, rows, births[firsts], factors, table, self.history.sightings, randoms)

    def _fit(self, warnings: Warnings) -> Generator[None, None, InstanceColliders]:
        colliders = yield from fit_colliders(self._instances, self._settings, self._unit)
        if marks.OUTPUT not in self.obj and self._settings.whole and len(colliders.shapes):
            colliders = yield from join_groups(colliders, self._instances.groups)
        if (colliders.bodies < 0).any() and not self._is_locked:
            warnings.add(NO_SURFACE, [self.obj])
        if (
            self.may_change
            and self.history.lasts.min() == self.history.frames - 1 > 0
            and deletes_without_ids(self.obj)
        ):
            warnings.add(NO_IDS, [self.obj])
        if colliders.size_error > VISIBLE_ERROR:
            cause = f"Sizes differ so much that shared colliders are up to {colliders.size_error:.0%} off"
            warnings.add(f"{cause} (raise Most Shapes)", [self.obj])
        return colliders

    def _give_tracks(self, bodies: pc.Bodies, goals: Goals) -> Generator[None]:
        """To each, the motion of its instance."""
        for body, row, axes in zip(bodies, self._firsts(), rotation_matrices(self._colliders.rotations), strict=True):
            matrices = self.history.matrices(row)
            matrices = matrices if (matrices != matrices[0]).any() else matrices[:1]
            moves = matrices[:, :3, :3] @ np.linalg.inv(self._instances.matrices[row, :3, :3])
            goals.give(body, matrices[:, :3, 3], quaternions(nearest_rotations(moves) @ axes), self.guide)
            yield

    def _key_following(self, world: pc.World, bodies: pc.Bodies, times: np.ndarray) -> None:
        shares = self._attribute_history.follows(self.history.frames)
        self.channel.animate(world, bodies, times, skip=() if shares is None else ("follow_strength",))
        if shares is not None:
            strengths = np.array([[sample["follow_strength"]] for sample in self.channel.samples])
            strengths = strengths * shares[:, self._firsts()]
            world.animate(bodies, "follow_strength", times[: len(strengths)], strengths)

    def _firsts(self) -> np.ndarray:
        """The first instance of each body."""
        bodies, is_mesh = self._colliders.bodies, np.array([bool(mesh) for mesh in self._instances.meshes])
        instances = np.flatnonzero((bodies >= 0) & is_mesh[self._instances.prototypes])
        return instances[np.unique(bodies[instances], return_index=True)[1]]

    def _own_keywords(self, times: np.ndarray, lives: np.ndarray, factors: np.ndarray | None) -> dict[str, np.ndarray]:
        """Vectors in attributes are in the instancer's own space, as they are everywhere in its nodes."""
        colliders, masses, axes = self._colliders, self._values("mass", 1)[:, 0], np.array(self._axes)
        for row in np.flatnonzero(masses < 0)[:1]:
            raise BakeError(f"Instance {row} of '{self.obj.name}' has a mass of {masses[row]:g}. Store one above 0.")
        handedness = np.copysign(1, np.linalg.det(axes))[:, None, None]  # a mirrored spin runs the other way
        velocities = np.einsum("nij,nj->ni", axes[lives[:, 0]], self._values("velocity", 3))
        spin_axes = nearest_rotations(axes * handedness)[lives[:, 0]]
        volumes = colliders.volumes * (1 if factors is None else np.abs(factors).prod(axis=2).max(axis=0))
        release = self._values("release_frame", 1, -math.inf)[:, 0]
        return {
            "shape": colliders.shapes,
            "name": np.array([f"{self.obj.name_full}[{index}]" for index in range(len(masses))], object),
            "positions": colliders.positions,
            "rotations": colliders.rotations,
            "mass": np.clip(np.where(masses > 0, masses, volumes * self._settings.density), 1e-15, 1e15),
            "linear_velocity": (velocities + np.array(self._settings.linear_velocity)) * self._unit,
            "angular_velocity": np.einsum("nij,nj->ni", spin_axes, self._values("angular_velocity", 3)),
            "release_time": np.where(release > self._frames[0], np.interp(release, self._frames, times), math.inf),
            "birth_time": times[lives[:, 0]],
            "death_time": np.append(times, math.inf)[lives[:, 1] + 1],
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
        moving, bodies = colliders.bodies >= 0, colliders.bodies[colliders.bodies >= 0]
        offsets[moving, :3, 3] -= colliders.positions[bodies] / self._unit
        offsets[moving, :3] = rotation_matrices(colliders.rotations[bodies]).transpose(0, 2, 1) @ offsets[moving, :3]
        return offsets


def material_keywords(settings: Any) -> dict[str, Any]:
    """From the settings of instances, or of an emitter."""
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
