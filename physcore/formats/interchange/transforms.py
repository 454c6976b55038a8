"""4 × 4 matrices, with the position in the last column."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ...common.arrays import Floats, frozen
from ...common.linalg import det, matmul, norm, svd
from ...geometry import rotations

ROUNDING = 1e-5  # what float32 may leave of a right angle, or of equal scales
UNMOVED = frozen(np.eye(4))
Y_TO_Z = frozen(np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]]))  # turns a world that has Y up
ROLLS = tuple(frozen(np.eye(4)[:, [k, (k + 1) % 3, (k + 2) % 3, 3]]) for k in range(3))  # frames whose x is x, y or z


def compose(position: ArrayLike = (0, 0, 0), rotation: ArrayLike = (1, 0, 0, 0), scale: ArrayLike = 1.0) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotations.matrix(np.asarray(rotation, float)) * np.asarray(scale), position
    return matrix


def decompose(rigid: Floats) -> tuple[Floats, Floats]:
    """The position and the rotation."""
    return rigid[:3, 3] + 0.0, rotations.from_matrix(rigid[:3, :3]) + 0.0


def inverse(rigid: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rigid[:3, :3].T, -matmul(rigid[:3, 3], rigid[:3, :3])
    return matrix


def rigid_part(matrix: Floats) -> Floats:
    """The nearest that only moves and turns. A mirror is taken to be along its own x."""
    linear, rigid = matrix[:3, :3], matrix.copy()
    if is_flat(matrix):
        rigid[:3, :3] = np.eye(3)
        return rigid
    axes = linear / norm(linear.T) * (np.sign(det(linear)), 1, 1)
    if np.abs(matmul(axes.T, axes) - np.eye(3)).max() > ROUNDING:
        left, _, right = svd(axes)
        axes = matmul(left, right)
    rigid[:3, :3] = rotations.matrix(rotations.from_matrix(axes))
    return rigid


def is_flat(matrix: Floats) -> bool:
    """Whether it leaves no volume."""
    return bool(abs(det(matrix[:3, :3])) <= 1e-9 * norm(matrix[:3, :3].T).prod())


def stretch_of(matrix: Floats, rigid: Floats) -> Floats:
    """The 3 × 3 matrix that comes before its `rigid_part`, without rounding errors that would make a ball an egg."""
    stretch = matmul(rigid[:3, :3].T, matrix[:3, :3])
    stretch[np.abs(stretch) < ROUNDING * norm(stretch.T)] = 0
    for axis in range(3):
        for other in (1.0, *np.abs(stretch.diagonal()[:axis])):
            if abs(abs(stretch[axis, axis]) - other) < ROUNDING * other:
                stretch[axis, axis] = np.copysign(other, stretch[axis, axis])
    return stretch


def apply(matrix: Floats, points: ArrayLike) -> Floats:
    return matmul(points, matrix[:3, :3].T) + matrix[:3, 3]


def tensor_in(axes: Floats, moments: ArrayLike) -> Floats:
    """R diag(moments) Rᵀ, for principal axes that are the columns of R."""
    return matmul(axes[:3, :3] * np.asarray(moments), axes[:3, :3].T)
