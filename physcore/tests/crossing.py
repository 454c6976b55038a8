"""Which triangles cross, by brute force. It shares nothing with the engine."""

import numpy as np


def _volumes(a, b, c, d):
    return np.einsum("ij,ij->i", np.cross(b - a, c - a), d - a)


def crossing_pairs(vertices, triangles):
    """Pairs of triangles with no vertex in common, in which a side of one passes through the other."""
    corners, pairs = vertices[triangles], []
    low, high = corners.min(axis=1), corners.max(axis=1)
    for first in range(0, len(triangles), 512):
        rows, is_near = slice(first, first + 512), True
        for axis in range(3):
            is_near = (
                is_near & (low[rows, None, axis] <= high[first:, axis]) & (low[first:, axis] <= high[rows, None, axis])
            )
        pairs.append(first + np.argwhere(is_near))
    one, other = np.concatenate(pairs).T
    is_apart = (one < other) & ~(triangles[one, :, None] == triangles[other, None]).any(axis=(1, 2))
    one, other = one[is_apart], other[is_apart]
    crosses, rounding = np.zeros(len(one), bool), 1e-12 * np.ptp(corners[0], axis=0).max() ** 3
    for sides, (a, b, c) in (
        (corners[one], corners[other].swapaxes(0, 1)),
        (corners[other], corners[one].swapaxes(0, 1)),
    ):
        for p, q in ((sides[:, i], sides[:, i - 1]) for i in range(3)):
            above, below = _volumes(a, b, c, p), _volumes(a, b, c, q)
            around = np.sign([_volumes(p, q, a, b), _volumes(p, q, b, c), _volumes(p, q, c, a)])
            crosses |= (
                (np.minimum(above, below) < -rounding)
                & (np.maximum(above, below) > rounding)
                & (abs(around.sum(axis=0)) == 3)
            )
    return np.column_stack([one, other])[crosses]


def crossings_in(world):
    """How many pairs of its soft bodies' whole triangles cross."""
    softs = [soft for soft in world.soft_bodies if soft.enabled]
    firsts = np.cumsum([0, *(len(soft.rest_vertices) for soft in softs)])
    triangles = [soft.triangles[np.isinf(soft.tear_times)] + first for soft, first in zip(softs, firsts, strict=False)]
    return len(crossing_pairs(np.concatenate([soft.vertices for soft in softs]), np.concatenate(triangles)))
