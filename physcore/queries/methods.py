"""The queries of `World`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..bodies.body import Bodies, Body, Kind
from ..common.arrays import Rows
from ..common.checks import ALL_LAYERS
from ..common.errors import InvalidValueError
from ..shapes import Shape
from ..soft import SoftBody
from ..storage.storage import Storage
from .arguments import (
    IDENTITY,
    many_queries,
    one_query,
    present_handles,
    present_row,
    query_filter,
    query_shape,
    require_body,
    require_pairs,
)
from .contacts import contact_rows
from .numbering import Numbering
from .pipeline import QueryPipeline
from .results import Hit, Separation, first_hit, hit_of, hit_rows, separation_of

Handles = Body | Bodies | SoftBody | Iterable[Body | Bodies | SoftBody]
Kinds = Kind | Literal["rigid", "soft"] | Iterable[Kind | Literal["rigid", "soft"]]


class Queries:
    """Queries see the bodies where they are now, and change nothing.

    They find only bodies that have a layer in `mask`, are of one of the `kinds`, and are not in `exclude`.
    Soft bodies are of the kind "soft", and "rigid" stands for all the others.
    A plural form takes one value for all or one for each, and returns a read-only structured array.
    """

    __slots__ = ()
    _storage: Storage
    _queries: QueryPipeline

    @property
    def _numbering(self) -> Numbering:
        return self._queries.numbering

    def ray_cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: float = math.inf,
        *,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> Hit | None:
        """The first thing that a ray hits within `max_distance` (m). `direction` may have any length.

        A ray that starts in a solid hits it at its origin, with the normal against the ray. A mesh is only a surface.
        """
        filtering = query_filter(self._storage, "ray_cast", mask, exclude, kinds)
        queries = one_query("ray_cast", origin=origin, direction=direction, max_distance=max_distance)
        return first_hit(self._numbering, self._queries.rays(queries, filtering))

    def ray_casts(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distances: ArrayLike = math.inf,
        *,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> Rows:
        """A row for each ray, with `query` and the fields of `Hit`. A miss has an infinite distance."""
        filtering = query_filter(self._storage, "ray_casts", mask, exclude, kinds)
        queries = many_queries("ray_casts", origins=origins, directions=directions, max_distances=max_distances)
        return hit_rows(self._numbering, self._queries.rays(queries, filtering))

    def shape_cast(
        self,
        shape: Shape,
        position: ArrayLike,
        direction: ArrayLike,
        max_distance: float = math.inf,
        *,
        rotation: ArrayLike = IDENTITY,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> Hit | None:
        """The first thing that a shape hits as it moves, without turning, for up to `max_distance` (m).

        If it starts in an overlap it hits the deepest at distance 0, and the normal is the shortest way out.
        """
        filtering = query_filter(self._storage, "shape_cast", mask, exclude, kinds)
        queries = one_query(
            "shape_cast", position=position, direction=direction, max_distance=max_distance, rotation=rotation
        )
        return first_hit(self._numbering, self._queries.casts(query_shape(shape, "shape_cast"), queries, filtering))

    def shape_casts(
        self,
        shape: Shape,
        positions: ArrayLike,
        directions: ArrayLike,
        max_distances: ArrayLike = math.inf,
        *,
        rotations: ArrayLike = IDENTITY,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> Rows:
        """A row for each cast of one shape, as in `ray_casts`."""
        filtering = query_filter(self._storage, "shape_casts", mask, exclude, kinds)
        queries = many_queries(
            "shape_casts", positions=positions, directions=directions, max_distances=max_distances, rotations=rotations
        )
        return hit_rows(self._numbering, self._queries.casts(query_shape(shape, "shape_casts"), queries, filtering))

    def overlap(
        self,
        position: ArrayLike,
        *,
        shape: Shape | None = None,
        rotation: ArrayLike = IDENTITY,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> list[Hit]:
        """A hit for each body that a point or a posed `shape` overlaps, where it is deepest, by index, soft last."""
        filtering = query_filter(self._storage, "overlap", mask, exclude, kinds)
        shape = None if shape is None else query_shape(shape, "overlap")
        queries = one_query("overlap", position=position, rotation=rotation)
        return [hit_of(self._numbering, result) for result in self._queries.overlaps(shape, queries, filtering)]

    def overlaps(
        self,
        positions: ArrayLike,
        *,
        shape: Shape | None = None,
        rotations: ArrayLike = IDENTITY,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> Rows:
        """A row for each overlap, sorted by `query`, an index into `positions`, then as `overlap` sorts them."""
        filtering = query_filter(self._storage, "overlaps", mask, exclude, kinds)
        shape = None if shape is None else query_shape(shape, "overlaps")
        queries = many_queries("overlaps", positions=positions, rotations=rotations)
        return hit_rows(self._numbering, self._queries.overlaps(shape, queries, filtering))

    def closest_point(
        self,
        position: ArrayLike,
        max_distance: float = math.inf,
        *,
        shape: Shape | None = None,
        rotation: ArrayLike = IDENTITY,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> Hit | None:
        """The point of any body that is closest to a point or a posed `shape`, within `max_distance` (m).

        The deepest overlap counts as closest. The shape's own point is `hit.point + hit.normal * hit.distance`.
        """
        filtering = query_filter(self._storage, "closest_point", mask, exclude, kinds)
        shape = None if shape is None else query_shape(shape, "closest_point")
        queries = one_query("closest_point", position=position, max_distance=max_distance, rotation=rotation)
        return first_hit(self._numbering, self._queries.closest(shape, queries, filtering))

    def closest_points(
        self,
        positions: ArrayLike,
        max_distances: ArrayLike = math.inf,
        *,
        shape: Shape | None = None,
        rotations: ArrayLike = IDENTITY,
        mask: int = ALL_LAYERS,
        exclude: Handles | None = None,
        kinds: Kinds | None = None,
    ) -> Rows:
        """A row for each position, as in `ray_casts`."""
        filtering = query_filter(self._storage, "closest_points", mask, exclude, kinds)
        shape = None if shape is None else query_shape(shape, "closest_points")
        queries = many_queries("closest_points", positions=positions, max_distances=max_distances, rotations=rotations)
        return hit_rows(self._numbering, self._queries.closest(shape, queries, filtering))

    def separation(self, body_a: Body | SoftBody, body_b: Body | SoftBody) -> Separation:
        """The closest points of two bodies, whether or not they can collide."""
        a = present_row(self._storage, body_a, "separation", "body_a")
        b = present_row(self._storage, body_b, "separation", "body_b")
        require_pairs(self._numbering, a, b, "separation")
        return separation_of(self._queries.separations(a, b)[0])

    def separations(self, bodies_a: Handles, bodies_b: Handles) -> Rows:
        """A row for each pair, with the fields of `Separation`. One body on either side serves every pair."""
        a = present_handles(self._storage, bodies_a, "separations", "bodies_a")
        b = present_handles(self._storage, bodies_b, "separations", "bodies_b")
        if len(a) != len(b) and 1 not in (len(a), len(b)):
            raise InvalidValueError(
                f"separations: bodies_a has {len(a)} bodies and bodies_b has {len(b)}; give as many of each, or one"
            )
        a, b = np.broadcast_arrays(a, b)
        require_pairs(self._numbering, a, b, "separations")
        return self._queries.separations(a, b)

    def contacts(self, body: Body | None = None) -> Rows:
        """A row for each point at which bodies touched at the end of the last step, asleep or not, or only `body`'s.

        The columns are body_a < body_b, part_a, part_b, point, normal (from a to b), separation (m),
        force (N, on body_b, friction included) and impulse (N·s, the same over the whole step).
        """
        if body is not None:
            require_body(self._storage, body, "contacts", "body")
        return contact_rows(self._storage, None if body is None else body._row)
