"""The layer that shows glue."""

from __future__ import annotations

import numpy as np

from .._engine import state
from . import colors
from .canvas import Canvas

FAINT = 0.005  # a lighter load has no readout


def draw_bonds(canvas: Canvas) -> None:
    """From each piece's centre to the area that it shares. The colour follows the root of the load, so little shows."""
    bonds, bodies = canvas.between_chosen(canvas.data.bonds), canvas.data.bodies
    if not len(bonds):
        return
    shades, points = colors.ramp(np.sqrt(bonds["load"])), bonds["point"]
    for ends in bonds["body_a"], bonds["body_b"]:
        is_piece = bodies["kind"][ends] == state.DYNAMIC
        canvas.segments(np.hstack([bodies["center"][ends], points])[is_piece], shades[is_piece])
        canvas.dots(points[~is_piece], shades[~is_piece])
    if (load := bonds["load"][worst := bonds["load"].argmax()]) > FAINT:
        canvas.label(points[worst], f"{load:.0%} of its strength", shades[worst])
