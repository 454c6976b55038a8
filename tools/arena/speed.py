"""The speed suite: each scene is timed whole, and its error only guards against a fast wrong answer."""

from collections.abc import Callable

import numpy as np

from .metrics import drift, joint_gaps
from .scene import BallJoint, Body, Box, Hull, Scene, Shape, Sphere, cube, dropped, ground, height_field


def pyramids(count: int = 100, base: int = 10) -> Scene:
    """100 pyramids of 55 cubes stand. Error: worst drift, in cubes."""
    cubes = [
        cube(1, (k % 10 * (base + 2) + i + row / 2 - 60, k // 10 * 4 - 20, row + 0.5))
        for k in range(count)
        for row in range(base)
        for i in range(base - row)
    ]
    return Scene([ground(400), *cubes], 200, drift(), 0.1)


def pile(shapes: list[Shape], volume: float, packing: tuple[float, float]) -> Scene:
    """Error: the share of bodies lost, plus how far the pile's packing fraction lies outside the given range."""
    columns = round((len(shapes) / 20) ** 0.5)
    half = columns * 0.45 + 0.5
    walls = [Body(Box((2, 2 * half + 4, 60)), (side * (half + 1), 0, 30), mass=0) for side in (-1, 1)]
    walls += [Body(Box((2 * half, 2, 60)), (0, side * (half + 1), 30), mass=0) for side in (-1, 1)]

    def error(p: np.ndarray, q: np.ndarray) -> float:
        last = p[-1, -len(shapes) :]
        lost = 1 - ((abs(last[:, :2]).max(axis=1) < half) & (last[:, 2] > 0)).mean()
        packed = len(shapes) * volume / (4 * half**2 * 2 * last[:, 2].mean())
        return float(lost + abs(packed - np.clip(packed, *packing)))

    return Scene([ground(), *walls, *dropped(shapes, columns, 0.6, 1)], 300, error, 0.0)


def rocks(count: int, seed: int = 2) -> list[Shape]:
    """Twenty different hulls of 16 points, repeated."""
    points = np.random.default_rng(seed).normal(size=(20, 8, 3))
    points *= (0.42, 0.35, 0.3) / np.linalg.norm(points, axis=-1, keepdims=True)
    kinds = [Hull(np.concatenate([half, -half])) for half in points]
    return [kinds[i % 20] for i in range(count)]


def box_pile(count: int = 4000) -> Scene:
    """4,000 cubes fall into a bin."""
    return pile([Box((0.5, 0.5, 0.5))] * count, 0.125, (0.33, 0.6))


def ball_pile(count: int = 8000) -> Scene:
    """8,000 balls fall into a bin."""
    return pile([Sphere(0.4)] * count, 0.268, (0.48, 0.64))


def rock_pile(count: int = 2000) -> Scene:
    """2,000 convex rocks fall into a bin."""
    return pile(rocks(count), 0.09, (0.38, 0.62))


def terrain(count: int = 2000) -> Scene:
    """2,000 rocks fall on a bumpy bowl of 80,000 triangles. Error: share that fall through, 1 if none land."""

    def height(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return 0.01 * (x * x + y * y) + 0.3 * np.sin(x) * np.cos(y)

    def error(p: np.ndarray, q: np.ndarray) -> float:
        x, y, z = p[-1, 1:].T
        above = z - height(x, y)
        return float((above < 0).mean() + (np.median(above) > 1))

    return Scene([height_field(200, 60, height), *dropped(rocks(count), 22, 3.0, 3)], 300, error, 0.0)


def net(side: int = 60) -> Scene:
    """A net of 3,600 balls and 7,080 ball joints swings from one edge. Error: mean final joint gap, in metres."""
    bodies = [Body(Sphere(0.2), (i, j, 100), mass=float(j > 0)) for i, j in np.ndindex(side, side)]
    joints = [BallJoint(i * side + j, i * side + j + 1, (i, j + 0.5, 100)) for i, j in np.ndindex(side, side - 1)]
    joints += [BallJoint(i * side + j, (i + 1) * side + j, (i + 0.5, j, 100)) for i, j in np.ndindex(side - 1, side)]
    joints = [joint for joint in joints if bodies[joint.a].mass or bodies[joint.b].mass]

    def error(p: np.ndarray, q: np.ndarray) -> float:
        return float(joint_gaps(p, q, joints)[-1].mean() + (p[-1, :, 2].min() > 100 - side / 4))

    return Scene(bodies, 200, error, 0.02, ball_joints=joints)


SCENES: list[Callable[..., Scene]] = [pyramids, box_pile, ball_pile, rock_pile, terrain, net]
