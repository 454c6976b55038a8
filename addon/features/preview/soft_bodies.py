"""Soft bodies in a live preview: a modifier on each, which lasts as long as it does."""

import numpy as np
from bpy.types import Object

from ...bake.restore import preview_state
from ...bake.soft_object import SoftObject
from ...bake.write.modifiers import SOFT_PREVIEW
from ...bake.write.soft_playback import SoftPlayer, add_player, point_holder, shape_tree
from ...bake.write.split_faces import NEVER, corner_points
from ...blender.attributes import write_attribute


class SoftView:
    """`preview_state.restore` takes it away."""

    def __init__(self, soft: SoftObject, vertices: np.ndarray) -> None:
        name, adopt = f"{soft.obj.name} Preview", preview_state.adopt
        self._faces, self._vertices, self._is_torn = soft.faces, vertices, np.zeros(len(soft.faces.owners), bool)
        self._shape, self._tears = point_holder(adopt, name, vertices), point_holder(adopt, name, self._corners())
        tree = adopt(shape_tree(self._shape, len(vertices), self._tears), name, SOFT_PREVIEW)
        preview_state.mute_soft_bake(soft.obj)
        add_player(SoftPlayer(soft.obj, tree, soft.modifier_index))

    def show(self, vertices: np.ndarray, is_torn: np.ndarray) -> None:
        if not np.array_equal(vertices, self._vertices):
            self._vertices = vertices
            _fill(self._shape, vertices)
        if not np.array_equal(is_torn, self._is_torn):
            self._is_torn = is_torn
            _fill(self._tears, self._corners())

    def _corners(self) -> np.ndarray:
        return corner_points(self._faces, np.where(self._is_torn, -NEVER, NEVER))


def _fill(holder: Object, points: np.ndarray) -> None:
    write_attribute(holder.data, "position", "FLOAT_VECTOR", points)
    holder.data.update()
