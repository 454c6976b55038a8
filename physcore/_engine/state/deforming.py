"""A deforming mesh's rows."""

from __future__ import annotations

from ...common.arrays import Rows
from ..runtime.tables import Tables


def vertices_and_moves(tables: Tables, shape: int) -> tuple[Rows, Rows]:
    """Views of its vertices' positions, and of how far each moves."""
    first, count, first_move = tables["shapes"][["first_vertex", "vertex_count", "first_move"]][shape]
    return tables["vertices"]["position"][first : first + count], tables["moves"][first_move : first_move + count]
