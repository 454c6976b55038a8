"""Many placements of one shape: each matrix as a rotation and a stretch, and the stretches in clusters of one size."""

from __future__ import annotations

import numpy as np

from .._engine.runtime.elementary import log, power
from ..common.arrays import Floats, Ints
from ..common.errors import InvalidValueError
from ..common.linalg import det, eigh, matmul, svd

NOISE = 1e-5  # relative; matrices often come in float32
MIN_STRETCH_RATIO = 1e-6  # the least ratio of a matrix's stretches
FIRST_CELL, CELL_GROWTH = 0.002, 1.2  # relative width of a cluster of sizes, and its growth until there are few
SHEARS = (0, 0, 1), (1, 2, 2)


def polar_decomposition(matrices: Floats, owner: str) -> tuple[Floats, Floats, Floats]:
    """Rotations R, symmetric stretches S and signs s, by SVD, so that each matrix is R @ S @ diag(s, 1, 1)."""
    signs = np.where(det(matrices) < 0, -1.0, 1.0)
    left, factors, right = svd(matrices * np.column_stack([signs, np.ones((len(signs), 2))])[:, None])
    for row in np.flatnonzero(factors[:, 2] <= MIN_STRETCH_RATIO * factors[:, 0])[:1]:
        raise InvalidValueError(f"{owner}: matrix {row} flattens it; give a scale that is not zero on any axis")
    stretches = matmul(right.transpose(0, 2, 1) * factors[:, None], right)
    # Without rounding errors a box stays a box, and a ball a ball.
    stretches[np.abs(stretches) < NOISE * factors[:, :1, None] * (1 - np.eye(3))] = 0
    for axis in range(3):
        stretches[np.abs(stretches[:, axis, axis] - 1) < NOISE / 10, axis, axis] = 1
    for one, other in zip(*SHEARS, strict=True):
        alike = np.abs(stretches[:, other, other] / stretches[:, one, one] - 1) < NOISE
        stretches[alike, other, other] = stretches[alike, one, one]
    return matmul(left, right), stretches, signs


def cluster(stretches: Floats, signs: Floats, max_clusters: int) -> Ints:
    """A label for each stretch, by a uniform grid over its log scales and shears that is coarsened until few enough."""
    lengths = np.diagonal(stretches, axis1=1, axis2=2)
    shears = stretches[:, SHEARS[0], SHEARS[1]] / np.sqrt(lengths[:, SHEARS[0]] * lengths[:, SHEARS[1]])
    measures, width = np.hstack([log(lengths), shears]), FIRST_CELL
    while True:
        cells = np.column_stack([np.rint(measures / width), signs]).astype(np.int32)
        distinct, which = np.unique(cells.view((np.void, 7 * cells.itemsize)).ravel(), return_inverse=True)
        if len(distinct) <= max_clusters:
            return which
        width *= max(CELL_GROWTH, power(len(distinct) / max_clusters, 1 / 6))


def cluster_means(stretches: Floats, which: Ints) -> Floats:
    """The mean of each cluster, which is exact where all its stretches are equal."""
    firsts = np.unique(which, return_index=True)[1]
    offsets = np.zeros((len(firsts), 3, 3))
    np.add.at(offsets, which, stretches - stretches[firsts][which])
    return stretches[firsts] + offsets / np.bincount(which)[:, None, None]


def stretch_ratios(stretches: Floats, others: Floats) -> Floats:
    """The principal values of each stretch against its other: the eigenvalues of O⁻¹ S, found in a symmetric form."""
    values, axes = eigh(others)
    roots = axes / np.sqrt(values)[:, None]
    return eigh(matmul(roots.swapaxes(1, 2), stretches, roots))[0]
