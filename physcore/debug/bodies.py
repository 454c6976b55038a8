"""The layers that show bodies and islands."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from .._engine import state
from ..common.arrays import Flags, Floats, Rows
from ..geometry.groups import run_starts
from ..geometry.rotations import matrices
from . import colors
from .canvas import Canvas, greatest_few, lengths
from .data import InspectionData
from .drawing import Instances

LOOKAHEAD = np.float32(0.1)  # s of motion that an arrow stands for
CROSS = 0.3  # of a body's size
ENDLESS = 1e8  # m; only a plane's AABB is wider
STILL = 1e-3  # of a body's size: a shorter arrow or trail is left out
MIN_SUBSTEPS, MAX_SUBSTEPS = 4, 1024  # at the ends of the ramp


def collider_colors(data: InspectionData, layers: Collection[str], chosen: Flags) -> tuple[Flags, Floats]:
    """Which colliders are outlined, and how. Sleep overrules islands, which overrule kinds."""
    bodies, owners = data.bodies, data.colliders["body"]
    shown, shades = np.full(len(bodies), "colliders" in layers), colors.KINDS[bodies["kind"]]
    if "islands" in layers:
        in_island = bodies["island"] != state.NONE
        shown, shades = shown | in_island, np.where(in_island[:, None], colors.distinct(bodies["island"]), shades)
    if "sleep" in layers:
        shown |= bodies["kind"] == state.DYNAMIC
        shades[bodies["is_sleeping"]] = colors.ASLEEP
    shades = shades[owners]
    if len(owners) > len(bodies):
        shades[(np.arange(len(owners)) - np.searchsorted(owners, owners)) % 2 == 1] *= colors.OTHER_PART
    return (shown & chosen)[owners], shades


def instances(tables: Sequence[Rows], shades: Floats) -> Instances:
    """Of colliders and areas."""
    shapes, turns, places, scales = (
        np.concatenate([rows[name] for rows in tables]) for name in ("shape", "rotation", "position", "scale")
    )
    return Instances(shapes, np.concatenate([matrices(turns) * scales[:, None], places[:, :, None]], axis=2), shades)


def draw_deforming(canvas: Canvas, shown: Flags, shades: Floats) -> None:
    edges = canvas.data.outlines.edges
    edges = edges[shown[edges[:, 0]]]
    canvas.segments(canvas.data.vertices[edges[:, 1:]], shades[edges[:, 0]])


def draw_bounds(canvas: Canvas) -> None:
    low, high = canvas.colliders["low"], canvas.colliders["high"]
    finite = high[:, 0] - low[:, 0] < ENDLESS
    canvas.boxes(low[finite], high[finite], colors.BOUNDS)


def draw_centers(canvas: Canvas) -> None:
    bodies = canvas.data.bodies.take(canvas.movers)
    bodies = bodies.compress(bodies["kind"] == state.DYNAMIC)
    arms = (np.eye(3, dtype=np.float32) * (CROSS * bodies["size"])[:, None, None]).reshape(-1, 3)
    canvas.rays(np.repeat(bodies["center"], 3, axis=0) - arms / 2, arms, colors.CENTER)
    canvas.dots(bodies["center"], colors.CENTER)


def draw_velocities(canvas: Canvas) -> None:
    bodies = canvas.data.bodies.take(canvas.movers)
    bodies = bodies.compress(~bodies["is_sleeping"] & (bodies["radius"] < ENDLESS))
    travel, spin = bodies["linear_velocity"] * LOOKAHEAD, bodies["angular_velocity"] * LOOKAHEAD
    for vectors, color in (travel, colors.VELOCITY), (spin * bodies["radius"][:, None], colors.SPIN):
        moving = lengths(vectors) > STILL * bodies["size"]
        canvas.arrows(bodies["center"][moving], vectors[moving], color)


def draw_trails(canvas: Canvas) -> None:
    if canvas.history is not None and len(canvas.history):
        bodies = canvas.data.bodies
        path = np.concatenate([canvas.history, bodies["center"][None]])
        for moment in range(len(path) - 1, 0, -1) if np.isnan(path[0]).any() else ():  # a trail begins at its birth
            np.copyto(path[moment - 1], path[moment], where=np.isnan(path[moment - 1]))
        reach = np.abs(path[0] - path[-1]) + np.abs(path[len(path) // 2] - path[-1])  # it may have swung back
        path = path.take(canvas.movers[lengths(reach[canvas.movers]) > STILL * bodies["size"][canvas.movers]], axis=1)
        canvas.segments(np.concatenate([path[:-1], path[1:]], axis=2), colors.TRAIL)


def draw_goals(canvas: Canvas) -> None:
    goals = canvas.data.goals[canvas.chosen[canvas.data.goals["body"]]]
    canvas.segments(np.hstack([canvas.data.bodies["center"][goals["body"]], goals["point"]]), colors.GOAL)


def draw_effort(canvas: Canvas) -> None:
    """A box around each awake island that has a chosen body."""
    bodies, colliders = canvas.data.bodies, canvas.data.colliders
    is_shown = np.zeros(len(bodies) + 1, bool)  # by island; the last stands for none
    is_shown[bodies["island"][canvas.chosen & (bodies["substeps"] > 0)]] = True
    islands = bodies["island"][colliders["body"]]
    rows = np.flatnonzero(is_shown[islands])
    if not len(rows):
        return
    rows = rows[np.argsort(islands[rows], kind="stable")]
    firsts = run_starts(islands[rows])
    low = np.minimum.reduceat(colliders["low"][rows], firsts)
    high = np.maximum.reduceat(colliders["high"][rows], firsts)
    members = bodies.take(colliders["body"][rows[firsts]])
    levels = np.log2(members["substeps"] / MIN_SUBSTEPS) / np.log2(MAX_SUBSTEPS / MIN_SUBSTEPS)
    shares = np.where(members["is_starved"], 1, np.clip(levels, 0, 1) * colors.YELLOW)
    shades = colors.ramp(shares)
    canvas.boxes(low, high, shades)
    for i in greatest_few(shares):
        text = f"{members['substeps'][i]} substeps" + (", needs more" if members["is_starved"][i] else "")
        canvas.label(high[i], text, shades[i])
