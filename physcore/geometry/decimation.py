"""Quadric error decimation, by rounds of independent half-edge collapses, within a tolerance. Points are columns.

What is left is some of the same vertices, with the same topology and winding. Quadrics only choose each collapse; a
bound on the distance decides whether it is made. While the mesh is dense, each triangle adds up how far it has shifted.
That sum is cheap but several times too large, so it gets a small part of the tolerance. From then on the one-sided
Hausdorff distance is measured, from samples of the surface as it was at the change-over.
"""

from __future__ import annotations

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from .collapses import Collapses, independent_set
from .columns import area_normals, corners, dot, length, segment_distance, sums, unit
from .edges import Edges
from .groups import renumbering
from .thickness import ThicknessGrid

DENSE_TRIANGLES = 30_000
EARLY_YIELD, FINAL_YIELD = 0.1, 0.002  # of the vertices: a round that takes out fewer ends an early stage, or the last
TRIES = 3  # targets for a vertex, until its fan changes
MAX_VALENCE = 24  # a vertex with more triangles waits for its neighbours to go
FOLD_COSINE = -0.5  # an edge with a lower cosine between its normals is kept like an open one
CREASE_COSINE = 0.9  # a triangle with a lower cosine with a vertex's normal has its own sample there
LONG_EDGE = 5  # tolerances: a longer side has a sample in its middle
WALL_SHARE = 0.4  # of a wall's thickness: how far each side of it may shift

# Fractions of the tolerance.
THIN_WALL_ERROR = 1 / 16  # what the thinnest walls get
SUMMED_ERROR = 0.2
BOUNDARY_ERROR = 0.6
MEASURED_ERRORS = (0.3, 0.8)  # small errors first, for an even result; the rest is for what lies between samples


def decimate(points: Floats, triangles: Ints, tolerance: float) -> tuple[Floats, Ints, Ints]:
    """Fewer points and triangles (n, 3), and which of the given triangles each one used to be."""
    mesh = _Mesh(points, triangles, tolerance)
    while mesh.triangles.shape[1] > DENSE_TRIANGLES and mesh.collapse_round(SUMMED_ERROR) > EARLY_YIELD:
        pass
    mesh.samples = _Samples(mesh)
    for share, enough in zip(MEASURED_ERRORS, (EARLY_YIELD, FINAL_YIELD), strict=True):
        mesh.tries[:] = 0
        while mesh.collapse_round(share) > enough:
            pass
    return mesh.points, np.ascontiguousarray(mesh.triangles.T), mesh.origins


class _Mesh:
    def __init__(self, points: Floats, triangles: Ints, tolerance: float) -> None:
        self.points, self.triangles, self.tolerance = points, np.ascontiguousarray(triangles.T), tolerance
        normals = area_normals(corners(points, triangles))
        self.grid = ThicknessGrid(points, triangles, normals)
        self.boundaries = _boundaries(triangles, unit(normals), points.shape[1])
        self.origins, self.tries = np.arange(len(triangles)), np.zeros(points.shape[1], np.int8)
        self.errors, self.boundary_errors = np.zeros(len(triangles)), np.zeros(self.boundaries.shape[1])
        self.samples: _Samples | None = None
        self.rng = np.random.default_rng(0)

    def limits(self, points: Floats) -> Floats:
        """The error allowed at points, in m: less where the mesh is thin, so that its two sides cannot cross."""
        return np.clip(WALL_SHARE * self.grid.thickness(points), THIN_WALL_ERROR * self.tolerance, self.tolerance)

    def collapse_round(self, share: float) -> float:
        """One round, within a share of the tolerance. Returns the share of the vertices that it took out."""
        count = self.points.shape[1]
        valences = np.bincount(self.triangles.ravel(), minlength=count)
        boundary_counts = np.bincount(self.boundaries.ravel(), minlength=count)
        on_boundary = boundary_counts > 0
        is_free = np.where(on_boundary, (boundary_counts == 2) & (self.tries < 2), self.tries < TRIES)
        is_free &= valences <= MAX_VALENCE
        if not is_free.any():
            return 0.0
        priorities = (self.rng.permutation(count).astype(np.int32) + 1) * is_free
        batch = Collapses(self.points, self.triangles, independent_set(self.triangles, priorities))
        targets = batch.best_targets(self.tries[batch.vertices] * ~on_boundary[batch.vertices])
        limits = self.limits(batch.centers)
        sliders = np.flatnonzero(on_boundary[batch.vertices])
        boundaries, targets[sliders], boundary_errors = self._along_boundaries(batch.vertices[sliders])
        batch.evaluate(targets)
        passes = batch.is_valid & ~batch.breaks_topology(self.triangles, self.boundaries, on_boundary, valences)
        passes[sliders] &= boundary_errors <= min(share, BOUNDARY_ERROR) * self.tolerance
        if self.samples is None:
            errors = batch.maximum(self.errors[batch.faces]) + batch.deviations
            passes &= errors <= share * limits
            self.errors[batch.faces[passes[batch.owners]]] = batch.broadcast(errors)[passes[batch.owners]]
        else:
            passes = self.samples.accept(batch, passes & (batch.deviations <= limits), share, len(self.errors))
        self.boundary_errors[boundaries[:, passes[sliders]]] = boundary_errors[passes[sliders]]
        self._apply(batch, passes)
        return np.count_nonzero(passes) / count

    def _along_boundaries(self, vertices: Ints) -> tuple[Ints, Ints, Floats]:
        """For vertices on two boundary edges: those edges, the end of one to move to, and the boundary's new error."""
        ends = self.boundaries.ravel()
        order = np.argsort(ends, kind="stable")
        places = order[np.searchsorted(ends[order], vertices) + np.arange(2)[:, None]]
        boundaries, others = places % max(len(self.boundary_errors), 1), self.boundaries[::-1].ravel()[places]
        a, b = (self.points[:, other] - self.points[:, vertices] for other in others)
        targets = np.where((length(a) < length(b)) == (self.tries[vertices] == 0), others[0], others[1])
        return boundaries, targets, self.boundary_errors[boundaries].max(axis=0) + segment_distance(a, b)

    def _apply(self, batch: Collapses, passes: Flags) -> None:
        moved = passes[batch.owners]
        self.tries[batch.vertices] += 1
        self.tries[batch.left[moved]] = self.tries[batch.right[moved]] = 0
        is_left, stays = np.ones(len(self.tries), bool), np.ones(len(self.errors), bool)
        is_left[batch.vertices[passes]] = stays[batch.faces[moved & ~batch.stays]] = False
        numbers = renumbering(is_left)
        numbers[batch.vertices[passes]] = numbers[batch.targets[passes]]
        self.points, self.tries = self.points.compress(is_left, axis=1), self.tries[is_left]
        self.triangles = numbers[self.triangles.compress(stays, axis=1)]
        self.errors, self.origins = self.errors[stays], self.origins[stays]
        boundaries = numbers[self.boundaries]
        is_edge = boundaries[0] != boundaries[1]
        self.boundaries, self.boundary_errors = boundaries[:, is_edge], self.boundary_errors[is_edge]
        if self.samples is not None:
            self.samples.faces = renumbering(stays)[self.samples.faces]


