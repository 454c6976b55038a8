"""Limbs that are inside each other at rest, and that their joints would hold there."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..bodies.body import Bodies
from ..common.linalg import norm
from .limbs import Limb

if TYPE_CHECKING:
    from ..world.world import World

TOUCHING = 0.02  # of the thinner limb's thickness


def held_pairs(world: World, limbs: list[Limb], bodies: Bodies) -> Iterator[tuple[int, int]]:
    """Those with one limb between them, and those that overlap within a thickness of a joint.

    Others, such as a hand on a thigh or a skirt on a knee, are moved apart like any two bodies.
    """
    outlines, heads = [limb.shape.outline().reshape(-1, 3) for limb in limbs], bodies.positions
    radii = np.array([norm(outline).max() for outline in outlines])
    thicknesses = np.array([np.ptp(outline[:, ::2], axis=0).min() for outline in outlines])
    for one, limb in enumerate(limbs):
        others = np.flatnonzero(norm(heads[:one] - heads[one]) < radii[:one] + radii[one])
        others = others[others != limb.parent]
        for other, row in zip(others.tolist(), world.separations(bodies[one], bodies[others]), strict=True):
            if row["distance"] > TOUCHING * thicknesses[[one, other]].min():
                continue
            links = [place for place in (one, other) if limbs[place].role == "link"]
            is_kin = limb.parent is not None and (
                limbs[other].parent == limb.parent or limbs[limb.parent].parent == other
            )
            movers, point = links or [one, other], (row["point_a"] + row["point_b"]) / 2
            if (is_kin and not links) or (norm(heads[movers] - point) < thicknesses[movers]).any():
                yield other, one
