"""Takes vertices out of a mesh, in rounds of many at once, while its surface stays where it was. Points are columns.

What is left is some of the same vertices, with the same topology and winding. While the mesh is dense, each triangle
adds up how far it has shifted. That sum is cheap but several times too large, so it gets a small part of the tolerance,
and from then on every move is measured against witnesses: points of the surface as it was at the change-over.
"""

from __future__ import annotations

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from .columns import area_normals, corners, dot, length, sums, to_segment, unit
from .edges import Edges
from .fans import Fans, independent
from .groups import renumbering
from .walls import Walls

DENSE = 30_000  # triangles
BRISK, STALLED = 0.1, 0.002  # of the vertices: a round that takes out fewer ends an early stage, or the last
TRIES = 3  # targets for a vertex, until its fan changes
MOST_BLADES = 24  # a vertex with more triangles waits for its neighbours to go
KNIFE = -0.5  # an edge with a lower cosine between its normals is kept like an open one
CREASE = 0.9  # a triangle with a lower cosine with a vertex's normal has its own witness there
LONG = 5  # tolerances: a longer side has a witness in its middle
WALL = 0.4  # of a wall's thickness: how far each side of it may shift

# Fractions of the tolerance.
FINEST = 1 / 16  # what the thinnest walls get
SUMMED = 0.2
RIMS = 0.6
MEASURED = (0.3, 0.8)  # small errors first, for an even result; the rest is for what lies between witnesses


def decimate(points: Floats, triangles: Ints, tolerance: float) -> tuple[Floats, Ints, Ints]:
    """Fewer points and triangles (n, 3), and which of the given triangles each one used to be."""
    mesh = _Mesh(points, triangles, tolerance)
    while mesh.triangles.shape[1] > DENSE and mesh.shrink(SUMMED) > BRISK:
        pass
    mesh.witnesses = _Witnesses(mesh)
    for share, enough in zip(MEASURED, (BRISK, STALLED), strict=True):
        mesh.tries[:] = 0
        while mesh.shrink(share) > enough:
            pass
    return mesh.points, np.ascontiguousarray(mesh.triangles.T), mesh.origins


class _Mesh:
    def __init__(self, points: Floats, triangles: Ints, tolerance: float) -> None:
        self.points, self.triangles, self.tolerance = points, np.ascontiguousarray(triangles.T), tolerance
        normals = area_normals(corners(points, triangles))
        self.walls, self.rims = Walls(points, triangles, normals), _rims(triangles, unit(normals), points.shape[1])
        self.origins, self.tries = np.arange(len(triangles)), np.zeros(points.shape[1], np.int8)
        self.errors, self.rim_errors = np.zeros(len(triangles)), np.zeros(self.rims.shape[1])
        self.witnesses: _Witnesses | None = None
        self.rng = np.random.default_rng(0)

    def limits(self, points: Floats) -> Floats:
        return np.clip(WALL * self.walls.thickness(points), FINEST * self.tolerance, self.tolerance)

    def shrink(self, share: float) -> float:
        """One round, within a share of the tolerance. Returns the share of the vertices that it took out."""
        count = self.points.shape[1]
        valences, rim_counts = (np.bincount(table.ravel(), minlength=count) for table in (self.triangles, self.rims))
        is_open = rim_counts > 0
        is_free = np.where(is_open, (rim_counts == 2) & (self.tries < 2), self.tries < TRIES)
        is_free &= valences <= MOST_BLADES
        if not is_free.any():
            return 0.0
        priorities = (self.rng.permutation(count).astype(np.int32) + 1) * is_free
        fans = Fans(self.points, self.triangles, independent(self.triangles, priorities))
        targets, limits = fans.best_targets(self.tries[fans.vertices] * ~is_open[fans.vertices]), self.limits(fans.hubs)
        sliders = np.flatnonzero(is_open[fans.vertices])
        rims, targets[sliders], rim_errors = self._along_rims(fans.vertices[sliders])
        fans.aim(targets)
        passes = fans.is_sound & ~fans.pinches(self.triangles, self.rims, is_open, valences)
        passes[sliders] &= rim_errors <= min(share, RIMS) * self.tolerance
        if self.witnesses is None:
            errors = fans.most(self.errors[fans.faces]) + fans.shifts
            passes &= errors <= share * limits
            self.errors[fans.faces[passes[fans.owners]]] = fans.spread(errors)[passes[fans.owners]]
        else:
            passes = self.witnesses.judge(fans, passes & (fans.shifts <= limits), share, len(self.errors))
        self.rim_errors[rims[:, passes[sliders]]] = rim_errors[passes[sliders]]
        self._apply(fans, passes)
        return np.count_nonzero(passes) / count

    def _along_rims(self, vertices: Ints) -> tuple[Ints, Ints, Floats]:
        """For vertices on two rim edges: those edges, the end of one to move to, and the error that the rim gets."""
        ends = self.rims.ravel()
        order = np.argsort(ends, kind="stable")
        places = order[np.searchsorted(ends[order], vertices) + np.arange(2)[:, None]]
        rims, others = places % max(len(self.rim_errors), 1), self.rims[::-1].ravel()[places]
        a, b = (self.points[:, other] - self.points[:, vertices] for other in others)
        targets = np.where((length(a) < length(b)) == (self.tries[vertices] == 0), others[0], others[1])
        return rims, targets, self.rim_errors[rims].max(axis=0) + to_segment(a, b)

    def _apply(self, fans: Fans, passes: Flags) -> None:
        moved = passes[fans.owners]
        self.tries[fans.vertices] += 1
        self.tries[fans.left[moved]] = self.tries[fans.right[moved]] = 0
        is_left, stays = np.ones(len(self.tries), bool), np.ones(len(self.errors), bool)
        is_left[fans.vertices[passes]] = stays[fans.faces[moved & ~fans.stays]] = False
        numbers = renumbering(is_left)
        numbers[fans.vertices[passes]] = numbers[fans.targets[passes]]
        self.points, self.tries = self.points.compress(is_left, axis=1), self.tries[is_left]
        self.triangles = numbers[self.triangles.compress(stays, axis=1)]
        self.errors, self.origins = self.errors[stays], self.origins[stays]
        rims = numbers[self.rims]
        self.rims, self.rim_errors = rims[:, rims[0] != rims[1]], self.rim_errors[rims[0] != rims[1]]
        if self.witnesses is not None:
            self.witnesses.faces = renumbering(stays)[self.witnesses.faces]


