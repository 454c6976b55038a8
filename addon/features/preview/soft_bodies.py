"""Soft bodies in a live preview: a modifier on each, which lasts as long as it does."""

import bpy
import numpy as np
from bpy.types import Mesh

from ...bake.read.reading import Reading
from ...bake.restore import preview_state
from ...bake.write.modifiers import SOFT_PREVIEW
from ...bake.write.soft_playback import SoftPlayer, add_player, shape_tree
from ...blender.attributes import point_mesh, write_attribute
from ...worker.live import PoseUpdate


class SoftView:
    """`preview_state.restore` takes it away."""

    def __init__(self, reading: Reading) -> None:
        self._unit, self._meshes = reading.unit, list[Mesh]()
        self._shown = [np.zeros(0)] * len(reading.soft_bodies)
        for each, soft in zip(reading.soft_bodies, reading.world.soft_bodies, strict=True):
            name, count = f"{each.obj.name} Preview", len(soft.vertices)
            self._meshes.append(points := preview_state.adopt(point_mesh(name, count), name))
            write_attribute(points, "position", "FLOAT_VECTOR", soft.vertices / self._unit)
            tree = shape_tree(preview_state.adopt(bpy.data.objects.new(name, points), name), count)
            preview_state.mute_soft_bake(each.obj)
            add_player(SoftPlayer(each.obj, preview_state.adopt(tree, name, SOFT_PREVIEW), each.modifier_index))

    def show(self, update: PoseUpdate, time: float) -> None:
        """At a time between the update's two."""
        then, now = update.times
        share = (time - then) / (now - then) if now > then else 1
        for place, (mesh, (before, after)) in enumerate(zip(self._meshes, update.soft_bodies, strict=True)):
            vertices = (before + share * (after - before)) / self._unit
            if not np.array_equal(vertices, self._shown[place]):
                self._shown[place] = vertices
                write_attribute(mesh, "position", "FLOAT_VECTOR", vertices)
                mesh.update()
