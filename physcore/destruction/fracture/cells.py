"""Voronoi cells, and a solid cut by them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.linalg import inner, matmul, norm
from ...geometry.hull_reduction import quickhull

FIRST_NEIGHBOURS = 48  # tried first; a cell has about 15
WALLS = np.concatenate([np.eye(3), -np.eye(3)])
CUBE = np.arange(8)[:, None] >> np.arange(3) & 1
MARGIN = 0.05  # of a box's diagonal
MIN_TRIANGLES_TO_TRIM = 300  # a smaller part is cut by its cells as it is


class Cell(NamedTuple):
    """Both are Manifolds."""

    part: Any  # of the solid
    outline: Any = None  # the convex space that it was cut by, if its faces may yet be roughened
    groups: tuple[int, ...] = ()  # the cell that it is a part of, at each level

    def split(self, normal: Floats, offset: float) -> list[Cell]:
        """The side to which the normal points comes first."""
        parts, outlines = (
            (None, None) if each is None else each.split_by_plane(tuple(normal), float(offset)) for each in self[:2]
        )
        return [Cell(*side, self.groups) for side in zip(parts, outlines, strict=True)]


def points_of(solid: Any) -> Floats:
    return np.array(solid.to_mesh64().vert_properties).reshape(-1, 3)


def box_of(solid: Any) -> Floats:
    return np.reshape(solid.bounding_box(), (2, 3))


def hull_of(points: Floats) -> Any:
    import manifold3d

    return manifold3d.Manifold.hull_points(points).with_precision(manifold3d.MIN_RELATIVE_PRECISION)


def padded(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    margin = MARGIN * norm(high - low)
    return low - margin, high + margin


def corners_of(site: int, sites: Floats, low: Floats, high: Floats) -> Floats:
    """The corners of a site's Voronoi cell within a box, by half-space intersection.

    By polar duality each plane n·x = d is the point n / d, and the faces of their hull are the corners. More neighbours
    are added until none cuts the cell.
    """
    arms = sites - sites[site]
    squares = inner(arms, arms)
    squares[site] = np.inf
    walls = WALLS / np.concatenate([high - sites[site], sites[site] - low])[:, None]
    near = np.flatnonzero(squares < np.partition(squares, count := min(FIRST_NEIGHBOURS, len(sites) - 1))[count])
    while True:
        points, triangles = quickhull(np.concatenate([walls, 2 * arms[near] / squares[near, None]]))
        a, b, c = points[triangles].transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        corners = normals / inner(normals, a)[:, None]
        reachable = np.flatnonzero(squares < 4 * np.square(corners).sum(axis=1).max())
        others = np.setdiff1d(reachable, near, assume_unique=True)
        cutting = others[(matmul(2 * arms[others], corners.T) > squares[others, None]).any(axis=1)]
        if not len(cutting):
            return corners + sites[site]
        near = np.concatenate([near, cutting])


def cut(solid: Any, sites: Floats, corners: list[Floats]) -> Iterator[tuple[int, Cell]]:
    """What lies in each hull, with its number. Groups take their own part of the solid first, so a cut sees little."""

    def within(part: Any, group: Ints) -> Iterator[tuple[int, Cell]]:
        if len(group) == 1:
            outline = hull_of(corners[group[0]])
            yield int(group[0]), Cell(part ^ outline, outline)
            return
        order = group[np.argsort(sites[group, np.ptp(sites[group], axis=0).argmax()], kind="stable")]
        for half in np.array_split(order, 2):
            if len(half) > 2 and part.num_tri() > MIN_TRIANGLES_TO_TRIM:
                points = np.concatenate([corners[site] for site in half])
                yield from within(part ^ hull_of(np.where(CUBE, *padded(points.min(axis=0), points.max(axis=0)))), half)
            else:
                yield from within(part, half)

    return within(solid, np.arange(len(sites)))


def solids_in(part: Any, least: float) -> list[Any]:
    """The connected solids of a part that have more than that volume.

    Where the mesh crossed itself, two surfaces may overlap, or one be inside out. They become one solid.
    """
    import manifold3d

    surfaces = [each for each in part.decompose() if abs(each.volume()) > least]
    solids = [each for each in surfaces if each.volume() > 0]
    if len(solids) > 1:
        whole = manifold3d.Manifold.batch_boolean(solids, manifold3d.OpType.Add)
        if whole.volume() < sum(each.volume() for each in solids) - least:
            solids = [each for each in whole.decompose() if each.volume() > least]
    for inverted in (_turned_inside_out(each) for each in surfaces if each.volume() < 0):
        overlaps = [(each ^ inverted).volume() for each in solids]
        if max(overlaps, default=0) > inverted.volume() / 2:  # a cavity
            solids[int(np.argmax(overlaps))] -= inverted
        else:
            solids.append(inverted)
    return solids


def _turned_inside_out(surface: Any) -> Any:
    import manifold3d

    mesh = surface.to_mesh64()
    runs = {name: np.array(getattr(mesh, name), np.uint64) for name in ("run_index", "face_id")}
    triangles, identities = np.array(mesh.tri_verts)[:, ::-1].copy(), np.array(mesh.run_original_id, np.uint32)
    return manifold3d.Manifold(
        manifold3d.Mesh64(np.array(mesh.vert_properties), triangles, run_original_id=identities, **runs)
    )
