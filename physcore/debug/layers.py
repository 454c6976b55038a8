"""Every layer of a drawing, in the order in which they are drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._engine import state
from ..common import checks
from ..common.arrays import Flags, Floats
from ..common.errors import InvalidIndexError, InvalidTypeError, InvalidValueError
from ..common.units import count, quantity
from . import bodies, bonds, colors, contacts, joints, soft
from .canvas import Canvas
from .drawing import Drawing

if TYPE_CHECKING:
    from .inspection import Inspection


def _write_statistics(canvas: Canvas) -> None:
    seen, statistics = canvas.seen, canvas.seen.statistics
    kinds, asleep = seen.bodies["kind"], np.count_nonzero(seen.bodies["is_sleeping"])
    lines = [
        f"{count(np.count_nonzero(kinds), 'body', 'bodies')}, {np.count_nonzero(kinds == state.DYNAMIC):,} dynamic, "
        f"{asleep:,} asleep",
        f"{count(len(seen.contacts), 'contact point')}, {count(np.count_nonzero(~seen.joints['is_broken']), 'joint')}",
    ]
    if statistics.seconds:
        starved = f", {statistics.starved_islands:,} short of effort" * bool(statistics.starved_islands)
        lines += [f"{count(statistics.pairs, 'pair')}, {count(statistics.islands, 'awake island')}{starved}"]
        lines += [f"{count(n, 'body', 'bodies')} at {substeps} substeps" for substeps, n in statistics.substeps.items()]
        lines += [f"{stage.replace('_', ' ')}: {1000 * spent:.2f} ms" for stage, spent in statistics.seconds.items()]
        lines += [f"in all: {quantity(sum(statistics.seconds.values()), 's')}"]
    canvas.drawing.caption += lines


OUTLINED = ("colliders", "sleep", "islands", "areas")  # these are instances
PAINTERS: dict[str, Callable[[Canvas], None]] = {
    "bounds": bodies.draw_bounds,
    "effort": bodies.draw_effort,
    "trails": bodies.draw_trails,
    "centers": bodies.draw_centers,
    "velocities": bodies.draw_velocities,
    "joints": joints.draw_joints,
    "bonds": bonds.draw_bonds,
    "soft_bodies": soft.draw_soft_bodies,
    "contacts": contacts.draw_contacts,
    "impulses": contacts.draw_impulses,
    "penetration": contacts.draw_penetration,
    "statistics": _write_statistics,
}
LAYERS = (*OUTLINED, *PAINTERS)


def draw(seen: Inspection, layers: str | Iterable[str], indices: Any, soft_indices: Any, trails: Any) -> Drawing:
    if not isinstance(layers, Iterable):
        raise InvalidTypeError(f"draw: layers is {checks.shown(layers)}; give a name in pc.debug.LAYERS, or several")
    names = {
        checks.choice(name, "draw", "a layer", LAYERS) for name in ([layers] if isinstance(layers, str) else layers)
    }
    chosen = _chosen(seen.bodies["kind"] != state.REMOVED, indices, "bodies")
    softs = _chosen(np.ones(seen.particles["soft_body"].max(initial=-1) + 1, bool), soft_indices, "soft_bodies")
    shown, shades = bodies.collider_colors(seen, names, chosen)
    areas = seen.areas if "areas" in names else seen.areas[:0]
    outlined = (seen.colliders.compress(shown), areas)
    instances = bodies.instances(outlined, np.concatenate([shades[shown], np.tile(colors.AREA, (len(areas), 1))]))
    drawing = Drawing(outlines=seen.outlines, instances=instances)

    canvas = Canvas(seen, drawing, chosen, softs, _history(seen, trails))
    canvas.layer = "colliders"
    bodies.draw_deforming(canvas, shown, shades)
    with np.errstate(over="ignore", invalid="ignore"):  # a world that has blown up is one to look at
        for canvas.layer, paint in PAINTERS.items():
            if canvas.layer in names:
                paint(canvas)
    return drawing


def _chosen(present: Flags, indices: Any, name: str) -> Flags:
    if indices is None:
        return present
    rows = checks.NUMBER.rows(indices, "draw", name)
    if np.asarray(indices).dtype == bool or ((rows < 0) | (rows >= len(present)) | (rows != np.floor(rows))).any():
        raise InvalidIndexError(f"draw: {name} is {checks.shown(indices)}; give indices from 0 to {len(present) - 1}")
    chosen = np.zeros(len(present), bool)
    chosen[rows.astype(int)] = True
    return chosen & present


def _history(seen: Inspection, trails: Any) -> Floats | None:
    if trails is None:
        return None
    try:
        history = np.asarray(trails, np.float32)
    except (TypeError, ValueError):
        history = np.zeros(1, np.float32)
    if history.size and history.shape[1:] != (len(seen.bodies), 3):
        shape = f"(moments, {len(seen.bodies)}, 3)"
        raise InvalidValueError(f"draw: trails is {checks.shown(trails)}; give an array of shape {shape}")
    return history
