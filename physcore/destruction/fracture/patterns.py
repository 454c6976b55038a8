"""How each material breaks: the cells that it falls into."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..._engine.runtime.elementary import cos, exp, power, sin
from ...common.arrays import Floats
from ...common.linalg import eigh, inner, inv, matmul, norm
from ...geometry.sampling import Random
from . import cells, sites
from .solid import SourceSolid

Cells = Iterator[cells.Cell]
UNEVENNESS = 1.5  # of concrete: the deviation of log(crowding)
WAVES, WAVELENGTH = 12, 4.0  # that make up its noise; cells
CHIPS, CHIP_DEPTH = 0.2, 0.3  # of the pieces; of the width of a cell
LEAST_TO_DIVIDE = 0.2  # of the median volume
SPLINTER = 9.0  # a splinter's length over its width
MIN_SPOKES, SPOKES = 5, 1.7  # of glass, times the root of the pieces
SPOKE_JITTER, RING_JITTER, RING_SLANT = 0.35, 0.3, 0.15  # of the distance between them


class Plan(NamedTuple):
    """In the coordinates of the source."""

    source: SourceSolid
    pieces: int
    random: Random
    impact: Floats | None
    radius: float
    up: Floats
    grain: Floats | None
    paint: Callable[[Floats], Floats] | None  # the relative number of pieces in a volume, at some points
    report: Callable[[], object]  # for a stage that has no parts to count


def principal_axes(source: SourceSolid) -> Floats:
    """Of its surface, as rows, the thinnest first."""
    a, b, c = source.faces.swapaxes(0, 1)
    areas, points = np.tile(norm(np.cross(b - a, c - a)), 3), np.concatenate([a + b, b + c, c + a]) / 2
    points = points - np.average(points, axis=0, weights=areas)
    return eigh(matmul(points.T * areas, points))[1].T


def even(plan: Plan, crowding: Callable[[Floats], Floats] | None = None, metric: Floats | None = None) -> Cells:
    """Voronoi cells, in the space that the `metric` takes it to."""
    source = plan.source
    chosen = sites.choose(
        source, plan.pieces, plan.random, plan.impact, plan.radius, crowding=crowding or plan.paint, metric=metric
    )
    low, high = cells.padded(*cells.box_of(source.solid))
    if metric is not None:
        chosen, box = matmul(chosen, metric), matmul(np.where(cells.CUBE, low, high), metric)
        low, high = box.min(axis=0), box.max(axis=0)
    outlines = []
    for site in range(plan.pieces):
        corners = cells.corners_of(site, chosen, low, high)
        outlines.append(corners if metric is None else matmul(corners, inv(metric)))
        plan.report()
    return (cell for _, cell in cells.cut(source.solid, chosen, outlines))


def concrete(plan: Plan) -> Cells:
    """Large blocks among patches of rubble: the crowding is log-normal, and smooth. Some lose a corner."""
    size = power(plan.source.volume / plan.pieces, 1 / 3)
    size = max(size, math.sqrt(plan.source.solid.surface_area() / (6 * plan.pieces)))  # in a slab, cells are wider
    numbers = plan.random.normal(WAVES, 3) * (math.tau / (WAVELENGTH * size * math.sqrt(3)))
    phases = plan.random.uniform(0, math.tau, WAVES)

    def crowding(points: Floats) -> Floats:
        noise = sin(matmul(points, numbers.T) + phases).sum(axis=1) * math.sqrt(2 / WAVES)
        return exp(UNEVENNESS * noise) * (plan.paint(points) if plan.paint else 1)

    chips = int(CHIPS * plan.pieces)
    blocks = plan.pieces - chips
    for number, cell in enumerate(even(plan._replace(pieces=blocks), crowding)):
        if (number + 1) * chips // blocks == number * chips // blocks or cell.part.is_empty():
            yield cell
            continue
        normal = plan.random.normal(3)
        heights = inner(cells.points_of(cell.part), normal := normal / norm(normal))
        yield from cell.split(normal, heights.max() - CHIP_DEPTH * np.ptp(heights))


def grain_of(plan: Plan) -> Floats:
    return principal_axes(plan.source)[2] if plan.grain is None else plan.grain


def wood(plan: Plan) -> Cells:
    """Cells that are round where the grain is squeezed become splinters, with long slanting ends."""
    return even(plan, metric=np.eye(3) - (1 - 1 / SPLINTER) * np.outer(grain := grain_of(plan), grain))


def glass(plan: Plan) -> Cells:
    """Cracks that run from the impact, crossed by rings that widen outwards and are broken at each crack."""
    (normal, *across), random = principal_axes(plan.source), plan.random
    points, spokes = plan.source.faces.reshape(-1, 3), max(round(SPOKES * math.sqrt(plan.pieces)), MIN_SPOKES)
    center = points.mean(axis=0) if plan.impact is None else plan.impact
    if plan.pieces < spokes:
        return even(plan)
    flat = matmul(sites.points_inside(plan.source, 200 * spokes, random, None)[0] - center, np.transpose(across))
    turns = np.arange(spokes) + random.uniform(0, 1, 1) + random.uniform(-1, 1, spokes) * SPOKE_JITTER
    angles = math.tau / spokes * turns
    rays = np.column_stack([cos(angles), sin(angles)])
    depths, outside = inner(points - center, normal), 2 * float(norm(points - center).max())
    ends = np.outer(cells.padded(depths.min(keepdims=True), depths.max(keepdims=True)), normal)
    outlines = []
    for spoke, (one, other) in enumerate(zip(rays, np.roll(rays, -1, axis=0), strict=True)):
        is_between = (inner(flat, (-one[1], one[0])) > 0) & (inner(flat, (-other[1], other[0])) < 0)
        reach, rings = float(norm(flat[is_between]).max(initial=0)), (plan.pieces + spoke) // spokes
        steps = np.arange(1, rings)[:, None] + random.uniform(-1, 1, (rings - 1, 1)) * RING_JITTER
        steps = steps + random.uniform(-1, 1, (rings - 1, 2)) * RING_SLANT
        radii = plan.radius * (power(1 + reach / plan.radius, steps / rings) - 1) if reach else np.zeros((0, 2))
        radii = np.concatenate([[(0, 0)], radii, [(outside, outside)]])
        corners = center + matmul(radii[:, :, None] * np.array([one, other]), np.array(across))
        outlines += [(corners[i : i + 2].reshape(-1, 1, 3) + ends).reshape(-1, 3) for i in range(len(radii) - 1)]
    middles = np.array([each.mean(axis=0) for each in outlines])
    return (cell for _, cell in cells.cut(plan.source.solid, middles, outlines))


def divided(whole: list[cells.Cell], random: Random) -> Cells:
    """The next level: each in four, unless it is a mere chip."""
    least = LEAST_TO_DIVIDE * np.median([cell.part.volume() for cell in whole])
    for number, cell in enumerate(whole):
        parts = [cell._replace(groups=(*cell.groups, number))]
        for _ in range(2 if cell.part.volume() > least else 0):
            parts = [half for each in parts for half in _halved(each, random)]
        yield from parts


def _halved(cell: cells.Cell, random: Random) -> list[cells.Cell]:
    """Roughly across its length."""
    if not len(points := cells.points_of(cell.part)):
        return [cell]
    normal = eigh(matmul((points - points.mean(axis=0)).T, points - points.mean(axis=0)))[1][:, 2]
    normal = normal + random.uniform(-0.3, 0.3, 3)
    heights = inner(points, normal := normal / norm(normal))
    return cell.split(normal, heights.min() + np.ptp(heights) * random.uniform(0.4, 0.6, 1)[0])
