"""Linear algebra with the same bits everywhere, for one small matrix or a stack of them.

BLAS, LAPACK and einsum choose their order of summing, and whether to fuse a multiply and an add, by the processor.
"""

from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

SHORT = 4  # terms; a longer sum is numpy's pairwise one
MAX_SWEEPS = 12  # of Jacobi's method, which seldom takes five
ROUNDING, TINY = 2.0**-53, 1e-300


def inner(u: ArrayLike, v: ArrayLike) -> Any:
    """Dot products along the last axis."""
    u, v = np.asarray(u), np.asarray(v)
    if not 0 < u.shape[-1] <= SHORT:
        return np.multiply(u, v, order="C").sum(axis=-1)
    total = u[..., 0] * v[..., 0]
    for k in range(1, u.shape[-1]):
        total += u[..., k] * v[..., k]
    return total


def norm(v: ArrayLike, keepdims: bool = False) -> Any:
    """Lengths along the last axis."""
    lengths = np.sqrt(inner(v, v))
    return lengths[..., None] if keepdims else lengths


def matmul(first: ArrayLike, *others: ArrayLike) -> Any:
    """The `@` operator, from left to right."""
    a = np.asarray(first)
    for b in map(np.asarray, others):
        if b.ndim == 1:
            a = inner(a, b)
        elif a.ndim == 1:
            a = inner(a, b.swapaxes(-1, -2))
        else:
            a = inner(a[..., :, None, :], b.swapaxes(-1, -2)[..., None, :, :])
    return a


def _entries(matrices: Floats) -> list[list[Any]]:
    """By row and column: numbers for one matrix, and arrays for a stack."""
    return matrices.tolist() if matrices.ndim == 2 else [list(row) for row in np.moveaxis(matrices, (-2, -1), (0, 1))]


def _stacked(entries: list[list[Any]]) -> Floats:
    matrices = np.array(entries, np.float64)
    return matrices if matrices.ndim == 2 else np.moveaxis(matrices, (0, 1), (-2, -1))


def _cofactor(m: list[list[Any]], i: int, j: int) -> Any:
    return m[i - 2][j - 2] * m[i - 1][j - 1] - m[i - 2][j - 1] * m[i - 1][j - 2]


def det(matrices: Floats) -> Any:
    """Of 3 × 3 matrices, as are all that follow."""
    m = _entries(matrices)
    return m[0][0] * _cofactor(m, 0, 0) + m[0][1] * _cofactor(m, 0, 1) + m[0][2] * _cofactor(m, 0, 2)


def inv(matrices: Floats) -> Floats:
    m = _entries(matrices)
    adjugates = _stacked([[_cofactor(m, j, i) for j in range(3)] for i in range(3)])
    return adjugates / np.asarray(det(matrices))[..., None, None]


def _rotation(pp: Any, qq: Any, pq: Any, negligible: Any) -> tuple[Any, Any] | None:
    """The cosine and sine that clear a symmetric matrix's entry pq. None if no matrix needs it."""
    is_coupled = np.greater(abs(pq), negligible)
    if not is_coupled.any():
        return None
    gap = (qq - pp) / 2
    tangent = is_coupled * pq / (gap + np.copysign(np.sqrt(gap * gap + pq * pq) + TINY, gap))
    cosine = 1 / np.sqrt(1 + tangent * tangent)
    return cosine, tangent * cosine


def _turn(rows: list[list[Any]], p: int, q: int, cosine: Any, sine: Any) -> None:
    for row in rows:
        row[p], row[q] = cosine * row[p] - sine * row[q], sine * row[p] + cosine * row[q]


def _identity(matrices: Floats) -> list[list[Any]]:
    return _entries(np.broadcast_to(np.eye(3), (*matrices.shape[:-2], 3, 3)))


def _sorted(keys: Floats, *arrays: Floats) -> list[Floats]:
    """Each array's last axis, in the order of the keys."""
    order = np.argsort(keys, kind="stable")[..., None, :]
    return [np.take_along_axis(array, order, axis=-1) for array in arrays]


def eigh(matrices: Floats) -> tuple[Floats, Floats]:
    """Of symmetric matrices: the eigenvalues, rising, and the eigenvectors as columns. By Jacobi's rotations."""
    m, vectors = _entries(matrices), _identity(matrices)
    for _ in range(MAX_SWEEPS):
        is_diagonal = True
        for p, q in combinations(range(3), 2):
            if rotation := _rotation(m[p][p], m[q][q], m[p][q], ROUNDING * (abs(m[p][p]) + abs(m[q][q]))):
                _turn(m + vectors, p, q, *rotation)
                m = [list(column) for column in zip(*m, strict=True)]
                _turn(m, p, q, *rotation)
                m = [[m[min(i, j)][max(i, j)] for j in range(3)] for i in range(3)]
                is_diagonal = False
        if is_diagonal:
            break
    values = _stacked([[m[0][0], m[1][1], m[2][2]]])
    values, axes = _sorted(values[..., 0, :], values, _stacked(vectors))
    return values[..., 0, :], axes


def svd(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """U, the singular values, falling, and Vᵀ, for any number of rows. By Hestenes' one-sided Jacobi method."""
    columns, vectors = list(np.moveaxis(matrices, (-1, -2), (0, 1)).astype(np.float64)), _identity(matrices)
    for _ in range(MAX_SWEEPS):
        is_orthogonal = True
        for p, q in combinations(range(3), 2):
            pp, qq, pq = (inner(columns[i].T, columns[j].T).T for i, j in ((p, p), (q, q), (p, q)))
            if rotation := _rotation(pp, qq, pq, 8 * ROUNDING * np.sqrt(pp * qq)):
                _turn([columns, *vectors], p, q, *rotation)
                is_orthogonal = False
        if is_orthogonal:
            break
    scaled = np.moveaxis(np.array(columns), (0, 1), (-1, -2))
    values = norm(scaled.swapaxes(-1, -2))[..., None, :]
    values, scaled, right = _sorted(-values[..., 0, :], values, scaled, _stacked(vectors))
    return scaled / (values + TINY), values[..., 0, :], right.swapaxes(-1, -2)
