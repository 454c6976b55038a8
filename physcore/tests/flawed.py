"""Convex bodies as people model or scan them, and level floors of every kind to put them on."""

import numpy as np

import physcore as pc

from .kit import grid

SIGNS = np.array(list(np.ndindex(2, 2, 2))) * 2.0 - 1
FORMS = "puck", "barrel", "wedge", "bevelled"
FLOORS = "plane", "box", "mesh", "hull"


def rings(sides, *levels):
    """A regular polygon at each (radius, height)."""
    angles = 2 * np.pi * np.arange(sides) / sides
    return np.array([(r * np.cos(angle), r * np.sin(angle), z) for r, z in levels for angle in angles])


def form(name, rng):
    """Exact corners, from −1 to 1 along each axis."""
    sides = rng.choice([5, 8, 16, 32, 64])
    if name == "puck":
        return rings(sides, (1, -1), (1, 1))
    if name == "barrel":
        return rings(sides, (0.8, -1), (0.968, -0.4), (0.968, 0.4), (0.8, 1))
    if name == "wedge":
        return np.array([(x, y, z if x < 0 else 0.02 * z) for x, y, z in SIGNS])
    inset = 1 - rng.uniform(0.01, 0.1)
    return np.vstack([SIGNS * np.roll((1, inset, inset), axis) for axis in range(3)])


def floor(name, side):
    """A shape with its top at z = 0."""
    if name == "plane":
        return pc.Plane()
    if name == "mesh":
        return grid(31, side)
    if name == "box":
        return pc.Box((side, side, side / 10), center=(0, 0, -side / 20))
    return pc.ConvexHull((SIGNS - (0, 0, 1)) * (side / 2, side / 2, side / 20))
