"""Keyed objects in place of what Geometry Nodes moves, which no exporter follows."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import ID, Context, Depsgraph, Mesh, Object

from ...bake.read.instance_tree import iter_instances
from ...bake.read.meshes import read_geometry
from ...bake.read.poses import nearest_rotations, quaternions
from ...bake.write.modifiers import INSTANCE_PLAYER, PIECE_SKIN, ROPE_SKIN, SOFT_PLAYER, modifiers_with_role
from ...blender.actions import new_curve
from ...common.errors import BakeError
from ...worker.quaternions import without_flips

MAX_INSTANCES = 10_000
MAX_POINTS = 20_000_000  # vertices times frames, of one object
LINEAR = 1  # as foreach_set numbers the interpolation modes


def needs_stand_in(obj: Object) -> bool:
    return any(modifiers_with_role(obj, role) for role in (INSTANCE_PLAYER, SOFT_PLAYER, ROPE_SKIN, PIECE_SKIN))


@contextmanager
def stand_ins(context: Context, objects: list[Object], frames: range) -> Iterator[list[Object]]:
    """An object for each instance, and a shape key for each frame of what bends. They last as long as the block."""
    outputs = [obj for obj in objects if modifiers_with_role(obj, INSTANCE_PLAYER)]
    maker = _Maker(context, frames)
    try:
        maker.make(outputs, [obj for obj in objects if obj not in outputs])
        yield [block for block in maker.made if isinstance(block, Object)]
    finally:
        bpy.data.batch_remove(maker.made)


class _Maker:
    def __init__(self, context: Context, frames: range) -> None:
        self._context, self._frames = context, frames
        self.made: list[ID] = []
        self._meshes: dict[Object, Mesh] = {}
        self._instances: dict[tuple, tuple[Mesh, int, list[np.ndarray]]] = {}  # its first frame, and its matrices

    def make(self, outputs: list[Object], benders: list[Object]) -> None:
        if not (outputs or benders):
            return
        depsgraph = self._go_to(self._frames[0])
        benders = [obj for obj in benders if len(read_geometry(obj, "FINAL", depsgraph).triangles)]
        meshes = [self._mesh_of(obj.evaluated_get(depsgraph), depsgraph) for obj in benders]
        for obj, mesh in zip(benders, meshes, strict=True):
            if len(mesh.vertices) * len(self._frames) > MAX_POINTS:
                raise BakeError(
                    f"'{obj.name}' bends with {len(mesh.vertices):,} vertices over {len(self._frames):,} frames, and "
                    f"the limit is {MAX_POINTS:,} of both together. Give it a simpler mesh, or hide it."
                )
        shapes = []
        for place, frame in enumerate(self._frames):
            depsgraph = self._go_to(frame)
            self._see_instances(depsgraph, outputs, place)
            shapes.append([_vertices(obj, depsgraph) for obj in benders])
        for number, ((owner, _), (mesh, first, matrices)) in enumerate(self._instances.items()):
            self._key_motion(self._object(f"{owner.name[:50]} {number}", mesh), first, np.array(matrices, float))
        for place, (obj, mesh) in enumerate(zip(benders, meshes, strict=True)):
            last = obj.evaluated_get(depsgraph)
            tears = modifiers_with_role(obj, SOFT_PLAYER) and len(last.data.loop_triangles) < len(mesh.loop_triangles)
            kept = self._mesh_of(last, depsgraph) if tears else mesh  # a clip cannot lose faces on the way
            self._key_shapes(obj, self._object(f"{obj.name} Baked", kept), [each[place] for each in shapes])

    def _go_to(self, frame: int) -> Depsgraph:
        self._context.scene.frame_set(frame)
        return self._context.evaluated_depsgraph_get()

    def _see_instances(self, depsgraph: Depsgraph, outputs: list[Object], place: int) -> None:
        found = [
            ((owner, path), each.object.original, np.array([row[:] for row in each.matrix_world], np.float32))
            for owner, each, _, path in iter_instances(depsgraph, outputs)
            if each.object.type == "MESH"
        ]
        if (count := len(self._instances.keys() | {key for key, *_ in found})) > MAX_INSTANCES:
            raise BakeError(
                f"With '{found[-1][0][0].name}' there are {count:,} instances, and a clip takes {MAX_INSTANCES:,}. "
                "Hide some, or make fewer."
            )
        for key, obj, matrix in found:
            if obj not in self._meshes:
                self._meshes[obj] = self._mesh_of(obj.evaluated_get(depsgraph), depsgraph)
            self._instances.setdefault(key, (self._meshes[obj], place, []))[2].append(matrix)

    def _mesh_of(self, evaluated: Object, depsgraph: Depsgraph) -> Mesh:
        self.made.append(bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph))
        return self.made[-1]

    def _object(self, name: str, mesh: Mesh) -> Object:
        self.made.append(obj := bpy.data.objects.new(name, mesh))
        self._context.scene.collection.objects.link(obj)
        return obj

    def _key_motion(self, obj: Object, first: int, matrices: np.ndarray) -> None:
        """A clip cannot hide an object, so outside its life it stands still at no size."""
        places = np.arange(len(self._frames)) - first
        is_alive, matrices = (places >= 0) & (places < len(matrices)), matrices.take(places, axis=0, mode="clip")
        scales = np.linalg.norm(matrices[:, :3, :3], axis=1)
        scales[:, 0] *= np.copysign(1, np.linalg.det(matrices[:, :3, :3]))
        turns = quaternions(nearest_rotations(matrices[:, :3, :3] / np.where(scales, scales, 1)[:, None]))
        obj.rotation_mode, frames = "QUATERNION", self._key_frames()
        for path, values in (
            ("location", matrices[:, :3, 3]),
            ("rotation_quaternion", without_flips(turns)),
            ("scale", scales * is_alive[:, None]),
        ):
            for index, column in enumerate(values.T):
                self._key(obj, path, index, frames, column)

    def _key_shapes(self, source: Object, obj: Object, shapes: list[np.ndarray]) -> None:
        if any(len(shape) != len(obj.data.vertices) for shape in shapes):
            raise BakeError(f"'{source.name}' has a number of vertices that changes. Keep it the same, or hide it.")
        obj.shape_key_clear()
        obj.data.vertices.foreach_set("co", shapes[0].ravel())
        obj.shape_key_add(name="Basis")
        frames = self._key_frames()
        for place, shape in enumerate(shapes[1:], 1):
            block = obj.shape_key_add(name=f"Frame {self._frames[place]}", from_mix=False)
            block.data.foreach_set("co", shape.ravel())
            near = np.arange(place - 1, min(place + 2, len(frames)))
            self._key(obj.data.shape_keys, block.path_from_id("value"), 0, frames[near], near == place)

    def _key_frames(self) -> np.ndarray:
        render = self._context.scene.render
        return np.array(self._frames) * render.frame_map_old / render.frame_map_new

    def _key(self, owner: ID, path: str, index: int, frames: np.ndarray, values: np.ndarray) -> None:
        animation = owner.animation_data_create()
        if animation.action is None:
            animation.action = bpy.data.actions.new(owner.name)
            self.made.append(animation.action)
        keys = new_curve(owner, path, index).keyframe_points
        keys.add(len(frames))
        keys.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
        keys.foreach_set("interpolation", np.full(len(frames), LINEAR, np.int32))


def _vertices(obj: Object, depsgraph: Depsgraph) -> np.ndarray:
    """In the world."""
    matrix = np.array(obj.evaluated_get(depsgraph).matrix_world)
    return (read_geometry(obj, "FINAL", depsgraph).vertices @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)
