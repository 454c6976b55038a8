"""Half-edge collapses, many at once: each moves a vertex onto a neighbour, and removes the triangles that hold both.

Points are columns, and so are triangles (3, n). No two of the vertices share a triangle, so the collapses are
independent.
"""

from __future__ import annotations

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from .columns import TINY, cross, dot, length, triangle_distance, unit
from .groups import least_in_runs, ranges, renumbering, run_starts

LENGTH_WEIGHT = 1e-4  # the weight of a move's length against its height, both squared
MIN_TURN_COSINE = 0.2  # the least cosine between a triangle's normals before and after
SMOOTH_COSINE = 0.9  # the cosine with its fan's normal that is good enough for any triangle
COSINE_SLACK = 0.05  # how much lower than its fan's worst that cosine may otherwise fall
SPIKE_COSINE = 0.3  # a fan with a lower one does not lie over a plane
MIN_ASPECT = 1e-3  # height over length: no triangle is made thinner unless it already was


def independent_set(triangles: Ints, priorities: Ints) -> Flags:
    """Luby's algorithm: vertices of which no two share a triangle. Priorities differ, but 0 rules a vertex out."""
    chosen, priorities = np.zeros(len(priorities), bool), priorities.copy()
    for _ in range(3):
        values = priorities[triangles]
        contested = (values > 0).sum(axis=0, dtype=np.int8) > 1
        if 2 * np.count_nonzero(contested) < len(contested):
            triangles, values = triangles.compress(contested, axis=1), values.compress(contested, axis=1)
        wins = priorities > 0
        wins[triangles[values < values.max(axis=0)]] = False
        chosen |= wins
        priorities[triangles.compress(wins[triangles].any(axis=0), axis=1)] = 0
        priorities[wins] = 0
    return chosen


