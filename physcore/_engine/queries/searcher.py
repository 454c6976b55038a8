"""Runs the queries' kernels, and keeps their BVHs in step with a world's tables."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..bodies.resizing import fit_sizes
from ..bvh.build import new_meshes
from ..runtime.records import WIDTH
from ..runtime.tables import Tables
from ..state import NONE
from ..state.queries import RAY, QueryHit, QueryState
from .rays import cast_rays
from .shapes import query_shapes
from .soft_faces import build_query_soft
from .trees import build_query_mesh, refresh_trees

BATCH_SIZE = 4096  # inputs; a huge query leaves no huge tables behind
REBUILD_FRACTION = 0.25  # of the colliders; when so many are new, building is quicker than inserting


class Searcher:
    """Holds nothing that a result depends on."""

    def __init__(self, world: Tables) -> None:
        self.world, self.tables = world, Tables(QueryState)
        self._shape_count = self._collider_count = 0
        self._soft_steps: dict[int, int] = {}  # by soft body: the last step that moved it before its BVH was built
        self.tables.reserve("inputs", BATCH_SIZE)

    def refresh(self, moved: NDArray[Any] | None) -> None:
        """Catch up with these bodies, or with all."""
        fit_sizes(self.world)
        tables, bodies = self.tables, int(self.world.head["body_count"])
        known, self._collider_count = self._collider_count, int(self.world.head["collider_count"])
        if moved is None or self._collider_count - known > REBUILD_FRACTION * known:
            tables.head["tree"]["node_count"] = 0
        moved = np.arange(bodies) if moved is None else moved
        tables.reserve("mesh_trees", shapes := int(self.world.head["shape_count"]))
        for index in new_meshes(self.world, self._shape_count, tables):
            build_query_mesh(self.world.address, tables.address, index)
        self._shape_count = shapes
        for name in ("slots", "leaves", "tree.nodes"):
            tables.reserve(name, self._collider_count + 1)
        tables.reserve("node_queue", len(tables["tree.nodes"]))
        tables.reserve("moved", bodies)
        self.reserve_hits()
        tables["slots"][known : self._collider_count], tables["moved"][: len(moved)] = NONE, moved
        refresh_trees(self.world.address, tables.address, len(moved))

    def refresh_soft_bodies(self) -> None:
        """An edit wakes one, so a sleeper has changed only if a step has solved it since."""
        tables, head = self.tables, self.world.head["soft"]
        softs = self.world["soft.bodies"][: head["body_count"]]
        if WIDTH * head["face_count"] > len(tables["soft_nodes"]):
            self._soft_steps.clear()
            tables.reserve("soft_nodes", WIDTH * int(head["face_count"]), keep=0)
        for index in np.flatnonzero(softs["enabled"]).tolist():
            soft = softs[index]
            if soft["awake"] or self._soft_steps.get(index) != soft["measured_step"]:
                tables.reserve("leaves", WIDTH * int(soft["faces"]["count"]), keep=0)
                build_query_soft(self.world.address, tables.address, index)
                self._soft_steps[index] = int(soft["measured_step"])

    def reserve_hits(self) -> None:
        """Whenever there may be more bodies, of either sort."""
        bodies = int(self.world.head["body_count"] + self.world.head["soft"]["body_count"])
        for name in ("excluded", "hit_rows"):
            self.tables.reserve(name, bodies)
        self.tables.reserve("hits", bodies + BATCH_SIZE, keep=0)

    def answer(
        self, mode: int, inputs: NDArray[Any], source: Tables, mask: int, kinds: int, excluded: NDArray[Any]
    ) -> NDArray[Any]:
        """`source` holds the colliders that the inputs name."""
        tables, head, done, batches = self.tables, self.tables.head, 0, []
        head["mode"], head["mask"], head["kinds"] = mode, mask, kinds
        try:
            tables["excluded"][excluded] = True
            while done < len(inputs):
                count = min(len(inputs) - done, BATCH_SIZE)
                _bytes(tables["inputs"][:count])[:] = _bytes(inputs[done : done + count])
                head["hit_count"] = 0
                if mode == RAY:
                    cast_rays(self.world.address, tables.address, count)
                else:
                    count = query_shapes(self.world.address, tables.address, source.address, count)
                tables["hits"]["query"][: head["hit_count"]] += done
                batches.append(tables["hits"][: head["hit_count"]].tobytes())
                done += count
        finally:
            tables["excluded"][excluded] = False
        return np.frombuffer(bytearray().join(batches), QueryHit.dtype)


def _bytes(rows: NDArray[Any]) -> NDArray[Any]:
    """Numpy copies records field by field, which is many times slower."""
    return rows.view(np.uint8)
