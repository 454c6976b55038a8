"""The surfaces, points and grids of fields: checking them, and their rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine import state
from ..common import checks
from ..common.arrays import Floats, Rows, frozen
from ..common.errors import InvalidValueError
from ..common.linalg import inv, matmul, norm, svd
from ..shapes.base import require_at_most

MAX_ELEMENTS = 2_000_000  # triangles, segments or points of one field
MAX_SAMPLES = 20_000_000
SLIVER = 1e-9  # of the square of a triangle's longest side: with less area, it has no normal
SURFACE = "triangles (n, 3, 3) or segments (n, 2, 3), as finite coordinates"
POINTS = "points (n, 3); or (n, 6) with a normal for each; or (n, 7) with a weight too"
VECTORS = "vectors (nx, ny, nz, 3), or (nx, ny, nz, 4) with a density for each, and at least two each way"


def _table(value: Any, owner: str, name: str, advice: str, *forms: tuple[int, ...]) -> Floats:
    require_at_most(value, MAX_ELEMENTS, owner, name)
    shape = checks.shape_of(value, f"{owner}: {name}", advice)
    form = shape[1:] if shape[1:] in forms else forms[0]
    return frozen(checks.Quantity(form, advice).rows(value, owner, name))


def check_surface(value: Any, owner: str, name: str) -> Floats:
    return _table(value, owner, name, SURFACE, (3, 3), (2, 3))


def check_points(value: Any, owner: str, name: str) -> Floats:
    points = _table(value, owner, name, POINTS, (3,), (6,), (7,))
    if (points[:, 6:] < 0).any():
        raise InvalidValueError(f"{owner}: {name} has a negative weight; give weights of zero or more")
    return points


def check_vectors(value: Any, owner: str, name: str) -> Floats:
    shape = checks.shape_of(value, f"{owner}: {name}", VECTORS)
    if len(shape) != 4 or min(shape[:3]) < 2 or shape[3] not in (3, 4):
        raise InvalidValueError(f"{owner}: {name} has shape {shape}; give {VECTORS}")
    if np.prod(shape[:3]) > MAX_SAMPLES:
        raise InvalidValueError(f"{owner}: there are {np.prod(shape[:3]):,} {name}; give at most {MAX_SAMPLES:,}")
    return frozen(checks.Quantity(shape[1:], VECTORS).rows(value, owner, name))


def check_placement(value: Any, owner: str, name: str) -> Floats:
    matrix = checks.Quantity((4, 4), "a finite 4 × 4 matrix").value(value, owner, name)
    most, _, least = svd(matrix[:3, :3])[1]
    if least <= 1e-15 * most:
        raise InvalidValueError(f"{owner}: {name} is flat; give a matrix that can be inverted")
    return matrix


def _units(vectors: Floats) -> Floats:
    lengths = norm(vectors, keepdims=True)
    return vectors / np.where(lengths, lengths, 1)


def surface_rows(surface: Floats) -> Rows:
    """Without the elements that have no extent."""
    a, b, c = surface[:, 0], surface[:, 1], surface[:, -1]
    normals = b - a if surface.shape[1] == 2 else np.cross(b - a, c - a)
    longest = np.square(surface - np.roll(surface, 1, axis=1)).sum(axis=2).max(axis=1)
    kept = norm(normals) > SLIVER * longest * (surface.shape[1] == 3)
    rows = np.zeros(len(surface), state.Emitter.dtype)
    rows["a"], rows["b"], rows["c"], rows["normal"], rows["weight"] = a, b, c, _units(normals), 1
    return rows[kept]


def point_rows(points: Floats) -> Rows:
    rows = np.zeros(len(points), state.Emitter.dtype)
    rows["a"] = rows["b"] = rows["c"] = points[:, :3]
    rows["normal"] = _units(points[:, 3:6]) if points.shape[1] > 3 else (0, 0, 1)
    rows["weight"] = points[:, 6] if points.shape[1] > 6 else 1
    return rows[rows["weight"] > 0]


def sample_rows(vectors: Floats) -> Rows:
    rows = np.zeros(vectors.shape[:3], state.GridSample.dtype)
    rows["vector"], rows["density"] = vectors[..., :3], vectors[..., 3] if vectors.shape[3] > 3 else 1
    return rows.ravel()


def place_grid(grid: Rows, placement: Floats, counts: tuple[int, ...]) -> None:
    """`placement` takes the unit cube to the grid's box."""
    inverse = inv(placement[:3, :3]) * np.subtract(counts, 1)[:, None]
    grid["x"], grid["y"], grid["z"] = inverse.T
    grid["origin"], grid["counts"] = matmul(-inverse, placement[:3, 3]), counts
