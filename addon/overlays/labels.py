"""Readouts at points in the scene, and the box of counts in a corner."""

import blf
import gpu
from bpy.types import Context
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

import physcore as pc

from .renderer import interface_scale

FONT = 0
SIZE, LINE, PADDING, MARGIN = 11, 15, 4, 12  # pixels, at an interface scale of 1
TINT = 0.65  # of its colour, in white; pure red or blue is hard to read
BACKING, INK = (0.0, 0.0, 0.0, 0.8), (0.95, 0.95, 0.95, 1.0)

Box = tuple[float, float, float, float]  # left, bottom, right, top


def draw_labels(context: Context, labels: list[pc.debug.Label], caption: list[str], unit: float) -> None:
    """A readout that would cover an earlier one is left out."""
    if not labels and not caption:
        return
    (width, height), scale = gpu.state.viewport_get()[2:], interface_scale()
    view = gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix()
    blf.size(FONT, SIZE * scale)
    with gpu.matrix.push_pop_projection(), gpu.matrix.push_pop():
        gpu.matrix.load_identity()
        gpu.matrix.load_projection_matrix(
            Matrix.Translation((-1, -1, 0)) @ Matrix.Diagonal((2 / width, 2 / height, 1, 1))
        )
        taken: list[Box] = []
        if caption:
            _draw_block(caption, INK, MARGIN * scale + _toolbar_width(context), MARGIN * scale, taken)
        for label in labels:
            x, y, _, w = view @ Vector((*label.position / unit, 1))
            if w > 0 and max(abs(x), abs(y)) < w:
                left, bottom = (x / w + 1) * width / 2, (y / w + 1) * height / 2
                color = tuple(1 - TINT * (1 - label.color))
                _draw_block([label.text], color, left + PADDING * scale, bottom + PADDING * scale, taken)
    gpu.state.blend_set("NONE")


def _toolbar_width(context: Context) -> int:
    return next((region.width for region in context.area.regions if region.type == "TOOLS"), 0) if context.area else 0


def _draw_block(lines: list[str], color: tuple, left: float, bottom: float, taken: list[Box]) -> None:
    line, padding = LINE * interface_scale(), PADDING * interface_scale()
    right = left + max(blf.dimensions(FONT, text)[0] for text in lines) + 2 * padding
    top = bottom + len(lines) * line + padding / 2
    if any(left < other[2] and other[0] < right and bottom < other[3] and other[1] < top for other in taken):
        return
    taken.append((left, bottom, right, top))
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    corners = [(x, y, 0) for x in (left, right) for y in (bottom, top)]
    gpu.state.blend_set("ALPHA")
    shader.bind()
    shader.uniform_float("color", BACKING)
    batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)
    blf.color(FONT, *color)
    for number, text in enumerate(reversed(lines)):
        blf.position(FONT, round(left + padding), round(bottom + padding + number * line), 0)
        blf.draw(FONT, text)
