"""A curve's splines as lines in the world, and the links along them."""

from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

RESOLUTION = 32  # points between two of a spline's own


class Strand(NamedTuple):
    points: np.ndarray  # of a loop, the last is the first again
    is_loop: bool

    @property
    def distances(self) -> np.ndarray:
        return np.append(0, np.cumsum(np.linalg.norm(np.diff(self.points, axis=0), axis=1)))

    def divided(self, count: int) -> np.ndarray:
        """The ends of so many links of one length."""
        marks = np.linspace(0, self.distances[-1], count + 1)
        return np.transpose([np.interp(marks, self.distances, axis) for axis in self.points.T])


def strands_of(curve: Object) -> list[Strand]:
    """Those that have a length."""
    bare = bpy.data.objects.new("Physcore probe", curve.data.copy())
    try:
        data = bare.data
        data.bevel_depth = data.extrude = data.offset = 0
        data.bevel_object, data.dimensions, data.resolution_u = None, "3D", RESOLUTION
        mesh = bare.to_mesh()
        points = np.reshape([curve.matrix_world @ vertex.co for vertex in mesh.vertices], (-1, 3))
        edges = {tuple(sorted(edge.vertices)) for edge in mesh.edges}
    finally:
        bpy.data.batch_remove([bare, bare.data])
    runs = np.split(np.arange(len(points)), [i for i in range(1, len(points)) if (i - 1, i) not in edges])
    loops = [len(run) > 2 and (run[0], run[-1]) in edges for run in runs]
    strands = [Strand(points[[*run, *run[: int(loop)]]], loop) for run, loop in zip(runs, loops, strict=True)]
    return [strand for strand in strands if strand.distances[-1] > 0]


def link_frames(pins: np.ndarray) -> np.ndarray:
    """A matrix for each link, with its z along it. Each is turned from the last by as little as it can be."""
    frames, across = np.tile(np.eye(4), (len(pins) - 1, 1, 1)), None
    for frame, start, end in zip(frames, pins, pins[1:], strict=False):
        along = (end - start) / (np.linalg.norm(end - start) or 1)
        if across is None or np.linalg.norm(np.cross(across, along)) < 1e-3:
            across = np.eye(3)[np.abs(along).argmin()]
        across = across - along * (across @ along)
        across = across / np.linalg.norm(across)
        frame[:3] = np.transpose([across, np.cross(along, across), along, (start + end) / 2])
    return frames


def chain_link(pitch: float, radius: float, wire: float) -> tuple[np.ndarray, list[list[int]]]:
    """Vertices and faces: a wire bent into two half circles and two straights, in the XZ plane."""
    half = np.linspace(0, np.pi, 9)
    bends, ends = np.concatenate([half, half + np.pi]), np.repeat([1, -1], len(half))
    outward = np.stack([np.cos(bends), 0 * bends, np.sin(bends)], axis=1)
    path = outward * (radius - wire) + np.outer(ends, (0, 0, max(pitch / 2 + 2 * wire - radius, 0)))
    around = np.linspace(0, 2 * np.pi, 8, endpoint=False)[:, None]
    vertices = path[:, None] + wire * (outward[:, None] * np.cos(around) + np.sin(around) * (0, 1, 0))
    grid = np.arange(len(path) * len(around)).reshape(len(path), -1)
    corners = [np.roll(grid, shift, (0, 1)) for shift in ((0, 0), (0, -1), (-1, -1), (-1, 0))]
    return vertices.reshape(-1, 3), np.stack(corners, axis=2).reshape(-1, 4).tolist()
