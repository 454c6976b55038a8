"""Instances and emitted bodies in a live preview: objects that last as long as it does."""

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...bake import baking
from ...bake.instance_table import InstanceTable
from ...bake.prototypes import copy_prototypes
from ...bake.read.poses import rotation_matrices
from ...bake.read.reading import Reading
from ...bake.restore import preview_state
from ...bake.write.instance_playback import instancing_tree, write_instances
from ...bake.write.modifiers import MODIFIER
from ...blender.attributes import point_mesh
from ...blender.objects import copy_appearance
from ...common.slices import finish


class InstanceView:
    """`preview_state.restore` removes what it adds to the scene."""

    def __init__(self, scene: Scene, reading: Reading) -> None:
        self._reading, self._objects = reading, list[Object]()
        sources = [each.obj for each in reading.instanced]
        if not sources:
            return
        prototypes = finish(baking.without_bake(scene, copy_prototypes(scene, reading, preview_state.adopt)))
        for source, shown in zip(sources, prototypes, strict=True):
            name = f"{source.name} Preview"
            obj = preview_state.adopt(bpy.data.objects.new(name, preview_state.adopt(point_mesh(name, 0), name)), name)
            obj.modifiers.new(MODIFIER, "NODES").node_group = instancing_tree(preview_state.adopt, name, shown)
            copy_appearance(source, obj)
            obj.hide_select = True
            scene.collection.objects.link(obj)
            self._objects.append(obj)
        preview_state.hide_instances(scene, sources[: len(reading.instance_sets)])

    def show(self, frame: int, rows: np.ndarray, poses: np.ndarray, births: list[np.ndarray]) -> None:
        """`frame` counts from the start. The rest is as in a `PoseUpdate`."""
        reading, objects = self._reading, iter(self._objects)
        matrices = np.tile(np.eye(4), (len(rows) + 1, 1, 1))  # the last is for what stands still
        matrices[:-1, :3, :3] = rotation_matrices(poses[:, 3:] / np.linalg.norm(poses[:, 3:], axis=1, keepdims=True))
        matrices[:-1, :3, 3] = poses[:, :3] / reading.unit
        for each in reading.instance_sets:
            table, bodies = each.table, each.table.bodies + each.rows.start
            is_standing = (table.bodies < 0) & (table.lives[:, 0] <= frame) & (frame <= table.lives[:, 1])
            chosen = np.flatnonzero(is_standing | ((table.bodies >= 0) & np.isin(bodies, rows)))
            moves = matrices[np.where(is_standing, -1, np.searchsorted(rows, bodies))[chosen]]
            if each.scales is not None:
                moves[:, :3, :3] *= np.where(is_standing[:, None], 1, each.scales[frame, table.bodies])[chosen, None]
            _fill(next(objects), table, chosen, moves)
        for emitter, own in zip(reading.emitters, births, strict=False):
            table = emitter.table(own, np.zeros((len(own), 2), int))
            _fill(next(objects), table, np.arange(len(own)), matrices[np.searchsorted(rows, own["body"])])


def _fill(obj: Object, table: InstanceTable, chosen: np.ndarray, moves: np.ndarray) -> None:
    bodies, offsets, prototypes, lives = (column[chosen] for column in table[:4])  # type: ignore[index]
    attributes = {name: each._replace(values=each.values[chosen]) for name, each in table.attributes.items()}
    if len(obj.data.vertices) != len(chosen):
        obj.data.clear_geometry()
        obj.data.vertices.add(len(chosen))
    write_instances(obj.data, InstanceTable(bodies, moves @ offsets, prototypes, lives, attributes))
    obj.data.update()
