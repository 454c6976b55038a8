"""Welds vertices, mends T-junctions, and drops degenerate and repeated triangles. Points are columns."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.errors import InvalidValueError
from .columns import corners, cross, dot, length, segment_distance
from .edges import Edges
from .groups import components, first_equal, greatest, ranges, renumbering, run_starts

MIN_ASPECT = 1e-9  # height over length: a thinner triangle has no usable normal
SEAM = 3e-7  # of the largest coordinate: a few roundings of float32
WIDEST_SEAM = 0.02  # of the median width of the open triangles, so that a mesh far from the origin keeps its detail
MAX_COMPARED = 16  # open sides at a vertex that each is compared with


def weld(points: Floats, triangles: Ints) -> tuple[Ints, Ints, Edges]:
    """The vertices that are kept, and the triangles and edges in the numbering of those."""
    same = first_equal(points + 0.0)  # adding zero makes -0 equal to 0
    kept, triangles = _drop_degenerate(points, same[triangles])
    edges = Edges(triangles, len(kept))
    if not len(edges.borders):
        return kept, triangles, edges

    points = points.take(kept, axis=1)
    starts, ends = edges.starts[edges.borders], edges.ends[edges.borders]
    a, b, c = corners(points, triangles[edges.borders // 3])
    typical = np.median(length(cross(b - a, c - a)) / np.maximum(length(b - a), length(c - a)))
    gap = 4 * float(min(SEAM * np.abs(points).max(), WIDEST_SEAM * typical))
    same = _cluster_vertices(points, np.flatnonzero(np.bincount(np.concatenate([starts, ends]))), gap)
    if (same != np.arange(len(same))).any():
        used, triangles = _drop_degenerate(points, same[triangles])
        points, kept, edges = points.take(used, axis=1), kept[used], Edges(triangles, len(used))
    for _ in range(3):  # a round splits one side of a triangle
        sides, stops = _t_junctions(points, edges, gap)
        if not len(sides):
            break
        used, triangles = _drop_degenerate(points, _split(triangles, edges, sides, stops))
        points, kept, edges = points.take(used, axis=1), kept[used], Edges(triangles, len(used))
    return kept, triangles, edges


def _drop_degenerate(points: Floats, triangles: Ints) -> tuple[Ints, Ints]:
    """The vertices still used, and the triangles in their numbering, without repeats or those of no area."""
    a, u, v = corners(points, triangles)
    u -= a
    v -= a
    has_area = length(cross(u, v)) > MIN_ASPECT * (dot(u, u) + dot(v, v))
    if not has_area.any():
        raise InvalidValueError("TriangleMesh: no triangle has any area; give at least one with three separate corners")
    i, j, k = triangles.T
    ordered = np.array([np.minimum(np.minimum(i, j), k), i + j + k, np.maximum(np.maximum(i, j), k)])
    triangles = triangles.compress(has_area & (first_equal(ordered) == np.arange(len(i))), axis=0)
    used = np.bincount(triangles.ravel(), minlength=points.shape[1]) > 0
    return np.flatnonzero(used), renumbering(used)[triangles]


def _cluster_vertices(points: Floats, left: Ints, gap: float) -> Ints:
    """Vertex clustering: the vertex that each joins. Only open edges weld, so a thin closed wall keeps both sides."""
    same = np.arange(points.shape[1])
    for shift in np.arange(4) / 4:  # near points can straddle one of these grids on each axis, but not all four
        found = left[first_equal(np.floor(points.take(left, axis=1) / gap + shift) + 0.0)]
        same[left] = found
        same, left = same[same], left[found == left]
    return same


def _t_junctions(points: Floats, edges: Edges, gap: float) -> tuple[Ints, Ints]:
    """Open sides, and the vertices that lie on them, in order: T-junctions, or what faces with no area leave."""
    lines = _straight_lines(points, edges, gap)
    may_crack = np.bincount(lines)[lines] > 2
    sides, lines = edges.borders[may_crack], np.unique(lines[may_crack], return_inverse=True)[1]
    if not len(sides):
        return sides, sides
    ends = np.array([edges.starts[sides], edges.ends[sides]])
    arms = points[:, ends[1]] - points[:, ends[0]]
    directions = arms[:, greatest(length(arms), lines)]

    keys, places = np.unique(lines * points.shape[1] + ends, return_inverse=True)
    lines, vertices = np.divmod(keys, points.shape[1])
    order = np.lexsort([dot(points[:, vertices], directions[:, lines]), lines])
    first, last = np.argsort(order, kind="stable")[places.reshape(2, -1)]
    steps, owners = ranges(np.ones_like(first), np.abs(last - first) - 1)
    sides, stops = sides[owners], vertices[order[first[owners] + steps * np.sign(last - first)[owners]]]

    a, b = (points[:, end[owners]] - points[:, stops] for end in ends)
    is_on = (segment_distance(a, b) <= gap) & (stops != edges.apexes[sides])
    found = np.flatnonzero(is_on)[np.argsort(sides[is_on], kind="stable")]
    return sides[found], stops[found]


def _straight_lines(points: Floats, edges: Edges, gap: float) -> Ints:
    """Labels for the open sides, equal where they meet in a straight line."""
    count = len(edges.borders)
    ends = np.concatenate([edges.starts[edges.borders], edges.ends[edges.borders]])
    order, places = np.argsort(ends, kind="stable"), np.arange(1, 2 * count + 1)
    later = np.cumsum(np.bincount(ends))[ends[order]] - places  # sides that end at the same vertex
    one, other = (order[place] % count for place in ranges(places, np.minimum(later, MAX_COMPARED)))
    apart = edges.borders[one] // 3 != edges.borders[other] // 3
    one, other = one[apart], other[apart]
    a, b = (points[:, ends[count + side]] - points[:, ends[side]] for side in (one, other))
    is_straight = length(cross(a, b)) <= gap * np.maximum(length(a), length(b))
    return components(count, one[is_straight], other[is_straight])


def _split(triangles: Ints, edges: Edges, sides: Ints, stops: Ints) -> Ints:
    """The triangles, with the first of these sides that each one has cut at its stops."""
    is_first = np.isin(sides, sides[run_starts(sides // 3)])
    sides, stops = sides[is_first], stops[is_first]
    firsts = run_starts(sides)
    starts, ends = np.insert(stops, firsts, edges.starts[sides[firsts]]), edges.ends[sides[firsts]]
    ends = np.insert(stops, np.append(firsts[1:], len(stops)), ends)
    pieces = np.stack([starts, ends, edges.apexes[np.insert(sides, firsts, sides[firsts])]], axis=1)
    return np.concatenate([np.delete(triangles, sides[firsts] // 3, axis=0), pieces])
