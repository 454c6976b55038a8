"""Soft bodies in Settle. The shape that each comes to goes into a shape key, so its own is kept."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Context, Object

import physcore as pc

from ...bake.read.conventions import own_settings
from ...bake.read.meshes import INERT
from ...bake.read.soft_bodies import SoftReader, own_modifiers, source_end
from ...bake.read.warnings import Warnings
from ...bake.write.modifiers import SOFT_PLAYER, modifiers_with_role
from ...common.errors import BakeError

KEY = "Settled"


def is_soft(obj: Object) -> bool:
    return obj.type == "MESH" and own_settings(obj).soft.use


def drapable(objects: Iterable[Object], warnings: Warnings) -> list[Object]:
    """Those that a shape key can give any shape."""
    found = []
    for obj in objects:
        mesh, keys = obj.data, obj.data.shape_keys
        causes = {
            "Left as they are, being baked. Clear the bake": modifiers_with_role(obj, SOFT_PLAYER),
            "Left as they are, as modifiers shape them before the simulation. Apply those": any(
                each.show_viewport and each.type not in INERT for each in own_modifiers(obj)[: source_end(obj)]
            ),
            "Left as they are, as their mesh is shared or linked. Make it local and single-user": (
                mesh.users - mesh.use_fake_user > 1 or mesh.library or mesh.override_library
            ),
            "Left as they are, as their shape keys are absolute or pinned": (
                keys and (obj.show_only_shape_key or not keys.use_relative)
            ),
        }
        if cause := next((cause for cause, holds in causes.items() if holds), None):
            warnings.add(cause, [obj])
        else:
            found.append(obj)
    return found


def add_soft_bodies(context: Context, world: pc.World, objects: list[Object], unit: float, warnings: Warnings) -> None:
    """They meet everything and never tear, and their pins stay where they are."""
    later = [each for obj in objects for each in own_modifiers(obj)[source_end(obj) :] if each.show_viewport]
    try:
        for modifier in later:
            modifier.show_viewport = False
        depsgraph = context.evaluated_depsgraph_get()
        for obj in objects:
            reader = SoftReader(obj, depsgraph, unit, 1, warnings)
            reader.channel.sample(depsgraph)
            world.add_soft_body(reader.soft_body(pins=reader.pins)).tear_stretch = None
    finally:
        for modifier in later:
            modifier.show_viewport = True


def move_of(obj: Object, before: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Of its vertices, in its own space. They went from `start`, when its matrix was `before`, to `end`."""

    def local(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
        return (points - matrix[:3, 3]) @ np.linalg.inv(matrix[:3, :3]).T

    return local(np.array(obj.matrix_world), end) - local(before, start)


def check_unchanged(objects: list[Object], shapes: list[np.ndarray]) -> None:
    for obj, shape in zip(objects, shapes, strict=True):
        if len(obj.data.vertices) != len(shape) or obj.mode == "EDIT":
            raise BakeError(f"'{obj.name}' was edited meanwhile. Settle again.")


def add_to_key(obj: Object, move: np.ndarray) -> None:
    if not obj.data.shape_keys:
        obj.shape_key_add(name="Basis")
    block = obj.data.shape_keys.key_blocks.get(KEY)
    if block is None or block.value != 1 or block.mute or block.vertex_group:
        block = obj.shape_key_add(name=KEY, from_mix=False)
        block.value = 1
    places = np.empty(move.size, np.float32)
    block.data.foreach_get("co", places)
    block.data.foreach_set("co", places + move.ravel().astype(np.float32))
    obj.data.update()