def _boundaries(triangles: Ints, normals: Floats, vertex_count: int) -> Ints:
    """The ends (2, n) of edges where the surface stops, branches or folds back."""
    edges = Edges(triangles, vertex_count)
    is_fold = dot(normals.take(edges.one // 3, axis=1), normals.take(edges.other // 3, axis=1)) < FOLD_COSINE
    is_fold |= edges.starts[edges.one] == edges.starts[edges.other]
    sides = np.concatenate([edges.sides[edges.firsts[edges.counts != 2]], edges.one[is_fold]])
    return np.array([edges.starts[sides], edges.ends[sides]])


class _Samples:
    """Points that must stay near the surface, each assigned to its nearest triangle."""

    def __init__(self, mesh: _Mesh) -> None:
        starts, ends = mesh.triangles.ravel(), np.roll(mesh.triangles, -1, axis=0).ravel()
        faces = np.tile(np.arange(len(mesh.errors)), 3)
        normals = unit(area_normals(corners(mesh.points, mesh.triangles.T))).take(faces, axis=1)
        is_used = dot(normals, unit(sums(starts, normals)).take(starts, axis=1)) < CREASE_COSINE
        is_used[np.unique(starts, return_index=True)[1]] = True
        a, b = mesh.points.take(starts, axis=1), mesh.points.take(ends, axis=1)
        is_long = (starts < ends) & (length(b - a) > LONG_EDGE * mesh.tolerance)
        self.points = np.concatenate([a[:, is_used], (a + b)[:, is_long] / 2], axis=1)
        self.faces = np.concatenate([faces[is_used], faces[is_long]])
        self.limits, self.errors = mesh.limits(self.points), mesh.errors[self.faces]

    def accept(self, batch: Collapses, passes: Flags, share: float, triangle_count: int) -> Flags:
        """Which of these collapses keep their samples near. Those samples go to their new triangles."""
        wedges = np.full(triangle_count, -1)
        wedges[batch.faces] = np.where(passes[batch.owners], np.arange(len(batch.faces)), -1)
        affected = np.flatnonzero(wedges[self.faces] >= 0)
        wedges = wedges[self.faces[affected]]
        owners = batch.owners[wedges]
        # A sample on the edge of a thin plate must not be content with the plate's top passing over it.
        facings = batch.old_normals.take(wedges, axis=1)
        distances, faces = batch.nearest(self.points.take(affected, axis=1), owners, facings)
        passes = passes.copy()
        passes[owners[distances + self.errors[affected] > share * self.limits[affected]]] = False
        self.faces[affected[passes[owners]]] = faces[passes[owners]]
        return passes
