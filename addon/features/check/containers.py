"""Containers set to Convex Hull, which fills their hollow. Being concave is not enough: something must fit in it."""

from functools import cache
from itertools import product

import numpy as np
from bpy.types import Context, Object
from mathutils.bvhtree import BVHTree

from ...bake.read.fitting import fit
from ...bake.read.meshes import Geometry, geometry_owner, read_geometry
from ...bake.read.poses import Pose
from ...bake.read.reading import Reading
from ...common.slices import Work, counted
from .problems import Problem

TOPIC = "CONTAINER"
CELLS = 24  # across the grid of rays that probes a mesh from above
DEEP = 0.2  # of the mesh's height
WIDE = 0.08  # of its footprint
SMALLER, FITS = 0.8, 0.95  # of its length, for a body inside; and of its width, for one that drops in
MAX_TRIED = 16  # bodies inside one mesh's bounds
DIRECTIONS = np.concatenate([np.eye(3), -np.eye(3)]).tolist()


def find(context: Context, reading: Reading) -> Work[list[Problem]]:
    objects, (dynamic, centers, sizes) = reading.objects("bodies"), _contents(reading)
    down = reading.world.gravity if reading.world.gravity.any() else (0, 0, -1)
    hulls = [row for row, obj in enumerate(objects) if obj.rigid_body.collision_shape == "CONVEX_HULL"]
    problems, meshes = [], {}
    for row, progress in counted(hulls if len(dynamic) else [], "Looking for containers"):
        obj, pose, others = objects[row], reading.poses[row], dynamic != row
        _, middle, longest = sorted(obj.dimensions)
        if ((sizes[:, 1] < FITS * middle) | (sizes[:, 2] < SMALLER * longest))[others].any():
            source = geometry_owner(obj)
            if source not in meshes:
                meshes[source] = HollowProbe(read_geometry(obj, "FINAL", context.evaluated_depsgraph_get()))
            width = meshes[source].hollow_width(pose, np.asarray(down), any_trough=others.all())
            if (sizes[others, 1] < width).any() or meshes[source].encloses_any(pose, centers[others], sizes[others]):
                text = f"'{obj.name}' is a container, but its shape is Convex Hull, which fills it"
                problems.append(Problem(TOPIC, text, "Use Mesh", [obj]))
        yield progress
    return problems


