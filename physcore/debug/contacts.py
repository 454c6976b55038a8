"""The layers that show contacts."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..common.arrays import Floats, Rows
from ..common.units import quantity
from . import colors
from .canvas import MAX_LABELS, Canvas, greatest_few, lengths

NORMAL = np.float32(0.25)  # sizes
MIN_DEPTH = 0.005  # sizes; a body at rest sags less
SAME_PAIR = 16  # points of one pair that may crowd out other pairs' readouts
WEIGHT = 9.81  # N/kg; only sets the scale of impulses
DOUBLING = 0.2  # sizes that an impulse's line grows by when the impulse doubles


def _signs(canvas: Canvas, rows: Rows) -> Floats:
    """So that lines point at the body that yields, or else upwards, whichever body came first."""
    yields = canvas.data.bodies["kind"] == state.DYNAMIC
    is_reversed = ~yields[rows["body_b"]] | (yields[rows["body_a"]] & (rows["normal"][:, 2] < 0))
    return 1 - 2 * is_reversed.astype(np.float32)


def draw_contacts(canvas: Canvas) -> None:
    contacts = canvas.contacts
    scales = NORMAL * canvas.contact_sizes * _signs(canvas, contacts)
    canvas.rays(contacts["point"], (contacts["normal"].T * scales).T, colors.NORMAL)
    canvas.dots(contacts["point"], colors.POINT)


def draw_penetration(canvas: Canvas) -> None:
    """Overlaps beyond what a load explains, and the deepest in any case."""
    depths = -canvas.contacts["separation"]
    is_shown = depths > MIN_DEPTH * canvas.contact_sizes
    if len(depths) and depths.max() > 0:
        is_shown[depths.argmax()] = True
    deep, depths = canvas.contacts.compress(is_shown), depths[is_shown]
    through = deep["normal"] * depths[:, None]
    canvas.rays(deep["point"] - through / 2, through, colors.DEPTH)
    canvas.dots(deep["point"], colors.DEPTH)
    deepest = greatest_few(depths, MAX_LABELS * SAME_PAIR)
    pairs = deep["body_a"][deepest].astype(np.int64) << 32 | deep["body_b"][deepest]
    for i in deepest[np.sort(np.unique(pairs, return_index=True)[1])[:MAX_LABELS]]:
        canvas.label(deep["point"][i], quantity(depths[i], "m"), colors.DEPTH)


def draw_impulses(canvas: Canvas) -> None:
    """On a scale of logarithms, on which a resting load and a blow can both be seen."""
    for rows, color in (canvas.contacts, colors.IMPULSE), (canvas.between_chosen(canvas.data.hits), colors.HIT):
        impulses = lengths(rows["impulse"])
        weights = canvas.least("mass", rows) * np.float32(WEIGHT * canvas.data.timestep)
        drawn = np.float32(DOUBLING) * canvas.least("size", rows) * np.log2(1 + impulses / weights)
        drawn *= _signs(canvas, rows)
        canvas.rays(rows["point"], (rows["impulse"].T * (drawn / np.maximum(impulses, np.float32(1e-30)))).T, color)
        if len(rows) and impulses.max() > 0:
            canvas.label(rows["point"][impulses.argmax()], quantity(impulses.max(), "N·s"), color)
