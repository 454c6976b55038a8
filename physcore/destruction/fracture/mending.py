"""Making closed surfaces of open ones: a hole in a solid is capped, and a surface with no inside gets a thickness."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.errors import InvalidValueError
from ...common.linalg import inner, matmul, norm
from ...geometry import parts, rotations
from ...geometry.columns import columns
from ...geometry.edges import Edges
from ...geometry.groups import components, first_equal

THICKNESS = 0.005  # of the mesh's diagonal, unless one is given
# A hole's area, over the solid's mean cross-section. A larger one is the mouth of a shell, unless it is its bottom.
MAX_HOLE, MAX_NECK = 0.25, 0.03
STEEP = 0.7  # the cosine from which a hole faces up or down
MIN_DEPTH = 0.1  # of the root of its bottom's area: a solid that is less tall on average is a dented sheet
SAME_PLANE = 1e-4  # of the diagonal
MIN_MITRE = 0.4  # the cosine at which a shell's corners stop growing


class Surface(NamedTuple):
    points: Floats
    triangles: Ints
    sources: Ints  # the given triangle that each looks like


def mended(points: Floats, triangles: Ints, up: Floats, thickness: float | None) -> Surface:
    """A mesh that is closed already stays as it is. Given a `thickness`, every open part is a shell."""
    for corners in (triangles, first_equal(columns(points) + 0.0)[triangles]):
        kept = np.flatnonzero((corners != np.roll(corners, 1, axis=1)).all(axis=1))
        if not len(kept):
            raise InvalidValueError("fracture: no triangle has three separate corners; give a mesh with some area")
        edges = Edges(corners[kept], len(points))
        if not (edges.counts % 2).any() and parts.find(columns(points), corners[kept], edges).encloses.any():
            return Surface(points, triangles, np.arange(len(triangles)))
    kept = kept[np.sort(np.unique(np.sort(corners[kept]), axis=0, return_index=True)[1])]  # faces that are there twice
    diagonal, closed = float(norm(np.ptp(points[triangles.ravel()], axis=0))), []
    for patch in _patches(Surface(points, corners[kept], kept)):
        edges = Edges(patch.triangles, len(patch.points))
        if (edges.starts[edges.one] == edges.starts[edges.other]).any():
            raise InvalidValueError("fracture: a surface has only one side, like a Möbius strip; cut it open")
        solid = _capped(patch, edges, up, diagonal) if thickness is None or not len(edges.borders) else None
        closed.append(solid or _shell(patch, edges, thickness or THICKNESS * diagonal))
    firsts = np.cumsum([0, *(len(each.points) for each in closed)])
    return Surface(
        np.concatenate([each.points for each in closed]),
        np.concatenate([each.triangles + first for each, first in zip(closed, firsts, strict=False)]),
        np.concatenate([each.sources for each in closed]),
    )


def _patches(whole: Surface) -> Iterator[Surface]:
    """Each has its own points, and faces one way. The skin of a solid is one, whatever walls or fins meet it."""
    points, triangles, sources = whole
    _, flips, encloses = parts.find(columns(points), triangles, Edges(triangles, len(points)))
    triangles = np.where(flips[:, None], triangles[:, ::-1], triangles)
    for group in filter(len, (np.flatnonzero(encloses), np.flatnonzero(~encloses))):
        edges = Edges(triangles[group], len(points))
        labels = components(len(group), edges.one // 3, edges.other // 3)
        order = np.argsort(labels, kind="stable")
        for rows in np.split(group[order], np.flatnonzero(np.diff(labels[order])) + 1):
            used, own = np.unique(triangles[rows], return_inverse=True)
            if norm(_area_vectors(points[triangles[rows]])).any():
                yield Surface(points[used], own.reshape(-1, 3), sources[rows])


def _area_vectors(corners: Floats) -> Floats:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def _loops(edges: Edges) -> Iterator[Ints]:
    """The sides round each hole, in the order in which its cap runs."""
    ending: dict[int, list[int]] = {}
    for side in edges.borders.tolist():
        ending.setdefault(int(edges.ends[side]), []).append(side)
    for first, sides in ending.items():
        while sides:
            loop = [sides.pop()]
            while (vertex := int(edges.starts[loop[-1]])) != first and ending.get(vertex):
                loop.append(ending[vertex].pop())
            yield np.array(loop)


def _capped(patch: Surface, edges: Edges, up: Floats, diagonal: float) -> Surface | None:
    """None if it is no solid. Holes in one plane share a cap, as those under the two faces of a wall do."""
    import manifold3d

    planes: list[tuple[Floats, Floats, list[Ints]]] = []  # a normal, a point and loops
    for loop in _loops(edges):
        ring = patch.points[edges.ends[loop]]
        area = np.cross(ring - ring[0], np.roll(ring, -1, axis=0) - ring[0]).sum(axis=0) / 2
        shared = (each for each in planes if abs(inner(ring - each[1], each[0])).max() < SAME_PLANE * diagonal)
        if plane := next(shared, None):
            plane[2].append(loop)
        else:
            planes.append((area / norm(area) if norm(area) else up, ring[0], [loop]))
    caps, sources, holes = [patch.triangles], [patch.sources], []
    for normal, _, loops in planes:
        rings = [patch.points[edges.ends[loop]] for loop in loops]
        holes.append(area := sum(np.cross(ring, np.roll(ring, -1, axis=0)).sum(axis=0) / 2 for ring in rings))
        axes = rotations.matrix(rotations.between(np.array([0, 0, 1.0]), normal * np.copysign(1, inner(normal, area))))
        sides = np.concatenate(loops)[np.array(manifold3d.triangulate([matmul(ring, axes[:, :2]) for ring in rings]))]
        caps.append(edges.ends[sides])
        sources.append(patch.sources[sides[:, 0] // 3])
    solid = Surface(patch.points, np.concatenate(caps), np.concatenate(sources))
    if not holes:
        return solid
    corners = solid.points[solid.triangles] - solid.points[0]
    volume = float(inner(_area_vectors(corners), corners[:, 0]).sum() / 3)
    areas, rises = norm(holes), inner(holes, up) * np.copysign(1, volume)
    section = abs(volume) / np.ptp(patch.points, axis=0).max()
    corner_counts = np.array([sum(map(len, loops)) for *_, loops in planes])
    is_neck = (rises > STEEP * areas) & (corner_counts > 4)  # as of a bottle, and not just a missing face
    is_large = (areas >= section * np.where(is_neck, MAX_NECK, MAX_HOLE)) & (corner_counts > 3)
    is_bottom = (rises < -STEEP * areas) & (abs(volume) > MIN_DEPTH * areas * np.sqrt(areas))
    return None if (is_large & ~is_bottom).any() else solid


def _shell(patch: Surface, edges: Edges, thickness: float) -> Surface:
    """The thickness goes behind its faces, so it looks as it did from the front."""
    points, triangles, sources = patch
    faces, normals = _area_vectors(points[triangles]), np.zeros_like(points)
    faces /= np.maximum(norm(faces, keepdims=True), 1e-300)
    sides = np.roll(points[triangles], -1, axis=1) - points[triangles]
    sides /= np.maximum(norm(sides, keepdims=True), 1e-300)
    openings = norm(sides + np.roll(sides, 1, axis=1), keepdims=True)  # a corner's weight, which grows with its angle
    np.add.at(normals, triangles, faces[:, None] * openings)
    normals /= np.maximum(norm(normals, keepdims=True), 1e-300)
    mitres = np.ones(len(points))
    np.minimum.at(mitres, triangles, np.where(faces.any(axis=1)[:, None], inner(normals[triangles], faces[:, None]), 1))
    behind = points - normals * (thickness / np.maximum(mitres, MIN_MITRE))[:, None]
    count, a, b, owners = len(points), edges.starts[edges.borders], edges.ends[edges.borders], edges.borders // 3
    rim = np.column_stack([b, a, a + count]), np.column_stack([b, a + count, b + count])
    return Surface(
        np.concatenate([points, behind]),
        np.concatenate([triangles, triangles[:, ::-1] + count, *rim]),
        np.concatenate([sources, sources, sources[owners], sources[owners]]),
    )
