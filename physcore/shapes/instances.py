"""Many copies of one shape, each placed by a matrix, of which those of about one size share a shape."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats, Ints, frozen
from ..common.errors import InvalidValueError
from ..geometry import rotations

if TYPE_CHECKING:
    from .base import Shape

MATRIX = checks.Quantity((4, 4), "a finite 4 × 4 matrix, with the position in its last column")
MOST_COPIES = 10_000_000
NOISE = 1e-5  # relative; matrices often come in float32
FLAT = 1e-6  # the least ratio of a matrix's stretches
FINEST, COARSER = 0.002, 1.2  # the first width of a class of sizes, as a share, and its growth until there are few
SHEARS = (0, 0, 1), (1, 2, 2)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Instances:
    """What `add_bodies` needs, with a row for each matrix."""

    shapes: tuple[Shape, ...]
    positions: Floats
    rotations: Floats
    volumes: Floats
    """m³, at each one's own size."""
    size_error: float
    """The most that a shape differs from the size asked for, as a share of it."""

    def __repr__(self) -> str:
        return f"<{len(self.shapes)} instances of {len(set(self.shapes))} shapes>"


def instances_of(shape: Shape, matrices: ArrayLike, most_shapes: int) -> Instances:
    owner = f"instances of {shape!r}"
    most = checks.whole(most_shapes, owner, "most_shapes", 2, MOST_COPIES)
    given = MATRIX.rows(matrices, owner, "matrices")
    for row in np.flatnonzero(np.abs(given[:, 3] - (0, 0, 0, 1)).max(axis=1) > NOISE)[:1]:
        raise InvalidValueError(f"{owner}: the last row of matrix {row} is not (0, 0, 0, 1); give {MATRIX.advice}")
    turns, stretches, signs = _split(given[:, :3, :3], owner)
    which = _classes(stretches, signs, most)
    shared = _middles(stretches, which)
    mirrors = np.ones((len(shared), 1, 3))
    mirrors[which, 0, 0] = signs
    made = [shape if (matrix == np.eye(3)).all() else shape._mapped(matrix) for matrix in shared * mirrors]
    errors = np.linalg.eigvals(np.linalg.solve(stretches, shared[which])).real - 1
    return Instances(
        shapes=tuple(made[index] for index in which.tolist()),
        positions=frozen(given[:, :3, 3].copy()),
        rotations=frozen(rotations.from_matrices(turns)),
        volumes=frozen(np.array([each.volume for each in made])[which] * _ratios(stretches, shared[which])),
        size_error=float(np.abs(errors).max(initial=0)),
    )


def _split(matrices: Floats, owner: str) -> tuple[Floats, Floats, Floats]:
    """Each is its turn @ its symmetric stretch @ a mirror in X, if its sign is negative."""
    signs = np.where(np.linalg.det(matrices) < 0, -1.0, 1.0)
    left, factors, right = np.linalg.svd(matrices * np.column_stack([signs, np.ones((len(signs), 2))])[:, None])
    for row in np.flatnonzero(factors[:, 2] <= FLAT * factors[:, 0])[:1]:
        raise InvalidValueError(f"{owner}: matrix {row} flattens it; give a scale that is not zero on any axis")
    stretches = right.transpose(0, 2, 1) * factors[:, None] @ right
    # Without rounding errors a box stays a box, and a ball a ball.
    stretches[np.abs(stretches) < NOISE * factors[:, :1, None] * (1 - np.eye(3))] = 0
    for axis in range(3):
        stretches[np.abs(stretches[:, axis, axis] - 1) < NOISE / 10, axis, axis] = 1
    for one, other in zip(*SHEARS, strict=True):
        alike = np.abs(stretches[:, other, other] / stretches[:, one, one] - 1) < NOISE
        stretches[alike, other, other] = stretches[alike, one, one]
    return left @ right, stretches, signs


def _classes(stretches: Floats, signs: Floats, most: int) -> Ints:
    """A number for each, the same for those that are alike. There are at most `most` different ones."""
    lengths = np.diagonal(stretches, axis1=1, axis2=2)
    shears = stretches[:, SHEARS[0], SHEARS[1]] / np.sqrt(lengths[:, SHEARS[0]] * lengths[:, SHEARS[1]])
    measures, width = np.hstack([np.log(lengths), shears]), FINEST
    while True:
        cells = np.column_stack([np.rint(measures / width), signs]).astype(np.int32)
        distinct, which = np.unique(cells.view((np.void, 7 * cells.itemsize)).ravel(), return_inverse=True)
        if len(distinct) <= most:
            return which
        width *= max(COARSER, (len(distinct) / most) ** (1 / 6))


def _middles(stretches: Floats, which: Ints) -> Floats:
    """The mean of each class, which is exact where all of a class are equal."""
    firsts = np.unique(which, return_index=True)[1]
    offsets = np.zeros((len(firsts), 3, 3))
    np.add.at(offsets, which, stretches - stretches[firsts][which])
    return stretches[firsts] + offsets / np.bincount(which)[:, None, None]


def _ratios(stretches: Floats, others: Floats) -> Floats:
    return np.linalg.det(stretches) / np.linalg.det(others)
