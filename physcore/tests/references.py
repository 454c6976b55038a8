"""Slow and plain geometry to check queries against. It shares no code with the engine."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import physcore as pc

from .meshes import lathe

CONVEX = ("sphere", "capsule", "cylinder", "cone", "frustum", "barrel", "box", "hull")


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def turned(quaternion, points):
    return Rotation.from_quat(np.roll(quaternion, -1)).apply(np.array(points, float))


def to_segments(points, a, b):
    share = np.clip(((points - a) * (b - a)).sum(-1) / ((b - a) ** 2).sum(-1), 0, 1)
    return np.linalg.norm(points - a - share[..., None] * (b - a), axis=-1)


def to_triangles(point, triangles):
    """The distance to each of (n, 3, 3)."""
    following = np.roll(triangles, -1, axis=1)
    normals = unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))
    is_over = (np.einsum("nka,na->nk", np.cross(following - triangles, point - triangles), normals) >= 0).all(axis=1)
    heights = np.abs(((point - triangles[:, 0]) * normals).sum(axis=1))
    return np.where(is_over, heights, to_segments(point, triangles, following).min(axis=1))


def ray_to_triangles(origin, direction, triangles):
    a, b, c = triangles.transpose(1, 0, 2)
    system = np.stack([b - a, c - a, np.broadcast_to(-direction, a.shape)], axis=2)
    u, v, t = np.linalg.solve(system, (origin - a)[..., None])[..., 0].T
    return np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0), t, np.inf)


def difference(corners_a, corners_b):
    """The moves of B that leave two polyhedra overlapping."""
    return ConvexHull((corners_a[:, None] - corners_b).reshape(-1, 3))


def to_hull(hull, point=(0, 0, 0)):
    """Negative inside."""
    height = (hull.equations[:, :3] @ point + hull.equations[:, 3]).max()
    return height if height <= 0 else to_triangles(np.array(point), hull.points[hull.simplices]).min()


def ray_to_hull(hull, direction):
    """From the origin."""
    heights, closing = hull.equations[:, 3], -hull.equations[:, :3] @ direction
    enter, leave = (heights / closing)[closing > 0].max(initial=0), (heights / closing)[closing < 0].min()
    return enter if enter <= leave else np.inf


@dataclass
class Solid:
    """A posed convex shape: the hull of `corners`, or else a profile revolved, and grown by a skin."""

    shape: pc.Shape
    position: np.ndarray
    rotation: np.ndarray
    corners: np.ndarray | None = None  # in world space
    radii: tuple[float, ...] = (0, 0)  # at even steps from bottom to top
    half: float = 0
    skin: float = 0

    @classmethod
    def random(cls, rng, kind, scale=1.0, spread=1.0):
        pose = rng.normal(size=3) * scale * spread, unit(rng.normal(size=4))
        r, h, top = rng.uniform(0.3, 1, 3) * scale
        if kind in ("box", "hull"):
            signs = np.array(list(np.ndindex(2, 2, 2))) * 2 - 1
            points = signs * (r, h, top) if kind == "box" else rng.uniform(-scale, scale, (12, 3))
            shape = pc.Box((2 * r, 2 * h, 2 * top)) if kind == "box" else pc.ConvexHull(points, tolerance=0)
            return cls(shape, *pose, turned(pose[1], points) + pose[0])
        if kind == "barrel":
            radii = r * np.array([0.3, 0.9, 1, 0.7, 0])
            shape = pc.ConvexHull(lathe(np.column_stack([radii, np.linspace(-h, h, 5)]))[0])
            return cls(shape, *pose, None, tuple(radii), h)
        shape, radii, half, skin = {
            "sphere": (pc.Sphere(r), (0, 0), 0, r),
            "capsule": (pc.Capsule(r, 2 * (h + r)), (0, 0), h, r),
            "cylinder": (pc.Cylinder(r, 2 * h), (r, r), h, 0),
            "cone": (pc.Cone(r, 2 * h), (r, 0), h, 0),
            "frustum": (pc.Cone(r, 2 * h, top_radius=top), (r, top), h, 0),
        }[kind]
        return cls(shape, *pose, None, radii, half, skin)

    @property
    def heights(self):
        return np.linspace(-self.half, self.half, len(self.radii))

    def add_to(self, world):
        return world.add_body(self.shape, position=self.position, rotation=self.rotation)

    def extent(self, directions):
        """How far it reaches along unit vectors."""
        if self.corners is not None:
            return (directions @ self.corners.T).max(axis=-1)
        axis = turned(self.rotation, (0, 0, 1))
        up, across = directions @ axis, np.linalg.norm(np.cross(directions, axis), axis=-1)
        discs = (across[..., None] * self.radii + up[..., None] * self.heights).max(axis=-1)
        return directions @ self.position + discs + self.skin

    def distance(self, point):
        """Negative inside."""
        if self.corners is not None:
            return to_hull(ConvexHull(self.corners), point)
        axis = turned(self.rotation, (0, 0, 1))
        r, z = np.linalg.norm(np.cross(point - self.position, axis)), (point - self.position) @ axis
        if self.skin:
            return np.hypot(r, max(abs(z) - self.half, 0)) - self.skin
        h, side = self.half, np.column_stack([self.radii, self.heights])
        outline = np.array([(-h, -h), *side, (-h, h)])  # half of it, run on past the axis
        distance = to_segments(np.array([r, z]), outline[:-1], outline[1:]).min()
        return -distance if abs(z) < h and r < np.interp(z, self.heights, self.radii) else distance
