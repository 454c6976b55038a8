"""Quaternions (w, x, y, z) in numpy, one or many.

`matrix` and `from_matrix` round differently from their plural forms, so changing one for the other changes the last
bits of a simulation.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .._engine.runtime.elementary import atan2, cos, sin
from ..common.arrays import Floats, frozen
from ..common.linalg import inner, matmul, norm
from .columns import TINY

IDENTITY = frozen(np.array([1.0, 0.0, 0.0, 0.0]))


def rotate(q: Floats, v: Floats) -> Floats:
    """v + w t + u × t, with t = 2 u × v, for q = (w, u)."""
    if not v.any():
        return np.zeros(np.broadcast_shapes((*q.shape[:-1], 3), v.shape))
    t = 2 * np.cross(q[..., 1:], v)
    return v + q[..., :1] * t + np.cross(q[..., 1:], t)


def continuous(track: Floats) -> Floats:
    """The same rotations along the first axis, with signs chosen so that neighbours lie close."""
    flips = inner(track[1:], track[:-1]) < 0
    signs = np.ones(track.shape[:-1])
    signs[1:][np.logical_xor.accumulate(flips, axis=0)] = -1
    return track * signs[..., None]


def slerp(a: Floats, b: Floats, share: float) -> Floats:
    """Spherical interpolation from a to b, which must lie in one hemisphere. Written with sinc, it holds at a = b."""
    angle = 2 * atan2(norm(a - b, keepdims=True), norm(a + b, keepdims=True))
    return normalized(a * (1 - share) * _sinc((1 - share) * angle) + b * share * _sinc(share * angle))


def _sinc(x: Floats) -> Any:
    """sin(x) / x, for x >= 0."""
    return sin(x + TINY) / (x + TINY)


def normalized(q: Floats) -> Floats:
    return q / norm(q, keepdims=True)


def inverse(q: Floats) -> Floats:
    return q * (1, -1, -1, -1)


def product(p: Floats, q: Floats) -> Floats:
    """The Hamilton product: the rotation q, then p."""
    w, x, y, z = p.tolist()
    a, b, c, d = q.tolist()
    parts = [w * a - x * b - y * c - z * d, w * b + x * a + y * d - z * c]
    return np.array([*parts, w * c - x * d + y * a + z * b, w * d + x * c - y * b + z * a])


def from_vector(turn: Floats) -> Floats:
    """Of one axis times an angle."""
    half = norm(turn) / 2
    return np.append(cos(half), turn * (_sinc(half) / 2))


def between(start: Floats, end: Floats) -> Floats:
    """The shortest arc from one unit vector to another."""
    halfway = start + end
    if norm(halfway) < 1e-9:
        halfway = np.cross(start, np.eye(3)[np.abs(start).argmin()])
    halfway = halfway / norm(halfway)
    return np.array([matmul(start, halfway), *np.cross(start, halfway)])


def matrix(q: Floats) -> Floats:
    w, x, y, z = q.tolist()
    crossing = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * crossing + matmul(2 * crossing, crossing)


def from_matrix(m: Floats) -> Floats:
    """Shepperd's method: from the largest component, so that nothing is divided by a small number."""
    products = np.empty((4, 4))  # 4 q qᵀ, of which each row is a multiple of q
    products[0] = products[:, 0] = 1 + np.trace(m), m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]
    products[1:, 1:] = m + m.T + (1 - np.trace(m)) * np.eye(3)
    row = products[np.diag(products).argmax()]
    return row / norm(row)


def products(p: Floats, q: Floats) -> Floats:
    """`product` for arrays of them."""
    (a, b, c, d), (w, x, y, z) = np.moveaxis(p, -1, 0), np.moveaxis(q, -1, 0)
    parts = [a * w - b * x - c * y - d * z, a * x + b * w + c * z - d * y]
    return np.stack([*parts, a * y - b * z + c * w + d * x, a * z + b * y - c * x + d * w], axis=-1)


def from_vectors(turns: Floats) -> Floats:
    """`from_vector` for an array of them."""
    half = norm(turns, keepdims=True) / 2
    return np.concatenate([cos(half), turns * (_sinc(half) / 2)], axis=-1)


def to_vectors(q: Floats) -> Floats:
    """The reverse, by the short way round."""
    sine = norm(q[..., 1:], keepdims=True)
    return q[..., 1:] * (np.copysign(2, q[..., :1]) * atan2(sine, np.abs(q[..., :1])) / (sine + TINY))


def matrices(q: Floats) -> Floats:
    """`matrix` for an array of them."""
    w, x, y, z = np.ascontiguousarray(np.moveaxis(q, -1, 0))
    rows = [0.5 - y * y - z * z, x * y - w * z, x * z + w * y]
    rows += [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x]
    rows += [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y]
    return 2 * np.stack(rows, axis=-1).reshape(*q.shape[:-1], 3, 3)


def from_matrices(m: Floats) -> Floats:
    """`from_matrix` for an array (n, 3, 3) of them."""
    a, b, c, d, e, f, g, h, i = m.reshape(-1, 9).T
    rows = [[1 + a + e + i, h - f, c - g, d - b], [h - f, 1 + a - e - i, b + d, c + g]]
    rows += [[c - g, b + d, 1 - a + e - i, f + h], [d - b, c + g, f + h, 1 - a - e + i]]
    table = np.moveaxis(np.array(rows), -1, 0)
    longest = table[np.arange(len(m)), np.diagonal(table, axis1=1, axis2=2).argmax(axis=1)]
    return normalized(longest)


def blend(a: Floats, b: Floats, share: float) -> Floats:
    """`slerp` along the shorter arc, from each of a to its b."""
    return slerp(a, b * np.where((a * b).sum(axis=-1, keepdims=True) < 0, -1, 1), share)
