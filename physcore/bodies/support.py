"""Whether a body stands on something."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .._engine import state
from .._engine.runtime.elementary import cos
from ..common.arrays import Floats
from ..common.linalg import matmul, norm
from ..geometry import rotations
from ..storage.storage import Storage


def is_supported(storage: Storage, body: int, max_slope: float) -> bool:
    """Up is against the gravity and fields that last acted on it, or +Z where there are none."""
    gravity = storage.bodies["acceleration"][body]
    up = -gravity / norm(gravity) if gravity.any() else np.array([0, 0, 1])
    return any(matmul(normal, up) >= cos(max_slope) for normal in _contact_normals(storage, body))


def _contact_normals(storage: Storage, body: int) -> Iterator[Floats]:
    """The direction in which each contact pushes the body."""
    tables, bodies = storage.tables, storage.bodies
    edge = int(bodies["first_edge"][body])
    while edge != state.NONE:
        pair, side = tables["pairs"][edge >> 1], edge & 1
        is_current = pair["touching"] and not (bodies["edits"][pair["bodies"]] & state.PLACED).any()
        index = pair["manifold"] if is_current else state.NONE
        while index != state.NONE:
            manifold = tables["manifolds"][index]
            if tables["contact_results"]["gap"][index] <= tables.head["tuning"]["slop"] * manifold["size"]:
                yield rotations.rotate(manifold["frame"], manifold["normal"]) * (1 if side else -1)
            index = tables["manifold_nodes"]["next"][index]
        edge = int(pair["next_edge"][side])
