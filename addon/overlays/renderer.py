"""A drawing's lines and points, with Blender's `gpu` module."""

from typing import NamedTuple

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

import physcore as pc

from .instances import Instances

LINE_WIDTH, POINT_SIZE = 1.5, 4.0  # pixels, at an interface scale of 1
DEPTH_BIAS = 2e-6  # of the depth range; lifts lines off the surface they lie on
NEARER = 0.997  # likewise
HIDEABLE = ("colliders", "bounds", "effort", "trails")  # the rest lie inside bodies, and so are drawn through them
POINTS = "POINT_" if bpy.app.version >= (4, 5) else ""


class DrawCall(NamedTuple):
    batch: "gpu.types.GPUBatch"
    shader: "gpu.types.GPUShader"
    color: list[float] | None  # unless the batch has its own
    is_line: bool
    is_hideable: bool


class Renderer:
    def __init__(self) -> None:
        self._instances = Instances()
        self._calls: list[DrawCall] = []

    def load(self, drawing: pc.debug.Drawing) -> None:
        self._instances.load(drawing)
        self._calls = [_draw_call(*figure) for figure in (*drawing.lines, *drawing.points)]

    def render(self, unit: float, is_viewport: bool) -> None:
        size, scale = gpu.state.viewport_get()[2:], interface_scale()
        projection = gpu.matrix.get_projection_matrix().copy()
        if projection[3][3] == 0:  # in perspective, nearer along the line of sight is the same pixel
            projection @= Matrix.Scale(NEARER, 4)
        projection[2] -= DEPTH_BIAS * projection[3]
        gpu.state.blend_set("ALPHA")
        gpu.state.point_size_set(POINT_SIZE * scale)
        with gpu.matrix.push_pop_projection(), gpu.matrix.push_pop():
            gpu.matrix.load_projection_matrix(projection)
            gpu.matrix.multiply_matrix(Matrix.Scale(1 / unit, 4))
            gpu.state.depth_test_set("LESS_EQUAL")
            whole = projection @ gpu.matrix.get_model_view_matrix()
            for right, up in ((0, 0), (1, 0), (0, 1))[: 3 if scale > 1.4 else 1]:  # their lines are a pixel wide
                nudge = Matrix.Translation((2 * right / size[0], 2 * up / size[1], 0))
                self._instances.draw(nudge @ whole, 2.2 if is_viewport else 1.0)  # a viewport takes linear colours
            for call in self._calls:
                gpu.state.depth_test_set("LESS_EQUAL" if call.is_hideable else "NONE")
                call.shader.bind()
                if call.is_line:
                    call.shader.uniform_float("viewportSize", size)
                    call.shader.uniform_float("lineWidth", LINE_WIDTH * scale)
                if call.color:
                    call.shader.uniform_float("color", call.color)
                call.batch.draw(call.shader)
        gpu.state.depth_test_set("NONE")
        gpu.state.blend_set("NONE")
        gpu.state.point_size_set(1)


def interface_scale() -> float:
    return bpy.context.preferences.system.ui_scale or 1.0  # it is 0 with no window


def _draw_call(layer: str, places: np.ndarray, colors: np.ndarray) -> DrawCall:
    is_line, is_plain = places.ndim == 3, colors.ndim == 1
    shader = gpu.shader.from_builtin(f"{'POLYLINE_' if is_line else POINTS}{'UNIFORM' if is_plain else 'FLAT'}_COLOR")
    content = {"pos": places.reshape(-1, 3)} | ({} if is_plain else {"color": np.repeat(colors, 1 + is_line, axis=0)})
    batch = batch_for_shader(shader, "LINES" if is_line else "POINTS", content)
    return DrawCall(batch, shader, colors.tolist() if is_plain else None, is_line, layer in HIDEABLE)
