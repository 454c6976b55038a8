"""Noticing what the artist changes while a preview runs."""

import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Context, Depsgraph, Object

from ...bake.read.channels import Values
from ...bake.read.members import rides_on_free_body
from ...bake.read.poses import pose_of, world_matrices
from ...bake.read.reading import Link, Reading

BUDGET = 0.002  # s of a redraw


def _nature(link: Link) -> tuple:
    """What cannot be changed in a running world."""
    if link.obj is None:
        return ()
    body, joint, field = link.obj.rigid_body, link.obj.rigid_body_constraint, link.obj.field
    shape = body and (body.collision_shape, body.mesh_source, body.type)
    return shape, joint and (joint.type, joint.object1, joint.object2), field and field.type


class Dials:
    """Settings. Blender does not say which has changed, so they are read again: the active object's and the world's
    each time, and the rest in turn. What is keyed stays with its keys."""

    def __init__(self, reading: Reading) -> None:
        self._turns = deque(reading.links)
        self._known: dict[Link, Values] = {link: link.channel.samples[0] for link in reading.links}
        self._keyed = {link: {*link.channel.varying()} - {"speed"} for link in reading.links}
        self._natures = {link: _nature(link) for link in reading.links}
        self._by_object: dict[Object | None, list[Link]] = {}
        movers = {mover.obj for mover in reading.movers}
        for link in reading.links:
            self._by_object.setdefault(link.obj, []).append(link)
            if link.group == "bodies" and link.obj not in movers:  # it was not lent, so nothing would show it move
                self._keyed[link].add("kind")

    def changes(self, context: Context, depsgraph: Depsgraph, is_thorough: bool) -> Iterator[tuple[Link, str, Any]]:
        """A thorough look reads them all, however long it takes."""
        if context.scene.rigidbody_world is None:
            raise ReferenceError("the world is gone")
        for owner in {None, context.view_layer.objects.active}:
            for link in self._by_object.get(owner, ()):
                yield from self._read(link, depsgraph)
        deadline = time.monotonic() + BUDGET
        for _ in range(len(self._turns)):
            self._turns.rotate(-1)
            yield from self._read(self._turns[0], depsgraph)
            if not is_thorough and time.monotonic() > deadline:
                break

    def _read(self, link: Link, depsgraph: Depsgraph) -> Iterator[tuple[Link, str, Any]]:
        if _nature(link) != self._natures[link]:
            raise ReferenceError("it is no longer what it was")
        before, self._known[link] = self._known[link], link.channel.read(depsgraph)
        for name, value in self._known[link].items():
            if value != before[name] and name not in self._keyed[link]:
                yield link, name, value


class Origins:
    """Apply Transform and Set Origin move a selected object's vertices, and its pose the other way."""

    def __init__(self, objects: list[Object]) -> None:
        self._marks = {obj: self._mark(obj) for obj in objects}

    def moved(self, context: Context) -> list[Object]:
        selected = (obj for obj in context.view_layer.objects.selected if obj in self._marks)
        return [obj for obj in selected if self._mark(obj) != self._marks[obj]]

    @staticmethod
    def _mark(obj: Object) -> tuple:
        vertices = obj.data.vertices
        return (vertices[0].co[:], vertices[-1].co[:]) if len(vertices) else ()


class Drags:
    """Moves of the bodies that the preview does not pose. Once moved, a body follows its object and not its keys."""

    def __init__(self, reading: Reading, context: Context) -> None:
        self._objects, self._unit, self._scene = reading.objects("bodies"), reading.unit, context.scene
        self._ids = np.array([obj.session_uid for obj in self._objects])
        self._is_carried = np.array([rides_on_free_body(obj) for obj in self._objects])
        self._is_taken, self.has_moved = np.zeros((2, len(self._objects)), bool)
        self._seen, self._sent = self._matrices(), self._matrices()
        self._first_count, self.is_outdated = self._count(), False  # by a change that only a new start takes in

    def _count(self) -> int:
        return len(self._scene.rigidbody_world.collection.all_objects)

    def take(self, row: int) -> None:
        self._is_taken[row], self._sent[row] = True, np.nan

    def forget_frame_change(self) -> None:
        """Call it after moving the playhead, so that keyed motion does not pass for a drag."""
        self._seen = self._matrices()

    def moves(self, is_posed: np.ndarray, depsgraph: Depsgraph) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        now = self._matrices()
        sizes, before = (np.linalg.norm(matrices[:, :3, :3], axis=1) for matrices in (now, self._seen))
        self.is_outdated |= not np.allclose(sizes, before, rtol=1e-3) or self._count() != self._first_count
        self.has_moved, self._seen = (now != self._seen).any(axis=(1, 2)), now
        self._is_taken |= self.has_moved & ~is_posed & ~self._is_carried
        for row in np.flatnonzero(self._is_taken & ~is_posed & (now != self._sent).any(axis=(1, 2))).tolist():
            self._sent[row], pose = now[row], pose_of(self._objects[row], depsgraph)
            yield row, pose.position * self._unit, pose.rotation

    def _matrices(self) -> np.ndarray:
        matrices, is_found = world_matrices(self._scene, self._ids)
        if not is_found.all():
            raise ReferenceError("a body has left the world")
        return matrices
