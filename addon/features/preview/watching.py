"""Noticing what the artist changes while a preview runs."""

import time
from collections import deque
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from bpy.types import Context, Depsgraph, Mesh, Object

from ...bake.read.channels import Values
from ...bake.read.conventions import follows, own_settings
from ...bake.read.joints import frame_offsets
from ...bake.read.members import has_simulated_ancestor
from ...bake.read.poses import pose_of, world_matrices
from ...bake.read.reading import Binding, Reading
from ...common.arrays import unwrapped

BUDGET = 0.002  # s of a redraw


def _structure(binding: Binding) -> tuple:
    """What cannot be changed in a running world."""
    if binding.obj is None:
        return ()
    body, joint, field = binding.obj.rigid_body, binding.obj.rigid_body_constraint, binding.obj.field
    shape = body and (body.collision_shape, body.mesh_source, body.type, own_settings(binding.obj).use_children)
    own = own_settings(binding.obj).joint
    ties = own.geared_to, own.use_pulley, own.pulley_a, own.pulley_b, own.pulley_ratio
    soft = own_settings(binding.obj).soft
    return (
        shape,
        soft.use and soft.use_bending_length,
        soft.use and (soft.pin_group, soft.pin_to, soft.source, soft.thickness, *soft.collision_collections),
        body and (follows(binding.obj), own_settings(binding.obj).guide),
        joint and (joint.type, joint.object1, joint.object2, ties, frame_offsets(binding.obj)),
        field and (field.type, field.shape),
    )


class SettingsWatcher:
    """Settings. Blender does not say which has changed, so they are read again: the active object's and the world's
    each time, and the rest in turn. What is keyed stays with its keys."""

    def __init__(self, reading: Reading) -> None:
        self._queue = deque(reading.bindings)
        self._known: dict[Binding, Values] = {binding: binding.channel.samples[0] for binding in reading.bindings}
        self._keyed = {binding: {*binding.channel.varying()} - {"speed"} for binding in reading.bindings}
        self._structures = {binding: _structure(binding) for binding in reading.bindings}
        self._by_object: dict[Object | None, list[Binding]] = {}
        simulated = {each.obj for each in reading.simulated}
        for binding in reading.bindings:
            self._by_object.setdefault(binding.obj, []).append(binding)
            if binding.group == "bodies" and binding.obj not in simulated:  # the preview does not pose it
                self._keyed[binding].add("kind")

    def changes(self, context: Context, depsgraph: Depsgraph, check_all: bool) -> Iterator[tuple[Binding, str, Any]]:
        """`check_all` reads them all, however long it takes."""
        if context.scene.rigidbody_world is None:
            raise ReferenceError("the world is gone")
        for owner in {None, context.view_layer.objects.active}:
            for binding in self._by_object.get(owner, ()):
                yield from self._read(binding, depsgraph)
        deadline = time.monotonic() + BUDGET
        for _ in range(len(self._queue)):
            self._queue.rotate(-1)
            yield from self._read(self._queue[0], depsgraph)
            if not check_all and time.monotonic() > deadline:
                break

    def _read(self, binding: Binding, depsgraph: Depsgraph) -> Iterator[tuple[Binding, str, Any]]:
        if _structure(binding) != self._structures[binding]:
            raise ReferenceError("it is no longer what it was")
        before, self._known[binding] = self._known[binding], binding.channel.read(depsgraph)
        for name, value in self._known[binding].items():
            if value != before[name] and name not in self._keyed[binding]:
                yield binding, name, unwrapped(value)


class OriginWatcher:
    """Apply Transform and Set Origin move a selected object's vertices, and its pose the other way."""

    def __init__(self, objects: list[Object]) -> None:
        self._samples = {obj: self._sample(obj.data) for obj in objects}

    def moved(self, context: Context) -> list[Object]:
        selected = (obj for obj in context.view_layer.objects.selected if obj in self._samples)
        sample = cache(self._sample)  # many share one mesh
        return [obj for obj in selected if sample(obj.data) != self._samples[obj]]

    @staticmethod
    def _sample(mesh: Mesh) -> tuple:
        vertices = mesh.vertices
        return (vertices[0].co[:], vertices[-1].co[:]) if len(vertices) else ()


class TransformWatcher:
    """Moves of the bodies that the preview does not pose. Once moved, a body follows its object and not its keys."""

    def __init__(self, reading: Reading, context: Context) -> None:
        self._objects, self._unit, self._scene = reading.objects("bodies"), reading.unit, context.scene
        self._ids = np.array([obj.session_uid for obj in self._objects])
        self._has_simulated_ancestor = np.array([has_simulated_ancestor(obj) for obj in self._objects], bool)
        self._follows_object, self.has_moved = np.zeros((2, len(self._objects)), bool)
        self._last, self._sent = self._matrices(), self._matrices()
        self._first_count, self.is_outdated = self._count(), False  # by a change that only a new start takes in

    def _count(self) -> int:
        collection = self._scene.rigidbody_world.collection
        return len(collection.all_objects) if collection else 0

    def follow_object(self, row: int) -> None:
        self._follows_object[row], self._sent[row] = True, np.nan

    def forget_frame_change(self) -> None:
        """Call it after moving the playhead, so that keyed motion does not pass for a drag."""
        self._last = self._matrices()

    def moves(self, is_posed: np.ndarray, depsgraph: Depsgraph) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        now = self._matrices()
        sizes, before = (np.linalg.norm(matrices[:, :3, :3], axis=1) for matrices in (now, self._last))
        self.is_outdated |= not np.allclose(sizes, before, rtol=1e-3) or self._count() != self._first_count
        self.has_moved, self._last = (now != self._last).any(axis=(1, 2)), now
        self._follows_object |= self.has_moved & ~is_posed & ~self._has_simulated_ancestor
        for row in np.flatnonzero(self._follows_object & ~is_posed & (now != self._sent).any(axis=(1, 2))).tolist():
            self._sent[row], pose = now[row], pose_of(self._objects[row], depsgraph)
            yield row, pose.position * self._unit, pose.rotation

    def _matrices(self) -> np.ndarray:
        matrices, is_found = world_matrices(self._scene, self._ids)
        if not is_found.all():
            raise ReferenceError("a body has left the world")
        return matrices