def _contents(reading: Reading) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, centres and sorted dimensions of the dynamic bodies, and then of what is emitted, with -1 for a row."""
    world, objects = reading.world, reading.objects("bodies")
    dynamic, extent = np.flatnonzero(world.bodies.kinds == "dynamic"), cache(lambda s: np.ptp(s.surface()[0], axis=0))
    emitted = [(each.position, extent(shape)) for each in world.emitters if not each.glues for shape in each.shapes]
    centers = np.vstack([world.inspect().bodies["center"][dynamic], *(position for position, _ in emitted)])
    sizes = [
        objects[i].dimensions if i < len(objects) else extent(world.bodies[i].shape) / reading.unit for i in dynamic
    ]
    sizes += [size / reading.unit for _, size in emitted]
    return np.append(dynamic, np.full(len(emitted), -1)), centers / reading.unit, np.sort(np.reshape(sizes, (-1, 3)))


def use_mesh(context: Context, objects: list[Object]) -> None:
    for obj in objects:
        if obj.rigid_body:
            obj.rigid_body.collision_shape, obj.rigid_body.mesh_source = "MESH", "FINAL"


class HollowProbe:
    """A mesh in its own unscaled space."""

    def __init__(self, geometry: Geometry) -> None:
        self._tree = BVHTree.FromPolygons(geometry.vertices.tolist(), geometry.triangles.tolist(), all_triangles=True)
        points = geometry.vertices if len(geometry.vertices) else np.zeros((1, 3))
        self._low, self._high = points.min(axis=0), points.max(axis=0)
        self._geometry, self._is_convex = geometry, _is_convex(geometry)
        self._hollows: dict[tuple, float] = {}

    def hollow_width(self, pose: Pose, down: np.ndarray, any_trough: bool) -> float:
        """Of a hollow that opens upwards, or 0. It must be walled all round, unless any trough will do."""
        own_down = down @ pose.axes * np.sign(pose.scale)
        axis = int(np.abs(own_down).argmax())
        key = axis, float(np.copysign(1, own_down[axis])), any_trough
        if key not in self._hollows:
            self._hollows[key] = 0.0 if self._is_convex else self._hollow_fraction(*key)
        return self._hollows[key] ** 0.5 * np.delete(np.abs((self._high - self._low) * pose.scale), axis).min()

    def encloses_any(self, pose: Pose, centers: np.ndarray, sizes: np.ndarray) -> bool:
        """Whether a smaller body is clear of the surface, and has it on all sides or all but one."""
        points = (centers - pose.position) @ pose.axes / pose.scale
        extent = (self._high - self._low) * np.abs(pose.scale)
        is_within = ((points > self._low) & (points < self._high)).all(axis=1) & (sizes[:, 2] < SMALLER * extent.max())
        for point, size in zip(points[is_within][:MAX_TRIED].tolist(), sizes[is_within], strict=False):
            walls = sum(self._tree.ray_cast(point, direction)[0] is not None for direction in DIRECTIONS)
            nearest = self._tree.find_nearest(point)[0]
            if walls >= 5 and np.linalg.norm(np.subtract(nearest, point) * pose.scale) > SMALLER * size[0] / 2:
                return True
        return False

    def _hollow_fraction(self, axis: int, down: float, any_trough: bool) -> float:
        """Of the footprint, from a depth map that is measured in heights of the mesh."""
        extent, across = self._high - self._low, np.delete(np.arange(3), axis)
        if not extent.all():
            return 0.0
        starts = np.full((CELLS**2, 3), 0.5 - down)
        starts[:, across] = (np.array(list(product(range(CELLS), repeat=2))) + 0.5) / CELLS
        direction = (np.eye(3)[axis] * down).tolist()
        distances = [self._tree.ray_cast(start, direction)[3] for start in (self._low + starts * extent).tolist()]
        depths = np.nan_to_num(np.array(distances, float) / extent[axis] - 0.5, nan=1).reshape(CELLS, CELLS)
        edges = _along_edges((self._geometry.vertices - self._low) / extent, self._geometry.triangles)  # of thin walls
        cells = np.clip((edges[:, across] * CELLS).astype(int), 0, CELLS - 1)
        np.minimum.at(depths, tuple(cells.T), 0.5 + down * (edges[:, axis] - 0.5))
        rims = [_rims(depths), _rims(depths.T).T]
        fraction = np.mean(depths - (np.min if any_trough else np.max)(rims, axis=0) > DEEP)
        return fraction if fraction > WIDE else 0.0


def _along_edges(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Points no more than half a cell apart, for a mesh within the unit cube."""
    starts, ends = vertices[triangles].reshape(-1, 3), vertices[np.roll(triangles, 1, axis=1)].reshape(-1, 3)
    counts = (2 * CELLS * np.abs(ends - starts).max(axis=1)).astype(int) + 1
    edges = np.repeat(np.arange(len(counts)), counts)
    fractions = (np.arange(len(edges)) - np.searchsorted(edges, edges)) / counts[edges]
    return starts[edges] + fractions[:, None] * (ends - starts)[edges]


def _rims(depths: np.ndarray) -> np.ndarray:
    """For each cell, the depth of the lower of the highest points before it and after it."""
    return np.maximum(np.minimum.accumulate(depths), np.minimum.accumulate(depths[::-1])[::-1])


def _is_convex(geometry: Geometry) -> bool:
    """A closed mesh that fills its hull. This only spares it the rays."""
    hull, corners = fit("CONVEX_HULL", geometry, np.ones(3)), geometry.vertices[geometry.triangles]
    return hull is None or abs(abs(np.linalg.det(corners - hull.center_of_mass).sum()) / 6 / hull.volume - 1) < 0.01
