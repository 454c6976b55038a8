"""The plain surface that a rough piece collides as. docs/files.md has its layout.

Its points are stored as mixes of four of the mesh's vertices, so it follows a new origin or an applied scale. After any
other edit it no longer fits, and the mesh itself collides.
"""

import numpy as np
from bpy.types import Mesh, Object

from ...blender import marks
from .meshes import Geometry

KEY = "physcore_proxy"
FIT = 1e-5  # of the mesh's reach from its origin


def _marks(vertices: np.ndarray) -> np.ndarray:
    """Two means of its vertices, which an edit would move."""
    return np.array([vertices.mean(axis=0), np.average(vertices, axis=0, weights=1 + np.arange(len(vertices)) % 7)])


def _corners(vertices: np.ndarray) -> list[int]:
    """Of a large tetrahedron, each as far as can be from the span of those before."""
    corners = [int(np.square(vertices - vertices[0]).sum(axis=1).argmax())]
    arms = vertices - vertices[corners[0]]
    for _ in range(3):
        corners.append(int(np.square(arms).sum(axis=1).argmax()))
        arms = arms - np.outer(arms @ (far := arms[corners[-1]]), far) / (far @ far or 1)
    return corners


def store_proxy(mesh: Mesh, vertices: np.ndarray, proxy: Geometry) -> None:
    """`vertices` are the mesh's."""
    vertices = vertices.astype(np.float32).astype(float)
    corners, points = _corners(vertices), np.concatenate([_marks(vertices), proxy.vertices])
    mixes = (points - vertices[corners[0]]) @ np.linalg.pinv(vertices[corners[1:]] - vertices[corners[0]])
    arrays = {"mixes": mixes.ravel().tolist(), "triangles": proxy.triangles.ravel().tolist()}
    marks.mark(mesh, KEY, count=len(vertices), corners=corners, **arrays)


def proxy_of(obj: Object, shown: Geometry) -> Geometry:
    """Or else `shown`, which is its mesh."""
    stored, vertices = marks.read(obj.data, KEY), shown.vertices
    if not stored or stored["count"] != len(vertices):
        return shown
    first, *others = vertices[stored["corners"]]
    points = first + np.reshape(stored["mixes"], (-1, 3)) @ (others - first)
    if abs(points[:2] - _marks(vertices)).max() > FIT * abs(vertices).max():
        return shown
    return Geometry(points[2:], np.reshape(stored["triangles"], (-1, 3)))