def _rims(triangles: Ints, normals: Floats, vertex_count: int) -> Ints:
    """The ends (2, n) of edges where the surface stops, branches or folds back."""
    edges = Edges(triangles, vertex_count)
    is_knife = dot(normals.take(edges.one // 3, axis=1), normals.take(edges.other // 3, axis=1)) < KNIFE
    is_knife |= edges.starts[edges.one] == edges.starts[edges.other]
    sides = np.concatenate([edges.sides[edges.firsts[edges.counts != 2]], edges.one[is_knife]])
    return np.array([edges.starts[sides], edges.ends[sides]])


class _Witnesses:
    """Points that must stay near the surface, each in the care of the triangle that is nearest."""

    def __init__(self, mesh: _Mesh) -> None:
        starts, ends = mesh.triangles.ravel(), np.roll(mesh.triangles, -1, axis=0).ravel()
        faces = np.tile(np.arange(len(mesh.errors)), 3)
        normals = unit(area_normals(corners(mesh.points, mesh.triangles.T))).take(faces, axis=1)
        is_used = dot(normals, unit(sums(starts, normals)).take(starts, axis=1)) < CREASE
        is_used[np.unique(starts, return_index=True)[1]] = True
        a, b = mesh.points.take(starts, axis=1), mesh.points.take(ends, axis=1)
        is_long = (starts < ends) & (length(b - a) > LONG * mesh.tolerance)
        self.points = np.concatenate([a[:, is_used], (a + b)[:, is_long] / 2], axis=1)
        self.faces = np.concatenate([faces[is_used], faces[is_long]])
        self.limits, self.errors = mesh.limits(self.points), mesh.errors[self.faces]

    def judge(self, fans: Fans, passes: Flags, share: float, triangle_count: int) -> Flags:
        """Which of these moves keep their witnesses near. Those witnesses go to their new triangles."""
        blades = np.full(triangle_count, -1)
        blades[fans.faces] = np.where(passes[fans.owners], np.arange(len(fans.faces)), -1)
        called = np.flatnonzero(blades[self.faces] >= 0)
        blades = blades[self.faces[called]]
        owners = fans.owners[blades]
        # A witness on the edge of a thin plate must not be content with the plate's top passing over it.
        distances, faces = fans.nearest(self.points.take(called, axis=1), owners, fans.was.take(blades, axis=1))
        passes = passes.copy()
        passes[owners[distances + self.errors[called] > share * self.limits[called]]] = False
        self.faces[called[passes[owners]]] = faces[passes[owners]]
        return passes
