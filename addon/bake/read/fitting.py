"""One of Blender's collision shapes, fitted to a mesh."""

from itertools import product

import numpy as np

import physcore as pc

from .meshes import Geometry

ROUNDNESS_TOLERANCE = 0.01  # scales that differ by less than this fraction leave a shape round


def fit(kind: str, geometry: Geometry, scale: np.ndarray, on_origin: bool = False) -> pc.Shape | None:
    """None if there is nothing to collide with."""
    vertices, triangles = geometry
    if not (len(vertices) and scale.all()):
        return None
    try:
        if kind == "MESH":
            return pc.TriangleMesh(vertices * scale, triangles)
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        center = np.zeros(3) if on_origin else (low + high) / 2
        return _primitive(kind, high - low, center, scale) or pc.ConvexHull(vertices * scale)
    except pc.PhyscoreError:
        return None


def fit_as_blender(kind: str, geometry: Geometry, scale: np.ndarray) -> pc.Shape | None:
    """A primitive is centred on the origin, and stays round whatever the scale."""
    x, y, z = np.abs(scale)
    if kind == "CAPSULE" and len(geometry.vertices):
        half = np.ptp(geometry.vertices, axis=0) / 2
        radius, straight = half[:2].max() * y, max(half[2] - half[:2].max(), 0) * z
        corner = np.array([radius, radius, radius + straight])
        return fit(kind, geometry._replace(vertices=np.array([-corner, corner])), np.sign(scale))
    sizes = {"SPHERE": (x, x, x), "CYLINDER": (x, x, z), "CONE": ((x + y) / 2, (x + y) / 2, z)}.get(kind, (x, y, z))
    return fit(kind, geometry, sizes * np.sign(scale), on_origin=True)


def _primitive(kind: str, size: np.ndarray, center: np.ndarray, scale: np.ndarray) -> pc.Shape | None:
    """Around a box of that size. None if the hull of the mesh is to be used."""
    scaled, is_flat = np.abs(size * scale), size[2] <= 1e-6 * size.max()
    match kind:
        case "BOX" if scaled.min() > 1e-6 * max(scaled.max(), 1):
            return pc.Box(scaled, center * scale)
        case "BOX":
            return pc.ConvexHull(center * scale + scaled * list(product((-0.5, 0.5), repeat=3)))
        case "SPHERE":
            return pc.Sphere(size.max() / 2, center).scaled(_evened(scale, 3))
        case "CAPSULE":
            return pc.Capsule(scaled[:2].max() / 2, scaled.max(), center * scale)
        case "CYLINDER" if not is_flat:
            return pc.Cylinder(size[:2].max() / 2, size[2], center).scaled(_evened(scale, 2))
        case "CONE" if not is_flat:
            return pc.Cone(size[:2].max() / 2, size[2], center).scaled(_evened(scale, 2))
    return None


def _evened(scale: np.ndarray, count: int) -> np.ndarray:
    """With the first `count` factors made the same, if they nearly are."""
    sizes = np.abs(scale)
    if np.ptp(sizes[:count]) < ROUNDNESS_TOLERANCE * sizes[:count].max():
        sizes[:count] = sizes[:count].max()
    return np.copysign(sizes, scale)
