"""Running checked queries in the engine, on a BVH that is brought up to date first."""

from __future__ import annotations

import threading
from collections.abc import Sequence

import numpy as np

from .._engine import state
from .._engine.queries.searcher import Searcher
from .._engine.runtime.records import WIDTH
from .._engine.runtime.tables import Tables
from .._engine.state.queries import CAST, CLOSEST, OVERLAP, RAY, SOFT_KIND
from ..common.arrays import Ints, Rows, frozen
from ..shapes import Shape
from ..soft import SoftBody
from ..storage.storage import Storage
from .arguments import Filter, blank_queries
from .numbering import Numbering
from .query_shapes import QueryShapes
from .results import SEPARATION


class QueryPipeline:
    """All that a world keeps for its queries. A copy of the world starts afresh."""

    def __init__(self, storage: Storage, soft_bodies: Sequence[SoftBody]) -> None:
        self.storage, self.numbering = storage, Numbering(storage, soft_bodies)
        self._lock = threading.Lock()  # kernels run without the GIL, and share their scratch space
        self._searcher: Searcher | None = None
        self._shapes: QueryShapes | None = None
        self._simplified: dict[int, bool] = {}  # by row of shapes

    def __reduce__(self) -> tuple[type[QueryPipeline], tuple[Storage, Sequence[SoftBody]]]:
        return QueryPipeline, (self.storage, self.numbering.soft_bodies)

    def rays(self, queries: Rows, filtering: Filter) -> Rows:
        with self._lock:
            return self._run(RAY, queries, self.storage.tables, filtering)

    def casts(self, shape: Shape, queries: Rows, filtering: Filter) -> Rows:
        results = self._run_with_shape(shape, CAST, queries, filtering)
        results["distance"] = np.maximum(results["distance"], 0)  # overlaps at the start were ranked by depth
        return results

    def closest(self, shape: Shape | None, queries: Rows, filtering: Filter) -> Rows:
        return self._run_with_shape(shape, CLOSEST, queries, filtering)

    def overlaps(self, shape: Shape | None, queries: Rows, filtering: Filter) -> Rows:
        results = self._run_with_shape(shape, OVERLAP, queries, filtering)
        order = np.lexsort((results["body"], results["query"]))
        return results[order[results["body"][order] != state.NONE]]

    def separations(self, a: Ints, b: Ints) -> Rows:
        """Of each pair, the cheaper body is the query shape and the other its target."""
        storage = self.storage
        b_is_query = self._cost_as_query(b) <= self._cost_as_query(a)
        query_bodies, queries = np.where(b_is_query, b, a), blank_queries(len(a))
        queries["target"], queries["reach"] = np.where(b_is_query, a, b), np.inf
        queries["soft"] = self.numbering.soft_indices(query_bodies)
        is_rigid = queries["soft"] == state.NONE
        queries["position"][is_rigid] = storage.bodies["center"][query_bodies[is_rigid]]
        for field in ("rotation", "first_collider", "collider_count"):
            queries[field][is_rigid] = storage.bodies[field][query_bodies[is_rigid]]
        with self._lock:
            results = self._run(CLOSEST, queries, storage.tables, Filter())
            if (is_miss := results["body"] == state.NONE).any():  # every face of a soft body has torn
                results["own_triangle"][is_miss] = results["triangle"][is_miss] = state.NONE
                results["own_part"][is_miss] = results["part"][is_miss] = 0
                results["normal"][is_miss] = results["point"][is_miss] = np.nan
            self._hide_simplified(query_bodies, results["own_part"], results["own_triangle"])
            if storage.has_softs:
                self.numbering.name_triangles(query_bodies, results["own_triangle"])

        rows = np.empty(len(a), SEPARATION)
        for name in ("part", "triangle"):
            rows[f"{name}_a"] = np.where(b_is_query, results[name], results[f"own_{name}"])
            rows[f"{name}_b"] = np.where(b_is_query, results[f"own_{name}"], results[name])
        found, normal, forward = results["point"], results["normal"], b_is_query[:, None]
        own = found + normal * results["distance"][:, None]
        rows["point_a"], rows["point_b"] = np.where(forward, found, own), np.where(forward, own, found)
        rows["normal"], rows["distance"] = np.where(forward, normal, -normal), results["distance"]
        return frozen(rows)

    def _cost_as_query(self, bodies: Ints) -> Rows:
        """A query shape is taken a triangle at a time, and cannot be a plane."""
        if not self.storage.has_softs:
            return self._rigid_costs(bodies)
        softs, costs = self.numbering.soft_indices(bodies), np.zeros(len(bodies))
        is_soft = softs != state.NONE
        costs[is_soft] = WIDTH * self.storage.softs["faces"]["count"][softs[is_soft]]
        costs[~is_soft] = self._rigid_costs(bodies[~is_soft])
        return costs

    def _rigid_costs(self, bodies: Ints) -> Rows:
        tables, counts = self.storage.tables, self.storage.bodies["collider_count"][bodies]
        shapes = tables["colliders"]["shape"][self.storage.colliders_of(bodies)]
        kinds, faces = tables["shapes"]["kind"][shapes], tables["shapes"]["face_count"][shapes]
        costs = np.where(kinds == state.PLANE, np.inf, np.where(kinds == state.MESH, faces, 1))
        return np.bincount(np.repeat(np.arange(len(bodies)), counts), costs, len(bodies))

    def _run_with_shape(self, shape: Shape | None, mode: int, queries: Rows, filtering: Filter) -> Rows:
        with self._lock:
            self._shapes = self._shapes or QueryShapes()
            queries["first_collider"], queries["collider_count"] = self._shapes.colliders_of(shape)
            return self._run(mode, queries, self._shapes.tables, filtering)

    def _run(self, mode: int, queries: Rows, source: Tables, filtering: Filter) -> Rows:
        sees_softs = self.storage.has_softs and filtering.kinds & SOFT_KIND != 0
        results = self._refreshed(sees_softs).answer(mode, queries, source, *filtering)
        if sees_softs:
            self.numbering.name_triangles(results["body"], results["triangle"])
        if self.storage.tables.head["dynamic_mesh_count"]:
            self._hide_simplified(results["body"], results["part"], results["triangle"])
        return results

    def _refreshed(self, with_softs: bool) -> Searcher:
        searcher, journal = self._searcher, self.storage.journal
        if searcher is None or not journal.is_empty:
            self._searcher, moved = None, journal.drain()  # an interrupt must not leave a BVH half made
            searcher, moved = (searcher, moved) if searcher else (Searcher(self.storage.tables), None)
            searcher.refresh(moved)
            self._searcher, journal.softs_changed = searcher, journal.softs_changed or moved is None
        if journal.softs_changed and self.storage.has_softs:
            searcher.reserve_hits()
            if with_softs:
                searcher.refresh_soft_bodies()
                journal.softs_changed = False
        return searcher

    def _hide_simplified(self, bodies: Ints, parts: Ints, triangles: Ints) -> None:
        """The triangles of a simplified mesh are none that the user knows."""
        storage = self.storage
        rows = np.flatnonzero((bodies != state.NONE) & (bodies < len(storage.bodies)) & (triangles != state.NONE))
        rows = rows[storage.bodies["kind"][bodies[rows]] == state.DYNAMIC]
        if not len(rows):
            return
        shapes = storage.tables["colliders"]["shape"][storage.bodies["first_collider"][bodies[rows]] + parts[rows]]
        distinct, firsts, which = np.unique(shapes, return_index=True, return_inverse=True)
        for index, row in zip(distinct.tolist(), rows[firsts], strict=True):
            if index not in self._simplified:
                shape = storage.shape_at(bodies[row])
                given, used = (shape._pieces(is_dynamic)[parts[row]].geometry.rows for is_dynamic in (False, True))
                self._simplified[index] = used.get("triangles") is not given.get("triangles")
        triangles[rows[np.array([self._simplified[index] for index in distinct.tolist()])[which]]] = state.NONE
