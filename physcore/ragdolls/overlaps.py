"""Limbs that are inside each other at rest, and so do not collide."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..bodies.body import Bodies
from ..common.linalg import norm
from ..geometry import rotations
from .limbs import Limb, pivots

if TYPE_CHECKING:
    from ..world.world import World

TOUCHING = 0.02  # of the thinner limb's thickness


def held_pairs(world: World, limbs: list[Limb], bodies: Bodies) -> Iterator[tuple[int, int]]:
    """A link counts only within a thickness of its joint. Farther down, it is moved out, as a skirt is off a knee."""
    outlines, origins = [limb.shape.outline().reshape(-1, 3) for limb in limbs], bodies.positions
    radii, heads = np.array([norm(outline).max() for outline in outlines]), pivots(limbs, bodies)
    turns = (rotations.inverse(np.array(limb.joint.rotation)) for limb in limbs)
    thicknesses = np.array([np.ptp(each[:, ::2], axis=0).min() for each in map(rotations.rotate, turns, outlines)])
    for one, limb in enumerate(limbs):
        others = np.flatnonzero(norm(origins[:one] - origins[one]) < radii[:one] + radii[one])
        others = others[others != limb.parent]
        for other, row in zip(others.tolist(), world.separations(bodies[one], bodies[others]), strict=True):
            links = [place for place in (one, other) if limbs[place].role == "link"]
            is_held = norm(heads[links] - (row["point_a"] + row["point_b"]) / 2) < thicknesses[links]
            if row["distance"] < TOUCHING * thicknesses[[one, other]].min() and (is_held.any() or not links):
                yield other, one
