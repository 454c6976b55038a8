"""Joins a mesh along its seams and cracks, and drops the triangles that add nothing. Points are columns."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from .columns import corners, cross, dot, length, to_segment
from .edges import Edges
from .groups import first_equal, ranges, renumbering, run_starts

SLIVER = 1e-9  # height over length: a thinner triangle has no usable normal
SEAM = 3e-7  # of the largest coordinate: a few roundings of float32
WIDEST_SEAM = 0.02  # of the median open edge, so that a small mesh far from the origin keeps its detail
SPLITS = 4  # rounds; each splits one side of a triangle
BUSIEST = 16  # a crack is not followed through a vertex with more open edges


def weld(points: Floats, triangles: Ints) -> tuple[Ints, Ints, Edges]:
    """The vertices that are kept, and the triangles and edges in the numbering of those."""
    same = first_equal(points + 0.0)  # adding zero makes -0 equal to 0
    kept, triangles = _tidy(points, same[triangles])
    edges = Edges(triangles, len(kept))
    if not len(edges.borders):
        return kept, triangles, edges

    points = points.take(kept, axis=1)
    starts, ends = edges.starts[edges.borders], edges.ends[edges.borders]
    typical = np.median(length(points.take(starts, axis=1) - points.take(ends, axis=1)))
    gap = 4 * min(SEAM * np.abs(points).max(), WIDEST_SEAM * typical)
    same = _across_seams(points, np.flatnonzero(np.bincount(np.concatenate([starts, ends]))), gap)
    joined = same[triangles] if (same != np.arange(len(same))).any() else None
    for splits_left in range(SPLITS, -1, -1):
        if joined is not None:
            used, triangles = _tidy(points, joined)
            points, kept, edges = points.take(used, axis=1), kept[used], Edges(triangles, len(used))
        sides, stops = _along_cracks(points, edges, gap)
        if not (len(sides) and splits_left):
            break
        joined = _split(triangles, edges, sides, stops)
    return kept, triangles, edges


def _tidy(points: Floats, triangles: Ints) -> tuple[Ints, Ints]:
    a, u, v = corners(points, triangles)
    u -= a
    v -= a
    has_area = length(cross(u, v)) > SLIVER * (dot(u, u) + dot(v, v))
    if not has_area.any():
        raise InvalidValueError("TriangleMesh: no triangle has any area; give at least one with three separate corners")
    i, j, k = triangles.T
    ordered = np.array([np.minimum(np.minimum(i, j), k), i + j + k, np.maximum(np.maximum(i, j), k)])
    triangles = triangles.compress(has_area & (first_equal(ordered) == np.arange(len(i))), axis=0)
    used = np.bincount(triangles.ravel(), minlength=points.shape[1]) > 0
    return np.flatnonzero(used), renumbering(used)[triangles]


def _across_seams(points: Floats, left: Ints, gap: float) -> Ints:
    """The vertex that each one joins. Only those on open edges do, so a thin closed wall keeps both its sides."""
    same = np.arange(points.shape[1])
    for shift in np.arange(4) / 4:  # near points can straddle one of these grids on each axis, but not all four
        found = left[first_equal(np.floor(points.take(left, axis=1) / gap + shift) + 0.0)]
        same[left] = found
        same, left = same[same], left[found == left]
    return same


def _along_cracks(points: Floats, edges: Edges, gap: float) -> tuple[Ints, Ints]:
    """Open sides, and the vertices that lie on them, in order: T-junctions, or what faces with no area leave."""
    sides = edges.borders
    here, there = edges.starts[sides], edges.ends[sides]
    owners = np.concatenate([here, there])
    neighbours = np.concatenate([there, here])[np.argsort(owners, kind="stable")]
    counts = np.bincount(owners)
    firsts, counts = np.cumsum(counts) - counts, np.where(counts > BUSIEST, 0, counts)
    found = [np.zeros((2, 0), np.int64)]
    while len(sides):  # walk from the start of each side, by other open edges, for as long as they follow it
        places, walkers = ranges(firsts[here], counts[here])
        sides, here, there = sides[walkers], here[walkers], neighbours[places]
        is_other = (there != edges.ends[sides]) & (there != edges.apexes[sides])
        sides, here, there = sides[is_other], here[is_other], there[is_other]
        a, b = (points.take(end, axis=1) - points.take(there, axis=1) for end in (here, edges.ends[sides]))
        onward = np.flatnonzero((dot(a, b) < 0) & (to_segment(a, b) <= gap))
        onward = onward[run_starts(sides[onward])]
        sides, here = sides[onward], there[onward]
        found.append(np.array([sides, here]))
    sides, stops = np.concatenate(found, axis=1)
    order = np.argsort(sides, kind="stable")
    return sides[order], stops[order]


def _split(triangles: Ints, edges: Edges, sides: Ints, stops: Ints) -> Ints:
    """The triangles, with the first of these sides that each one has cut at its stops."""
    is_first = np.isin(sides, sides[run_starts(sides // 3)])
    sides, stops = sides[is_first], stops[is_first]
    firsts = run_starts(sides)
    starts, ends = np.insert(stops, firsts, edges.starts[sides[firsts]]), edges.ends[sides[firsts]]
    ends = np.insert(stops, np.append(firsts[1:], len(stops)), ends)
    pieces = np.stack([starts, ends, edges.apexes[np.insert(sides, firsts, sides[firsts])]], axis=1)
    return np.concatenate([np.delete(triangles, sides[firsts] // 3, axis=0), pieces])
