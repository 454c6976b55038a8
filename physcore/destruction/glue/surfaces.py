"""Bodies where they stand, as flat faces and as convex hulls. Points are columns."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..._engine import state
from ..._engine.runtime.elementary import cos, sin
from ...common.arrays import Flags, Floats, Ints
from ...common.linalg import inner, matmul
from ...geometry.groups import numbered, ranges
from ...geometry.rotations import matrices, products, rotate
from ...geometry.surfaces import SEGMENTS, square, surface_of
from ...geometry.tables import Geometry
from ...storage.storage import Storage

LocalGroups = tuple[Floats, Ints]  # rows of points about a geometry's centre, and how many are in each group


class PointGroups:
    """The points of many faces or hulls, one group after another, and the body of each group."""

    def __init__(self, points: Floats, counts: Ints, bodies: Ints) -> None:
        self.points, self.counts, self.bodies, self.firsts = points, counts, bodies, np.cumsum(counts) - counts

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        low = np.minimum.reduceat(self.points, self.firsts, axis=1)
        return low, np.maximum.reduceat(self.points, self.firsts, axis=1)

    @cached_property
    def following(self) -> Ints:
        """The next point round each group."""
        places = np.arange(1, self.points.shape[1] + 1)
        places[self.firsts + self.counts - 1] = self.firsts
        return places

    def only(self, chosen: Flags) -> PointGroups:
        points = self.points.compress(np.repeat(chosen, self.counts), axis=1)
        return PointGroups(points, self.counts[chosen], self.bodies[chosen])


class BoundingSphere(NamedTuple):
    """Around all the pieces. It is as much of an anchor as matters."""

    center: Floats
    radius: float


def faces_of(geometry: Geometry) -> LocalGroups:
    """Convex, and anticlockwise from outside. A sheet has an outside on both."""
    rows = geometry.rows
    if geometry.kind == state.HULL:
        return rows["vertices"]["position"][rows["corners"]["vertex"]], rows["faces"]["corner_count"]
    if geometry.kind == state.MESH:
        corners = rows["triangles"]["corners"]
        corners = np.concatenate([corners, corners[~rows["triangles"]["encloses"], ::-1]])
        return rows["vertices"]["position"][corners.ravel()], np.full(len(corners), 3)
    if geometry.kind == state.PLANE:
        return square(1).vertices, np.array([4])
    angles = np.arange(SEGMENTS) * (2 * np.pi / SEGMENTS)
    caps = [
        np.column_stack([radius * cos(angles), sense * radius * sin(angles), np.full(SEGMENTS, height)])
        for (radius, height), sense in ((geometry.profile[0], -1), (geometry.profile[-1], 1))
        if radius
    ]
    return np.reshape(caps, (-1, 3)), np.full(len(caps), SEGMENTS)


def hulls_of(geometry: Geometry) -> LocalGroups:
    """Points whose hulls make up the shape, or the surface of a mesh or a plane."""
    if geometry.kind == state.MESH:
        corners = geometry.rows["triangles"]["corners"]
        return geometry.rows["vertices"]["position"][corners.ravel()], np.full(len(corners), 3)
    if geometry.kind == state.PLANE:
        return faces_of(geometry)
    is_hull = geometry.kind == state.HULL
    points = geometry.rows["vertices"]["position"] if is_hull else surface_of(geometry).vertices - geometry.center
    return points, np.array([len(points)])


def placed(
    storage: Storage, bodies: Ints, parts_of: Callable[[Geometry], LocalGroups], sphere: BoundingSphere
) -> PointGroups:
    """The faces or hulls of the bodies' colliders that come near the sphere, measured from its centre."""
    colliders, geometries = storage.tables["colliders"], storage.catalogue.geometries()
    own = storage.colliders_of(bodies)
    owners, sources = colliders["body"][own], colliders["shape"][own]
    turns = storage.bodies["rotation"][owners]
    axes = matrices(products(turns, colliders["turn"][own]))
    origins = storage.bodies["center"][owners] - sphere.center + rotate(turns, colliders["offset"][own])
    if storage.scale_keys:
        resized, unscaled, positions, scales = storage.resized_parts()
        _, here, there = np.intersect1d(own, resized, return_indices=True)
        sources[here], origins[here] = unscaled[there], positions[there] - sphere.center
        axes[here] = matmul(matrices(turns[here]) * scales[there, None], matrices(colliders["turn"][own[here]]))
    shapes, which = numbered(sources.tolist())
    points, counts = zip(*(parts_of(geometries[shape]) for shape in shapes), strict=True)

    def instanced(arrays: tuple[Floats, ...]) -> tuple[Floats, Ints]:
        sizes = np.array([len(array) for array in arrays])
        rows, owners = ranges((np.cumsum(sizes) - sizes)[which], sizes[which])
        return np.concatenate(arrays)[rows], owners

    for plane in np.flatnonzero(colliders["shape_kind"][own] == state.PLANE):
        origins[plane] = axes[plane, :, 2] * matmul(axes[plane, :, 2], origins[plane])
        axes[plane] *= sphere.radius
    (local, of_point), (sizes, of_group) = instanced(points), instanced(counts)
    world = [inner(axes[:, i].take(of_point, axis=0), local) + origins[of_point, i] for i in range(3)]
    groups = PointGroups(np.array(world), sizes.astype(np.int64), owners[of_group].astype(np.int64))
    if not len(groups):
        return groups
    low, high = groups.bounds
    is_near = ((low <= sphere.radius) & (high >= -sphere.radius)).all(axis=0)
    return groups if is_near.all() else groups.only(is_near)
