"""Moves of many vertices at once, each onto a neighbour, and what they would do to the triangles around them.

Points are columns, and so are triangles (3, n). No two of the vertices share a triangle, so the moves are independent.
"""

from __future__ import annotations

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from .columns import TINY, cross, dot, length, to_triangle, unit
from .groups import least_in_runs, ranges, renumbering, run_starts

SHORTNESS = 1e-4  # the weight of a move's length against its height, both squared
TURN = 0.2  # the least cosine between a triangle's normals before and after
SMOOTH = 0.9  # the cosine with its fan's normal that is good enough for any triangle
ASKEW = 0.05  # how much lower than its fan's worst that cosine may otherwise fall
NEEDLE = 0.3  # a fan with a lower one does not lie over a plane
SLIVER = 1e-3  # height over length: no triangle is made thinner unless it already was


def independent(triangles: Ints, priorities: Ints) -> Flags:
    """Vertices of which no two share a triangle. The priorities differ, but for 0, which rules a vertex out."""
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


class Fans:
    """A fan is the triangles around one of the vertices, and a blade is one of those: (vertex, left, right)."""

    def __init__(self, points: Floats, triangles: Ints, chosen: Flags) -> None:
        self.points, self.vertices = points, np.flatnonzero(chosen)
        flat = triangles.ravel()
        places = np.flatnonzero(chosen[flat])
        owners = renumbering(chosen)[flat[places]]
        order = np.argsort(owners, kind="stable")
        places, self.owners = places[order], owners[order]  # of each blade
        self.firsts, count = run_starts(self.owners), triangles.shape[1]
        self.faces = places % count
        self.left, self.right = flat.take(places + count, mode="wrap"), flat.take(places - count)
        self.hubs = points.take(self.vertices, axis=1)
        hubs = self.spread(self.hubs)
        self.a, self.b = points.take(self.left, axis=1) - hubs, points.take(self.right, axis=1) - hubs
        self.before = cross(self.a, self.b)

    def spread(self, values: Floats) -> Floats:
        """Each fan's value at each of its blades."""
        return values.take(self.owners, axis=-1)

    def most(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.firsts)

    def any(self, flags: Flags) -> Flags:
        return np.bincount(self.owners[flags], minlength=len(self.firsts)) > 0

    def best_targets(self, ranks: Ints) -> Ints:
        """The neighbour whose move sweeps the least volume, or with rank 1 the next best, and so on."""
        n, a = self.before, self.a
        quadric = {(i, j): np.add.reduceat(n[i] * n[j], self.firsts) for i in range(3) for j in range(i + 1)}
        trace, costs = quadric[0, 0] + quadric[1, 1] + quadric[2, 2], np.zeros(len(self.owners))
        for (i, j), weights in quadric.items():
            costs += self.spread(weights + SHORTNESS * trace if i == j else 2 * weights) * a[i] * a[j]
        best = least_in_runs(costs, self.firsts, self.owners)
        for rank in range(ranks.max()):
            costs[best[ranks > rank]] = np.inf
            best = least_in_runs(costs, self.firsts, self.owners)
        return self.left[best]

    def aim(self, targets: Ints) -> None:
        self.targets, ends = targets, targets[self.owners]
        self.stays = (self.left != ends) & (self.right != ends)
        self.move = self.spread(self.points.take(targets, axis=1) - self.hubs)
        u, v = self.a - self.move, self.b - self.move
        after = cross(u, v)
        old, new = length(self.before), length(after)
        self.was, self.normals = self.before / (old + TINY), after / (new + TINY)

        mean = self.spread(unit(np.add.reduceat(self.before, self.firsts, axis=1)))
        worst = -self.most(-dot(self.was, mean))
        spoils = dot(self.normals, self.was) < TURN
        spoils |= dot(self.normals, mean) < self.spread(np.minimum(worst - ASKEW, SMOOTH))
        thin = np.flatnonzero(self.stays & (new < SLIVER * (dot(u, u) + dot(v, v))))
        a, b, u, v = (arm.take(thin, axis=1) for arm in (self.a, self.b, u, v))
        spoils[thin] |= 2 * new[thin] * (dot(a, a) + dot(b, b)) < old[thin] * (dot(u, u) + dot(v, v))
        self.is_sound = ~self.any(spoils & self.stays) & self.any(self.stays)

        # Each blade sweeps a flat tetrahedron, whose thickness is how far the surface shifts there.
        self.shifts = self.most(np.abs(dot(self.before, self.move)) / (np.maximum(old, new) + TINY))
        needles = np.flatnonzero(self.is_sound & (worst < NEEDLE))
        self.shifts[needles] = np.maximum(self.shifts[needles], self.nearest(self.hubs[:, needles], needles)[0])

    def nearest(self, points: Floats, fans: Ints, facings: Floats | None = None) -> tuple[Floats, Ints]:
        """How far points are from what their fans become, and from which triangle, of those that face their way."""
        blades = np.flatnonzero(self.stays)
        sizes = np.bincount(self.owners[blades], minlength=len(self.firsts))
        places, askers = ranges((np.cumsum(sizes) - sizes)[fans], sizes[fans])
        blades = blades[places]
        arms = (points - self.hubs.take(fans, axis=1)).take(askers, axis=1)
        a, b, c = (corner.take(blades, axis=1) - arms for corner in (self.move, self.a, self.b))
        normals = self.normals.take(blades, axis=1)
        distances = to_triangle(a, b, c, normals)
        if facings is not None:
            distances[dot(normals, facings.take(askers, axis=1)) < TURN] = np.inf
        best = least_in_runs(distances, run_starts(askers), askers)
        return distances[best], self.faces[blades[best]]

    def pinches(self, triangles: Ints, rims: Ints, is_open: Flags, valences: Ints) -> Flags:
        """Which moves would change the topology: by making an edge that exists already, or flattening a pyramid."""
        count, ends = self.points.shape[1], self.targets[self.owners]
        goes, opens = ~self.stays, is_open[self.vertices][self.owners] & self.stays
        apexes = (self.left + self.right - ends)[goes]
        pinched = np.zeros(len(self.firsts), bool)
        pinched[self.owners[goes][(valences[apexes] <= 3) & ~is_open[apexes]]] = True

        # Tagged so that a neighbour which the target already has in this fan sorts first, and hides the others.
        base = self.owners * count
        ring = [2 * (base[goes] + apexes), 2 * (base + self.left)[self.stays] + 1, 2 * (base + self.right)[opens] + 1]
        tags = np.sort(np.concatenate(ring), kind="stable")
        tags = tags[run_starts(tags >> 1)]
        owners, others = np.divmod(tags[tags & 1 == 1] >> 1, count)
        made = np.minimum(self.targets[owners], others) * count + np.maximum(self.targets[owners], others)

        is_target = np.zeros(count, bool)
        is_target[self.targets] = True
        keys, touches = [made, rims.min(axis=0) * count + rims.max(axis=0)], is_target[triangles]
        for i in range(3):
            near = np.flatnonzero((touches[i - 1] | touches[i]) & (triangles[i - 1] < triangles[i]))
            keys.append(triangles[i - 1][near] * count + triangles[i][near])
        ordered = np.sort(np.concatenate(keys))
        repeated = np.append(ordered[1:][ordered[1:] == ordered[:-1]], count * count)
        pinched[owners[repeated[np.searchsorted(repeated, made)] == made]] = True
        return pinched
