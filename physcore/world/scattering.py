"""Poses at random within a region, at which bodies overlap nothing. By rejection sampling, many at a time."""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from ..common.errors import InvalidValueError
from ..common.linalg import inner, norm
from ..destruction.fracture.sites import points_inside
from ..destruction.fracture.solid import source_solid
from ..geometry import rotations
from ..geometry.groups import numbered
from ..geometry.sampling import Random, any_rotation
from ..shapes import ConvexHull, Shape, TriangleMesh

if TYPE_CHECKING:
    from .world import World

MIN_TRIES = 500  # in a round
PATIENCE = 20  # rounds in a row that may place none


class Scatterer:
    """`placed` is an empty world. It gets the region's surface, which no body may cross, and those that are placed."""

    def __init__(self, world: World, placed: World, region: Shape, pose: tuple[Floats, Floats], seed: int) -> None:
        vertices, triangles = region.surface()
        vertices = rotations.rotate(pose[1], vertices) + pose[0]
        self._world, self._placed, self._random = world, placed, Random(seed)
        self._solid = source_solid(vertices, triangles, "scatter")
        placed.add_body(TriangleMesh(vertices, triangles), kind="static")

    def poses(self, shapes: list[Shape], rotation: Floats | None) -> tuple[Floats, Floats]:
        """Each is turned at random, unless there is a `rotation` for all."""
        distinct, which = numbered(shapes)
        # A mesh is only a surface, and another could lie wholly within it.
        solids = [ConvexHull(shape.surface()[0]) if shape._has_mesh else shape for shape in distinct]
        centers = np.array([solid.center_of_mass for solid in solids])[which]
        radii = np.array([_radius(solid) for solid in solids])[which]
        positions, turns = np.zeros((len(shapes), 3)), np.zeros((len(shapes), 4))
        missing, idle = np.arange(len(shapes)), 0
        while len(missing):
            if idle == PATIENCE:
                raise InvalidValueError(
                    f"scatter: only {len(shapes) - len(missing):,} of {len(shapes):,} bodies fit in the region; "
                    "give fewer, or a larger one"
                )
            tries = np.resize(missing, max(2 * len(missing), MIN_TRIES))
            places, turned = self._draw(len(tries), rotation)
            origins = places - rotations.rotate(turned, centers[tries])
            free = np.flatnonzero(self._are_free(solids, which[tries], origins, turned))
            free = free[_apart(tries[free], places[free], radii[tries[free]])]
            positions[tries[free]], turns[tries[free]] = origins[free], turned[free]
            chosen = [solids[kind] for kind in which[tries[free]]]
            self._placed.add_bodies(chosen, positions=origins[free], rotations=turned[free], kind="static")
            missing, idle = np.setdiff1d(missing, tries[free]), 0 if len(free) else idle + 1
        return positions, turns

    def _draw(self, count: int, rotation: Floats | None) -> tuple[Floats, Floats]:
        places = np.resize(points_inside(self._solid, count, self._random, None)[0], (count, 3)) + self._solid.middle
        if rotation is None:
            return places, any_rotation(*self._random.uniform(0, 1, (3, count)))
        return places, np.tile(rotation, (count, 1))

    def _are_free(self, solids: list[Shape], kinds: Ints, origins: Floats, turns: Floats) -> Flags:
        is_free = np.ones(len(kinds), bool)
        for own in np.split(order := np.argsort(kinds, kind="stable"), np.flatnonzero(np.diff(kinds[order])) + 1):
            for world in self._placed, self._world:
                hits = world.overlaps(origins[own], shape=solids[kinds[own[0]]], rotations=turns[own])
                is_free[own[hits["query"]]] = False
        return is_free


def _radius(shape: Shape) -> float:
    """From its centre of mass."""
    return max(norm(piece.center - shape.center_of_mass) + piece.geometry.radius for piece in shape._pieces(False))


def _apart(bodies: Ints, centers: Floats, radii: Floats) -> list[int]:
    """At most one try of each body, whose bounding sphere is clear of those before it. By a grid."""
    chosen: dict[int, int] = {}
    grid: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    cells = np.floor(centers / (2 * radii.max(initial=0))).astype(int).tolist()
    for place, (body, cell) in enumerate(zip(bodies.tolist(), cells, strict=True)):
        if body in chosen:
            continue
        near = [other for key in product(*((k - 1, k, k + 1) for k in cell)) for other in grid.get(key, ())]
        away, reach = centers[near] - centers[place], radii[near] + radii[place]
        if (inner(away, away) > reach * reach).all():
            chosen[body] = place
            grid[tuple(cell)].append(place)
    return list(chosen.values())
