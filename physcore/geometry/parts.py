"""Tells the solid parts of a mesh from its sheets, and which way each triangle should face. Points are columns.

The input's winding is not trusted. Each triangle has a front and a back, and those that face the same space across
an edge join up into a shell. A shell that all but closes around the space it faces is closed, and holds material.
So a fin on a box is a sheet, and a wall between two closed shells is nothing.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .._engine.runtime.elementary import atan2
from ..common.arrays import Flags, Floats, Ints
from ..common.linalg import eigh
from . import mass, nesting
from .columns import area_normals, corners, cross, dot, length, sums, unit
from .edges import Edges
from .groups import components, run_starts

MAX_OPENING = 0.05  # of a shell's area: with larger holes it is a sheet
MIN_VOLUME = 1e-5  # of its area to the power 1.5: with less inside it is a sheet
MIN_INERTIA = 1e-12  # of the largest: what a needle of a triangle has about its length


class Parts(NamedTuple):
    solid: mass.Solid
    flips: Flags  # of each triangle
    encloses: Flags


def find(points: Floats, triangles: Ints, edges: Edges) -> Parts:
    faces = corners(points, triangles)
    normals = area_normals(faces)
    areas, volumes = length(normals), dot(normals, faces[0]) / 3
    front, back = _shells(points, edges)
    caps, capped = _caps(points, edges, front, back)
    cap_normals, count = area_normals(caps), max(front.max(), back.max()) + 1

    facing = np.bincount(front, areas, count)
    area = facing + np.bincount(back, areas, count)
    volume = np.bincount(back, volumes, count) - np.bincount(front, volumes, count)
    volume += np.bincount(capped, dot(cap_normals, caps[0]) / 3, count)
    opening = np.bincount(capped, length(cap_normals), count)
    is_closed = (opening <= MAX_OPENING * area) & (volume > MIN_VOLUME * area * np.sqrt(area))
    rank = np.argsort(np.argsort(-facing, kind="stable"))
    sheet_flips = rank[back] < rank[front]  # a sheet faces the way that most of it did

    if is_closed.any():
        is_cavity = nesting.cavities(faces, areas, front, back, caps, capped, is_closed * volume)
        signs = is_closed * np.where(is_cavity, -1, 1)
        outward = signs[back] - signs[front]
        cap_volumes = signs[capped] * dot(cap_normals, caps[0]) / 3
        solid = mass.tetrahedra(np.concatenate([faces, caps], axis=2), np.concatenate([outward * volumes, cap_volumes]))
        if mass.is_possible(solid):  # a surface that passes through itself can have lobes of negative mass
            is_sheet, encloses = ~is_closed[front] & ~is_closed[back], is_closed[front] != is_closed[back]
            if is_sheet.any():
                sheet = mass.sheet(faces.compress(is_sheet, axis=2).transpose(2, 0, 1))
                solid = mass.combined([solid, sheet], [solid.volume, sheet.volume])
            return Parts(_invertible(solid), np.where(encloses, outward < 0, sheet_flips), encloses)
    return Parts(_invertible(mass.sheet(faces.transpose(2, 0, 1))), sheet_flips, np.zeros(len(triangles), bool))


def _invertible(solid: mass.Solid) -> mass.Solid:
    """With its least principal moment raised to `MIN_INERTIA`."""
    lack = MIN_INERTIA * np.trace(solid.inertia) - eigh(solid.inertia)[0][0]
    return solid._replace(inertia=solid.inertia + max(lack, 0) * np.eye(3))


def _shells(points: Floats, edges: Edges) -> tuple[Ints, Ints]:
    """The shell of each triangle's front and back."""
    agree = edges.starts[edges.one] != edges.starts[edges.other]
    patches = components(len(edges.starts) // 3, edges.one[agree] // 3, edges.other[agree] // 3)
    fanned, following = _radial_order(points, edges)
    this = np.concatenate([edges.one[~agree], edges.other[~agree], fanned])
    following = np.concatenate([edges.other[~agree], edges.one[~agree], following])
    ahead = 2 * patches[this // 3] + (edges.starts[this] > edges.ends[this])
    behind = 2 * patches[following // 3] + (edges.starts[following] < edges.ends[following])
    shells = components(2 * patches.max() + 2, ahead, behind)
    return shells[0::2][patches], shells[1::2][patches]


def _radial_order(points: Floats, edges: Edges) -> tuple[Ints, Ints]:
    """The sides on edges that have more than two, and the next of each, anticlockwise about its higher vertex."""
    sides = edges.sides[np.repeat(edges.counts > 2, edges.counts)]
    counts = edges.counts[edges.counts > 2]
    owners = np.repeat(np.arange(len(counts)), counts)
    firsts = run_starts(owners)
    low, high = np.sort([edges.starts[sides], edges.ends[sides]], axis=0)
    axes = unit(points[:, high] - points[:, low])
    normals = cross(axes, points[:, edges.apexes[sides]] - points[:, low])
    zero = normals[:, firsts[owners]]
    sides = sides[np.lexsort([atan2(dot(cross(zero, normals), axes), dot(zero, normals)), owners])]
    following = np.roll(sides, -1)
    following[firsts + counts - 1] = sides[firsts]
    return sides, following


def _caps(points: Floats, edges: Edges, front: Ints, back: Ints) -> tuple[Floats, Ints]:
    """Triangles that close the holes of every shell, facing away from the space it faces, and the shell of each."""
    sides = edges.borders[front[edges.borders // 3] != back[edges.borders // 3]]
    shells = np.concatenate([back[sides // 3], front[sides // 3]])
    a, b = edges.starts[sides], edges.ends[sides]
    ends = np.array([np.concatenate([a, b]), np.concatenate([b, a])])
    nodes, links = np.unique(shells * points.shape[1] + ends, return_inverse=True)
    one, other = links.reshape(2, -1)
    holes = components(len(nodes), one, other)[one]
    first, second = points.take(ends[0], axis=1), points.take(ends[1], axis=1)
    middles = sums(holes, first + second) / np.maximum(2 * np.bincount(holes), 1)
    return np.array([second, first, middles.take(holes, axis=1)]), shells
