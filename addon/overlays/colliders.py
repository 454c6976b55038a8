"""The outline of the shape that each body really collides with."""

from typing import NamedTuple

import gpu
import numpy as np
from bpy.types import Context, Depsgraph, Object
from gpu_extras.batch import batch_for_shader

from ..reading.colliders import Colliders
from ..reading.conventions import own_settings
from ..reading.members import Member, find_members
from ..reading.poses import pose_of

COLORS = {"dynamic": (0.2, 1.0, 0.3, 1.0), "kinematic": (1.0, 0.8, 0.1, 1.0), "static": (0.2, 0.5, 1.0, 1.0)}
LINE_WIDTH = 1.5  # pixels
DEPTH_BIAS = 2e-6  # of the depth range; lifts lines off the surface they lie on


class Outline(NamedTuple):
    inputs: tuple  # what it was made from, apart from the mesh
    batch: "gpu.types.GPUBatch | None"  # in the object's own space, so that moving the object costs nothing


class ColliderOverlay:
    def __init__(self) -> None:
        self._outlines: dict[int, Outline] = {}  # by the object's session_uid

    def forget_all(self) -> None:
        self._outlines.clear()

    def forget_edited(self, depsgraph: Depsgraph) -> None:
        if not self._outlines:
            return
        for update in depsgraph.updates:
            obj = update.id.original
            if isinstance(obj, Object):
                if update.is_updated_geometry:
                    self._outlines.pop(obj.session_uid, None)
                if obj.parent:  # it may be part of a compound
                    self._outlines.pop(obj.parent.session_uid, None)

    def draw(self, context: Context) -> None:
        depsgraph = context.evaluated_depsgraph_get()
        colliders = Colliders(depsgraph, own_settings(context.scene).match_blender)
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        members = [member for member in find_members(context.scene) if member.obj.visible_get()]
        self._outlines = {m.obj.session_uid: self._outline(m, colliders, depsgraph, shader) for m in members}

        shader.bind()
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", LINE_WIDTH)
        projection = gpu.matrix.get_projection_matrix().copy()
        projection[2] -= DEPTH_BIAS * projection[3]
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_test_set("LESS_EQUAL")
        with gpu.matrix.push_pop_projection():
            gpu.matrix.load_projection_matrix(projection)
            for member, outline in zip(members, self._outlines.values(), strict=True):
                if outline.batch:
                    with gpu.matrix.push_pop():
                        gpu.matrix.multiply_matrix(member.obj.matrix_world)
                        shader.uniform_float("color", COLORS[member.kind])
                        outline.batch.draw(shader)
        gpu.state.depth_test_set("NONE")
        gpu.state.blend_set("NONE")

    def _outline(
        self, member: Member, colliders: Colliders, depsgraph: Depsgraph, shader: "gpu.types.GPUShader"
    ) -> Outline:
        obj, settings = member.obj, member.obj.rigid_body
        size = [round(factor, 4) for factor in obj.matrix_world.to_scale()]
        inputs = (
            member.kind,
            settings.collision_shape,
            settings.mesh_source,
            len(member.parts),
            size,
            colliders.match_blender,
        )
        known = self._outlines.get(obj.session_uid)
        if known and known.inputs == inputs:
            return known
        scale = pose_of(obj, depsgraph).scale
        shape = colliders.shape_of(member, scale)
        if shape is None:
            return Outline(inputs, None)
        points = (shape.outline(member.kind == "dynamic").reshape(-1, 3) / scale).astype(
            np.float32
        )  # float64 silently draws nothing
        return Outline(inputs, batch_for_shader(shader, "LINES", {"pos": points}))
