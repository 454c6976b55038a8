"""Meshes for tests, as (vertices, triangles), wound anticlockwise from outside."""

import numpy as np


def lathe(profile, segments=32):
    """The surface that points (r, z) sweep about Z. List them anticlockwise: out along the bottom, then up."""
    profile = np.asarray(profile, float)
    angles = 2 * np.pi * np.arange(segments) / segments
    r, z = profile[:, :1], profile[:, 1:]
    vertices = np.stack([r * np.cos(angles), r * np.sin(angles), z + 0 * angles], axis=2)
    grid = np.arange(len(profile) * segments).reshape(-1, segments)
    grid = np.where(r == 0, grid[:, :1], grid)
    if np.array_equal(profile[0], profile[-1]):
        grid[-1] = grid[0]
    return _tidy(vertices.reshape(-1, 3), _quads(np.concatenate([grid, grid[:, :1]], axis=1)))


def torus(major, minor, around=24, across=12):
    angles = 2 * np.pi * (np.arange(across + 1) % across) / across
    return lathe(np.stack([major + minor * np.cos(angles), minor * np.sin(angles)], axis=1), around)


def ball(radius=1.0, rings=16):
    """It has 4 × rings × (rings − 1) triangles."""
    return lathe(radius * _arc(np.pi, rings), 2 * rings)


def bowl(radius=1.0, wall=0.05, rings=8, segments=32):
    """The lower half of a sphere about the origin, with the wall inside the radius. A wall of 0 gives a sheet."""
    arc = _arc(np.pi / 2, rings)
    return lathe(np.concatenate([radius * arc, (radius - wall) * arc[::-1]]) if wall else radius * arc, segments)


def cup(radius=0.5, height=1.0, wall=0.05, segments=32):
    """It stands on z = 0, with the wall inside the radius. A wall of 0 gives a sheet."""
    inside = [(radius - wall, height), (radius - wall, wall), (0, wall)] if wall else []
    return lathe([(0, 0), (radius, 0), (radius, height), *inside], segments)


def coil(section, pitch, turns, segments=32):
    """The solid that a convex section (r, z), listed anticlockwise, sweeps along a right-handed helix about Z."""
    (r, z), laps = np.transpose(section)[:, :, None], np.arange(turns * segments + 1) / segments
    vertices = np.stack([r * np.cos(2 * np.pi * laps), r * np.sin(2 * np.pi * laps), z + pitch * laps], axis=2)
    grid = np.arange(r.size * laps.size).reshape(r.size, -1)
    fan = np.array([(0, i, i + 1) for i in range(1, r.size - 1)])
    ends = [grid[fan, 0], grid[fan[:, ::-1], -1]]
    return vertices.reshape(-1, 3), np.concatenate([_quads(np.concatenate([grid, grid[:1]])), *ends])


def cube(size=1.0, cells=1):
    """About the origin, with cells × cells squares on each side."""
    u, v = np.meshgrid(np.arange(cells + 1), np.arange(cells + 1))
    top, bottom = np.stack([u, v, 0 * u + cells], axis=2), np.stack([v, u, 0 * u], axis=2)
    points = np.array([np.roll(side, axis, axis=2) for side in (top, bottom) for axis in range(3)])
    vertices, grids = np.unique(points.reshape(-1, 3), axis=0, return_inverse=True)
    triangles = np.concatenate([_quads(grid) for grid in grids.reshape(points.shape[:3])])
    return (vertices / cells - 0.5) * size, triangles


def terrain(size=10.0, cells=16, height=0.5):
    """An open square of hills about the origin, facing up."""
    x, y = np.meshgrid(*[np.linspace(-0.5, 0.5, cells + 1)] * 2)
    vertices = np.stack([size * x, size * y, height * np.sin(13 * x) * np.cos(9 * y)], axis=2)
    return vertices.reshape(-1, 3), _quads(np.arange(x.size).reshape(x.shape))


def joined(*meshes):
    """One mesh with these as its disconnected parts."""
    firsts = np.cumsum([0] + [len(vertices) for vertices, _ in meshes[:-1]])
    triangles = [triangles + first for (_, triangles), first in zip(meshes, firsts, strict=True)]
    return np.concatenate([vertices for vertices, _ in meshes]), np.concatenate(triangles)


def _arc(angle, steps):
    """Points (r, z) of the unit circle, from its bottom up."""
    angles = np.linspace(0, angle, steps + 1)
    return np.stack([np.sin(angles), -np.cos(angles)], axis=1).round(15)


def _quads(grid):
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)


def _tidy(vertices, triangles):
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    used, triangles = np.unique(triangles, return_inverse=True)
    return vertices[used], triangles.reshape(-1, 3)