class Collapses:
    """A fan is the triangles around one of the vertices, and a wedge is one of those: (vertex, left, right)."""

    def __init__(self, points: Floats, triangles: Ints, chosen: Flags) -> None:
        self.points, self.vertices = points, np.flatnonzero(chosen)
        flat = triangles.ravel()
        places = np.flatnonzero(chosen[flat])
        owners = renumbering(chosen)[flat[places]]
        order = np.argsort(owners, kind="stable")
        places, self.owners = places[order], owners[order]  # of each wedge
        self.firsts, count = run_starts(self.owners), triangles.shape[1]
        self.faces = places % count
        self.left, self.right = flat.take(places + count, mode="wrap"), flat.take(places - count)
        self.centers = points.take(self.vertices, axis=1)
        centers = self.broadcast(self.centers)
        self.a, self.b = points.take(self.left, axis=1) - centers, points.take(self.right, axis=1) - centers
        self.before = cross(self.a, self.b)

    def broadcast(self, values: Floats) -> Floats:
        """Each fan's value at each of its wedges."""
        return values.take(self.owners, axis=-1)

    def maximum(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.firsts)

    def any(self, flags: Flags) -> Flags:
        return np.bincount(self.owners[flags], minlength=len(self.firsts)) > 0

    def best_targets(self, ranks: Ints) -> Ints:
        """The neighbour of least quadric error, or with rank 1 the next best, and so on.

        For a move d the error is Σ (n · d)² over the fan, with each n as long as twice its triangle's area. So it
        measures the volume that is swept.
        """
        n, a = self.before, self.a
        quadric = {(i, j): np.add.reduceat(n[i] * n[j], self.firsts) for i in range(3) for j in range(i + 1)}
        trace, costs = quadric[0, 0] + quadric[1, 1] + quadric[2, 2], np.zeros(len(self.owners))
        for (i, j), weights in quadric.items():
            costs += self.broadcast(weights + LENGTH_WEIGHT * trace if i == j else 2 * weights) * a[i] * a[j]
        best = least_in_runs(costs, self.firsts, self.owners)
        for rank in range(ranks.max()):
            costs[best[ranks > rank]] = np.inf
            best = least_in_runs(costs, self.firsts, self.owners)
        return self.left[best]

    def evaluate(self, targets: Ints) -> None:
        """Try the collapses onto `targets`. Those that flip a triangle or make a sliver are not valid."""
        self.targets, ends = targets, targets[self.owners]
        self.stays = (self.left != ends) & (self.right != ends)
        self.move = self.broadcast(self.points.take(targets, axis=1) - self.centers)
        u, v = self.a - self.move, self.b - self.move
        after = cross(u, v)
        old, new = length(self.before), length(after)
        self.old_normals, self.normals = self.before / (old + TINY), after / (new + TINY)

        mean = self.broadcast(unit(np.add.reduceat(self.before, self.firsts, axis=1)))
        worst = -self.maximum(-dot(self.old_normals, mean))
        is_bad = dot(self.normals, self.old_normals) < MIN_TURN_COSINE
        is_bad |= dot(self.normals, mean) < self.broadcast(np.minimum(worst - COSINE_SLACK, SMOOTH_COSINE))
        thin = np.flatnonzero(self.stays & (new < MIN_ASPECT * (dot(u, u) + dot(v, v))))
        a, b, u, v = (arm.take(thin, axis=1) for arm in (self.a, self.b, u, v))
        is_bad[thin] |= 2 * new[thin] * (dot(a, a) + dot(b, b)) < old[thin] * (dot(u, u) + dot(v, v))
        self.is_valid = ~self.any(is_bad & self.stays) & self.any(self.stays)

        # Each wedge sweeps a flat tetrahedron, whose thickness is how far the surface shifts there.
        self.deviations = self.maximum(np.abs(dot(self.before, self.move)) / (np.maximum(old, new) + TINY))
        spikes = np.flatnonzero(self.is_valid & (worst < SPIKE_COSINE))
        self.deviations[spikes] = np.maximum(self.deviations[spikes], self.nearest(self.centers[:, spikes], spikes)[0])

    def nearest(self, points: Floats, fans: Ints, facings: Floats | None = None) -> tuple[Floats, Ints]:
        """How far points are from what their fans become, and from which triangle, of those that face their way."""
        wedges = np.flatnonzero(self.stays)
        sizes = np.bincount(self.owners[wedges], minlength=len(self.firsts))
        places, queries = ranges((np.cumsum(sizes) - sizes)[fans], sizes[fans])
        wedges = wedges[places]
        arms = (points - self.centers.take(fans, axis=1)).take(queries, axis=1)
        a, b, c = (corner.take(wedges, axis=1) - arms for corner in (self.move, self.a, self.b))
        normals = self.normals.take(wedges, axis=1)
        distances = triangle_distance(a, b, c, normals)
        if facings is not None:
            distances[dot(normals, facings.take(queries, axis=1)) < MIN_TURN_COSINE] = np.inf
        best = least_in_runs(distances, run_starts(queries), queries)
        return distances[best], self.faces[wedges[best]]

    def breaks_topology(self, triangles: Ints, boundaries: Ints, on_boundary: Flags, valences: Ints) -> Flags:
        """The link condition: which collapses would make an edge that exists already, or flatten a tetrahedron."""
        count, ends = self.points.shape[1], self.targets[self.owners]
        goes, opens = ~self.stays, on_boundary[self.vertices][self.owners] & self.stays
        apexes = (self.left + self.right - ends)[goes]
        pinched = np.zeros(len(self.firsts), bool)
        pinched[self.owners[goes][(valences[apexes] <= 3) & ~on_boundary[apexes]]] = True

        # Tagged so that a neighbour which the target already has in this fan sorts first, and hides the others.
        base = self.owners * count
        ring = [2 * (base[goes] + apexes), 2 * (base + self.left)[self.stays] + 1, 2 * (base + self.right)[opens] + 1]
        tags = np.sort(np.concatenate(ring), kind="stable")
        tags = tags[run_starts(tags >> 1)]
        owners, others = np.divmod(tags[tags & 1 == 1] >> 1, count)
        made = np.minimum(self.targets[owners], others) * count + np.maximum(self.targets[owners], others)

        is_target = np.zeros(count, bool)
        is_target[self.targets] = True
        keys, touches = [made, boundaries.min(axis=0) * count + boundaries.max(axis=0)], is_target[triangles]
        for i in range(3):
            near = np.flatnonzero((touches[i - 1] | touches[i]) & (triangles[i - 1] < triangles[i]))
            keys.append(triangles[i - 1][near] * count + triangles[i][near])
        ordered = np.sort(np.concatenate(keys))
        repeated = np.append(ordered[1:][ordered[1:] == ordered[:-1]], count * count)
        pinched[owners[repeated[np.searchsorted(repeated, made)] == made]] = True
        return pinched
