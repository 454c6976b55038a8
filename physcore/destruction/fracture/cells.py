"""Voronoi cells, and a solid cut by them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.linalg import inner, matmul, norm
from ...geometry.hull_reduction import quickhull

FIRST_NEIGHBOURS = 48  # tried first; a cell has about 15
WALLS = np.concatenate([np.eye(3), -np.eye(3)])
CUBE = np.arange(8)[:, None] >> np.arange(3) & 1
MARGIN = 0.02  # of a box's diagonal
MIN_TRIANGLES_TO_TRIM = 300  # a smaller part is cut by its cells as it is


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


def cut(solid: Any, sites: Floats, cells: list[Floats]) -> Iterator[Any]:
    """What lies in each cell. Groups of cells take their own part of the solid first, so each cut sees little of it."""
    import manifold3d

    def inside(part: Any, corners: Floats) -> Any:
        return part ^ manifold3d.Manifold.hull_points(corners).with_precision(manifold3d.MIN_RELATIVE_PRECISION)

    def within(part: Any, group: Ints) -> Iterator[Any]:
        if len(group) == 1:
            yield inside(part, cells[group[0]])
            return
        order = group[np.argsort(sites[group, np.ptp(sites[group], axis=0).argmax()], kind="stable")]
        for half in np.array_split(order, 2):
            if len(half) > 2 and part.num_tri() > MIN_TRIANGLES_TO_TRIM:
                corners = np.concatenate([cells[site] for site in half])
                yield from within(inside(part, np.where(CUBE, *padded(corners.min(axis=0), corners.max(axis=0)))), half)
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
