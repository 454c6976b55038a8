"""Which of Blender's collision shapes suits a mesh."""

import numpy as np

import physcore as pc

from .fitting import fit
from .meshes import Geometry

CONVEX = 0.98  # of its hull's volume
ON_SURFACE = 0.02  # of the radius
# The fraction of each primitive that a mesh must fill. A sphere of 80 faces passes, and a cylinder of 12 sides.
FILLS = {"BOX": 0.99, "SPHERE": 0.85, "CYLINDER": 0.95, "CONE": 0.95, "CAPSULE": 0.9}


def best_shape(geometry: Geometry, scale: np.ndarray) -> str:
    hull, mesh = fit("CONVEX_HULL", geometry, scale), fit("MESH", geometry, scale)
    if not isinstance(hull, pc.ConvexHull):
        return "CONVEX_HULL"
    if mesh is not None and not CONVEX < mesh.volume / hull.volume < 1 / CONVEX:
        return "MESH"
    low, high = geometry.vertices.min(axis=0), geometry.vertices.max(axis=0)
    points, half = hull.vertices / scale - (low + high) / 2, (high - low) / 2
    for kind, least in FILLS.items() if half.all() else ():
        primitive = fit(kind, geometry, scale)
        is_full = primitive is not None and least < hull.volume / primitive.volume < 1 / CONVEX
        if is_full and np.abs(_radii(kind, points, half) - 1).max() < ON_SURFACE:
            return kind
    return "CONVEX_HULL"


def _radii(kind: str, points: np.ndarray, half: np.ndarray) -> np.ndarray:
    """1 for a point on the surface, or on the side of a cylinder or a cone."""
    radius = half[:2].max()
    across, along = np.hypot(points[:, 0], points[:, 1]) / radius, points[:, 2]
    match kind:
        case "BOX":
            return np.abs(points / half).max(axis=1)
        case "SPHERE":
            return np.linalg.norm(points, axis=1) / half.max()
        case "CYLINDER":
            return across
        case "CONE":
            return across + (along / half[2] + 1) / 2
    return np.hypot(across, np.maximum(np.abs(along) - (half[2] - radius), 0) / radius)
