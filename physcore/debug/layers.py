"""Every layer of a drawing, in the order in which they are drawn."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .._engine import state
from ..common.arrays import Flags, Floats
from ..common.units import count, quantity
from . import bodies, bonds, colors, contacts, joints, soft
from .canvas import Canvas
from .data import InspectionData
from .drawing import Drawing


def _draw_cues(canvas: Canvas) -> None:
    cues = canvas.data.cues
    canvas.segments(np.hstack([cues["start"], cues["end"]]), colors.CUES[cues["kind"]])


def _write_statistics(canvas: Canvas) -> None:
    data, statistics = canvas.data, canvas.data.statistics
    kinds, asleep = data.bodies["kind"], np.count_nonzero(data.bodies["is_sleeping"])
    lines = [
        f"{count(np.count_nonzero(kinds), 'body', 'bodies')}, {np.count_nonzero(kinds == state.DYNAMIC):,} dynamic, "
        f"{asleep:,} asleep",
        f"{count(len(data.contacts), 'contact point')}, {count(np.count_nonzero(~data.joints['is_broken']), 'joint')}",
    ]
    if statistics.seconds:
        starved = f", {statistics.starved_islands:,} short of effort" if statistics.starved_islands else ""
        lines += [f"{count(statistics.pairs, 'pair')}, {count(statistics.islands, 'awake island')}{starved}"]
        lines += [f"{count(n, 'body', 'bodies')} at {substeps} substeps" for substeps, n in statistics.substeps.items()]
        lines += [f"{count(statistics.gpu_bodies, 'body', 'bodies')} on the GPU"] * bool(statistics.gpu_bodies)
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
    "goals": bodies.draw_goals,
    "cues": _draw_cues,
    "joints": joints.draw_joints,
    "bonds": bonds.draw_bonds,
    "soft_bodies": soft.draw_soft_bodies,
    "contacts": contacts.draw_contacts,
    "impulses": contacts.draw_impulses,
    "penetration": contacts.draw_penetration,
    "statistics": _write_statistics,
}
LAYERS = (*OUTLINED, *PAINTERS)


def draw(data: InspectionData, names: set[str], chosen: Flags, softs: Flags, history: Floats | None) -> Drawing:
    shown, shades = bodies.collider_colors(data, names, chosen)
    areas = data.areas if "areas" in names else data.areas[:0]
    outlined = (data.colliders.compress(shown), areas)
    instances = bodies.instances(outlined, np.concatenate([shades[shown], np.tile(colors.AREA, (len(areas), 1))]))
    drawing = Drawing(outlines=data.outlines, instances=instances)

    canvas = Canvas(data, drawing, chosen, softs, history)
    canvas.layer = "colliders"
    bodies.draw_deforming(canvas, shown, shades)
    with np.errstate(over="ignore", invalid="ignore"):  # a world that has blown up is one to look at
        for canvas.layer, paint in PAINTERS.items():
            if canvas.layer in names:
                paint(canvas)
    return drawing
