"""Putting checked questions to the engine."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from .._engine.state.queries import CAST, CLOSEST, OVERLAP, RAY
from ..bodies.properties import require_present
from ..common.arrays import Ints, Rows, frozen
from ..common.errors import InvalidValueError
from ..shapes import Shape
from ..storage.storage import Storage
from .arguments import Filter, blank_questions
from .query_shapes import Guests
from .results import SEPARATION

if TYPE_CHECKING:
    from .._engine.queries.searcher import Searcher


class Finder:
    """All that a world keeps for its queries. A copy of the world starts afresh."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self._lock = threading.Lock()  # kernels run without the GIL, and share their scratch space
        self._searcher: Searcher | None = None
        self._guests: Guests | None = None
        self._simplified: dict[int, bool] = {}  # by row of shapes

    def __reduce__(self) -> tuple[type[Finder], tuple[Storage]]:
        return Finder, (self.storage,)

    def rays(self, questions: Rows, wanted: Filter) -> Rows:
        with self._lock:
            return self._ask(RAY, questions, self.storage.tables, wanted)

    def casts(self, shape: Shape, questions: Rows, wanted: Filter) -> Rows:
        answers = self._ask_with(shape, CAST, questions, wanted)
        answers["distance"] = np.maximum(answers["distance"], 0)  # overlaps at the start were ranked by depth
        return answers

    def closest(self, shape: Shape | None, questions: Rows, wanted: Filter) -> Rows:
        return self._ask_with(shape, CLOSEST, questions, wanted)

    def overlaps(self, shape: Shape | None, questions: Rows, wanted: Filter) -> Rows:
        answers = self._ask_with(shape, OVERLAP, questions, wanted)
        order = np.lexsort((answers["body"], answers["query"]))
        return answers[order[answers["body"][order] != state.NONE]]

    def separations(self, owner: str, a: Ints, b: Ints) -> Rows:
        storage = self.storage
        require_present(storage, np.concatenate([a, b]))
        for body in a[a == b][:1]:
            raise InvalidValueError(f"{owner}: both bodies are {storage.label(body)}; give two different ones")
        cost_a, cost_b = self._cost_of_asking(a), self._cost_of_asking(b)
        for row in np.flatnonzero(np.minimum(cost_a, cost_b) == np.inf)[:1]:
            labels = f"{storage.label(a[row])} and {storage.label(b[row])}"
            raise InvalidValueError(f"{owner}: {labels} are both planes, which have no closest points; give one plane")
        b_asks = cost_b <= cost_a
        askers, questions = np.where(b_asks, b, a), blank_questions(len(a))
        questions["target"], questions["reach"] = np.where(b_asks, a, b), np.inf
        questions["position"] = storage.bodies["center"][askers]
        for field in ("rotation", "first_collider", "collider_count"):
            questions[field] = storage.bodies[field][askers]
        with self._lock:
            answers = self._ask(CLOSEST, questions, storage.tables, Filter())
            self._hide_simplified(askers, answers["own_part"], answers["own_triangle"])

        rows = np.empty(len(a), SEPARATION)
        for name in ("part", "triangle"):
            rows[f"{name}_a"] = np.where(b_asks, answers[name], answers[f"own_{name}"])
            rows[f"{name}_b"] = np.where(b_asks, answers[f"own_{name}"], answers[name])
        found, normal, forward = answers["point"], answers["normal"], b_asks[:, None]
        own = found + normal * answers["distance"][:, None]
        rows["point_a"], rows["point_b"] = np.where(forward, found, own), np.where(forward, own, found)
        rows["normal"], rows["distance"] = np.where(forward, normal, -normal), answers["distance"]
        return frozen(rows)

    def _cost_of_asking(self, bodies: Ints) -> Rows:
        """The body that asks is taken a triangle at a time, and cannot be a plane."""
        tables, counts = self.storage.tables, self.storage.bodies["collider_count"][bodies]
        shapes = tables["colliders"]["shape"][self.storage.colliders_of(bodies)]
        kinds, faces = tables["shapes"]["kind"][shapes], tables["shapes"]["face_count"][shapes]
        costs = np.where(kinds == state.PLANE, np.inf, np.where(kinds == state.MESH, faces, 1))
        return np.bincount(np.repeat(np.arange(len(bodies)), counts), costs, len(bodies))

    def _ask_with(self, shape: Shape | None, mode: int, questions: Rows, wanted: Filter) -> Rows:
        with self._lock:
            self._guests = self._guests or Guests()
            questions["first_collider"], questions["collider_count"] = self._guests.colliders_of(shape)
            return self._ask(mode, questions, self._guests.tables, wanted)

    def _ask(self, mode: int, questions: Rows, source: Tables, wanted: Filter) -> Rows:
        answers = self._refreshed().answer(mode, questions, source, *wanted)
        if self.storage.tables.head["dynamic_mesh_count"]:
            self._hide_simplified(answers["body"], answers["part"], answers["triangle"])
        return answers

    def _refreshed(self) -> Searcher:
        searcher, journal = self._searcher, self.storage.journal
        if searcher is None or not journal.is_empty:
            from .._engine.queries.searcher import Searcher  # here, so that building a world does not import numba

            self._searcher, moved = None, journal.take()  # an interrupt must not leave a tree half made
            searcher, moved = (searcher, moved) if searcher else (Searcher(self.storage.tables), None)
            searcher.refresh(moved)
            self._searcher = searcher
        return searcher

    def _hide_simplified(self, bodies: Ints, parts: Ints, triangles: Ints) -> None:
        """The triangles of a simplified mesh are none that the user knows."""
        storage, rows = self.storage, np.flatnonzero((bodies != state.NONE) & (triangles != state.NONE))
        rows = rows[storage.bodies["kind"][bodies[rows]] == state.DYNAMIC]
        if not len(rows):
            return
        shapes = storage.tables["colliders"]["shape"][storage.bodies["first_collider"][bodies[rows]] + parts[rows]]
        distinct, firsts, which = np.unique(shapes, return_index=True, return_inverse=True)
        for index, row in zip(distinct.tolist(), rows[firsts], strict=True):
            if index not in self._simplified:
                given, used = (storage.shapes[bodies[row]]._pieces(loose)[parts[row]] for loose in (False, True))
                self._simplified[index] = used.geometry.rows is not given.geometry.rows
        triangles[rows[np.array([self._simplified[index] for index in distinct.tolist()])[which]]] = state.NONE
