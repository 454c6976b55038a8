"""Outlines on the GPU. Their edges are sent once, and a frame sends only a texture of poses and colours."""

from functools import cache

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

import physcore as pc

WIDTH = 1024  # texels in a row; an instance takes four
VERTEX = f"""
void main() {{
    int texel = 4 * (int(first) + gl_InstanceID);
    ivec2 place = ivec2(texel % {WIDTH}, texel / {WIDTH});
    vec4 own = vec4(pos, 1.0);
    gl_Position = projection * vec4(
        dot(texelFetch(poses, place, 0), own),
        dot(texelFetch(poses, place + ivec2(1, 0), 0), own),
        dot(texelFetch(poses, place + ivec2(2, 0), 0), own),
        1.0);
    vec4 given = texelFetch(poses, place + ivec2(3, 0), 0);
    shade = vec4(pow(given.rgb, vec3(gamma)), given.a);
}}"""
FRAGMENT = "void main() { color = shade; }"


@cache
def _shader() -> "gpu.types.GPUShader":
    passed = gpu.types.GPUStageInterfaceInfo("physcore_outline")
    passed.flat("VEC4", "shade")
    info = gpu.types.GPUShaderCreateInfo()
    info.push_constant("MAT4", "projection")
    info.push_constant("FLOAT", "gamma")
    info.sampler(0, "FLOAT_2D", "poses")
    info.vertex_in(0, "VEC3", "pos")
    info.vertex_in(1, "FLOAT", "first")
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "color")
    info.vertex_source(VERTEX)
    info.fragment_source(FRAGMENT)
    return gpu.shader.create_from_info(info)


class Instances:
    """Shapes that are used equally often share a batch, so there are few however the bodies differ."""

    def __init__(self) -> None:
        self._outlines: pc.debug.Outlines | None = None
        self._shapes = self._order = np.zeros(0, int)
        self._batches: list[tuple[gpu.types.GPUBatch, int]] = []  # with their numbers of instances

    def load(self, drawing: pc.debug.Drawing) -> None:
        shapes, matrices, colors = drawing.instances
        if drawing.outlines is not self._outlines or not np.array_equal(shapes, self._shapes):
            self._group(drawing.outlines, shapes)
        texels = np.zeros((len(shapes) // (WIDTH // 4) + 1, WIDTH, 4), np.float32)
        rows = texels.reshape(-1, 4, 4)[: len(shapes)]
        rows[:, :3], rows[:, 3] = matrices[self._order], colors[self._order]
        data = gpu.types.Buffer("FLOAT", texels.size, texels.ravel())
        self._poses = gpu.types.GPUTexture((WIDTH, len(texels)), format="RGBA32F", data=data)

    def draw(self, projection: Matrix, gamma: float) -> None:
        shader = _shader()
        shader.bind()
        shader.uniform_float("projection", projection)
        shader.uniform_float("gamma", gamma)
        shader.uniform_sampler("poses", self._poses)
        for batch, count in self._batches:
            batch.draw_instanced(shader, instance_start=0, instance_count=count)

    def _group(self, outlines: pc.debug.Outlines, shapes: np.ndarray) -> None:
        self._outlines, self._shapes, self._order = outlines, shapes, np.argsort(shapes, kind="stable")
        distinct, firsts, counts = np.unique(shapes[self._order], return_index=True, return_counts=True)
        owners = np.repeat(np.arange(len(outlines.starts) - 1), np.diff(outlines.starts))  # of each segment
        first_of, count_of = np.zeros((2, len(outlines.starts)), np.float32)
        first_of[distinct], count_of[distinct] = firsts, counts
        self._batches = []
        for count in np.unique(counts).tolist():
            if len(rows := np.flatnonzero(count_of[owners] == count)):
                content = {"pos": outlines.segments[rows].reshape(-1, 3), "first": np.repeat(first_of[owners[rows]], 2)}
                self._batches.append((batch_for_shader(_shader(), "LINES", content), count))
